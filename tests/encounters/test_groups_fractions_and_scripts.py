from fractions import Fraction

import pytest

from turnwright import Combat, TurnwrightError, parse_encounter, parse_rules

RULES = parse_rules("""\
language 1
ruleset "Test"
stat pace starts 1, exact
stat morale per group, starts 3
stat luck starts 0
action pray { do { set luck to 4dF } }
action whistle { do { summon Wolf } }
action pat(target in others)
action triple { do { set pace to 3 * pace } }
action wait {
  limit 1 per second
  do { postpone turn }
}
each second from 1 to 3 { turns main { optional turn normal once } }
""")


def run(combatants):
    encounter = parse_encounter(f"combatants: {combatants}", rules=RULES)
    encounter.check()
    return list(encounter.run(1))


def actions(events):
    return [(each.clock["second"], each.action) for each in events if each.event == "action"]


@pytest.mark.parametrize(("written", "tripled"), [("62.5", 187.5), ("500/3", 500), ("166 2/3", 500), ("-0.1", -0.3)])
def test_an_exact_stat_is_given_exactly(written, tripled):
    events = run(f"[{{name: Ann, stats: {{pace: {written}}}, script: [triple]}}]")
    assert events[-1].combatants["Ann"]["pace"] == tripled


@pytest.mark.parametrize(("given", "tripled"), [(0.1, 0.3), (Fraction(500, 3), 500)])
def test_a_program_can_give_a_fraction(given, tripled):
    combat = Combat(RULES, [{"name": "Ann", "stats": {"pace": given}}])
    combat.do("triple")
    assert combat.state.combatants[0].stats["pace"] == tripled


@pytest.mark.parametrize("stats", ["pace: 1/0", "luck: 1/2", "morale: 2"])
def test_a_value_that_cannot_be_held_is_refused_at_its_place(stats):
    with pytest.raises(TurnwrightError) as caught:
        run(f"[{{name: Ann, stats: {{{stats}}}}}]")
    assert caught.value.diagnostics[0].span.text in stats


def test_a_crowd_shares_its_group_and_the_referee_can_add_to_it():
    script = "[[gm join Scout group=archers, gm set Archers morale 1, pray]]"
    events = run(f"[{{name: Archer, count: 2, group: Archers}}, {{name: Ann, script: {script}}}]")
    assert events[0].groups == {"Archer 1": "Archers", "Archer 2": "Archers", "Ann": "Ann"}
    assert [each.group for each in events if each.event == "join"] == ["Archers"]
    assert [(each.who, each.new) for each in events if getattr(each, "field", "") == "morale"] == [("Archers", 1)]


def test_fudge_dice_are_given_as_they_show():
    assert run("[{name: Ann, rolls: [-1, 0, +1, -1], script: [pray]}]")[-1].combatants["Ann"]["luck"] == -1
    with pytest.raises(TurnwrightError, match="given as 2, but the die is a dF"):
        run("[{name: Ann, rolls: [2], script: [pray]}]")


def test_each_optional_turn_that_is_offered_takes_one_entry():
    assert actions(run("[{name: Ann, script: [pass, [pray, triple], pray]}]")) == [
        (2, "pray"),
        (2, "triple"),
        (3, "pray"),
    ]
    with pytest.raises(TurnwrightError, match="already over"):
        run("[{name: Ann, script: [[pass, pray]]}]")


def test_the_rest_of_a_postponed_turn_takes_an_entry_of_its_own():
    assert actions(run("[{name: Ann, script: [wait, pray, triple]}]")) == [(1, "wait"), (1, "pray"), (2, "triple")]


def test_a_script_can_name_someone_who_will_be_summoned():
    assert actions(run("[{name: Ann, script: [[whistle, pat Wolf]]}]")) == [(1, "whistle"), (1, "pat")]


WHISTLER = "[{name: Ann, script: [whistle]}]\nreferee:\n  latecomers: "


def test_a_latecomer_follows_their_script_and_rolls():
    events = run(WHISTLER + "[{name: Wolf, script: [pray], rolls: [1, 1, 0, 1]}]")
    assert [(each.actor, each.action) for each in events if each.event == "action"] == [
        ("Ann", "whistle"),
        ("Wolf", "pray"),
    ]
    assert [each.new for each in events if each.event == "change"] == [3]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("{name: ann}", "ann"),
        ("{name: Wolf, script: [prey]}", "did you mean `pray`"),
        ("{name: Wolf, side: a}", "side"),
    ],
)
def test_a_latecomers_mistakes_are_named(entry, complaint):
    with pytest.raises(TurnwrightError, match=complaint):
        run(f"{WHISTLER}[{entry}]")
