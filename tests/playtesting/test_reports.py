"""What a whole playtest measures, says and writes."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from support.client import Client
from support.duels import DUEL, FALLING, HEADING, JAB, JABBING, PAIR, ROUNDS, SMASH, duel, saved_duel
from turnwright import SimulationInterrupted, TurnwrightError, load_encounter, playtest, simulate
from turnwright.frontends.cli import main

QUICK = {"fights": 400, "seed": 1, "jobs": 1}
SMASHING = DUEL + JAB + SMASH + "action yawn is deed\n" + JABBING


@pytest.fixture(scope="module")
def smashing():
    return playtest(duel(SMASHING), **QUICK)


def messages(found):
    return {each.code: each.message for each in found.findings}


def test_an_action_is_worth_what_is_lost_without_it(smashing):
    east = {each.action: each for each in smashing.worth[0].actions}
    # With both smashing it is even, and a jab never beats a smash.
    assert east["smash"].without.value == 0 and east["smash"].loss.low < 0.5 < east["smash"].loss.high
    assert east["smash"].rivals == ("jab",) and east["yawn"].use == "never"
    assert messages(smashing)["dominant-action"].startswith("`smash` is so strong")
    assert "`yawn`" in messages(smashing)["useless-action"]


def test_an_action_that_the_given_tactics_use_can_be_too_strong_but_not_the_only_one():
    strong = playtest(duel(DUEL + JAB + SMASH + "tactics default { try smash(first(foes)) }"), **QUICK)
    assert "`jab` cannot make up for it" in messages(strong)["dominant-action"]
    assert "dominant-action" not in messages(playtest(duel(DUEL + JAB + JABBING + "action yawn is deed"), **QUICK))


def test_an_action_that_is_only_a_stand_in_is_named_with_what_outdoes_it():
    mend = "action mend is deed { do { add 1 to hp } }\n"
    found = playtest(duel(DUEL + JAB + SMASH + mend + "tactics default { try smash(first(foes)) }"), **QUICK)
    useless = [each.message.split(".")[0] for each in found.findings if each.code == "useless-action"]
    assert sorted(useless) == [
        "`jab` is never worth taking here: it is better to take `smash`",
        "`mend` is never worth taking here: no side gained by it",
    ]


def test_the_action_that_matters_most_is_named_even_if_its_rival_sometimes_wins():
    """Three chops always kill. Two jabs do 1 time in 36, and three 3 times in 8, so jabs alone win about 20%."""
    chop = JAB.replace("jab", "chop").replace("d4", "4")
    game = DUEL + JAB.replace("d4", "d6") + chop + "tactics default { try chop(first(foes)) }"
    assert messages(playtest(duel(game), **QUICK | {"fights": 1000}))["key-action"].endswith("strengthen `jab`.")


def test_an_action_is_tried_against_the_best_tactics_even_if_the_sides_had_no_time_to_counter(monkeypatch):
    """The given tactics never parry, so `sunder` gains nothing until the sides have improved."""
    monkeypatch.setattr("turnwright.simulation.adapting.countering._MOST_COUNTERS", 0)
    parry = (
        "when jab is paid { offer parry to jab.target }\nreaction parry to jab { do { if d2 = 1 { cancel jab } } }\n"
    )
    sunder = "status exposed\n"
    sunder += "when parry resolves and parry.actor.has(exposed) { subtract 1 from parry.actor.hp }\n"
    sunder += "action sunder { limit 1 per fight\ndo { apply exposed to foes } }\n"
    found = playtest(duel(DUEL + JAB + JABBING + parry + sunder), **QUICK)
    assert {each.action: each.use for each in found.worth[0].actions}["sunder"] == "used"


def test_rules_with_no_tactics_yet_have_no_dominant_action():
    found = playtest(duel(DUEL + JAB), **QUICK | {"fights": 100})
    assert [each.after.value for each in found.improvements] == [1, 1] and "dominant-action" not in messages(found)


def test_fights_that_fail_are_no_stalemate_and_their_error_is_shown():
    failing = "stat none starts 0\nwhen fight starts { if d2 = 1 { subtract 1 / sum(combatants.none) rounded down "
    found = playtest(duel(DUEL + JAB + JABBING + failing + "from combatants.hp } }"), **QUICK | {"fights": 200})
    assert found.as_given.failed.low < 0.5 < found.as_given.failed.high and found.as_given.unfinished.value == 0
    assert list(messages(found)) == ["failing-fights"] and "error[division-by-zero]" in found.report()


def test_a_summoned_side_has_its_wins():
    dragon = 'when fight starts { summon Dragon(hp = 999, side = "wild") }\n'
    found = playtest(duel(DUEL + JAB + JABBING + dragon), **QUICK | {"fights": 20})
    assert found.as_given.wins["wild"].value == 1 and "100% to wild" in messages(found)["no-winner"]


def test_going_first_wins_when_one_blow_kills():
    found = playtest(duel(DUEL + JAB.replace("d4", "12") + JABBING), **QUICK)
    for side in found.timing.sides:
        assert side.win_rate.value + side.going_first.value == pytest.approx(1)
    assert "first-move" in messages(found)


def test_one_more_turn_is_worth_more_than_going_first():
    """Three blows kill, and the west is always the quicker. An early turn only draws level with it."""
    order = 'each round { turns main {\nturn normal once\norder by preferring side = "west"\n} }\n'
    body = f"pool hp starts 12\n{FALLING}{order}kind deed {{ limit 1 per turn }}\n{JAB.replace('d4', '4')}{JABBING}"
    east = playtest(duel(body), **QUICK).timing.sides[0]
    assert (east.win_rate.value, east.going_first.value, east.one_more_turn.value) == (0, 0, 1)


def test_a_stalemate_is_named():
    parry = "when jab is paid { offer parry to jab.target }\nreaction parry to jab { do { cancel jab } }\n"
    found = playtest(duel(DUEL + JAB + JABBING + parry), **QUICK | {"fights": 100})
    assert found.best_play.odds.unfinished.value == 1 and "stalemate" in messages(found)


def test_rules_in_which_nobody_can_win_say_so():
    assert list(messages(playtest(duel(ROUNDS + "action wave { limit 1 per turn }"), **QUICK | {"fights": 20}))) == [
        "no-winner"
    ]


def test_the_report_is_the_same_however_the_work_is_shared():
    encounter, small = duel(SMASHING), {"fights": 60, "seed": 4}
    alone = playtest(encounter, jobs=1, **small).to_json()
    assert playtest(encounter, jobs=2, **small).to_json() == alone
    with ThreadPoolExecutor(3) as executor:
        assert playtest(encounter, executor=executor, **small).to_json() == alone


def test_an_interruption_reports_the_best_so_far():
    def status(text):
        if "best so far" in text:
            raise KeyboardInterrupt

    with pytest.raises(SimulationInterrupted) as caught:
        playtest(duel(SMASHING), status=status, **QUICK)
    found = caught.value.result
    assert found.interrupted and found.report().splitlines()[1].startswith("Interrupted")
    assert "try smash(first(foes))" in found.found.tactics[0].lines


def test_names_stay_text_in_the_page_and_in_the_found_lines(tmp_path):
    people = """[{name: '<b>"A{nn', side: "<i>east"}, {name: Ben, side: 西}]"""
    found = playtest(saved_duel(tmp_path, SMASHING, people), **QUICK | {"fights": 100})
    assert "<i>" not in found.report("html") and "&lt;i&gt;east" in found.report("html")
    found.write(tmp_path / "best.yaml")
    assert simulate(tmp_path / "best.yaml", 20, jobs=1).failed == 0


def test_an_exploit_comes_with_an_encounter_that_replays_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = playtest(saved_duel(tmp_path, DUEL + JAB.replace(" is deed", "")), "east", **QUICK | {"fights": 20})
    [exploit] = found.exploits
    assert exploit.sequence == ("Ann: jab Ben",) and exploit.rules[0].text.startswith("action jab")
    (tmp_path / "exploit.yaml").write_text(exploit.encounter, "utf-8")
    *_, end = load_encounter("exploit.yaml").run()
    assert end.standing == ["Ann"] and found.findings[0].code == "exploit"


def test_an_action_of_an_exploit_is_not_called_useless():
    loop = "pool gems starts 0\naction mine { do { add 1 to gems } }\naction spend { costs gems: 999999 }\n"
    assert list(messages(playtest(duel(DUEL + JAB + JABBING + loop), **QUICK | {"fights": 40}))) == ["exploit"]


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def test_the_written_encounter_plays_by_the_found_tactics_from_another_folder(tmp_path):
    given = saved_duel(tmp_path, SMASHING)
    (tmp_path / "out").mkdir()
    for _ in range(2):
        result = run(
            "playtest",
            given,
            "--side",
            "EAST",
            "--fights",
            200,
            "--jobs",
            1,
            "--format",
            "json",
            "--write",
            tmp_path / "out/best.yaml",
        )
        assert result.exit_code == 0
    assert "better-tactics" in [each["code"] for each in json.loads(result.stdout)["findings"]]
    assert sorted(each.name for each in (tmp_path / "out").iterdir()) == ["best-tactics.rules", "best.yaml"]
    assert simulate(tmp_path / "out/best.yaml", 100, jobs=1).wins == {"east": 100, "west": 0}


def test_no_file_of_the_users_is_written_over(tmp_path):
    given = saved_duel(tmp_path, SMASHING)
    text, mine = given.read_text("utf-8"), tmp_path / "best-tactics.rules"
    result = run("playtest", given, "--write", given)
    assert result.exit_code == 1 and "error[unwritable-file]" in result.stderr and given.read_text("utf-8") == text
    mine.write_text("my notes", "utf-8")
    written = playtest(given, "east", **QUICK).write(tmp_path / "best.yaml")
    assert [each.name for each in written] == ["best.yaml", "best-tactics-2.rules"]
    assert mine.read_text("utf-8") == "my notes"


def test_a_side_that_is_not_there_is_refused():
    with pytest.raises(TurnwrightError, match="did you mean `east`"):
        playtest(duel(SMASHING), "eats")


def test_it_is_a_method_of_the_protocol():
    source = {"encounter": {"text": f"combatants: {PAIR}"}, "rules": {"text": HEADING + SMASHING}}
    result = Client().call("encounter.playtest", **source, side="east", fights=200, seed=1, jobs=1)
    assert result["found"]["text"] == "tactics better_east {\n  try smash(first(foes))\n}\n"
