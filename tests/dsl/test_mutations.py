"""A bundled rule file or encounter, changed at random, is played or is refused with a located diagnostic.

To search with fresh seeds for ten minutes:  MUTATE_MINUTES=10 pytest tests/dsl/test_mutations.py -k long
"""

import os
import re
import time
from difflib import unified_diff

import pytest
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st

from turnwright import Limits, TurnwrightError, bundled, format_rules, parse_encounter, parse_rules, render

MINUTES = float(os.environ.get("MUTATE_MINUTES", 0))
SHORT_FIGHTS = Limits(steps=50_000, turns=20, idle_rounds=20, commands_per_turn=20, combatants=30)
PIECE = re.compile(r'"[^"\n]*"|\w+|\S')
RULE_SCRAPS = [
    *"{}()[],.:=-\n",
    *("0", "-1", "1.5", "999999999999", "d6", "0d0", "[]", "[1, 2]", '""', '"{me}"', "unknown", "yes", "me", "this"),
    *("it", "gm", "foes", "side", "turn", "fight", "first(foes)", "1 / 0", "(7 / 2)", "1 to 3", "é", "\0"),
]
ENCOUNTER_SCRAPS = [
    *"{}[],:-?\n\t'\"|>",
    *("0", "-1", "1.5", "1e999", ".nan", "010", "1:30", "2024-13-45", "9" * 30, "No", "~", "[]", "{}", "[[1]]"),
    *("{a: 1}", '""', "&a x", "*a", "<<", "!!set", "---", "gm", "pass", "gm leave", "gm join X", "Zoë", "\0"),
]


def without_comments(text):
    return re.sub(r"(?m)^ *#.*\n", "", text)


def mutated(text, scraps, random):
    """One slip. Those that keep a word's sort, or move a whole line, get past the parser to the checker and engine."""
    lines, pieces = text.split("\n"), list(PIECE.finditer(text))
    piece, line = random.choice(pieces), random.randrange(len(lines))
    alike = [each[0] for each in pieces if each[0][0].isalpha() == piece[0][0].isalpha()]
    match random.choice(["word", "word", "scrap", "scrap", "insert", "lose", "lose line", "copy line", "move line"]):
        case "word":
            new = random.choice(alike)
        case "scrap":
            new = random.choice(scraps)
        case "insert":
            new = f"{piece[0]} {random.choice(scraps)} "
        case "lose":
            new = ""
        case how:
            taken = lines[line] if how == "copy line" else lines.pop(line)
            lines.insert(random.randrange(len(lines)), "" if how == "lose line" else taken)
            return "\n".join(lines)
    return text[: piece.start()] + new + text[piece.end() :]


def mutant(text, scraps, random):
    changed = text
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        changed = mutated(changed, scraps, random)
    note("\n".join(unified_diff(text.split("\n"), changed.split("\n"), lineterm="", n=1)))
    return changed


def assert_located(diagnostics):
    for each in diagnostics:
        assert each.span, str(each)
        assert 0 <= each.span.start <= each.span.end <= len(each.span.source.text)
        assert f"[{each.code}]" in str(each)
        assert each.to_json()["line"] >= 1


def play(text, rules=None):
    encounter = parse_encounter(text, rules=rules, limits=SHORT_FIGHTS)
    encounter.check()
    events = list(encounter.run(1))
    assert events[-1].to_json()["event"] == "end"
    assert render(events, "text")


def try_rules(name, random):
    # A file's tests are half of it, and would draw half of the slips.
    text = without_comments(bundled.rulesets()[name].read_text("utf-8")).split('\ntest "')
    text = mutant('\ntest "'.join(text[:2]), RULE_SCRAPS, random)
    try:
        rules = parse_rules(text, limits=SHORT_FIGHTS)
        assert_located(rules.warnings)
        assert format_rules(formatted := format_rules(text)) == formatted
        play(bundled.examples()[name].read_text("utf-8"), rules)
    except TurnwrightError as error:
        assert error.diagnostics
        assert_located(error.diagnostics)


def try_encounter(name, random):
    try:
        play(mutant(without_comments(bundled.examples()[name].read_text("utf-8")), ENCOUNTER_SCRAPS, random))
    except TurnwrightError as error:
        assert error.diagnostics
        assert_located(error.diagnostics)


def search(attempt, examples, seeded):
    @settings(
        max_examples=examples,
        derandomize=seeded,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.sampled_from(sorted(bundled.examples())), st.randoms(use_true_random=True))
    def run(name, random):
        attempt(name, random)

    run()


@pytest.mark.parametrize("attempt", [try_rules, try_encounter])
def test_a_mutant_is_played_or_refused_at_a_place(attempt):
    search(attempt, 20, seeded=True)


@pytest.mark.skipif(not MINUTES, reason="set MUTATE_MINUTES to run it")
@pytest.mark.timeout(60 * MINUTES + 180)
def test_a_long_search():
    deadline, failures, batches = time.monotonic() + 60 * MINUTES, [], 0
    while time.monotonic() < deadline:
        batches += 1
        try:
            search(try_rules if batches % 3 else try_encounter, 25, seeded=False)
        except Exception as failure:
            failures.append(failure)
    print(f"{batches} batches of 25")
    if failures:
        raise ExceptionGroup("mutants that were neither played nor refused at a place", failures)
