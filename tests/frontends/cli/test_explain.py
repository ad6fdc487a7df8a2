"""`turnwright explain`."""

from pathlib import Path

import pytest

from turnwright import explain, load_encounter, load_rules


def test_it_prints_what_the_api_gives(cli):
    assert cli("explain", "beats").stdout == explain(load_rules("beats"))
    shown = cli("explain", "beats", "own_beat", "--set", "beat_at_20=4", "--format", "text").stdout
    assert "20: 4" in shown and "attack" not in shown
    assert "did you mean `boost`?" in cli("explain", "beats", "bost", status=1).stderr


def test_a_files_name_chooses_the_format_unless_the_flag_does(cli):
    cli("explain", "beats", "-o", "a.html")
    cli("explain", "beats", "-o", "b.html", "--format", "text")
    assert Path("a.html").read_text("utf-8").startswith("<!doctype html>")
    assert Path("b.html").read_text("utf-8").startswith("Combat Beats")


def test_it_writes_only_a_name_that_says_a_format(cli, write):
    write("monsters.csv", "name,hp\n")
    for name in ("monsters.csv", "handout.pdf", "handout", "mine.rules"):
        assert "unknown-format" in cli("explain", "beats", "-o", name, status=1).stderr
    assert Path("monsters.csv").read_text("utf-8") == "name,hp\n" and not Path("handout.pdf").exists()
    cli("explain", "beats", "-o", "nowhere/a.md", status=1)


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.txt"])
def test_it_replaces_only_a_handout_that_nothing_was_added_to(cli, write, name):
    cli("explain", "atb", "-o", name)
    cli("explain", "beats", "-o", name)
    handout = Path(name).read_text("utf-8")
    assert "Combat Beats" in handout
    for text in (handout + "My notes\n", "My notes\n"):
        write(name, text)
        assert "will-not-overwrite" in cli("explain", "beats", "-o", name, status=1).stderr
        assert Path(name).read_text("utf-8") == text


def test_an_encounter_or_a_save_stands_for_its_rules_and_options(cli, write):
    write("a.yaml", "rules: atb\noptions: {halves: up}\ncombatants: [{name: A, count: 2, stats: {initiative: 3}}]\n")
    load_encounter("a.yaml").start(1).save("a.save.json")
    for name in ("a.yaml", "a.save.json"):
        assert cli("explain", name).stdout == explain(load_rules("atb", {"halves": "up"}))
        assert cli("explain", name, "--set", "halves=down").stdout == explain(load_rules("atb", {"halves": "down"}))


def test_what_only_tactics_read_is_left_out(cli, write):
    rules = """language 1
ruleset "Mine"
stat nerve starts 1
stat reach starts 1
formula daring = nerve + reach
action lunge { requires reach > 0 }
each round { turns main { turn normal once } }
tactics default { try lunge when daring > 1 }
"""
    write("mine.rules", rules)
    shown = cli("explain", "mine.rules").stdout
    assert "### reach" in shown and "daring" not in shown and "nerve" not in shown
    assert "nerve" in cli("explain", "mine.rules", "daring").stdout
