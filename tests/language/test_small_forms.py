"""Exact stats, list items, sorting, dice, going round and stored actions, where they meet other constructs."""

import pytest

import turnwright
from support.meetings import failures_of, rules_of

TOGETHER = "each round { turns main { turn normal once\norder by together } }\n"
TRIO = "given A\ngiven B\ngiven C\n"
BID = "stat bids starts 0\nreaction bid { requires bids < 3\ndo { add 1 to bids } }\n"
SPELL = "action spell { waits\nstat power starts 1 }\n"

BLAME = (
    'pool hp starts 20\nstat blamed starts ""\nwhen my hp changes { set blamed to cause.name otherwise "nothing" }\n'
)
POKE = "action poke(target in others) { do { subtract 1 from target.hp } }\n"
WHISTLE = "stat luck starts d100\naction whistle { do { summon Wolf } }\n"

CASES = {
    "the cause is the innermost action, and a ruling has none even while an action is under way": (
        BLAME + POKE + "when poke is paid { offer sting to poke.target }\n"
        "reaction sting to poke { do { subtract 1 from poke.actor.hp } }",
        'play A: "poke B"\nplay B: "gm set B hp 9"\nexpect B.blamed = "nothing"\n'
        'play B: "sting"\nexpect A.blamed = "sting" and B.blamed = "poke"',
    ),
    "a total has no cause": (
        TOGETHER + BLAME + POKE,
        TRIO + 'play A: "poke C", "end"\nplay B: "poke C"\nexpect C.blamed = "poke"\n'
        'play B: "end"\nplay C: "end"\nexpect C.blamed = "nothing"',
    ),
    "an action whose stats are still starting is no cause": (
        "bag lots holds [1, 2]\nstat seen per fight, starts 0\naction cast { stat lot starts draw(lots) otherwise 0 }\n"
        "when lots changes { set seen to cause.lot otherwise 9 }",
        'play A: "cast"\nexpect seen = 9',
    ),
    "a stat called cause keeps its name": (
        POKE + "pool hp starts 20\nstat cause starts 4\nwhen my hp changes { add cause to cause }",
        'play A: "poke B"\nexpect B.cause = 8',
    ),
    "a newcomer's start reads a value before the newcomer moves its bound": (
        WHISTLE + "stat nerve starts 1, min count(combatants)\nstat awe starts sum(others.nerve)",
        'given A\nplay A: "whistle"\nexpect Wolf.awe = 1 and A.nerve = 2',
    ),
    "a value that all who act together set to what it was has no total to hear of": (
        TOGETHER + "stat roof per fight, starts 7\nstat tide per fight, starts 5, max roof\n"
        "stat heard per fight, starts 0\nwhen tide changes { add 1 to heard }\n"
        "action sink { do {\nset tide to 5\nsubtract 2 from roof\n} }",
        'play A: "sink", "end"\nplay B: "sink", "end"\nexpect tide = 3 and heard = 1',
    ),
    "those who come later have their own dice": (
        WHISTLE,
        "given A\ngiven Wolf, later, rolls [77]\ngiven Imp, later, rolls [13]\nexpect combatants = [A]\n"
        'play A: "whistle", "gm join Imp"\nexpect Wolf.luck = 77 and Imp.luck = 13',
    ),
    "fractions add up together, and a bound may be one": (
        TOGETHER + "stat tide per fight, starts 0, exact, max 5 / 4\naction pull(n) { do { add n / 3 to tide } }",
        'play A: "pull 1", "end"\nplay B: "pull 1", "end"\nexpect tide = 2 / 3\n'
        'play A: "pull 1", "end"\nplay B: "pull 1", "end"\nexpect tide = 1.25',
    ),
    "an exact stat's modifiers are not rounded": (
        "stat pace starts 5, exact\nstatus slow { modify pace times 1 / 3 }",
        "given A, statuses [slow]\nexpect A.pace = 5 / 3",
    ),
    "an exact stat can be given a fraction": (
        "stat pace starts 0, exact",
        'given A(pace = 62.5)\nexpect A.pace = 125 / 2\nplay A: "gm set A pace 166 2/3"\nexpect A.pace = 500 / 3',
    ),
    "a long chain of ratios stays exact": (
        "stat pace starts 1, exact\naction go { do {\nfor each n in 1 to 30 { set pace to pace * 127 / 131 }\n"
        "for each n in 1 to 30 { set pace to pace * 131 / 127 }\n} }",
        'play A: "go"\nexpect A.pace = 1',
    ),
    "an item is changed in its place, and one that is not there is not": (
        "stat row starts [1, 2, 1]\n"
        "action go { do { add 5 to last(row)\nremove item(row, 1)\nset item(row, 9) to 0 } }",
        'play A: "go"\nexpect A.row = [2, 6]',
    ),
    "an item is removed by its value, but a status still goes from a stored list of combatants": (
        "stat row starts [1, 2, 1]\nstat foes_met starts others\nstatus mark\nbag tokens holds sides\n"
        "action go { do { remove 1 from row\nremove side from tokens\nremove mark from foes_met } }",
        'given A\ngiven B, statuses [mark]\nplay A: "go"\n'
        "expect A.row = [2, 1] and tokens = [B.side] and A.foes_met = [B] and not B.has(mark)",
    ),
    "several keys, with an unknown one last": (
        "stat a starts 1\nstat b from 0, starts unknown",
        "given A(a = 2)\ngiven B(a = 2, b = 1)\ngiven C(a = 2, b = 5)\ngiven D(b = 9)\n"
        "expect sorted(combatants, it.a highest first, it.b highest first) = [C, B, A, D]\n"
        "expect most(combatants, it.a, it.b) = C and least(combatants, it.a, it.b) = D\n"
        "expect sorted(combatants, it.b != unknown, it.a) = [D, B, C, A]",
    ),
    "Fudge dice, and dropping and keeping": (
        "stat got starts []\naction go { do { set got to [4dF, 4d6dl1, 4d6!k3, 3d6dh2] } }",
        'given A, rolls [-1, 0, 1, 1, 6, 1, 4, 3, 2, 2, 5, 1, 4, 2, 6]\nplay A: "go"\nexpect A.got = [1, 13, 9, 2]',
    ),
    "new words can still be names": (
        "stat df starts 1\nstat d6k3 starts 2\nstat exact starts 3\nstat group starts 4\nstatus fallen(n)\n"
        "formula knows(n) = n + exact\nformula highest = max(df, d6k3)",
        'given A, statuses ["fallen 7"]\nexpect A.highest + A.knows(A.group) = 9 and A.fallen.n = 7',
    ),
    "a stat called count does not hide the count of turns": (
        "stat count starts 7",
        "expect A.count = 7 and A.count(turns this round) = 1",
    ),
    "repeatedly, until taken: the first who accepts goes on, and nobody else is asked": (
        BID + "action go { do { offer bid to combatants, repeatedly, until taken } }",
        TRIO + 'play A: "go", "pass"\nplay B: "bid", "bid", "pass"\nplay A: "end"\nexpect B.bids = 2',
    ),
    "someone who cannot accept counts as passing": (
        BID + "action go { do { offer bid to combatants, until all pass } }",
        'given A(bids = 3)\ngiven B(bids = 1)\nplay A: "go"\nplay B: "bid", "bid"\nplay A: "end"',
    ),
    "a stored action can be read when it is over": (
        SPELL + "stat focus in fight.waiting(spell), starts unknown\n"
        "action watch(it_is in fight.waiting(spell)) { do { set focus to it_is } }\n"
        "action fire { do { add 2 to focus.power\nresolve focus } }",
        'play A: "spell", "spell", "watch A\'s spell 2", "fire"\n'
        "expect A.focus.power = 3 and A.focus not in fight.waiting(spell) and A.waiting(spell).power = [1]",
    ),
    "a whenever in a status watches each copy that acts": (
        "pool hp starts 9\nstat hits starts 0\nstatus ward(n) { stacking stack\nwhenever hp < n { add 1 to hits } }",
        'given A, statuses ["ward 20", "ward 5"]\nexpect A.hits = 1\nplay A: "gm set A hp 4"\nexpect A.hits = 2',
    ),
    "a side and a group go by their names, even `foes`": (
        "pool fury per side, starts 2\npool luck per group, starts 3",
        "given A, side foes, group pack\nexpect foes.fury = 2 and pack.luck = 3 and A.side = foes",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_does_as_it_says(case):
    assert failures_of(*CASES[case]) == []


def test_tactics_try_their_own_lines_before_those_that_they_extend():
    body = "action a, b, c { limit 1 per turn }\ntactics default { try a }\n"
    body += "tactics bold extends brisk { try c }\ntactics brisk extends default { try b }"
    encounter = "stop_after: {round: 1}\ncombatants: [{name: A, tactics: bold}]"
    events = turnwright.parse_encounter(encounter, rules=rules_of(body)).run()
    assert [each.action for each in events if each.event == "action"] == ["c", "b", "a"]


EVIDENT = "stat hp starts 1\nstat rival in combatants, starts unknown\n"


@pytest.mark.parametrize(
    "rule",
    [
        "action go { requires rival != unknown\nrequires rival.hp > 0\ndo { add rival.hp to hp } }",
        "when my turn starts { add max(combatants.hp) + min(side.members.hp) to hp }",
        "when my turn starts and any(foes) { add least(foes, it.hp).hp to hp }",
        "when my turn starts { if count(foes) = 0 { } else { add first(foes).hp to hp } }",
        "when turn ends { add turn.actor.hp to combatants.hp }",
        "action go { do { set rival to me\nadd rival.hp to hp } }",
        "action go { do { ask who of me in combatants\nadd who.hp to hp } }",
        "stat lead starts max(combatants.hp) - hp\nwhen my turn starts and lead > 0 { add 1 to hp }",
    ],
)
def test_no_otherwise_is_needed_where_a_reader_sees_a_value(rule):
    assert rules_of(EVIDENT + rule).title == "Meetings"


@pytest.mark.parametrize(
    "rule",
    [
        "action go { requires rival != unknown\nwaits\ndo { add rival.hp to hp } }",
        "action go { requires rival != unknown\ndo { if hp > 1 { reset rival }\nadd rival.hp to hp } }",
        "action go { requires any(foes)\ndo { retire foes\nadd first(foes).hp to hp } }",
        "when my turn starts { add max(foes.hp) to hp }",
        "when my turn starts and count(foes) < 2 { add first(foes).hp to hp }",
        "when my turn starts { add max(combatants.rival.hp) to hp }",
        "stat doom per fight, starts 2, min max(combatants.hp)",
        "formula top = max(combatants.hp)\nstat doom per fight, starts 2, min top",
        "stat doom per side, starts 2, min max(side.members.hp)",
        "stat doom per fight, starts 2\nwhen I leave { set doom to max(combatants.hp) }",
        "whenever max(combatants.hp) - 1 < 3 { finish }",
        "action go { waits\nwhenever max(combatants.hp) - 1 < 3 { cancel this } }",
        "when round ends { add turn.actor.hp to combatants.hp }",
        "stat lead starts first(combatants)\naction go { do { add lead.hp to hp\nset lead to unknown } }",
    ],
)
def test_it_is_still_needed_where_there_may_be_none(rule):
    with pytest.raises(turnwright.TurnwrightError) as caught:
        rules_of(EVIDENT + rule)
    assert [each.code for each in caught.value.diagnostics] == ["may-be-unknown"]


def test_a_test_gives_a_fraction_in_quotes():
    assert failures_of("stat pace starts 1, exact", 'given A(pace = "7/3")\nexpect A.pace * 3 = 7') == []


def test_a_house_rule_drops_a_secret_by_its_two_words(tmp_path):
    (tmp_path / "base.rules").write_text(
        'language 1\nruleset "B"\nturns main { turn normal }\naction plot { known to me }'
    )
    (tmp_path / "open.rules").write_text('language 1\nruleset "O" extends base\nextend action plot { drop known to }')
    combat = turnwright.Combat(turnwright.load_rules(tmp_path / "open.rules"), [{"name": "A"}, {"name": "B"}])
    assert [each.known_to for each in combat.do("plot")] == [None, None]


def test_luck_is_used_from_left_to_right_beside_a_pick_that_may_be_unknown():
    rules = rules_of("stat n starts 0\naction go { do { set n to (d6 + random(foes).n) otherwise 0 } }")
    events = turnwright.Combat(rules, [{"name": "A"}, {"name": "B"}, {"name": "C"}]).do("go")
    assert [each.event for each in events if each.event in ("roll", "draw")] == ["roll", "draw"]


def test_someone_who_was_to_come_later_must_come():
    [failure] = failures_of(WHISTLE, 'given A\ngiven Wolfe, later, rolls [77]\nplay A: "whistle"')
    assert "Wolfe was to come later, but never came" in failure
