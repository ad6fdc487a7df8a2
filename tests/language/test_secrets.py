"""Each event says who may know of it."""

import pytest

import turnwright
from support.meetings import failures_of, rules_of

CAST = [{"name": "A", "side": "x", "group": "g"}, {"name": "B", "side": "x", "group": "g"}]
CAST += [{"name": "C", "side": "x"}, {"name": "D", "side": "y"}]


def events_of(body, *commands):
    combat = turnwright.Combat(rules_of(body), CAST, seed=1)
    return [event for command in commands for event in combat.do(command)]


def audiences(events):
    return [(each.event, each.known_to) for each in events]


@pytest.mark.parametrize(
    ("word", "knowers"), [("me", ["A"]), ("group", ["A", "B"]), ("side", ["A", "B", "C"]), ("gm", [])]
)
def test_a_secret_and_the_roll_that_makes_it(word, knowers):
    events = events_of(f"stat luck starts 0, known to {word}\naction pray {{ do {{ set luck to d6 }} }}", "pray")
    assert audiences(events) == [("action", None), ("resolve", None), ("roll", knowers), ("change", knowers)]


@pytest.mark.parametrize(
    "steps",
    [
        "let a = d6\nlet b = a + 1\nset luck to b",
        "if d6 > 0 { set luck to 1 }",
        "let a = d6\nif a > 0 { for each n in [1] { add n to luck } }",
        "for each n in [d6] { add n to luck }",
        "add 1 to (if(d6 > 0, [me], others)).luck",
        "while d6 > 0 and luck = 0 { set luck to 1 }",
        "apply bless(d6)",
        "apply bless_again",
        "set item(marks, 1) to d6",
        "summon Imp(luck = d6)",
        "pay d6 from mana",
    ],
)
def test_a_roll_is_secret_however_it_reaches_the_secret(steps):
    body = f"""
        stat luck starts 0, known to me
        stat marks starts [0], known to me
        pool mana starts 9, known to me
        action pray {{ do {{\n{steps}\n}} }}
        effect bless(n) {{ add n to luck }}
        effect bless_again {{ apply bless(d6) }}
    """
    told = {known and tuple(known) for event, known in audiences(events_of(body, "pray")) if event in ("roll", "apply")}
    assert told == {("A",)}


def test_a_roll_beside_a_secret_stays_public():
    body = "stat luck starts 0, known to me\npool hp starts 9\naction go { do { set luck to 1\nsubtract d6 from hp } }"
    assert audiences(events_of(body, "go"))[-2:] == [("roll", None), ("change", None)]


def test_a_summons_hides_only_the_rolls_for_its_secrets():
    body = "stat luck starts 0, known to me\nstat hp starts 1\naction go { do { summon Imp(luck = d6, hp = d6) } }"
    assert [known for event, known in audiences(events_of(body, "go")) if event == "roll"] == [["A"], None]


def test_whoever_answers_knows_their_answer():
    body = "stat luck starts 0, known to gm\naction go { do { ask n of me from 1 to 2\nset luck to n } }"
    assert audiences(events_of(body, "go", "2"))[-2:] == [("answer", ["A"]), ("change", [])]


def test_a_secret_action_hides_all_but_what_it_does_to_public_values():
    body = 'pool ap starts 3\naction plot { known to side\ncosts ap: 1\ndo { say "{d6}" } }'
    side = ["A", "B", "C"]
    expected = [("action", side), ("change", None), ("resolve", side), ("roll", side), ("note", side)]
    assert audiences(events_of(body, "plot")) == expected


def test_an_action_is_revealed_once_and_is_public_from_then_on():
    body = """
        action plot(n from 1 to 3) { known to me\nwaits }
        action spring { do { reveal waiting(plot)\nreveal waiting(plot)\nresolve waiting(plot) } }
    """
    events = [each for each in events_of(body, "plot 2", "spring") if getattr(each, "action", "") == "plot"]
    assert audiences(events) == [("action", ["A"]), ("wait", ["A"]), ("reveal_action", None), ("resolve", None)]
    assert (events[2].arguments, events[2].id) == ({"n": 2}, events[1].id)


def test_starting_values_and_their_rolls():
    combat = turnwright.Combat(rules_of("stat luck starts d6, known to me"), CAST[2:], seed=1)
    first, second, start = combat.events[:3]
    assert (first.known_to, second.known_to) == (["C"], ["D"])
    assert start.secrets == {"C": {"luck": ["C"]}, "D": {"luck": ["D"]}}


def test_the_referees_command_that_names_a_secret_is_one():
    events = events_of("stat luck starts 0, known to me\nstat hp starts 1", "gm set D luck 4", "gm set D hp 2")
    assert audiences(events) == [("ruling", []), ("change", ["D"]), ("ruling", None), ("change", None)]


def test_a_draw_from_a_secret_deck():
    body = "deck cards holds [1, 2], per side, known to side\naction peek { do { let card = draw(cards) } }"
    assert ("draw", ["A", "B", "C"]) in audiences(events_of(body, "peek"))


def test_what_one_reveals_together_another_does_not_know_until_all_have_gone():
    body = """
        each round { turns main { turn normal once\norder by together } }
        stat luck starts 0, known to me
        action show { do { reveal luck } }
    """
    lines = 'play A: "show", "end"\nexpect not B.knows(A.luck)\nplay B: "end"\nexpect B.knows(A.luck)'
    assert failures_of(body, lines) == []


@pytest.mark.parametrize("first", ["reveal luck", "add 4 to luck\nreveal luck"])
def test_a_total_that_nobody_has_shown_is_secret(first):
    body = f"""
        each round {{ turns main {{ turn normal once\norder by together }} }}
        stat luck starts 0, known to me
        action show {{ do {{ {first} }} }}
        action meddle {{ do {{ add 1 to first(others).luck }} }}
    """
    lines = 'play A: "show", "end"\nplay B: "meddle", "end"\nexpect round = 2 and not B.knows(A.luck)'
    assert failures_of(body, lines) == []


ALTERING = """
    stat luck starts 0, known to me
    stat marks starts [1, 2], known to me
    stat suspects starts others, known to me
    pool mana starts 1, known to me
    pool hp starts 9
    stat wounds starts [1, 2]
    status dazed
    action ritual { costs mana: 5, in parts }
    effect alter(n) { %s }
    action pray { do { apply alter(d2) } }
"""


@pytest.mark.parametrize(
    "step",
    [
        "remove n from marks",
        "remove item(marks, n)",
        "reset luck",
        "summon Imp(luck = n)",
        "if n > 1 { keep paying for waiting(ritual) }",
    ],
)
def test_an_effect_is_secret_however_it_writes_the_secret(step):
    by_rule = audiences(events_of(ALTERING % step, "pray"))
    assert ("roll", ["A"]) in by_rule and ("apply", ["A"]) in by_rule
    assert audiences(events_of(ALTERING % step, "gm apply A alter 1"))[:2] == [("ruling", []), ("apply", ["A"])]


@pytest.mark.parametrize(
    "step", ["pay n from most(others, it.luck).hp", "set item(wounds, luck) to n", "remove dazed from suspects"]
)
def test_an_effect_that_only_reads_a_secret_is_public(step):
    assert ("apply", None) in audiences(events_of(ALTERING % step, "pray"))


def test_a_roll_that_decides_a_reset_is_secret():
    events = events_of("stat luck starts 0, known to me\naction go { do { if d6 > 0 { reset luck } } }", "go")
    assert ("roll", ["A"]) in audiences(events)


def test_a_ruling_that_waits_for_the_starting_rolls_is_quoted_in_secret():
    combat = turnwright.Combat(rules_of("stat luck starts d6, known to me"), CAST, real_dice=True)
    assert audiences(combat.do("gm set A luck 4")) == [("note", [])]


def test_a_ruling_is_no_part_of_the_secret_that_it_interrupts():
    body = """
        stat luck starts 0, known to me
        pool hp starts 9
        effect zap { subtract d6 from hp }
        action plot { known to me
          do { ask n of me from 1 to 2
            set luck to n } }
    """
    events = events_of(body, "plot", "gm apply D zap", "2")
    assert audiences(events)[2:7] == [(each, None) for each in ("ruling", "apply", "roll", "change")] + [
        ("answer", ["A"])
    ]


def test_a_cost_from_a_secret_pool_shows_only_in_its_change():
    body = "pool mana starts 4, known to me\npool ap starts 3\naction zap { costs mana: 6, in parts\ncosts ap: 1 }"
    events = events_of(body, "zap")
    [action], [wait] = ([each for each in events if each.event == sort] for sort in ("action", "wait"))
    assert (action.cost, wait.owed) == ({"ap": 1}, None)
    assert [(each.new, each.known_to) for each in events if each.event == "change"] == [(0, ["A"]), (2, None)]


def test_a_summoned_combatant_does_not_fall_into_a_group_of_its_name():
    rules = rules_of("stat plan per group, starts 7, known to group\naction whistle { do { summon Wolf } }")
    combat = turnwright.Combat(rules, [{"name": "A"}, {"name": "Grey", "group": "Wolf"}])
    [join] = [each for each in combat.do("whistle") if each.event == "join"]
    assert (join.who, join.group) == ("Wolf 2", "Wolf 2")
