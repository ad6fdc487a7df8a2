"""What a game master types without looking it up, with a party, a bestiary and a house rule."""

import os
from pathlib import Path

import pytest

from turnwright import Combat, load_encounter, load_rules

RULES = """language 1
ruleset "House" extends d20-initiative
action quaff is bonus {
  do { add 10 to hp }
}
status burn(heat) { stacking stack }
"""
SHEET = "name,hp,AC,Dex,Acuracy,initiative\nWolf,11,13,2,4,5\nOgre,59,11,0,6,4\nBog Hag,82,17,1,6,3\n"
FEN = """rules: house.rules
seed: 4
bestiary: monsters.csv
combatants:
  - {name: Céline, side: party, stats: {initiative: 20, slots: 1, defence: 13}}
  - {name: Brom Ironfist, side: party, stats: {initiative: 10, slots: 1}}
  - {from: wolf, count: 2, side: monsters}
  - {from: Ogre, name: Old Tom, side: monsters}
"""


@pytest.fixture(autouse=True)
def fen(folder):
    for name, text in {"house.rules": RULES, "monsters.csv": SHEET, "fen.yaml": FEN}.items():
        Path(name).write_text(text, "utf-8")


def saved():
    return {who.name: who for who in Combat.load("fen.save.json").state.combatants}


def test_the_fight_that_was_last_played_is_resumed(play):
    play("fen.yaml", "end")
    Path("house.rules").write_text(RULES.replace("10", "12"))
    assert "run `turnwright play fen.save.json` and type `rules`" in play("fen.yaml").stdout
    os.utime("fen.2.save.json", (1, 1))
    assert "`do { add 10 to hp }` is now `do { add 12 to hp }`" in play("fen.save.json", "rules").stdout
    assert "Resuming the fight in fen.save.json" in play("fen.yaml").stdout


def test_looking_at_a_finished_fight_hides_no_later_one(play):
    play("fen.yaml", "gm leave Céline", "gm leave Brom")
    play("fen.yaml", "end")
    os.utime("fen.2.save.json", (1, 1))
    play("fen.save.json")
    assert "Resuming the fight in fen.2.save.json" in play("fen.yaml").stdout


def test_players_are_not_shown_a_changed_line_where_there_are_secrets():
    Path("house.rules").write_text(RULES + "stat plan starts 7, known to gm\n")
    combat = load_encounter("fen.yaml").start()
    Path("house.rules").write_text(RULES + "stat plan starts 8, known to gm\n")
    combat.change_rules(load_rules("house.rules"))
    assert "starts 7" in str(combat.events) and "starts 7" not in str(combat.view("Céline").events)


def test_the_warning_about_columns_names_all_that_may_be_meant_and_comes_once(play):
    warning = play("fen.yaml").stderr
    assert "is `Dex` meant to be `dexterity`? is `Acuracy` meant to be `accuracy`?" in warning
    assert "no column for `accuracy`, `defence`" in warning and "`AC` meant" not in warning
    assert not play("fen.yaml").stderr


def test_a_kind_joins_the_side_of_the_other_kinds(play):
    assert "joins monsters" in play("fen.yaml", "gm join Bog Hag").stdout
    assert [*saved()][2:] == ["Wolf 1", "Wolf 2", "Old Tom", "Bog Hag"]


def test_where_the_kinds_are_on_two_sides_the_timeline_says_that_it_has_its_own(play):
    Path("fen.yaml").write_text(FEN.replace("2, side: monsters", "2, side: party"), "utf-8")
    assert "joins on a side of their own" in play("fen.yaml", "gm join Bog Hag").stdout


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("gm join Hag", "did you mean `Bog Hag`?"),
        ("gm join Ogers side=monsters", "did you mean `Ogre`?"),
        ("gm cancel Céline's fireball", "`undo` takes back"),
        ("gm note brom stunned 2 rounds", "write `stunned for 2 rounds`"),
        ("gm note brom prone until his turn starts", "write `until my turn starts`"),
        ("gm apply brom dodging until Old Tom turn ends", "write `until Old Tom's turn ends`"),
        ("damage tom 7", "write `gm damage tom 7`"),
        ("gm undo", "write `undo`"),
        ("gm damage tom 2d6", "give the total"),
    ],
)
def test_a_slip_is_refused_with_its_fix(play, line, advice):
    assert advice in play("fen.yaml", line, status=1).stderr
    assert not Combat.load("fen.save.json").can_undo


def test_quotes_or_stats_say_that_it_is_no_slip(play):
    notes = 'gm note brom "stunned 2 rounds"', "gm note brom lost 2 teeth", 'gm note brom "until tom\'s turn ends"'
    play("fen.yaml", 'gm join "Hag"', "gm join Ogers hp=5", *notes)
    assert (saved()["Hag"].pools["hp"], saved()["Ogers"].pools["hp"]) == (30, 5)
    assert saved()["Brom Ironfist"].statuses == ("stunned 2 rounds", "lost 2 teeth", "until tom's turn ends")


def test_short_names_need_no_accents_and_serve_in_a_duration(play):
    play("fen.yaml", "gm note celine prone until brom's turn starts")
    assert saved()["Céline"].statuses == ("prone",)
    play("fen.yaml", "end")
    assert saved()["Céline"].statuses == ()


def test_an_action_is_cancelled_while_someone_may_react(play):
    play("fen.yaml", "fireball tom", "gm cancel fireball")
    assert (saved()["Old Tom"].pools["hp"], saved()["Céline"].pools["slots"]) == (59, 0)
    assert Combat.load("fen.save.json").prompt.actor == "Céline"


def test_an_action_that_is_resolving_is_not_cancelled(play):
    play("fen.yaml --real-dice", "fireball tom", "pass", "gm cancel Céline's fireball", "1 1 1 1", status=1)
    assert saved()["Old Tom"].pools["hp"] == 55


@pytest.mark.parametrize("clause", ["stat heat starts d6", "waits d4 rounds"])
def test_an_action_that_is_cancelled_at_its_own_dice_goes_no_further(play, clause):
    Path("house.rules").write_text(RULES + f"action brew {{\n  {clause}\n  do {{ add 1 to hp }}\n}}\n")
    play("fen.yaml --real-dice", "brew", "gm cancel brew", "2")
    assert saved()["Céline"].pools["hp"] == 30 and not Combat.load("fen.save.json").state.waiting


def test_a_value_picks_one_copy_to_remove(play):
    play("fen.yaml", *(f"gm apply tom burn {heat}" for heat in (25, 12, 12)), "gm remove tom burn 12")
    assert "`burn 25` or `burn 12`" in play("fen.yaml", "gm remove tom burn 2", status=1).stderr
    assert [*map(str, saved()["Old Tom"].held)] == ["burn 25", "burn 12"]


def test_the_board_has_sides_and_telling_stats_before_an_empty_pool(play):
    board = play("fen.yaml", "gm side wolf 1 party", "show").stdout.rpartition("> show")[2]
    assert "defence" in board and "legen" not in board
    assert ["Wolf", "1", "party"] in [line.split()[:3] for line in board.splitlines()]


def test_party_names_whoever_it_leaves_out(play):
    assert "Brom Ironfist only in a comment" in play("fen.yaml", "gm damage brom 30", "party next.yaml").stdout
    assert "a value that keeps them in the fight" in Path("next.yaml").read_text("utf-8")


def test_help_on_a_ruling_needs_no_gm(play):
    assert "gm note WHO TEXT" in play("fen.yaml", "help note").stdout
