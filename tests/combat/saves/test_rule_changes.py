"""Changing the rules in mid-fight: what carries over, what is refused, and what the history makes of it."""

import json

import pytest

from support.combats import outlook, refusal, said
from turnwright import Autosave, Combat, CommandError, Limits, events, parse_encounter, parse_rules
from turnwright.combat.saves import rule_text

BASE = """\
language 1
ruleset "Drill"
option blow: 3 or 5
stat speed starts 1
stat marks starts 0
pool life starts 20, max 20
status dazed { lasts until my turn ends }
action strike(target in others) {
  do {
    offer parry to target
    subtract blow from target.life
  }
}
reaction parry to strike { do { add 1 to marks } }
action chant { waits 2 rounds }
each round {
  turns main {
    turn normal once
    resolve chant
    order by highest speed
  }
}
whenever life < 20 { add 10 to marks }
tactics wary { try chant }
"""
ANN, BEN = {"name": "Ann", "stats": {"speed": 2}}, {"name": "Ben"}


def rules(*edits, more=""):
    """Each edit is a text and what takes its place."""
    text = BASE + more
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return parse_rules(text, name="drill.rules")


def fight(*commands, under=None, people=(ANN, BEN), **options):
    combat = Combat(under or rules(), people, 1, **options)
    play(combat, *commands)
    return combat


def play(combat, *commands):
    return [event for command in commands for event in combat.do(command)]


def of(combat, name):
    return next(who for who in combat.state.combatants if who.name == name)


def causes(combat, new_rules):
    before = combat.dumps()
    with pytest.raises(CommandError) as caught:
        combat.change_rules(new_rules)
    assert combat.dumps() == before
    return [each.message for each in caught.value.diagnostics]


def test_an_option_changes_as_one_command_in_the_timeline():
    combat = fight("strike Ben", "pass")
    ruling, note = combat.change_rules(combat.rules.with_options({"blow": 5}))
    assert (ruling.command, note.text) == ("gm rules", "the rules change: `blow` is now 5")
    play(combat, "strike Ben", "pass")
    assert of(combat, "Ben").pools["life"] == 20 - 3 - 5
    for _ in range(3):
        combat.undo()
    assert combat.rules.options == {"blow": 3}


def test_the_note_names_the_declarations():
    new = rules(("waits 2", "waits 3"), ("tactics wary { try chant }", "action rest"))
    note = fight().change_rules(new)[1]
    assert note.text == "the rules change: changed `action chant`; added `action rest`; removed `tactics wary`"


def test_values_come_within_new_bounds_and_whenever_looks():
    combat = fight()
    combat.change_rules(rules(("max 20", "max 12")))
    assert (of(combat, "Ben").pools["life"], of(combat, "Ben").stats["marks"]) == (12, 10)


def test_new_values_start_with_dice_of_their_own():
    rolling = "action gamble { do { add d1000 to marks } }\n"
    combat, unchanged = (fight(under=rules(more=rolling)) for _ in range(2))
    new = "stat twice starts 2 * luck\nstat luck starts 10 + d6\npool ammo starts 9, max speed\n"
    combat.change_rules(rules(more=rolling + new))
    ann = of(combat, "Ann")
    assert 11 <= ann.stats["luck"] <= 16 and ann.stats["twice"] == 2 * ann.stats["luck"] and ann.pools["ammo"] == 2
    assert combat.do("gamble") == unchanged.do("gamble")


def test_the_start_of_a_new_secret_is_a_secret():
    told = fight().change_rules(rules(more="stat plan starts 7, known to me\n"))
    assert [(each.who, each.new, each.known_to) for each in told[2:]] == [("Ann", 7, ["Ann"]), ("Ben", 7, ["Ben"])]


def test_a_held_status_and_a_waiting_action_get_their_new_stats():
    combat = fight("gm apply Ben dazed", "chant")
    status = "status dazed {\n  stat depth starts 4\n  when my turn starts { add depth to marks }\n}"
    action = "action chant {\n  stat power starts speed * 3\n  waits 2 rounds\n  do { add power to marks }\n}"
    combat.change_rules(
        rules(("status dazed { lasts until my turn ends }", status), ("action chant { waits 2 rounds }", action))
    )
    play(combat, *["end"] * 6)
    assert [who.stats["marks"] for who in combat.state.combatants] == [6, 4]


def test_every_cause_is_named_at_once():
    combat = fight("gm apply Ben dazed", "chant", people=(ANN, BEN | {"tactics": "wary"}))
    new = rules(
        ("status dazed { lasts until my turn ends }", "stat grit"),
        ("action chant {", "action chant(pitch from 1) {"),
        ("stat speed starts 1", "formula speed = 1"),
        ("pool life starts 20, max 20", 'stat life starts "well"'),
        ("subtract blow from target.life", ""),
        ("life < 20", 'life = "ill"'),
        ("tactics wary { try chant }", ""),
        ("turn normal", "turn usual"),
        ("round", "bout"),
    )
    found = causes(combat, new)
    for name in ("dazed", "grit", "chant", "speed", "life", "wary", "normal", "bout"):
        assert sum(f"`{name}`" in each for each in found) == 1, name


def test_a_stat_that_is_as_it_started_can_go():
    combat = fight(under=rules(more="stat spare starts 4\n"))
    combat.change_rules(rules())
    assert of(combat, "Ann").stats == {"speed": 2, "marks": 0}


def test_the_same_rules_and_the_ruling_itself_are_refused():
    combat = fight()
    assert "in force already" in causes(combat, rules())[0]
    combat.change_rules(rules(more="# Noted.\n"))
    assert "`change_rules`" in refusal(combat.do, combat.last_command).help
    assert refusal(combat.change_rules, rules(), revision=0).code == "stale-revision"
    assert refusal(combat.change_rules, rules(), by="Ann")
    assert refusal(combat.change_rules, parse_rules(BASE, limits=Limits(turns=50))).code == "bad-value"
    assert combat.revision == 1


def test_in_mid_action_what_is_still_to_come_follows_the_new_rules():
    combat = fight("strike Ben")
    combat.change_rules(combat.rules.with_options({"blow": 5}))
    combat = Combat.loads(combat.dumps())
    assert combat.forecast(1).turns
    combat.do("pass")
    assert of(combat, "Ben").pools["life"] == 15


def test_in_mid_action_what_has_happened_must_stand():
    combat, dearer = fight("strike Ben"), rules(("others) {", "others) {\n  costs life: 1"))
    assert "finish or undo" in refusal(combat.change_rules, dearer).help
    combat.do("pass")
    combat.change_rules(dearer)


def test_among_the_starting_rolls():
    rolled = ("marks starts 0", "marks starts d6")
    combat = fight("4", under=rules(rolled, more="stat gloom per fight, starts 1\n"), real_dice=True)
    combat.change_rules(rules(rolled, more="stat gloom per fight, starts 1\nstat luck starts 3\n"))
    combat.do("5")
    assert of(combat, "Ben").stats == {"speed": 1, "marks": 5, "luck": 3}


@pytest.mark.parametrize(
    "edit",
    [
        ("whenever life", "whenever life > 50 { add 100 to marks }\nwhenever life"),
        ("add 10 to marks", "add 11 to marks"),
        ("life < 20", "life <= 19"),
        ("life < 20 { add 10", "life < 19 { add 11"),
    ],
)
def test_a_whenever_that_has_fired_does_not_fire_again(edit):
    combat = fight("strike Ben", "pass")
    combat.change_rules(rules(edit))
    assert of(combat, "Ben").stats["marks"] == 10


def test_nor_does_a_statuss_own_but_a_new_one_does():
    old = "status angry {\n  whenever speed > 0 { add 1 to marks }\n}\n"
    combat = fight("gm apply Ben angry", under=rules(more=old))
    combat.change_rules(rules(("angry {", "angry {\n  whenever life > 5 { add 100 to marks }"), more=old))
    assert of(combat, "Ben").stats["marks"] == 101


@pytest.mark.parametrize(
    ("old", "new", "turns"),
    [
        ("lasts until my turn ends", "lasts until my turn ends, 3 times", 2),
        ("lasts until my turn ends", "", 2),
        ("lasts until my turn ends, 2 times", "lasts until my turn ends", 4),
        ("", "lasts until my turn ends", None),
    ],
)
def test_a_held_status_keeps_its_duration(old, new, turns):
    combat = fight("gm apply Ben dazed", under=rules(("lasts until my turn ends", old)))
    combat.change_rules(rules(("lasts until my turn ends", new)))
    held = [bool(combat.do("end") and of(combat, "Ben").statuses) for _ in range(5)]
    assert held == [turns is None or number < turns for number in range(1, 6)]


def test_a_duration_that_could_never_end_is_refused():
    combat = fight("gm apply Ben dazed until my chant resolves")
    assert "lasts until `chant` resolves" in causes(combat, rules(("chant", "hum")))[0]


def test_a_given_turn_keeps_its_condition_when_lines_shift():
    urge = "action urge(target in others) { do { give turn to target, provided life > 10 } }\n"
    combat = fight("urge Ben", under=rules(more=urge))
    combat.change_rules(rules(more="\n\n" + urge))
    assert "on a condition" in causes(combat, rules())[0]
    turns = [each.actor for each in play(combat, "end", "end") if isinstance(each, events.Turn)]
    assert turns == ["Ben", "Ben"]


def test_a_postponed_turn_keeps_its_line():
    wait = "action wait { do { postpone turn } }\n"
    order = ("highest speed", "preferring count(wait this round) = 0 then listed")
    combat = fight()
    combat.change_rules(rules(order, more=wait))
    combat.do("wait")
    assert "has postponed a turn" in causes(combat, rules())[0]
    combat.change_rules(rules(order, ("turn normal", "turn early once when speed > 9\n    turn normal"), more=wait))
    assert [(each.actor, each.resumed) for each in combat.do("end") if each.event == "turn"] == [("Ann", True)]


def test_a_count_for_this_turn_outlives_postponing_coming_and_going():
    limited, wait = "action shout { limit 1 per turn }\n", "action wait { do { postpone turn } }\n"
    combat = fight("end", "shout", under=rules(more=limited))
    for more in (limited + wait, limited):
        combat.change_rules(rules(more=more))
        assert refusal(combat.do, "shout")


def test_nobody_has_a_second_turn_because_once_is_reworded():
    combat = fight("end")
    combat.change_rules(rules(("normal once", "normal once per round")))
    assert [each.event for each in combat.do("end")] == ["turn_end", "scope_end", "scope_start", "turn"]


def test_a_roll_off_stands_when_a_key_is_written_above_it():
    combat = fight(under=rules(("highest speed", "roll off d100 per fight")))
    combat.change_rules(rules(("highest speed", "highest marks then roll off d100 per fight")))
    assert not any(each.event == "roll" for each in play(combat, "end", "end", "end"))


def test_the_place_in_the_flow_follows_its_step():
    def flow(*steps):
        return rules(("each round {", "each round {\n  " + "\n  ".join(steps)))

    give, say = "for each combatant { give turn to me }", 'say "after"'
    combat = fight(under=flow(give, say))
    assert "part of the flow" in causes(combat, rules())[0]
    combat.change_rules(flow('say "before"', give, say))
    assert [each.text for each in play(combat, "end", "end") if each.event == "note"] == ["after"]


def test_groups_come_from_the_encounter_and_go_again():
    combat = fight(people=(ANN | {"group": "Band"}, BEN))
    combat.change_rules(rules(more="pool morale per group, starts 6\n"))
    assert Combat.loads(combat.dumps()).state.groups == {"Band": {"morale": 6}, "Ben": {"morale": 6}}
    combat.change_rules(rules())
    assert of(Combat.loads(combat.dumps()), "Ann").group is None


def test_a_stat_that_is_gone_leaves_the_bestiary_and_the_secrets(tmp_path):
    (tmp_path / "kinds.csv").write_text("name,speed,spare\nOrc,7,5\n")
    text = "bestiary: kinds.csv\ncombatants: [{name: Ann, secret: [spare]}, {name: Ben}]"
    combat = parse_encounter(text, rules=rules(more="stat spare starts 4\n"), folder=tmp_path).start(1)
    combat.change_rules(rules())
    combat.do("gm join Orc")
    assert of(combat, "Orc").stats == {"speed": 7, "marks": 0}
    assert "spare" not in combat.party("Ann")


def test_the_referees_notes_and_moves_carry_over():
    combat = fight("gm note Ben prone for 2 rounds", "gm move Ben before Ann")
    unchanged = combat.fork()
    combat.change_rules(rules(more="stat luck starts 1, hidden\n"))
    assert play(combat, *["end"] * 6) == play(unchanged, *["end"] * 6)


def test_a_turn_left_with_nothing_to_choose_by_the_change_waits_for_the_table():
    combat = fight(autopilot=["Ben"])
    told = combat.change_rules(rules(more="forbid actions when speed > 1\n"))
    assert ([each.event for each in told], [*map(str, combat.prompt.choices)]) == (["ruling", "note"], ["end"])


def test_why_explains_a_pick_by_the_rules_of_its_time():
    combat = fight()
    combat.change_rules(rules(("highest speed", "lowest speed")))
    assert said(Combat.loads(combat.dumps()))[0].startswith("Ann is next, by `highest speed`")


def test_a_fight_updates_its_own_save_and_not_a_forks(tmp_path):
    combat, path = fight(), tmp_path / "fight.json"
    fork = combat.fork()
    with Autosave(combat, path) as autosave:
        combat.change_rules(rules(("waits 2", "waits 3")))
        autosave.record()
        assert Combat.load(path).rules.sources == combat.rules.sources
    assert combat.fingerprint == fork.fingerprint and combat.save(path) is None
    fork.change_rules(rules(("waits 2", "waits 4")))
    assert not fork.supersedes(combat)


def test_a_save_holds_each_text_once_and_checks_only_the_rules_in_force(monkeypatch):
    combat = fight()
    for blow in (5, 3, 5):
        combat.change_rules(combat.rules.with_options({"blow": blow}))
    assert combat.dumps().count("each round") == 1
    checked, check = [], rule_text.check
    monkeypatch.setattr(rule_text, "check", lambda *given: checked.append(given) or check(*given))
    loaded = Combat.loads(combat.dumps().replace('"name":"drill.rules"', '"name":"never seen.rules"'))
    assert len(checked) == 1
    loaded.undo()
    assert len(checked) == 2


@pytest.mark.parametrize("damage", [{"files": [{"name": "gone", "extends": []}]}, {"files": []}, {"conversion": [3]}])
def test_a_damaged_change_is_reported(damage):
    combat = fight()
    combat.change_rules(rules(more="stat luck starts 1\n"))
    document = json.loads(combat.dumps())
    document["undo"][0]["rules"] |= damage
    assert refusal(Combat.loads, json.dumps(document)).code == "damaged-save"


def test_a_change_among_answers_that_no_longer_fit_is_dropped_with_them():
    combat = fight()
    before = outlook(combat)
    combat.do("strike Ben")
    combat.change_rules(rules(more="stat luck starts 1, hidden\n"))
    loaded = Combat.loads(combat.dumps().replace('"strike Ben"', '"strike Nobody"'))
    assert loaded.warnings[0].code == "answers-dropped" and outlook(loaded) == before
