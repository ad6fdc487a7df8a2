"""The order as the fight stands owes nothing to blows that nobody has struck."""

import pytest

from turnwright import Combat, Order, parse_rules

RULES = """language 1
ruleset "Trial"
stat speed starts 1
pool hp starts 1
each round {
  turns main {
    turn normal once
    resolve bolt
    order by bolt before turns then highest speed then roll off d6
  }
}
action jab(target in others) {
  when this is paid { offer flinch to target }
  do { subtract 1 from target.hp }
}
action bolt(target in others) {
  waits
  do { subtract 1 from target.hp }
}
reaction flinch
whenever hp <= 0 { retire me }
tactics default { try jab(most(others, it.speed)) }
"""


def combat(**speeds):
    entrants = [{"name": name, "stats": {"speed": speed}} for name, speed in speeds.items()]
    return Combat(parse_rules(RULES), entrants, seed=1)


def test_nobody_loses_their_place_to_what_tactics_would_do():
    fight = combat(Cy=1, Ben=2, Ann=3)
    before = fight.dumps()
    assert fight.order() == Order(("Ann", "Ben", "Cy"), ())
    assert fight.dumps() == before


def test_nor_to_a_blow_that_is_half_struck():
    fight = combat(Cy=1, Ben=2, Ann=3)
    fight.do("jab Ben")
    assert fight.prompt.kind == "reaction"
    assert fight.order() == Order(("Ann", "Ben", "Cy"), ())
    fight.do("gm set Cy speed 9")
    assert fight.order() == Order(("Ann", "Cy", "Ben"), ())


def test_nor_to_an_action_that_has_yet_to_land():
    fight = combat(Cy=1, Ben=2, Ann=3)
    fight.do("bolt Ben")
    assert fight.order() == Order(("Ann",), ("Ben", "Cy"))


def test_those_who_have_gone_follow_and_the_fallen_have_no_place():
    fight = combat(Di=0, Cy=1, Ben=2, Ann=3)
    for command in ("jab Cy", "pass", "end"):
        fight.do(command)
    assert fight.order() == Order(("Ben", "Di", "Ann"), ())


def test_places_that_dice_will_settle_are_guessed():
    order = combat(Di=1, Cy=1, Ben=2, Ann=3).order()
    assert order.settled == ("Ann", "Ben") and sorted(order.guessed) == ["Cy", "Di"]


@pytest.mark.parametrize("commands", [[], ["jab Ben"]])
def test_a_newcomer_whose_dice_are_still_to_be_rolled_has_a_place(commands):
    rules = parse_rules(RULES.replace("pool hp starts 1", "pool hp starts d6"))
    entrants = [
        {"name": name, "stats": {"speed": speed, "hp": 1}} for name, speed in [("Ann", 4), ("Ben", 3), ("Cy", 1)]
    ]
    fight = Combat(rules, entrants, seed=1, real_dice=True)
    for command in (*commands, "gm join Imp speed=2"):
        fight.do(command)
    assert fight.prompt.kind == "roll"
    assert fight.order() == Order(("Ann",), ("Ben", "Imp", "Cy"))
