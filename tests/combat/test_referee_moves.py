"""`gm move` settles a tie or moves someone in the order, whatever the order is made of."""

import json

import pytest

from support.combats import bundled_rules, refusal, said
from turnwright import Combat, events, parse_rules
from turnwright.combat.saves.state_checks import check_state
from turnwright.engine.state.program import Mode


def fight(rules, stat=None, real_dice=False, **values):
    people = [{"name": name, "stats": {stat: each} if stat else {}} for name, each in values.items()]
    return Combat(bundled_rules(rules) if isinstance(rules, str) else rules, people, 1, real_dice=real_dice)


def d20():
    return fight("d20-initiative", "initiative", A=20, B=15, C=15, D=5)


def ordered_by(keys):
    text = f'language 1\nruleset "T"\nstat n starts 1\neach round {{ turns main {{ turn normal once\n{keys} }} }}'
    return parse_rules(text)


def turns(combat, *commands, count):
    """Who has the turns after the one in progress, if everyone passes. It goes through a save at each."""
    for command in commands:
        combat.do(command)
    taken = ""
    while len(taken) < count:
        combat = Combat.loads(combat.dumps())
        happened = combat.do("end") if combat.prompt.kind == "turn" else combat.auto()
        taken += "".join(each.actor for each in happened if isinstance(each, events.Turn))
    return taken


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        (["C before B"], "CBD ACBD"),
        (["B after C"], "CBD ACBD"),
        (["D before B"], "DBC ADBC"),
        (["D after A"], "DBC ADBC"),
        (["B after D"], "CDB ACDB"),
        (["D before A"], "BCD DABC"),  # A's turn has begun.
        (["A after C"], "BCD BCAD"),
        (["D before B", "C before B"], "DCB ADCB"),
        (["D after A", "C after A"], "CDB ACDB"),
        (["D before B", "B before D"], "BDC ABDC"),
        (["D before C", "C before B"], "DCB ADCB"),
        (["D after A", "D back"], "BCD ABCD"),
        (["C before B", "B back"], "BCD ABCD"),
    ],
)
@pytest.mark.parametrize("rules", ["d20-initiative", "three-actions"])
def test_a_move_lasts_from_round_to_round(rules, moves, expected):
    combat = fight(rules, "initiative", A=20, B=15, C=15, D=5)
    assert turns(combat, *(f"gm move {each}" for each in moves), count=7) == expected.replace(" ", "")


def test_the_order_the_forecast_the_clock_and_why_agree():
    combat = d20()
    combat.do("gm move D before B")
    assert combat.order().settled == ("A", "D", "B", "C")
    assert [(each.actor, each.clock["count"]) for each in combat.forecast(3).turns] == [("D", 15), ("B", 15), ("C", 15)]
    combat.do("end")
    assert said(combat)[0] == "D is next: the referee moved D before B"
    assert said(combat, "B") == ["B must wait: the referee moved D before B"]


def test_with_the_other_gone_one_has_their_own_place():
    assert turns(d20(), "gm move D before B", "gm leave B", count=5) == "CDACD"


def test_moves_never_go_round_in_a_circle():
    combat = d20()
    combat.do("gm move B before C")
    combat.do("gm move C before D")
    assert refusal(combat.do, "gm move D before B").help == "first write `gm move B back`"
    state = json.loads(combat.dumps())["state"]
    state["moves"]["D"] = ["before", "B"]
    assert "circle" in refusal(check_state, state, combat.rules.program(Mode())).message


@pytest.mark.parametrize("key", ["roll off d6", "choice of gm", "random"])
def test_a_tie_is_settled_while_it_is_being_broken(key):
    combat = fight(ordered_by(f"order by {key}"), real_dice=True, A=1, B=1)
    assert combat.prompt.kind != "turn"
    combat.do("gm move B before A")
    assert combat.prompt.actor == "B"
    assert turns(combat, count=3) == "ABA"


@pytest.mark.parametrize(("move", "expected"), [("D before C", "DBC"), ("B after C", "CDB")])
def test_one_who_is_moved_no_longer_acts_together(move, expected):
    combat = fight(ordered_by("order by highest n then together"), "n", A=2, B=1, C=1, D=1)
    assert turns(combat, f"gm move {move}", count=7) == f"{expected}A{expected}"


def test_on_a_running_clock_a_tie_is_settled_and_nobody_gains_a_turn():
    text = (
        'language 1\nruleset "T"\nstat at starts 0\nstat pace starts 2\nturns main { turn normal\norder by lowest at }'
    )
    rules = parse_rules(text + "\nwhen my turn ends { add pace to at }")
    combat = fight(rules, "pace", A=9, B=2, C=4)
    assert turns(combat.fork(), "gm move C before B", count=5) == "CBBCB"  # At 0, 0, 2, 4 and 4.
    combat.do("gm set C at 1")
    assert "`gm set C at VALUE`" in refusal(combat.do, "gm move C before B").help


def test_two_who_are_never_due_at_once_are_refused():
    text = 'language 1\nruleset "T"\nstat own starts 1\neach round { each beat in 1 to 3 {\n'
    combat = fight(parse_rules(text + "turns main { turn normal once when beat = own } } }"), "own", A=1, B=2, C=2, D=3)
    assert "`gm set D own VALUE`" in refusal(combat.do, "gm move D before B").help
    assert turns(combat, "gm move C before B", count=3) == "CBD"


def test_rules_with_no_order_point_to_a_given_turn():
    assert "gm give B" in refusal(fight("token-bag", A=1, B=1).do, "gm move B before A").help
