import json
from dataclasses import fields, is_dataclass

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from turnwright.encounters import yaml_text
from turnwright.encounters.reading import read_encounter, read_entries
from turnwright.encounters.schema_checks import encounter_schema
from turnwright.engine.state.setup import Located
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source

SAMPLE = """\
title: Ambush
rules: atb
options: {halves: up}
seed: 7
stop_after: {round: 3}
combatants:
  - name: Zoë d’Arc 🐉
    side: heroes
    stats:
      initiative: 6
      cards: [2, king]
    statuses: [haste]
    script:
      - [move, attack Goblin 1]
      - pass
    reactions: [dodge]
    rolls: [35, 24]
    answers: [Goblin 2]
  - {name: Goblin, count: 2, tactics: random}
referee: {rolls: [4], answers: [ace]}
"""
OF_OTHER_TESTS = {"id", "secret", "crowd", "kind", "shared_stats", "maybe_templates", "has_includes", "warnings"}
OF_OTHER_TESTS |= {"bestiary", "bestiary_files"}
ONE = "combatants:\n  - name: Ayla\n"


def read(text, **limits):
    return read_encounter(Source("fight.yaml", text), Limits(**limits))


def bare(value):
    if isinstance(value, Located):
        return value.value
    if is_dataclass(value):
        return {
            each.name: bare(getattr(value, each.name))
            for each in fields(value)
            if each.name not in ("source", "is_exact")
            and (each.name not in OF_OTHER_TESTS or getattr(value, each.name))
        }
    return [bare(each) for each in value] if isinstance(value, tuple) else value


def refusal(text, **limits):
    with pytest.raises(TurnwrightError) as caught:
        read(text, **limits)
    return caught.value


def test_every_key_is_read():
    goblin = {"side": None, "stats": [], "statuses": [], "script": None, "reactions": None, "rolls": [], "answers": []}
    assert bare(read(SAMPLE)) == {
        "title": "Ambush",
        "rules": "atb",
        "options": [["halves", "up"]],
        "seed": 7,
        "stop_after": ["round", 3],
        "combatants": [
            {
                "name": "Zoë d’Arc 🐉",
                "side": "heroes",
                "group": None,
                "stats": [["initiative", 6], ["cards", (2, "king")]],
                "statuses": ["haste"],
                "script": [["move", "attack Goblin 1"], ["pass"]],
                "reactions": [["dodge"]],
                "rolls": [35, 24],
                "answers": ["Goblin 2"],
                "tactics": None,
            },
            {"name": "Goblin 1", "group": None, "tactics": "random", **goblin},
            {"name": "Goblin 2", "group": None, "tactics": "random", **goblin},
        ],
        "referee_rolls": [4],
        "referee_answers": ["ace"],
        "latecomers": [],
    }


def test_the_schema_describes_a_tidy_file():
    Draft202012Validator.check_schema(encounter_schema())
    assert Draft202012Validator(encounter_schema()).is_valid(yaml.safe_load(SAMPLE))


AS_SAVED = {
    "byte-order mark": "\ufeff" + SAMPLE,
    "CRLF": SAMPLE.replace("\n", "\r\n"),
    "CR": SAMPLE.replace("\n", "\r"),
    "no last newline": SAMPLE.rstrip(),
    "tabs for two spaces": SAMPLE.replace("  ", "\t"),
    "tabs for four spaces": SAMPLE.replace("    ", "\t"),
    "tabs after colons": SAMPLE.replace(": ", ":\t"),
    "no-break spaces": SAMPLE.replace(" ", "\xa0"),
    "other case": SAMPLE.replace("name", "Name").replace("stop_after", "Stop After").replace("comb", "COMB"),
    "quoted numbers": SAMPLE.replace("7", '"7"').replace("6", "'6'").replace("35", '"35"').replace("t: 2", 't: "2"'),
    "curly quotes": SAMPLE.replace("heroes", "“heroes”"),
    "lone values": SAMPLE.replace("[haste]", "haste").replace("[dodge]", "dodge").replace("[4]", "4"),
    "empty values": SAMPLE.replace("count: 2", "count: 2, side: , script: null, stats: {speed: ''}"),
    "document marks": f"---\n{SAMPLE}---\n",
    "merge keys": "mine: &g {Count: 5, tactics: random}\n" + SAMPLE.replace("2, tactics: random", "2, <<: *g"),
    "JSON": json.dumps(yaml.safe_load(SAMPLE), separators=(",", ":")),
    "JSON with breaks before colons": json.dumps(yaml.safe_load(SAMPLE), separators=(",\r\n", "\n\t:")),
    "JSON with exponents": "\ufeff"
    + json.dumps(yaml.safe_load(SAMPLE)).replace("35", "3.5E+1").replace("24", "240e-1"),
    "JSON with a last comma": json.dumps(yaml.safe_load(SAMPLE))[:-1] + ",}",
    "JSON with tabs": json.dumps(yaml.safe_load(SAMPLE), indent="\t"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_saved_gives_the_clean_result_and_true_places(text):
    encounter = read(text)
    assert bare(encounter) == bare(read(SAMPLE))
    assert encounter.combatants[0].script[1][0].span.text.strip('"') == "pass"


@pytest.mark.parametrize(
    ("typed", "value"),
    [("10", 10), ('"-5"', -5), ("007", "007"), ('"007"', "007")]
    + [(text, text) for text in ("No", "on", "true", "1:30", "2024-13-45", "2.50", "0x10", "1e3", ".nan")],
)
def test_a_stat_is_a_whole_number_or_the_text_typed(typed, value):
    assert bare(read(f"{ONE}    stats:\n      x: {typed}").combatants[0].stats) == [["x", value]]


@pytest.mark.parametrize("text", ["a\u2028b", "a\xa0b", "a\x85b", "a\\/b", "null", "1e3", "k" * 2000])
def test_text_in_json_is_what_any_reader_finds(text):
    written = f'{{"combatants": [{{"name": "Ann", "stats": {{"{text}": "{text}"}}}}]}}'
    wanted = json.loads(written)["combatants"][0]["stats"]
    assert dict(bare(read(written).combatants[0].stats)) == wanted


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ('"\\ud83d"', "yaml-syntax"),
        ('"a\\u0000"', "yaml-syntax"),
        ("1e13", "limit-exceeded"),
        ("1e99999999999999999999", "wrong-kind"),
        ("15e-1", "wrong-kind"),
    ],
)
def test_a_mistake_in_json_has_its_place(value, code):
    (found,) = refusal(f'{{"combatants": [{{"name": "Ann",\n"rolls"\n: {value}}}]}}').diagnostics
    assert (found.code, found.span.line, found.span.text) == (code, 3, value)


def test_names_and_answers_are_always_text():
    entry = bare(read("combatants: [{name: No, side: 007, count: 1, answers: [7, off], script: []}]").combatants[0])
    assert (entry["name"], entry["side"], entry["answers"], entry["script"]) == ("No", "007", ["7", "off"], [])


@pytest.mark.parametrize("seed", [2**63, -(2**63), 0])
def test_seeds_may_pass_the_limit_on_numbers(seed):
    assert read(f"{ONE}seed: {seed}").seed == seed


@pytest.mark.parametrize(
    ("added", "code", "line", "marked"),
    [
        ("    sied: foes", "unknown-key", 3, "sied"),
        ("  - nmae: Brom", "unknown-key", 3, "nmae"),
        ("  - name: ' '", "missing-key", 3, "name: ' '"),
        ("  - Brom", "wrong-kind", 3, "Brom"),
        ("    rolls: [1, two]", "wrong-kind", 3, "two"),
        ("    script: [[[move]]]", "wrong-kind", 3, "[move]"),
        ("    script:\n      - attack: Brom", "wrong-kind", 4, "attack: Brom"),
        ("    script:\n      - [a]: b", "wrong-kind", 4, "[a]: b"),
        ("```", "yaml-syntax", 3, "```"),
        ("// a note\nseed: 1", "yaml-syntax", 3, "//"),
        ("    <<: 3", "wrong-kind", 3, "3"),
        ("    script: &s [{a: b}]\n  - {name: Brom, script: *s}", "wrong-kind", 3, "{a: b}"),
        ("    count: 1\n  - {name: Brom, count: 0}", "out-of-range", 4, "0"),
        (f"seed: {2**63 + 1}", "out-of-range", 3, str(2**63 + 1)),
        ("stop_after: {round: 1, turns: 2}", "too-many-keys", 3, "turns"),
        ("    Name: Brom", "repeated-key", 3, "Name"),
        ("    stats: {x: 1, X: 2}", "repeated-key", 3, "X"),
        ("  - name: AYLA", "repeated-name", 3, "AYLA"),
        ("    count: 3\n  - name: ayla  2", "repeated-name", 4, "ayla  2"),
        ("  - name: GM", "reserved-name", 3, "GM"),
        ("  - name: Ayla #2", "number-in-comment", 3, "Ayla #2"),
        ("  - {name: Goblin #2, side: foes}\n  - name: Brom", "number-in-comment", 3, "Goblin #2"),
        ("    stats: {initiative:6}", "missing-colon", 3, "initiative:6"),
        ("    stats: {gold: 1,000}", "missing-colon", 3, "000"),
        ("    script:\n      -\n      - move", "empty-entry", 4, ""),
        ("    stats: {cards: [1, ~, 3]}", "empty-entry", 3, "~"),
        ("---\nseed: 1", "several-documents", 3, "---"),
        ("    script: &s [*s]", "unknown-anchor", 3, "*s"),
        ("    side: !Kung people", "yaml-tag", 3, "!Kung people"),
        ("    script: [move\n    side: foes", "yaml-syntax", 3, "["),
        ('    side: "foes', "yaml-syntax", 3, '"'),
        ("    side: \x1b", "yaml-syntax", 3, "\x1b"),
        ("  - stats:\n\t\tname: Brom", "ambiguous-tabs", 4, "\t"),
    ],
)
def test_one_slip_gives_one_message_at_its_place(added, code, line, marked):
    found = refusal(ONE + added).diagnostics
    assert [(each.code, each.span.line, each.span.text) for each in found] == [(code, line, marked)]


@pytest.mark.parametrize("loader", [yaml_text._LOADER, yaml.BaseLoader], ids=["usual", "without libyaml"])
@pytest.mark.parametrize("value", ["!<%ed%a0%80> x", r'"\U00110000"', r'"\UFFFFFFFF"'])
@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_an_escape_that_is_no_character_is_a_syntax_error(monkeypatch, loader, value, indent):
    monkeypatch.setattr(yaml_text, "_LOADER", loader)
    (found,) = refusal(f"combatants:\n{indent}- name: {value}").diagnostics
    assert (found.code, found.span.line) == ("yaml-syntax", 2)


def test_all_mistakes_come_at_once_and_in_order():
    found = refusal("seed: soon\ncombatants:\n  - {name: A, sied: x}\n  - name: a\n").diagnostics
    assert [each.code for each in found] == ["wrong-kind", "unknown-key", "repeated-name"]
    assert found[0].message == "`seed` must be a whole number, not `soon`"
    assert found[1].help == "did you mean `side`?"


def test_a_flood_of_mistakes_is_cut_short():
    found = refusal(ONE + "  - x\n" * 300).diagnostics
    assert (len(found), found[-1].code) == (101, "too-many-mistakes")


LAUGHS = "".join(f"k{n}: &k{n} [{f'*k{n - 1},' * 9 if n else 'x'}]\n" for n in range(10))
CHAIN = "".join(f"k{n}: &k{n} [{f'*k{n - 1}' if n else 'x'}]\n" for n in range(70))
PAST_LIMITS = {
    "yaml_nodes": LAUGHS,
    "nesting": "x: " + "[" * 5000,
    "nesting by aliases": CHAIN,
    "combatants": "    count: 999999999",
    "number": "    rolls: " + "9" * 5000,
    "list_size": "title: " + "a" * 10_001,
    "file_size": "#" * 200_000,
}


@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_a_refusal_names_its_limit(limit):
    (found,) = refusal(ONE + PAST_LIMITS[limit]).diagnostics
    assert found.code == "limit-exceeded"
    assert f"`{limit.split()[0]}`" in found.message


@pytest.mark.parametrize(
    "text", ["", "secret", "secret: [", "- secret", "title: x\nsecret: 1", "rules: [a]\nsecret: 1", "secret: *secret"]
)
def test_another_kind_of_file_is_not_shown(text):
    error = refusal(text)
    assert [each.code for each in error.diagnostics] == ["not-an-encounter"]
    assert "secret" not in str(error)


def test_python_data_reads_as_a_file_does():
    found = read_entries(yaml.safe_load(SAMPLE)["combatants"], Limits())
    assert bare(found) == bare(read(SAMPLE).combatants)
    assert found[0].name.span is None
    (entry,) = read_entries([{"name": 7, "stats": {"a": True, "b": 2.0, "c": 2.5, "d": None}}], Limits())
    assert (entry.name.value, bare(entry.stats)) == ("7", [["a", True], ["b", "2.0"], ["c", "2.5"]])


def test_mistakes_in_python_data_name_the_combatant_and_key():
    with pytest.raises(TurnwrightError) as caught:
        read_entries([{"name": "A", "count": True}, {"name": "B", "stats": {"x": print}}, None], Limits())
    assert [each.message for each in caught.value.diagnostics] == [
        "combatant 1 (`A`): `count` must be a whole number, not `True`",
        "combatant 2 (`B`): `x` must be a number or text, not a value of another kind",
        "combatant 3: a combatant must be keys with values, not nothing",
    ]


def test_python_data_that_holds_itself_is_refused():
    script = []
    script.append(script)
    with pytest.raises(TurnwrightError, match="`nesting`"):
        read_entries([{"name": "A", "script": script}], Limits())


SCRAPS = [*"[]{}:,-#\"'\t\n\r ?!|>%\\0~\ufeff", "", "&a ", "*a ", "<<: ", ": ", "- ", "null", "\n---\n", "name: "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 8), st.sampled_from(SCRAPS)), max_size=4))
def test_a_damaged_file_is_read_or_refused_with_a_place(edits):
    text = SAMPLE
    for at, length, scrap in edits:
        text = text[:at] + scrap + text[at + length :]
    try:
        assert all(entry.name.value for entry in read(text).combatants)
    except TurnwrightError as error:
        assert str(error).count("--> fight.yaml:") == len(error.diagnostics)
