"""Simulating rules that summon, revive, pay by a step, keep fractions or give no turns."""

from fractions import Fraction

import pytest

from turnwright import TurnwrightError, compare, parse_encounter, parse_rules, simulate, sweep

PAIR = "combatants: [{name: Ann, group: Band}, {name: Ben}]"
ONE_ROUND = "each round from 1 to 1 { turns main { turn normal once } }\n"
# Ann's turn is the last, at the time of her pace.
TIMED = """
stat pace starts 1 / 8, exact
turns main {
  turn normal once
  order by lowest pace
  clock time = pace, exact
}
"""


def rules(text):
    return parse_rules(f'language 1\nruleset "Test"\n{text}')


def encounter(text, people=PAIR):
    return parse_encounter(people, rules=rules(text))


def test_someone_summoned_is_counted_by_side_and_in_the_fights_that_they_were_in():
    summary = simulate(
        encounter(
            ONE_ROUND + 'when my turn starts and name != "Wolf" and count(combatants) = 2 {\n'
            '  if name = "Ben" or d2 = 1 { summon Wolf }\n}'
        ),
        60,
        seed=1,
        jobs=1,
    )
    anns, bens = summary.combatants["Wolf (Ann)"], summary.combatants["Wolf (Ben)"]
    assert anns.fights + bens.fights == summary.combatants["Ann"].fights == 60
    assert (anns.survival.value, anns.turns) == (1, anns.fights / 60)
    assert "in fights" in summary.report()
    assert f"fights_joined,Wolf (Ann),,{anns.fights}," in summary.report("csv")


def test_someone_revived_survives_and_is_in_the_fight_once():
    text = """
status marked
when fight starts { apply marked to combatants }
when my turn starts { if round = 1 { retire foes } else { revive fallen } }
each round from 1 to 2 { turns main { turn normal once } }
"""
    summary = simulate(encounter(text), 2, jobs=1)
    ben = summary.combatants["Ben"]
    assert (ben.fights, ben.survival.value, ben.turns, ben.time_under) == (2, 1, 1, {"marked": 1})
    assert "in fights" not in summary.report()


def test_spending_is_what_the_pay_step_really_took():
    text = ONE_ROUND + "pool mana starts 3\nwhen my turn starts { pay 5 from mana }"
    assert simulate(encounter(text), 2, jobs=1).combatants["Ann"].spent == {"mana": 3}


def test_a_sweep_of_an_exact_stat_is_on_a_scale_and_an_exact_clock_is_not_cut_to_whole_numbers():
    found = sweep(encounter(TIMED), "Band.pace", ["0.25", 0.5, Fraction(3, 4), "1 1/2", 2], 30, jobs=1)
    assert found.values == (0.25, 0.5, 0.75, 1.5, 2)
    assert [each.length.mean.value for each in found.summaries] == [0.25, 0.5, 0.75, 1.5, 2]
    assert [each.length.counts for each in found.summaries] == [{0: 30}, {1: 30}, {1: 30}, {2: 30}, {2: 30}]
    assert found.per_point.lengths["times"].value == pytest.approx(1)
    assert found.differences[1].lengths["times"].value == pytest.approx(0.25)
    assert (found.trends.lengths["times"].shape, found.trends.lengths["times"].most) == ("line", 2)
    assert all(map(found.report, ("text", "html", "csv", "json")))


def test_a_swept_value_is_written_so_that_it_can_be_given_again():
    report = sweep(encounter(TIMED), "pace", [500 / 3, 74.627], 1, jobs=1).report("csv")
    assert "pace=500/3," in report
    assert "pace=74.627," in report


def test_a_sweep_refuses_what_is_no_number():
    with pytest.raises(TurnwrightError, match="with pace=nan"):
        sweep(encounter(TIMED), "pace", [float("nan"), 1], 1, jobs=1)


def test_a_report_leaves_turns_out_if_there_are_none():
    summary = simulate("spell-stack", 3, jobs=1)
    assert summary.lengths["turns"].counts == {0: 3}
    assert "turns" not in summary.report()


def test_tactics_are_used_through_those_that_extend_them():
    text = ONE_ROUND + "action rest { limit 1 per turn }\ntactics base { try rest when BASE }\n"
    text += "tactics wary extends base { try rest when round > 5 }"
    first = encounter(text.replace("BASE", "round > 3"), "combatants: [{name: Ann, tactics: wary}]")
    assert compare(first, rules(text.replace("BASE", "round > 4")), 1, jobs=1).unused == ()


def test_a_starting_value_still_counts_for_someone_summoned():
    text = ONE_ROUND + 'stat hp starts HP\nwhen my turn starts and name = "Ann" and hp > 0 { summon Wolf }'
    first = encounter(text.replace("HP", "3"), "combatants: [{name: Ann, stats: {hp: 1}}]")
    assert compare(first, rules(text.replace("HP", "4")), 1, jobs=1).unused == ()


def test_the_tactics_of_the_summoned_are_named_too():
    text = ONE_ROUND + 'when my turn starts and name = "Ann" { summon Imp }\ntactics default { }'
    assert simulate(encounter(text), 2, jobs=1, tactics="random").tactics["Imp"] == "default"


def test_a_side_that_a_script_starts_has_its_wins():
    text = """rules: d20-initiative
combatants:
  - {name: Ann, stats: {initiative: 9}, script: [[gm side Ann rebels, gm leave Ben]]}
  - {name: Ben, stats: {initiative: 1}}
"""
    assert simulate(parse_encounter(text), 5, seed=1, jobs=1).wins["rebels"] == 5
