"""What `simulate`, `compare` and `sweep` make of their arguments, and intervals from very few fights."""

import pytest

from turnwright import TurnwrightError, compare, load_encounter, parse_encounter, parse_rules, simulate, sweep
from turnwright.simulation import intervals

RULES = """language 1
ruleset "Offers"
option last: 2, from 1
action jab
each round {
  offer jab to combatants
  if round = last { finish }
}
"""
CROWD = "options: {last: 60}\ncombatants: [{name: Rat, count: 20, side: rats}]"


def test_other_rules_are_played_with_the_encounters_options():
    result = compare(parse_encounter(CROWD, rules=parse_rules(RULES)), parse_rules(RULES), 2, seed=1, jobs=1)
    assert result.base.length.counts == result.other.length.counts == {60: 2}


def test_an_option_that_the_caller_chose_for_the_other_rules_stands():
    encounter = parse_encounter(CROWD, rules=parse_rules(RULES))
    for rules, last in ((encounter.rules, 2), (parse_rules(RULES), 3)):
        result = compare(encounter, rules.with_options({"last": last}), 2, seed=1, jobs=1)
        assert result.other.length.counts == {last: 2}


def test_the_other_encounter_can_be_a_name():
    result = compare("popcorn", "popcorn", 2, seed=1, jobs=1, label="itself")
    assert (result.label, result.base.wins) == ("itself", result.other.wins)


def test_a_function_can_answer_any_number_of_offers_over_many_rounds():
    encounter = parse_encounter(CROWD, rules=parse_rules(RULES))
    assert simulate(encounter, 1, tactics=lambda *_: None).length.counts == {60: 1}


@pytest.mark.parametrize("order", [1, -1])
def test_a_combatants_own_tactics_come_before_those_of_its_side(order):
    encounter = parse_encounter("combatants: [{name: Rat, side: rats}]", rules=parse_rules(RULES))
    tactics = dict([("Rat", lambda *_: "jab"), ("rats", lambda *_: "pass")][::order])
    assert simulate(encounter, 1, tactics=tactics).combatants["Rat"].actions == {"jab": 2}


@pytest.mark.parametrize("count", [0, -1, "2"])
def test_a_count_to_stop_after_is_a_whole_number(count):
    with pytest.raises(TurnwrightError, match="whole number"):
        load_encounter("popcorn").stopping_after("round", count)


def test_a_text_is_not_swept_letter_by_letter():
    with pytest.raises(TurnwrightError, match="list of values"):
        sweep("popcorn", "hp", "35")


@pytest.mark.parametrize(("fights", "student"), [(2, 12.706), (4, 3.182), (10, 2.262), (30, 2.045), (1000, 1.962)])
def test_a_mean_of_few_fights_has_students_interval(fights, student):
    """Half are 0 and half are 2, so the standard error is one over the root of one less than their number."""
    found = intervals.mean(fights, 2 * fights, fights)
    assert (found.high - found.value) * (fights - 1) ** 0.5 == pytest.approx(student, rel=0.002)
