"""`turnwright explain`."""

from pathlib import Path

from turnwright import explain, load_rules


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


def test_it_writes_over_no_rules(cli, write):
    text = 'language 1\nruleset "Mine" extends beats\n'
    for name in ("mine.rules", "mine.txt"):
        write(name, text)
        assert "will-not-overwrite" in cli("explain", name, "-o", name, status=1).stderr
        assert Path(name).read_text("utf-8") == text
    cli("explain", "beats", "-o", "nowhere/a.md", status=1)
