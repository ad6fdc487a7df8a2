"""Studies in which the sides adapt, sweeps that aim for some odds, and who counts as a survivor."""

import pytest
from click.testing import CliRunner

from support.duels import DUEL, HEADING, JAB, JABBING, ROUNDS, SMASH, duel, saved_duel
from turnwright import SimulationInterrupted, TurnwrightError, compare, parse_rules, simulate, sweep
from turnwright.frontends.cli import main

QUICK = {"seed": 1, "jobs": 1}
# Only Ann can smash, and the given tactics never do.
SMASHER = DUEL + JAB + JABBING + SMASH.replace("{ do", '{ requires name = "Ann"\ndo')


def test_a_change_that_the_given_tactics_never_use_shows_once_the_sides_adapt():
    base, other = duel(DUEL + JAB + JABBING), parse_rules(HEADING + SMASHER)
    plain = compare(base, other, 300, **QUICK)
    assert plain.identical and "let the sides adapt" in plain.verdict[-1] and "`--adapt`" in plain.report()
    adapted = compare(base, other, 300, adapt=True, **QUICK)
    assert adapted.other.wins == {"east": 300, "west": 0} and adapted.difference.wins["east"].significant
    assert adapted.base.adapted.found.tactics == () and adapted.unused == ()
    assert "try smash(first(foes))  # new" in adapted.report() and "--adapt" not in adapted.report()


def test_equal_versions_adapt_alike():
    assert compare(duel(SMASHER), parse_rules(HEADING + SMASHER), 200, adapt=True, **QUICK).identical


def test_a_function_cannot_adapt():
    with pytest.raises(TurnwrightError, match="cannot adapt"):
        simulate(duel(SMASHER), 10, adapt=True, tactics=lambda *_: None, **QUICK)


# The east wins if a d20 shows its luck or less.
def test_an_interrupted_search_judges_every_version_by_the_given_tactics():
    def status(text):
        if "hp=11" in text:
            raise KeyboardInterrupt

    with pytest.raises(SimulationInterrupted) as caught:
        sweep(duel(SMASHER), "hp", [12, 11], 400, adapt=True, status=status, **QUICK)
    for each in caught.value.result.summaries:
        assert each.interrupted and each.adapted is None and each.fights == 100 and 35 <= each.wins["east"] <= 65


LOTTERY = "stat luck starts 0\neach round { finish with if(d20 <= max(combatants.luck), first(sides), last(sides)) }"


def aimed(values, rate, fights=1500):
    return sweep(duel(LOTTERY), "east.luck", values, fights, target=("east", rate), **QUICK)


@pytest.mark.parametrize("values", [[0, 20], [20, 10, 0], range(13, 18)])
def test_a_target_finds_the_value_even_between_those_swept(values):
    found = aimed(values, 0.75)
    assert found.target.value == 15 and "For east to win 75%, use east.luck=15" in found.verdict[0]


def test_a_target_tries_no_value_that_the_rules_do_not_allow():
    body = LOTTERY.replace("stat luck starts", "stat luck in [0, 4, 10, 20], starts")
    found = sweep(duel(body), "east.luck", [4, 20], 400, target=("east", 0.75), **QUICK)
    assert found.values == (4, 20) and found.target.between == (4, 20)


def test_a_target_out_of_reach_names_the_nearest():
    found = aimed([2, 4, 6], 0.75)
    assert (found.target.value, found.target.nearest, found.target.between) == (None, 6, None)
    assert "no value of east.luck in this range gives that" in found.verdict[0]


def test_a_target_that_the_rate_jumps_past_says_where():
    assert aimed([8, 12], 0.525, 4_000).target.between == (10, 11)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--target", "east=75%"], "goes with a --sweep"),
        (["--sweep", "luck=1..2", "--target", "east=0.75"], "as in `heroes=75%`"),
        (["--sweep", "luck=1..2", "--target", "north=75%"], "no side called `north`"),
    ],
)
def test_a_target_that_cannot_be_met_as_written_is_refused(flags, complaint, tmp_path):
    result = CliRunner().invoke(main, ["simulate", str(saved_duel(tmp_path, LOTTERY)), *flags])
    assert result.exit_code and complaint in result.stderr


SHAKEN_OFF = "status out { forbid turns\nwhen round ends { if d6 = 7 { remove this } } }\n"


@pytest.mark.parametrize(
    ("rule", "survives"),
    [
        ("status out { forbid actions }\nwhenever hp <= 0 { apply out }", 0),
        (
            SHAKEN_OFF + "whenever hp <= 0 { apply out }",
            0,
        ),
        ("forbid turns when hp <= 0", 0),
        ("status out { forbid actions\nlasts for 9 rounds }\nwhenever hp <= 0 { apply out }", 1),
        ("status out { forbid actions }\nwhenever hp <= 0 { apply out for 9 rounds }", 1),
        (
            SHAKEN_OFF + "when my hp changes { apply out }",
            1,
        ),
        ("status out\nforbid turns when has(out)\nwhenever hp <= 0 { apply out }", 0),
        ("status out\nforbid turns when has(out)\nwhenever hp <= 0 { apply out for 9 rounds }", 1),
        ("status out { lasts for 9 rounds }\nforbid turns when has(out)\nwhenever hp <= 0 { apply out }", 1),
        ("status out { lasts for 9 rounds }\nforbid turns when has(out) or hp <= 0", 0),
        ("action wave\nstatus out { forbid wave }\nwhenever hp <= 0 { apply out }", 1),
    ],
)
def test_the_downed_have_not_survived_but_the_stunned_have(rule, survives):
    game = f"pool hp starts 1\n{ROUNDS}action jab {{ limit 1 per turn }}\n"
    game += "when round starts { subtract 1 from last(combatants).hp }\n"
    summary = simulate(duel(game + rule).stopping_after("round", 1), 10, **QUICK)
    assert [each.survival.value for each in summary.combatants.values()] == [1, survives]
