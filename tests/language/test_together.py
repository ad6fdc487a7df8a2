"""What happens `together` favours nobody."""

import pytest

from support.meetings import failures_of, rules_of
from turnwright import Combat, parse_encounter, simulate

TOGETHER = "each round { turns main {\nturn normal once\norder by together\n} }\npool hp starts 20\n"
FALLING = "whenever hp <= 0 { retire me }\nwhenever count(sides) <= 1 { finish }\n"
HALVE = "action strike(target in others) { do { subtract hp / 2 rounded down from target.hp } }\n"
HURT_AND_HEAL = (
    "action hurt(target in others) { do { subtract 5 from target.hp } }\n"
    "action heal(target in others) { do { add 3 to target.hp } }"
)
BOTH = 'play A: "{0} B", "end"\nplay B: "{0} A", "end"\n'.format
ON_C = 'given A\ngiven B\ngiven C\nplay A: "{0}", "end"\nplay B: "{1}", "end"\nplay C: "end"\n'.format
ALLIES = "given A, side x\ngiven B, side x\n"

CASES = {
    "each reads the state from before": (HALVE, BOTH("strike") + "expect A.hp = 10 and B.hp = 10"),
    "each sees their own changes": (HALVE, 'play A: "strike B"\nexpect B.hp = 10\nplay A: "end"\nexpect B.hp = 20'),
    "changes to one value add up": (HALVE, ON_C("strike C", "strike C") + "expect C.hp = 0"),
    "bounds apply to the total": (
        "extend pool hp max 20\n" + HURT_AND_HEAL,
        ON_C("heal C", "heal C").replace("given C", "given C(hp = 16)") + "expect C.hp = 20",
    ),
    "damage past a bound counts in full against healing": (
        "extend pool hp min 0\n" + HURT_AND_HEAL,
        ON_C("hurt C", "heal C").replace("given C", "given C(hp = 1)") + "expect C.hp = 0",
    ),
    "healing past a bound counts in full against damage": (
        "extend pool hp max 20\n" + HURT_AND_HEAL,
        ON_C("hurt C", "heal C") + "expect C.hp = 18",
    ),
    "alone, someone's steps are bounded one by one": (
        "extend pool hp max 20\n" + HURT_AND_HEAL,
        'play A: "heal B", "hurt B", "end"\nplay B: "end"\nexpect B.hp = 15',
    ),
    "two who lower one max cut it once": (
        "extend pool hp max 20 - if(has(frail), 2, 0)\nstatus frail { }\n"
        "action sap(target in others) { do { apply frail to target } }",
        ON_C("sap C", "sap C") + "expect C.hp = 18",
    ),
    "no bound sees the copies that stacking drops": (
        "extend pool hp max 20 - count(held(frail))\nstatus frail { stacking refresh }\n"
        "when my turn ends { apply frail to combatants }",
        ON_C("end", "end").replace(', "end"', "") + "expect C.hp = 19",
    ),
    "a total is bounded after the total that its bound is made from": (
        "stat size starts 20, min 18\nextend pool hp max size\n"
        "action sap(target in others) { do {\nsubtract 1 from target.hp\nsubtract 2 from target.size\n} }",
        ON_C("sap C", "sap C") + "expect C.size = 18 and C.hp = 17",
    ),
    "nobody sees the counts of another's turn": (
        "stat seen starts 9\naction wave { }\nwhen my turn comes up { set seen to fight.count(wave this turn) }",
        'play A: "wave", "end"\nexpect B.seen = 0',
    ),
    "a bound that is made from a deck holds for the next to go": (
        "deck cards holds 1 to 3\nextend pool hp max 17 + count(cards)\naction take { do { let card = draw(cards) } }",
        'play A: "take", "end"\nexpect B.hp = 19',
    ),
    "an action that one cancels still waits for the other": (
        "stat heard per fight, starts 0\naction shout { }\naction hush { do { cancel fight.waiting(plan) } }\n"
        "action plan {\nwaits\nwhen shout resolves { add 1 to heard }\n}",
        'play A: "plan", "end"\nplay B: "end"\nplay A: "hush", "end"\nplay B: "shout", "end"\n'
        "expect heard = 1 and count(A.waiting(plan)) = 0",
    ),
    "an extension starts once all have gone": (
        "status slow { stacking extend }\naction hex { do {\napply slow until turn starts\napply slow for 1 round\n} }",
        'play A: "end"\nplay B: "hex", "end"\npass until round = 2 and turn.actor = B\nexpect B.has(slow)\n'
        "pass until round = 3\nexpect not B.has(slow)",
    ),
    "what was paid is not counted again in a hook on the total": (
        "pool gold per fight, starts 3\nstat tips per fight, starts 0\naction buy { costs gold: 1 }\n"
        "reaction tip {\ncosts gold: 1\ndo { add 1 to tips }\n}\n"
        "when gold changes and previous = gold { offer tip to first(combatants) }",
        'play A: "buy", "end"\nplay B: "buy", "end"\nplay A: "tip"\nexpect tips = 1 and gold = 0',
    ),
    "a bearer's extension saves a copy that an earlier one runs out": (
        "status slow { stacking extend }\naction wave { }\naction brood { do { apply slow for 2 rounds } }\n"
        "when fight starts { apply slow to last(combatants) until wave resolves }",
        'play A: "wave", "end"\nplay B: "brood", "end"\nexpect round = 2 and B.has(slow)',
    ),
    "a set stands, and the others' changes are added": (
        HALVE + "action mend(target in others) { do { set target.hp to 30 } }",
        ON_C("strike C", "mend C") + "expect C.hp = 20",
    ),
    "a set from the same stat is a change like any other": (
        "action cut(target in others) { do { set target.hp to target.hp - 3 } }",
        ON_C("cut C", "cut C") + "expect C.hp = 14",
    ),
    "so is one by way of the action's own formula": (
        "action cut(target in others) { formula left = target.hp - 3\n do { set target.hp to left } }",
        ON_C("cut C", "cut C") + "expect C.hp = 14",
    ),
    "a stun does not spoil the blow on its way": (
        "status stunned { forbid actions }\naction stun(target in others) { do { apply stunned to target } }",
        BOTH("stun") + "expect A.has(stunned) and B.has(stunned)",
    ),
    "statuses that arrive at once meet under their stacking": (
        "status marked { stacking ignore }\naction mark(target in others) { do { apply marked to target } }",
        ON_C("mark C", "mark C") + "expect count(C.held(marked)) = 1",
    ),
    "durations that arrive at once extend each other": (
        "status slow { stacking extend }\naction hex(target in others) { do { apply slow to target for 2 rounds } }",
        ON_C("hex C", "hex C")
        + "pass until round = 4\nexpect C.has(slow)\npass until round = 5\nexpect not C.has(slow)",
    ),
    "a copy that two remove runs its hooks once": (
        "status ward { when this is removed { subtract 1 from hp } }\n"
        "action dispel(target in others) { do { remove ward from target } }",
        ON_C("dispel C", "dispel C").replace("given C", "given C, statuses [ward]")
        + "expect C.hp = 19 and not C.has(ward)",
    ),
    "someone struck down still acts": (
        FALLING + "action slay(target in others) { do { retire target } }",
        BOTH("slay") + "expect fight.over and fight.winner = unknown",
    ),
    "if different winners are named, nobody wins": (
        "action claim { do { finish with side } }",
        'play A: "claim"\nplay B: "claim"\nexpect fight.over and fight.winner = unknown',
    ),
    "a shared pool cannot be spent twice": (
        "pool fate per side, starts 3\naction wish { costs fate: 2 }\naction hope { costs fate: 1 }",
        ALLIES + 'play A: "wish", "end"\nrefuse B: "wish"\nplay B: "hope", "end"\nexpect A.side.fate = 0',
    ),
    "a reaction's limit counts everyone's uses": (
        "action poke(target in others) { when this is paid { offer parry to target } }\n"
        "reaction parry to poke { limit 1 per round }",
        'given A\ngiven B\ngiven C\nplay A: "poke C"\nplay C: "parry"\nplay A: "end"\nplay B: "poke C", "end"',
    ),
    "another's change does not cost someone their given value": (
        "extend pool hp resets when my turn starts\nwhen my turn ends { add 2 to others.hp }",
        'given A\ngiven B(hp = 2)\nplay A: "end"\nexpect B.hp = 2',
    ),
    "a card is drawn once": (
        "deck cards holds [1, 2]\nstat card starts 0\naction take { do { set card to draw(cards) } }",
        'play A: "take", "end"\nplay B: "take", "end"\nexpect A.card + B.card = 3',
    ),
    "a changes hook counts each change once": (
        HALVE + "stat taken starts 0\nwhen my hp changes { add previous - hp to taken }",
        ON_C("strike C", "strike C") + "expect C.taken = 20",
    ),
    "the referee's command holds for everyone": (
        HALVE,
        'play A: "gm set B hp 8", "end"\nplay B: "strike A", "end"\nexpect A.hp = 16 and B.hp = 8',
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    body, lines = CASES[case]
    assert failures_of(TOGETHER + body, lines) == []


def test_a_second_entry_goes_only_if_it_is_still_eligible():
    body = (
        "pool energy starts 1\nwhen my turn starts { subtract 1 from energy }\n"
        "turns main {\nturn moving when energy > 0\nturn fighting when energy > 0\norder by together\n}"
    )
    assert failures_of(body, "expect turns A, B\npass until fight.over\nexpect A.energy = 0") == []


def test_an_action_that_has_landed_no_longer_waits():
    body = (
        "turns main { turn normal once }\nturns landing {\nresolve cast\norder by together\n}\nstat own starts 9\n"
        "stat all starts 9\naction cast {\nwaits\nwhen this resolves {\n"
        "set own to count(waiting(cast))\nset all to count(fight.waiting(cast))\n}\n}"
    )
    lines = 'play A: "cast", "end"\nplay B: "cast", "end"\nexpect combatants.own = [0, 0] and combatants.all = [1, 1]'
    assert failures_of(body, lines) == []


def test_a_total_is_announced_when_the_last_change_came_to_nothing():
    wobble = "action wobble { do {\nsubtract 2 from hp\nadd 2 to hp\n} }"
    combat = Combat(rules_of(TOGETHER + HALVE + wobble), [{"name": "A"}, {"name": "B"}], seed=1)
    for command in ("strike B", "end", "wobble", "end"):
        combat.do(command)
    last = [each for each in combat.events if each.event == "change"][-1]
    assert (last.who, last.old, last.new, last.cause) == ("B", 20, 10, "together")


def test_a_mirror_match_comes_out_even():
    strike = (
        "action strike(target in foes) {\nlimit 1 per turn\ndo { subtract d6 + hp / 4 rounded down from target.hp }\n}"
    )
    rules = rules_of(TOGETHER + FALLING + strike + "\ntactics default { try strike(first(foes)) }")
    wins = simulate(parse_encounter("combatants: [{name: A}, {name: B}]", rules=rules), 2000, seed=1, jobs=1).wins
    decided = wins["A"] + wins["B"]
    assert decided > 400
    assert abs(wins["A"] - wins["B"]) < 4 * decided**0.5


def test_a_fight_is_saved_undone_and_explained_among_those_who_act_together():
    combat = Combat(rules_of(TOGETHER + HALVE), [{"name": "A"}, {"name": "B"}, {"name": "C"}], seed=1)
    for command in ("strike C", "end", "strike A"):
        combat.do(command)
    loaded = Combat.loads(combat.dumps())
    loaded.undo()
    assert loaded.prompt.actor == "B"
    assert [each.actor for each in loaded.forecast(2).turns] == ["C", "A"]
    assert "go together" in str(loaded.why("next"))
    for command in ("strike C", "end", "strike B", "end"):
        loaded.do(command)
    assert [each.pools["hp"] for each in loaded.state.combatants] == [20, 10, 0]


def test_a_modified_stat_of_the_fallen_can_be_changed_together_after_a_prompt():
    rules = rules_of(
        "stat luck starts 5\nstatus jinxed { modify luck by -1 }\n"
        "each round { turns main { turn normal once\norder by together } }\n"
        "action mourn { do { subtract 1 from fallen.luck } }"
    )
    combat = Combat(rules, [{"name": name} for name in "ABC"])
    for command in ("gm leave C", "end", "end"):
        combat.do(command)
    combat = Combat.loads(combat.dumps())
    events = [event for command in ("mourn", "end", "mourn", "end") for event in combat.do(command)]
    assert [each.new for each in events if each.event == "change" and each.cause == "together"] == [3]
