"""A duration behaves the same however it came about."""

import pytest

from support.meetings import failures_of, rules_of
from turnwright import Combat

EXTENDING = "status slow { stacking extend }\naction curse { do {\n%s\n} }"
STUN = "status stunned {\nforbid turns\n%s\n}\naction stun(target in others) { do { apply stunned to target %s } }"

CASES = {
    "extending with no end makes a status last": (
        EXTENDING % "apply slow for 1 round\napply slow",
        'play A: "curse"\npass until round = 5\nexpect A.has(slow)',
    ),
    "a status with no end is not given one": (
        EXTENDING % "apply slow\napply slow for 1 round",
        'play A: "curse"\npass until round = 5\nexpect A.has(slow)',
    ),
    "a duration in another unit starts when the first runs out": (
        EXTENDING % "apply slow for 1 turn\napply slow for 3 rounds",
        'play A: "curse"\npass until round = 3\nexpect A.has(slow)\npass until round = 4\nexpect not A.has(slow)',
    ),
    "durations in one unit add up": (
        EXTENDING % "apply slow for 1 round\napply slow for 2 rounds",
        'play A: "curse"\npass until round = 3\nexpect A.has(slow)\npass until round = 4\nexpect not A.has(slow)',
    ),
    "a declared next skips the action that applies it": (
        "status aimed { lasts until my next action resolves }\naction aim { do { apply aimed } }\naction shoot",
        'play A: "aim"\nexpect A.has(aimed)\nplay A: "shoot"\nexpect not A.has(aimed)',
    ),
    "next skips an action that a reaction interrupts": (
        "status shaken { lasts until my next action resolves }\naction rest\n"
        "action hit(target in others) { when this is paid { offer scare to target } }\n"
        "reaction scare to hit { do { apply shaken to hit.actor } }",
        'play A: "hit B"\nplay B: "scare"\nexpect A.has(shaken)\nplay A: "rest"\nexpect not A.has(shaken)',
    ),
    "a stun for one turn loses one turn": (
        STUN % ("lasts for 1 turn", ""),
        'play A: "stun B"\nexpect turns A, A, B, A, B',
    ),
    "a stun that is given two turns loses two": (
        STUN % ("", "for 2 turns"),
        'play A: "stun B"\nexpect turns A, A, A, B, A, B',
    ),
    "a stun on someone who has gone already takes their next turn": (
        STUN % ("lasts for 1 turn", ""),
        'play A: "end"\nplay B: "stun A"\nexpect turns B, B, A, B',
    ),
    "a lost turn does not count for other statuses": (
        STUN % ("lasts for 1 turn", "") + "\nstatus blessed { lasts for 1 turn }",
        'given A\ngiven B, statuses [blessed]\nplay A: "stun B", "end", "end"\nexpect B.has(blessed)',
    ),
    "a status is not applied if the one whom its duration follows leaves as it comes up": (
        "status dazed\nwhen my dazed comes up { retire turn.actor }\n"
        "action daze(target in others) { do { apply dazed to target until my turn starts } }",
        'play A: "daze B"\nexpect combatants = [B] and not B.has(dazed)',
    ),
    "a status that is given no time does not come up": (
        "stat seen starts 0\nstatus dazed\nwhen my dazed comes up { add 1 to seen }\n"
        "action daze(n from 0 to 1) { do { apply dazed for n rounds } }",
        'play A: "daze 0"\nexpect A.seen = 0\nplay A: "daze 1"\nexpect A.seen = 1',
    ),
    "a refresh leaves no moment without the status": (
        "stat toughness starts 10\npool hp starts 10, max toughness\n"
        "status hardy {\nmodify toughness by 5\nstacking refresh\n}\n"
        "action brace { do { apply hardy } }\naction heal { do { add 5 to hp } }",
        'play A: "brace", "heal", "brace"\nexpect A.hp = 15 and count(A.held(hardy)) = 1',
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    assert failures_of(*CASES[case]) == []


def test_a_declared_duration_is_shown_as_a_given_one_is():
    rules = rules_of(
        "status own { lasts for 2 rounds }\nstatus given_one\n"
        "action guard { do {\napply own\napply given_one for 2 rounds\n} }"
    )
    combat = Combat(rules, [{"name": "A"}], seed=1)
    combat.do("guard")
    declared, given = combat.state.combatants[0].held
    assert declared.until == given.until
    assert "round" in declared.until[0]


def test_a_duration_that_is_yet_to_start_is_saved():
    combat = Combat(rules_of(EXTENDING % "apply slow for 1 turn\napply slow for 2 rounds"), [{"name": "A"}], seed=1)
    combat.do("curse")
    loaded, held = Combat.loads(combat.dumps()), []
    for _ in range(3):
        loaded.do("end")
        held.append("slow" in loaded.state.combatants[0].statuses)
    assert held == [True, False, False]
