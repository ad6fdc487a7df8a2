"""What `play` does with each line."""

import io
import re
from pathlib import Path

import pytest
from rich.console import Console

from turnwright import Combat, bundled_rulesets, load_encounter
from turnwright.frontends.table.board import draw_board
from turnwright.frontends.table.commands import PLAY_COMMANDS, play_command
from turnwright.frontends.table.completion import completions
from turnwright.frontends.table.prompt import draw_prompt
from turnwright.frontends.table.save_files import OpenedFight
from turnwright.frontends.table.session import Session


def actions(path="duel.save.json"):
    return [each.action for each in Combat.load(path).events if each.event == "action"]


def test_the_board_shows_order_pools_statuses_and_choices(play):
    said = play("duel", "gm apply Brom the Bold haste", "move", "show").stdout
    shown = said.partition("Ayla> show")[2]
    assert re.search(
        r"Round 1, tick 6 ─+\n +AT +initiative\n▶ Ayla +heroes +5/12 +6\n  Brom the Bold .* haste\n", shown
    )
    assert "A guess at what follows: " in shown
    assert "attack Brom the Bold (2 AT)" in said


def test_the_board_names_an_action_that_waits_and_none_that_is_supposed(play):
    said = play("duel", "cast 4 Brom the Bold", "show").stdout
    first, second = re.findall("A guess at what follows: .*", said)
    assert "cast" not in first and second.count("Ayla's cast") == 1
    assert "Waiting: Ayla's cast 4 Brom the Bold" in said
    assert "tackle" not in re.findall("A guess at what follows: .*", play("priority-brackets").stdout)[0]


def test_the_board_marks_the_places_that_are_guessed(play):
    shown = play("popcorn", "Captain", "show").stdout.rpartition("> show")[2]
    assert re.findall(r"^([▶?]) ", shown, re.MULTILINE) == ["▶", "?", "?", "?", "?"]


def test_a_crowd_is_cut_to_the_room_there_is(drill):
    Path("crowd.yaml").write_text("rules: drill.rules\ncombatants: [{name: Rat, count: 60, stats: {initiative: 2}}]")
    lines = draw_board(load_encounter("crowd").start(1), 50, 12)
    assert len(lines) == 12 and max(line.cell_len for line in lines) <= 50
    assert lines[2].plain.startswith("▶ Rat") and "and 52 more" in lines[-2].plain


def test_undo_and_redo_say_what_they_move(play, drill):
    said = play("duel", "move", "aim", "reload", "undo 9", "redo 2").stdout
    assert re.findall(r"(\w+did) Ayla's `(\w+)`", said) == [
        *(("Undid", each) for each in ("reload", "aim", "move")),
        *(("Redid", each) for each in ("move", "aim")),
    ]
    assert actions() == ["move", "aim"]


def test_a_bad_line_is_reported_and_passed_over(play, drill):
    result = play("duel", "fly", "", "# a comment", "udno", "undo", "undo x", "show Cid", "why \0", "move", status=1)
    for expected in ("no action called `fly`", "did you mean `undo`?", "nothing to undo", "not a count", "`Cid`"):
        assert expected in result.stderr
    assert "comment" not in result.output and actions() == ["move"]


def test_quit_reads_no_further(play, drill):
    play("duel", "move", "QUIT", "aim")
    assert actions() == ["move"]


def test_auto_turn_stops_when_someone_else_must_answer_or_the_turn_ends(play, drill):
    play("duel", "auto turn")
    assert actions() == ["move", "move", "attack"]
    play("duel", "pass", "end", "auto turn")
    assert actions()[3:] == ["move", "move"] and Combat.load("duel.save.json").prompt.actor == "Ayla"


def test_looking_changes_nothing(play):
    said = play("duel", "why", "why move", "next 2 technique 6", 'show "ayla"', "log 1", "help", "save").stdout
    assert re.search(r"Ayla is next.*atb\.rules:\d+", said)
    assert "follows their tactics" in said and re.search(r"\n +2  \w", said) and not re.search(r"\n +3  \w", said)
    assert re.search(r"Ayla  heroes\n  AT +6/12", said)
    assert all(f"\n  {word} " in said for word in PLAY_COMMANDS) and "gm join NAME" in said
    assert Combat.load("duel.save.json").revision == 0


def test_real_dice_are_asked_for(play):
    result = play("d20-initiative --real-dice", "21", "17", status=1)
    assert "──" not in result.stdout, "there is no order to show before initiative is rolled"
    assert "a number, 1..20 · auto" in result.stdout and "from 1 to 20" in result.stderr
    assert Combat.load("d20-initiative.save.json").events[0].faces == [17]


def test_the_flags_override_the_file(play, drill):
    Path("other.rules").write_text('language 1\nruleset "Other" extends "drill.rules"')
    play("duel --rules other.rules --set halves=up --seed 9 --stop-after turns=1", "end")
    combat = Combat.load("duel.save.json")
    assert (combat.rules.title, combat.rules.options["halves"], combat.seed, combat.prompt) == ("Other", "up", 9, None)


def test_actions_named_like_its_own_words_stay_usable(play, drill):
    Path("clash.rules").write_text(
        'language 1\nruleset "Clash" extends "drill.rules"\n' + "".join(f"action {word}\n" for word in PLAY_COMMANDS)
    )
    said = play("duel --rules clash.rules", *PLAY_COMMANDS, "/undo", "/help", "/quit", "move").stdout
    assert actions() == list(PLAY_COMMANDS)[:-1]
    assert "`/help` lists the commands" in said and "  /undo [N]" in said
    assert "write `/undo`" in play("duel --rules clash.rules", "undo 2", status=1).stderr


@pytest.mark.parametrize(
    ("name", "typed"), [("Undo", "undo"), ("Next One", "next one"), ("#1", "#1"), ("/quit", '"/quit"')]
)
def test_answers_named_like_its_own_words_stay_usable(play, name, typed):
    Path("odd.yaml").write_text(f"rules: popcorn\ncombatants: [{{name: Al}}, {{name: '{name}'}}]")
    play("odd", typed)
    assert Combat.load("odd.save.json").prompt.actor == name


def test_a_sealed_choice_is_not_printed(play):
    said = play("priority-brackets", "protect", "log", "undo", "redo").stdout
    assert "(in secret)" in said and "Undid Tortoise's secret choice" in said
    assert not [line for line in said.splitlines() if "protect" in line and "·" not in line]


@pytest.mark.parametrize("name", [each.name for each in bundled_rulesets()])
def test_every_ruleset_can_be_played_by_completion_and_looked_at(name):
    combat, screen = load_encounter(name).start(1), io.StringIO()
    session = Session(OpenedFight(combat, Path("fight.json"), False), Console(file=screen, width=80), list)
    for _ in range(3):
        firsts = [each.text for each, _ in completions(combat, "") if each.text != "gm"]
        firsts = [each for each in firsts if not play_command(combat, each)]
        whole = {
            f"{first} {each.text}" for first in firsts for each, _ in completions(combat, f"{first} ") if each.text
        }
        listed = {each.command for each in combat.prompt.choices if each.action or not each.parameters}
        assert whole <= listed <= whole | set(firsts)
        assert max(line.cell_len for line in draw_board(combat, 80, 20) + draw_prompt(combat, 80)) <= 80
        assert session.execute("auto")
    assert all(map(session.execute, ["show", "next", "why", "log", "undo 2", "redo"]))
    assert Combat.load("fight.json").events == combat.events and combat.revision == 6


def test_the_log_holds_what_stands_after_undoing(play, drill):
    said = play("duel", "gm join Cid initiative=1", "move", "undo 2", "aim", "log").stdout.partition("> log")[2]
    assert "aim" in said and "Cid" not in said and "move" not in said


def test_the_end_can_be_undone(play, drill):
    said = play("duel", "gm leave Brom the Bold", "gm leave Ayla", "undo").stdout
    assert said.index("No winner") < said.index("The fight is over.") < said.index("Undid")
    assert Combat.load("duel.save.json").prompt is not None


def test_the_autopilot_is_set_by_a_flag_and_kept_in_the_save(play, drill):
    assert "Brom the Bold>" not in play("duel.yaml --auto foes", "end", "end").output
    assert "gm auto" not in play("duel.yaml --auto foes", "undo").output.partition("Resuming")[2].partition("Undid")[2]
    assert "gm auto gm" in play("duel.save.json --auto gm").output
    assert "did you mean `foes`" in play("duel.yaml --new --auto foe", status=1).output
