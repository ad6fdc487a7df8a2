"""Generated files are valid, and their constructs really come into play, alone and in the pairs that matter."""

import re
from itertools import chain, product

from model.generator import generate
from model.long_run import generated_case
from model.reordering import declarations

SAMPLE = 40
MOST_SEEDS = 2000
# Where the rarest meetings were last seen. They are tried first only to save playing all the seeds before them.
RARE_SEEDS = (42, 44, 46, 55, 59, 70, 85, 94, 101, 123, 133, 149, 271, 587, 1610)

# Each pattern is looked for in an event's kind, its cause, and the declaration or line that it is about.
DURATIONS = {
    "scopes": r"^apply .*lasts for [^\n]*(round|beat)s",
    "turns": r"^apply .*lasts for [^\n]*turns",
    "until": r"^apply .*lasts until",
    "next": r"^apply .*lasts [^\n]*next",
}
STACKING = {
    each: rf"^apply .*stacking {each}" for each in ("newest", "strongest", "stack", "refresh", "extend", "ignore")
}
MEETING = {
    "an expiry": r"^remove .*lasts",
    "a modifier": r"^apply .*modify",
    "a cut": r"^change limit",
    "a reset": r"^change reset",
    "a cost": r"^change cost",
    "a `changes` hook": r"^ran when [^\n]* changes",
    "`whenever`": r"^ran whenever (?!hp <=|count)",
    "a reaction": r"^action reaction",
    "waiting": r"^wait ",
    "a fall": r"^leave ",
    "a ban on turns": r"^apply .*forbid turns",
    "a given turn": r"^turn bonus",
    "a draw": r"^draw ",
    "a question": r"^answer (wish|pick)",
    "a stored list": r"^change \w+ stat marked",
    "a group's value": r"^change \w+ \w+ zeal",
    "a fraction": r"^change \w+ stat gauge",
    "a secret": r"^known_to",
    "a revealed value": r"^reveal_value",
    "a cost in parts": r"^owed",
    "a payment": r"^line pay",
    "a summons": r"^line summon",
    "a revival": r"^revived",
    "a postponed turn": r"^resumed",
    "an optional turn": r"^line optional turn",
}
KEYS = [
    "highest",
    "lowest",
    "preferring",
    "before",
    "arrival",
    "roll off",
    "choice",
    "random",
    "listed",
    "oldest",
    "newest",
]
CONSTRUCTS = {
    **DURATIONS,
    **STACKING,
    **MEETING,
    **{f"order by {key}": rf"^order [^\n]*{key}" for key in [*KEYS, "together"]},
    **{
        f"a cut by {what}": rf"^change limit [^\n]*(min|max) [^,\n]*{pattern}"
        for what, pattern in {
            "a clock": "(round|beat|tick)",
            "a count": r"count\(\w+ this",
            "a list": r"count\((foes|others|allies|combatants|marked|tokens)",
            "another's stat": r"\.(hp|speed|energy|might)",
        }.items()
    },
    "a reset from another value": r"^change reset [^\n]*starts (hp|speed|energy|might)",
    "a reaction's cost": r"^action reaction .*costs",
    "a duration in actions": r"^apply .*lasts until [^\n]*(is paid|is declared|resolves)",
    "a cancelled action": r"^cancel ",
    "a bag of combatants": r"^draw tokens",
    "a given value": r"^given",
    "a revealed action": r"^reveal_action",
    "a later part of a cost": r"^line keep paying",
    "a waiting action as a parameter": r"^action [^\n]*spell in",
    "a stored waiting action": r"^change \w+ stat omen",
    "a changed item": r"^line (set|add \S+ to|remove) (item|first|last)\(",
    "a choice between groups": r"^line order [^\n]*between groups",
    "a hook on a clock": r"^ran when tick changes",
    "a hook on joining": r"^ran when (I join|combatant joins)",
    "an offer that goes on": r"^ran [^\n]*action .*offer [^\n]*(repeatedly|until all pass)",
    "Fudge dice": r"^line [^\n]*\ddF",
}
PAIRS = [
    *(("order by together", each) for each in MEETING),
    *product(["a modifier"], ["a cut", "a `changes` hook", "`whenever`"]),
    *product(["a fall"], ["waiting", "a stored list", "a bag of combatants", "an expiry", "a reaction"]),
    *product(["a given value"], ["a reset", "a cut"]),
    *product(["a summons", "a revival", "a postponed turn"], ["an expiry", "a cut", "a reaction"]),
    ("a ban on turns", "a given turn"),
]


def happenings(case):
    """A text for each thing that happened in the fight."""
    parts = declarations(case.rules)
    named = {part.split()[1].partition("(")[0]: part for part in parts if not part.startswith("when")}
    by_line = [part for part in parts for _ in part.splitlines()]
    found = {f"order {line}" for line in re.findall("order by .*", case.rules)}
    found |= {"given"} if "stats" in case.encounter else set()
    for event in case.run.events:
        facts = event.to_json()
        name = next(
            (facts[key] for key in ("status", "action", "field", "turn", "pile", "question") if facts.get(key)), ""
        )
        subject = name if event.event in ("turn", "draw", "answer") else named.get(name, "")
        found.add(" ".join([event.event, *([event.cause] if event.event == "change" else []), subject]))
        found |= facts.keys() & {"known_to", "owed", "revived", "resumed"}
        if event.rule:
            number = event.place[1] - 1
            found |= {f"ran {by_line[number]}", f"line {case.rules.splitlines()[number].strip()}"}
    return found


def shows(texts, construct):
    return any(re.search(CONSTRUCTS[construct], text, re.DOTALL) for text in texts)


def fight_of(seed):
    """None if the file is refused, and otherwise what happened if it played."""
    case = generated_case(seed)
    return (happenings(case) if case.has_played else set()) if case.is_accepted else None


def meetings_in(fight):
    """The constructs that it shows, the pairs of them, and each pair of a duration and a stacking in one status."""
    shown = {construct for construct in CONSTRUCTS if shows(fight, construct)}
    found = shown | {pair for pair in PAIRS if shown.issuperset(pair)}
    for text in (text for text in fight if text.startswith("apply")):
        found |= {
            ("in one status", *pair)
            for pair in product(DURATIONS, STACKING)
            if all(shows([text], each) for each in pair)
        }
    return found


def test_a_seed_always_gives_the_same_file_and_another_seed_another():
    assert generate(1) == generate(1)
    assert generate(1).rules.splitlines()[2:] != generate(2).rules.splitlines()[2:]


# One test, so that the sample is played once however the tests are shared among processes.
def test_the_files_play_and_their_constructs_meet():
    fights = [fight_of(seed) for seed in range(SAMPLE)]
    assert sum(each is not None for each in fights) >= 0.95 * SAMPLE
    assert sum(map(bool, fights)) >= 0.8 * SAMPLE
    missing = {*CONSTRUCTS, *PAIRS, *(("in one status", *pair) for pair in product(DURATIONS, STACKING))}
    # Any change to the generator deals every seed a new file, so a rare meeting may take more of them.
    for fight in filter(None, chain(fights, map(fight_of, chain(RARE_SEEDS, range(SAMPLE, MOST_SEEDS))))):
        missing -= meetings_in(fight)
        if not missing:
            break
    assert not missing, f"never seen, so make these likelier in the generator's tables: {missing}"
