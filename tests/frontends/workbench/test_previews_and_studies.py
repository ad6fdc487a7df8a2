"""What the page shows of the files, held against the command line."""

import re

import pytest

from frontends.web.duel import ENCOUNTER, RULES, write_duel

DUEL = {"duel.rules": RULES, "duel.yaml": ENCOUNTER}


def timeline(call, rules=RULES, encounter=ENCOUNTER, **params):
    return call(
        "preview.timeline", encounter="duel.yaml", files={"duel.rules": rules, "duel.yaml": encounter}, **params
    )


def test_the_picture_is_the_command_lines(call, cli, folder):
    found = timeline(call, encounter=ENCOUNTER + "seed: 4", spare_seed=9)
    write_duel(folder, encounter=ENCOUNTER + "seed: 4")
    assert (found["svg"], found["seed"], found["notes"]) == (cli("run", "duel.yaml", "--format", "svg").stdout, 4, [])
    for rule, cited in found["rules"].items():
        assert cited["text"] == RULES.splitlines()[int(rule.removeprefix("duel.rules:")) - 1]
    assert found["rules"]


def test_an_encounter_with_no_seed_gets_fresh_dice_and_says_so(call):
    seeds = {timeline(call)["seed"] for _ in range(3)}
    kept = timeline(call, spare_seed=77)
    assert len(seeds) > 1 and (kept["seed"], kept["unseeded"]) == (77, True) and "77" in kept["notes"][0]


@pytest.mark.parametrize("second", ["[hit Brom, hit Brom]", "smite Brom", "hit Nobody"])
def test_a_broken_script_goes_on_by_tactics(call, second):
    # Ayla passes once, as scripted, so Brom lands his third blow first. By tactics alone she would win.
    encounter = ENCOUNTER.replace("{speed: 5}", f"{{speed: 5}}, script: [pass, {second}]") + "seed: 1"
    found = timeline(call, encounter=encounter)
    assert found["problems"] == [] and "duel.yaml:3" in found["notes"][0]
    assert "goes on by tactics" in found["notes"][0]
    assert "Winner: foes" in found["svg"]


def test_the_first_edit_of_a_cost_gives_a_timeline(call):
    made = call("gallery.new", ruleset="atb", whole=True)
    files = {each["path"]: re.sub(r"(costs AT:) ", r"\1 2 + ", each["text"]) for each in made.values()}
    found = call("preview.timeline", encounter="my-atb.yaml", files=files)
    assert "goes on by tactics" in found["notes"][0] and found["svg"] and found["problems"] == []


def test_a_long_fight_is_shortened_but_a_long_test_is_not(call):
    rules = RULES.replace("starts 6", "starts 400").replace("Brom.hp = 4", "Brom.hp = 398")
    found = timeline(call, rules)
    assert "Only the start" in found["notes"][-1] and found["problems"] == []
    blows = '  play Ayla: "hit Brom", "end"\n  play Brom: "hit Ayla", "end"\n'
    rules = rules.replace('  play Ayla: "hit Brom"\n', blows * 160).replace("398", "80")
    [result] = call("preview.tests", path="duel.yaml", files=DUEL | {"duel.rules": rules})["tests"]
    assert result["failures"] == []


def test_a_round_that_never_ends_is_not_passed_off_as_a_long_fight(call):
    rules = 'language 1\nruleset "Stuck"\neach round { turns main { turn normal when round > 0 } }'
    found = timeline(call, rules, "rules: duel.rules\ncombatants: [{name: Ayla}, {name: Brom}]")
    assert found["notes"][-1].startswith("`round` has stood at 1 for the last 150 turns.")


def test_the_handout_and_the_reports_are_the_command_lines(call, cli, folder):
    write_duel(folder)
    assert call("preview.handout", path="duel.yaml")["text"] == cli("explain", "duel", "--format", "html").stdout
    for study in ("simulate", "playtest"):
        found = call(f"study.{study}", encounter="duel.yaml", fights=4, seed=2, jobs=1)
        printed = cli(study, "duel.yaml", "--fights", 4, "--seed", 2, "--jobs", 1, "--format", "html").stdout
        assert found["html"] == re.sub("<section><h2>To (see one again|go on)<.*</section>", "", printed, flags=re.S)
        assert not re.search("`--|turnwright ", found["text"])


def test_found_tactics_come_as_files_that_play_by_them(call, folder):
    rules = RULES + "action smite(target in foes) { do { subtract 6 from target.hp } }\n"
    files = {"lair/duel.rules": rules, "lair/duel.yaml": ENCOUNTER}
    found = call("study.playtest", encounter="lair/duel.yaml", files=files, side="foes", fights=30, seed=1, jobs=1)
    new = {each["path"]: each["text"] for each in found["files"]}
    assert list(new) == ["lair/duel-playtested.yaml", "lair/duel-tactics.rules"]
    report = call("study.simulate", encounter="lair/duel-playtested.yaml", files=files | new, fights=2, jobs=1)
    assert "better_foes" in report["text"]
    assert list(folder.iterdir()) == []


def test_failed_fights_are_counted_and_can_be_replayed(call, folder):
    write_duel(folder)
    files = {"duel.rules": RULES.replace("+ bonus", "+ (2 / bonus rounded down)")}
    found = call("study.compare", encounter="duel.yaml", saved={}, files=files, fights=3, jobs=1)
    [replay] = [each for each in found["replays"] if each["kind"] == "failed"]
    assert (found["failed"], replay["version"]) == (3, "edited")
    [problem] = call("preview.timeline", encounter="duel.yaml", files=files, seed=replay["seed"])["problems"]
    assert (problem["code"], problem["place"]) == ("division-by-zero", replay["problems"][0]["place"])
