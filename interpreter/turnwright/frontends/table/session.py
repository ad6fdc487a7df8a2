"""Carrying out what is typed. Nothing is printed about a command until it is on the disk."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from os.path import expanduser, isdir
from pathlib import Path

from rich.console import Console
from rich.text import Text

from turnwright import CommandError, Diagnostic, Event, Prompt, TurnwrightError, events
from turnwright.combat.short_names import whole_command, whole_name, whole_question
from turnwright.files import SAVE_SUFFIX
from turnwright.frontends.table import reports
from turnwright.frontends.table.board import draw_board, draw_combatant
from turnwright.frontends.table.commands import PLAY_COMMANDS, PREFIX, as_typed, first_word, is_answer, play_command
from turnwright.frontends.table.event_log import EventLog
from turnwright.frontends.table.export import Exporter, is_timeline
from turnwright.frontends.table.help import help_lines
from turnwright.frontends.table.party_files import write_party
from turnwright.frontends.table.prompt import draw_obstacles, draw_prompt, input_prefix
from turnwright.frontends.table.rule_files import wanted_rules
from turnwright.frontends.table.save_files import OpenedFight, SaveFile, resume_command
from turnwright.rendering.styled_text import styled, wrapped
from turnwright_dsl.referee import is_ruling
from turnwright_dsl.spelling import closest, fold, suggestion

_RECAP_LINES = 8
_TURNS_FORECAST = 10
_QUOTES = "\"'“”"
_FILE_AND_REST = re.compile(rf"(?P<file>[{_QUOTES}].+?[{_QUOTES}]|\S+)(?P<rest>.*)")


class Session:
    """One run of `play`, from opening a fight to leaving it."""

    def __init__(
        self, opened: OpenedFight, console: Console, show_diagnostics: Callable[[Iterable[Diagnostic]], None]
    ) -> None:
        self.combat = opened.combat
        self.console = console
        self.is_open = True
        self._show_diagnostics = show_diagnostics
        self._echo: list[Text] = []
        self._save_file = SaveFile(self.combat, opened.path)
        self._exporter = Exporter(self.combat)
        self._is_saved = True
        self._event_log = EventLog(console.width)
        self._welcome(opened)

    def execute(self, line: str) -> bool:
        """Carry out one line, and say whether it went well."""
        line = line.strip()
        if not line or (line.startswith("#") and not is_answer(self.combat, line)):
            return True
        word, prompt = play_command(self.combat, line), self.combat.prompt
        is_secret = prompt is not None and prompt.sealed and not word and not is_ruling(line)
        self._echo = [input_prefix(self.combat) + (styled("(in secret)", "dim") if is_secret else styled(line))]
        before = self.combat.fork()
        try:
            if word:
                getattr(self, f"_{word}")(first_word(line)[1])
            else:
                self._save_and_print(self._do(line))
        except TurnwrightError as error:
            self._report(error.diagnostics)
            return False
        finally:
            if before.can_redo and not self.combat.can_redo and word != "redo":
                self.print([reports.dropped(before)])
        self.print([])
        return self._is_saved

    def prompt_lines(self, width: int, *, has_enter: bool = False) -> list[Text]:
        """The prompt and its choices, after the reason if a turn opens with none."""
        reasons = draw_obstacles(self.combat, self._event_log.events, width)
        return reasons + draw_prompt(self.combat, width, has_enter=has_enter)

    def close(self) -> None:
        # Ctrl-C may have cut a command short, or left in rich's buffer what it had already written.
        self._echo = []
        with self.console.capture():
            pass
        self._note(self._save_file.record(closing=True))
        path = self._save_file.path
        self._note(f"Saved in {path}." + (f" {resume_command(path)} resumes it." if self.combat.prompt else ""))

    def print(self, lines: Iterable[Text]) -> None:
        """The line that was typed is held back until there is something to say about it."""
        lines, self._echo = [*self._echo, *lines], []
        if self.console.is_interactive:
            lines = [part for line in lines for part in wrapped(line, self.console)]
        if joined := Text().join(line + "\n" for line in lines):
            self.console.print(joined, end="")

    def _report(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.print([])
        self._show_diagnostics(diagnostics)

    def _welcome(self, opened: OpenedFight) -> None:
        self._report(self.combat.warnings)
        if opened.resumed:
            self._event_log.add_silently(past := self.combat.events)
            self.print(styled(each.title, "bold underline") for each in past if isinstance(each, events.Start))
            recap = self._event_log.restart()[-_RECAP_LINES:]
            self.print([styled(f"Resuming the fight in {opened.path}.", "bold"), *recap])
        else:
            self._save_and_print(self.combat.events)
        hints = f"`{as_typed(self.combat, 'help')}` lists the commands."
        self.print([Text(), *(styled(note, "yellow") for note in opened.notes)])
        self._note(f"Each command is saved in {opened.path}. {hints}")

    def _note(self, text: str | None) -> None:
        if text:
            self.print([styled(text, "dim")])

    def _record(self) -> None:
        try:
            self._note(self._save_file.record())
            self._is_saved = True
        except TurnwrightError as error:
            self._is_saved = False
            advice = f"the fight is NOT SAVED; `{as_typed(self.combat, 'save')} FILE` keeps it somewhere else"
            self._report([replace(error.diagnostics[0], help=advice)])

    def _save_and_print(self, new_events: list[Event]) -> None:
        self._record()
        lines = self._event_log.add(new_events)
        if lines and self.console.is_interactive:
            self._echo = []  # The timeline says the same, and reads better unbroken.
        self.print(lines)

    def _do(self, line: str) -> list[Event]:
        try:
            return self.combat.do(whole_command(self.combat, line))
        except CommandError as error:
            word, first = first_word(line)[0], error.diagnostics[0]
            if word in PLAY_COMMANDS:
                advice = f"`{word}` is an action in these rules, so for `play`'s own, write `{PREFIX}{word}`"
                first = replace(first, help="; ".join(filter(None, [first.help, advice])))
            elif meant := self._closest_command(word):
                first = replace(first, help=f"did you mean `{as_typed(self.combat, meant)}`?")
            raise CommandError(first, *error.diagnostics[1:]) from None

    def _closest_command(self, word: str) -> str | None:
        """Which of `play`'s words was mistyped, unless something in the fight is nearer."""
        answers = [choice.command for choice in self.combat.prompt.choices] if self.combat.prompt else []
        near = closest(word.removeprefix(PREFIX), [*PLAY_COMMANDS, *self.combat.rules.actions, *answers])
        return "quit" if word in ("exit", "q") else "help" if word == "?" else near if near in PLAY_COMMANDS else None

    def _count(self, word: str, rest: str, default: int = 1) -> int:
        if not rest:
            return default
        most = self.combat.rules.limits.turns
        if not rest.isdecimal() or len(rest) > len(str(most)) or not 0 < int(rest) <= most:
            raise CommandError.of(
                "illegal-command", f"`{rest}` is not a count from 1 to {most}", help=self._usage(word)
            )
        return int(rest)

    def _usage(self, word: str) -> str:
        return f"write `{as_typed(self.combat, word)} {PLAY_COMMANDS[word].arguments}`"

    # ---- One method for each of `PLAY_COMMANDS`. It is given the rest of the line.

    def _auto(self, rest: str) -> None:
        combat, for_turn = self.combat, fold(rest) == "turn"
        count = combat.rules.limits.commands_per_turn if for_turn else self._count("auto", rest)
        new_events: list[Event] = []
        try:
            for _ in range(count):
                answered = combat.prompt
                new_events += (latest := combat.auto())
                if not answered or not combat.prompt or (for_turn and _has_moved_on(answered, latest, combat.prompt)):
                    break
        finally:
            self._save_and_print(new_events)

    def _undo(self, rest: str) -> None:
        combat, undone = self.combat, []
        for _ in range(self._count("undo", rest)):
            command, taken_back = combat.last_command, combat.undo()
            self._event_log.remove(taken_back)
            undone.append(reports.undone_or_redone("Undid", combat.prompt, command, taken_back))
            if not combat.can_undo:
                break
        self._record()
        self._event_log.restart()
        self.print(undone)

    def _redo(self, rest: str) -> None:
        combat = self.combat
        for _ in range(self._count("redo", rest)):
            prompt, new_events = combat.prompt, combat.redo()
            self._record()
            self.print([reports.undone_or_redone("Redid", prompt, combat.last_command, new_events)])
            self._save_and_print(new_events)
            if not combat.can_redo:
                break

    def _next(self, rest: str) -> None:
        number, command = first_word(rest)
        if not number.lstrip("-").isdecimal():
            number, command = "", rest
        turns = self._count("next", number, _TURNS_FORECAST)
        self.print(reports.forecast(self.combat, turns, command and whole_command(self.combat, command)))

    def _why(self, rest: str) -> None:
        self.print(reports.explanation(self.combat, whole_question(self.combat, rest)))

    def _show(self, rest: str) -> None:
        if not rest:
            self.print(draw_board(self.combat, self.console.width))
            return
        state = self.combat.state
        names = [who.name for who in state.combatants]
        exact = (name for name in names if fold(name) in (fold(rest), fold(rest.strip(_QUOTES))))
        name = next(exact, None) or whole_name(state, rest)
        if name is None:
            advice = suggestion(rest, names)
            raise CommandError.of("unknown-name", f"nobody in the fight is called `{rest}`", help=advice)
        self.print(draw_combatant(self.combat, name))

    def _log(self, rest: str) -> None:
        lines = self._event_log.whole()
        self.print(lines[-self._count("log", rest) :] if rest else lines)

    def _rules(self, rest: str) -> None:
        rules = wanted_rules(self.combat.rules, rest, self._save_file.path.parent)
        self._save_and_print(self.combat.change_rules(rules))

    def _save(self, rest: str) -> None:
        if rest:
            path = _path(rest)
            if is_timeline(path):
                self._export(rest)
                return
            path = path if path.suffix or isdir(path) else Path(f"{path}{SAVE_SUFFIX}")
            if self._is_saved:
                self._save_file.copy_to(path)
                self._note(f"Saved a copy in {path}. Play goes on in {self._save_file.path}.")
                return
            self._save_file.move_to(path)
        self._record()
        if self._is_saved:
            self._note(f"Saved in {self._save_file.path}, as it is after each command.")

    def _export(self, rest: str) -> None:
        if not rest:
            raise CommandError.of("illegal-command", "the timeline needs a file to go in", help=self._usage("export"))
        self._note(self._exporter.write(_path(rest)))

    def _party(self, rest: str) -> None:
        if not (typed := _FILE_AND_REST.fullmatch(rest)):
            raise CommandError.of("illegal-command", "the party needs a file to go in", help=self._usage("party"))
        self._note(write_party(self.combat, _path(typed["file"]), typed["rest"].strip().strip(_QUOTES)))

    def _help(self, rest: str) -> None:
        self.print(help_lines(self.combat, rest))

    def _quit(self, _: str) -> None:
        self.is_open = False


def _has_moved_on(answered: Prompt, new_events: list[Event], prompt: Prompt) -> bool:
    """Whether another turn has come, or someone else is asked. An optional turn starts only after its first answer."""
    is_taken = answered.optional and any(
        isinstance(each, events.Action) and each.actor == answered.actor for each in new_events
    )
    turns = sum(isinstance(each, events.Turn) for each in new_events)
    return turns > is_taken or prompt.optional or prompt.actor != answered.actor


def _path(typed: str) -> Path:
    return Path(expanduser(typed.strip(_QUOTES)))
