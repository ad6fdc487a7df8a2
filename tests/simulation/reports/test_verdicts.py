"""What a verdict says of odds that are known."""

import csv
import json
from html import unescape

import pytest

from support.lottery import finds_a_change, lottery
from support.simulated import PAIR, hold_fire, shootout
from turnwright import Limits, compare, parse_encounter, parse_rules, simulate, sweep

# Ann wins with the chance that her `reach` picks from the list, or her `grip` if it is "firm".
ODDS = """language 1
ruleset "Odds"
stat reach starts 1
stat grip in ["loose", "firm", "odd"], starts "loose"
each round {{ turns main {{ turn normal once }} }}
when my turn starts {{
  if grip = "firm" or d100 <= item({}, reach) otherwise 0 {{ finish with side }} else {{ finish with first(foes.side) }}
}}
"""
TOSS = """language 1
ruleset "Toss"
stat coin per fight, starts d2 - 1
each round {{
  turns main {{ turn normal once }}
  {}
}}
"""
TWO = "seed: 1\ncombatants: [{name: Ann}, {name: Bob}]"


def odds(chances):
    return parse_encounter(TWO, rules=parse_rules(ODDS.format(chances)))


def toss(step):
    return parse_encounter(TWO, rules=parse_rules(TOSS.format(step), limits=Limits(turns=20)))


def test_equal_rules_with_many_sides_are_seldom_called_different():
    # Testing each of the 11 measures alone would give about 35 alarms, and one in twenty gives 5.
    both = lottery(8), lottery(8, shuffle=1)
    assert sum(finds_a_change(compare(*both, 40, seed=seed, jobs=1)) for seed in range(100)) <= 11


def test_equal_values_of_a_sweep_are_seldom_called_different():
    sweeps = (sweep(lottery(3), "Ann.shuffle", range(5), 30, seed=seed, jobs=1) for seed in range(40))
    assert sum(map(finds_a_change, sweeps)) <= 6


def test_a_real_change_is_found_among_many_sides():
    # From 12% to 39%.
    assert compare(lottery(8), lottery(8, rigged=30), 200, seed=1, jobs=1).difference.wins["Ann"].significant


def test_two_sides_that_mirror_each_other_make_one_test():
    result = compare(odds([50]), odds([70]), 1000, jobs=1)
    change, flipped = result.difference.wins["Ann"], result.other.wins["Ann"] - result.base.wins["Ann"]
    spread = flipped - flipped**2 / 1000 + 2
    assert change.high - change.value == pytest.approx(1.9623 * (spread / 999 / 1000) ** 0.5, rel=0.001)


@pytest.mark.parametrize(
    ("chances", "shape", "highest", "lowest", "words"),
    [
        ([40, 80, 95, 80, 50], "peak", 3, 1, "rises to a peak and then falls"),
        ([90, 50, 20, 50, 80], "dip", 1, 3, "dips and then rises again"),
        ([20, 20, 80, 80, 80], "step", 3, 1, "rises in one step, between 2 and 3"),
        ([100, 40, 20, 10, 5], "curve", 1, 5, "falls, by no steady amount"),
        ([0, 25, 50, 75, 100], "line", 5, 1, "For each point of Ann.reach"),
        ([10, 90, 20, 80, 15], "varies", 2, 1, "varies"),
    ],
)
@pytest.mark.parametrize("values", [[1, 2, 3, 4, 5], [4, 1, 5, 3, 2]])
def test_the_trend_of_a_sweep(chances, shape, highest, lowest, words, values):
    swept = sweep(odds(chances), "Ann.reach", values, 300, jobs=1)
    trend = swept.to_json()["trends"]["wins"]["Ann"]
    assert (trend["shape"], trend["highest"], trend["lowest"]) == (shape, highest, lowest)
    assert words in swept.verdict[0]
    assert f"highest at Ann.reach={highest} (" in swept.verdict[0] and f"lowest at {lowest} (" in swept.verdict[0]


def test_values_that_cannot_be_told_apart_are_named():
    swept = sweep(odds([20, 20, 80, 80, 80]), "Ann.reach", range(1, 6), 100, jobs=1)
    assert (swept.trends.wins["Ann"].near_highest, swept.identical_groups) == ((4, 5), ((1, 2), (3, 4, 5)))
    assert "Every fight came out the same at 1 and 2, and again at 3, 4 and 5." in swept.verdict


def test_a_sweep_of_words_says_which_is_best():
    swept = sweep(odds([50]), "Ann.grip", ["loose", "firm", "odd"], 100, jobs=1)
    assert "the win rate of Ann varies: more than noise. It is highest at Ann.grip=firm (100.0%)" in swept.verdict[0]


def test_a_sweep_shows_every_length_that_its_verdict_may_speak_of():
    report = sweep(shootout(), "bonus", fights=3, jobs=1).report()
    assert "mean rounds" in report and "mean turns" in report


def test_a_bound_on_a_tiny_change_reads_plainly():
    longer = toss("if round = 2 { finish with first(sides) }")
    verdict = compare(toss("finish with first(sides)"), longer, 6000, jobs=1).verdict
    assert "likely under 0.1 percentage points" in verdict[0]
    assert "1.00 rounds longer" in verdict[1]


@pytest.mark.parametrize(
    ("field", "step", "words"),
    [
        ("failed", "if 1 / coin > 0 { finish with random(sides) }", "failed"),
        ("cut_off", "if coin > 0 { finish with random(sides) }", "had to be cut off"),
    ],
)
def test_unfinished_fights_come_before_the_findings_in_every_format(field, step, words):
    result = compare(toss("finish with random(sides)"), toss(step), 100, label="mine", jobs=1)
    lost, first = getattr(result.other, field), result.verdict[0]
    assert 30 < lost < 70
    assert first.startswith(f"Of 100 fights, 0 {words} as given and {lost} with mine.")
    assert json.loads(result.report("json"))["difference"][field]["significant"]
    assert first in " ".join(result.report().split())
    assert first in unescape(result.report("html"))
    assert ["", "verdict", "", first, "1", "", ""] in csv.reader(result.report("csv").splitlines())


def test_a_sweep_says_at_which_values_fights_were_stopped():
    encounter = shootout("", PAIR.replace("aim: 5", "aim: 0")).stopping_after("round", 2)
    verdict = sweep(encounter, "Ann.aim", [10, 0, 9], 30, jobs=1).verdict
    assert verdict[0].startswith(
        "Of 30 fights at each value, up to 30 reached `stop_after`, the most being with Ann.aim=0"
    )
    assert "counts as a draw" in verdict[0]


def test_fights_that_all_fail_are_not_blamed_on_the_tactics():
    failing = shootout("when round starts { for each combatant { set aim to 1 / (aim - 5) rounded down } }")
    assert compare(failing, {"bonus": 1}, 30, jobs=1).verdict[0].startswith("Every fight failed as given and with")


def test_a_version_whose_fights_all_fail_is_not_compared():
    failing = shootout("when round starts { for each combatant { set aim to 5 / (1 - bonus) rounded down } }")
    assert compare(failing, {"bonus": 1}, 30, jobs=1).verdict == [
        "Every fight failed with bonus=1, so there is nothing to compare. Mend the error first."
    ]


@pytest.mark.parametrize(
    ("tactics", "words"),
    [
        (None, "the tactics `default`."),
        ({"Bob": "RANDOM"}, "the tactics `default` for Ann; the tactics `random` for Bob."),
        ({"law": hold_fire}, "the function `hold_fire` for Ann; the tactics `default` for Bob."),
    ],
)
def test_every_report_says_which_tactics_it_holds_for(tactics, words):
    manner = {"fights": 3, "tactics": tactics, "jobs": 1}
    assert f"This holds for {words}" in compare(shootout(), {"bonus": 1}, **manner).verdict[-1]
    assert f"This holds for {words}" in sweep(shootout(), "bonus", **manner).verdict[-1]
    assert f"This holds for {words}" in " ".join(simulate(shootout(), **manner).report().split())


def test_tactics_that_differ_are_told_apart():
    other = shootout("", PAIR.replace("stats", "tactics: random, stats"))
    last = compare(shootout(), other, 3, label="whims", jobs=1).verdict[-1]
    assert "the tactics `default` (as given), against the tactics `random` (with whims)" in last
