"""Playing rules that have groups, secrets, fractions, optional turns and waiting actions with names."""

import json

import pytest

from turnwright import Combat, load_encounter, parse_encounter, parse_rules
from turnwright.frontends.table.completion import completions
from turnwright.rendering.board import default_answer

RULES = """language 1
ruleset "Seconds"
pool time starts 3, resets when my turn ends
pool luck per group, starts 4, known to group
stat stance starts "low", known to me
stat wait starts 100 / 3, exact
each second { turns main { optional turn normal once } }
action move { limit 2 per turn }
action ritual { known to side
  costs time: 7, in parts }
tactics default { try move when second > 1 }
"""
CAST = [{"name": "Ann", "side": "heroes", "group": "Twins"}, {"name": "Ben", "side": "heroes", "group": "Twins"}]


@pytest.fixture(autouse=True)
def seconds(folder):
    (folder / "seconds.rules").write_text(RULES)
    (folder / "pair.json").write_text(json.dumps({"rules": "seconds.rules", "combatants": CAST}))
    (folder / "solo.json").write_text(json.dumps({"rules": "seconds.rules", "combatants": CAST[:1]}))


def lines(result):
    return [" ".join(line.split()) for line in result.output.splitlines()]


def offered(combat, typed):
    return [phrase.text for phrase, _ in completions(combat, typed)]


def test_the_board_shows_groups_fractions_secrets_and_what_is_owed(play):
    shown = lines(play("pair.json", "ritual", "show", "show Ben"))
    assert any("ritual (3 time, 4 owed)" in line for line in shown)
    assert "▶ Ann heroes Twins 0 ‹low› 33 1/3" in shown
    assert "Groups: Twins: ‹luck 4›" in shown and "Waiting: Ann's ‹ritual (4 owed)›" in shown
    assert "Ben heroes, group Twins" in shown and "stance ‹low› (known to Ben)" in shown
    assert "luck ‹4› (the group's; known to Ann, Ben)" in shown


def test_the_board_lists_waiting_actions_by_the_names_that_commands_use(play):
    shown = lines(play("spell-stack", "bolt Bear", "bolt Green", "show"))
    assert "Waiting: Red's bolt (Bear) · Red's bolt 2 (Green)" in shown


def test_an_optional_turn_says_when_it_is_and_either_word_declines_it(play):
    shown = lines(play("solo.json", "pass", "end", "help pass", "log"))
    assert [line.split(")")[0] for line in shown if "may take" in line] == [
        f"Ann may take a turn (second {second}" for second in (1, 2, 3)
    ]
    assert any("optional" in line for line in shown) and not any("no action" in line for line in shown)


def test_enter_declines_an_optional_turn_but_does_not_end_one_that_has_started():
    combat = Combat(parse_rules(RULES), CAST)
    assert default_answer(combat.prompt) == "pass" and offered(combat, "pas") == ["pass"]
    combat.do("move")
    assert default_answer(combat.prompt) == "" and offered(combat, "en") == ["end"]


def test_auto_turn_plays_one_whole_optional_turn_or_declines_one(play):
    shown = lines(play("solo.json", "auto turn", "auto turn"))
    assert [line.split(")")[0][-1] for line in shown if "may take" in line] == ["1", "2", "3"]
    assert shown[shown.index("second 2 Ann move") + 1] == "move"


def test_groups_and_waiting_actions_are_completed():
    combat = Combat(parse_rules(RULES), CAST)
    assert offered(combat, "gm set Tw") == ["Twins"] and offered(combat, "gm set Twins ") == ["luck"]
    assert offered(combat, "gm join Imp gr") == ["group=Twins"]
    stack = load_encounter("spell-stack").start(1)
    for command in ("bolt Bear", "bolt Green"):
        stack.do(command)
    assert offered(stack, "counter R") == ["Red's bolt", "Red's bolt 2"]


def test_a_resumed_fight_exports_the_events_that_its_script_would_give(play, folder):
    play("pair.json", "pass", "move", "end", "gm set Ann wait 62.5")
    play("pair.json", "ritual", "end", "pass", "export played.jsonl")
    scripts = [["pass", ["gm set Ann wait 62.5", "ritual"]], ["move", "pass"]]
    cast = [who | {"script": script} for who, script in zip(CAST, scripts, strict=True)]
    text = json.dumps({"combatants": cast, "stop_after": {"second": 2}})
    scripted = [each.to_json() for each in parse_encounter(text, rules="seconds.rules").run()]
    played = [json.loads(line) for line in (folder / "played.jsonl").read_text().splitlines()]
    assert played[1 : len(scripted) - 1] == scripted[1:-1]
