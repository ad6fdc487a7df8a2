"""Carrying out what is typed, wherever it is shown and however the fight is kept."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from turnwright import REFEREE_COMMANDS, Combat, CommandError, Diagnostic, Event, Prompt, TurnwrightError, events
from turnwright.combat.short_names import whole_command, whole_name, whole_question
from turnwright.frontends.table import reports
from turnwright.frontends.table.board import draw_board, draw_combatant
from turnwright.frontends.table.commands import PLAY_COMMANDS, PREFIX, as_typed, first_word, is_answer, play_command
from turnwright.frontends.table.event_log import EventLog
from turnwright.frontends.table.help import help_lines
from turnwright.frontends.table.rule_files import wanted_rules
from turnwright.rendering.styled_text import styled
from turnwright_dsl.spelling import closest, fold, suggestion

_TURNS_FORECAST = 10
QUOTES = "\"'“”"
_FILE_AND_REST = re.compile(rf"(?P<file>[{QUOTES}].+?[{QUOTES}]|\S+)(?P<rest>.*)")


class Table(ABC):
    """The terminal and the workbench's command box each add their own output and files."""

    def __init__(self, combat: Combat, width: int) -> None:
        self.combat, self.width = combat, width
        self._event_log = EventLog(width)

    def execute(self, line: str) -> bool:
        """Carry out one line, and say whether it went well."""
        line = line.strip()
        if not line or (line.startswith("#") and not is_answer(self.combat, line)):
            return True
        word = play_command(self.combat, line)
        self._begin(line, word)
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
        return True

    @abstractmethod
    def print(self, lines: Iterable[Text]) -> None: ...

    @abstractmethod
    def _begin(self, line: str, word: str | None) -> None:
        """A line is about to be carried out. `word` is the one of `PLAY_COMMANDS` that it starts with."""

    @abstractmethod
    def _report(self, diagnostics: Iterable[Diagnostic]) -> None: ...

    @abstractmethod
    def _record(self) -> None:
        """The fight has changed, and nothing has yet been printed about that."""

    @abstractmethod
    def _save_folder(self) -> Path: ...

    @abstractmethod
    def _write_timeline(self, name: str) -> None: ...

    @abstractmethod
    def _write_party(self, name: str, side: str) -> None: ...

    def _print_timeline(self, lines: list[Text]) -> None:
        self.print(lines)

    def _save_and_print(self, new_events: list[Event]) -> None:
        self._record()
        self._print_timeline(self._event_log.add(new_events))

    def _note(self, text: str | None) -> None:
        if text:
            self.print([styled(text, "dim")])

    def _do(self, line: str) -> list[Event]:
        try:
            return self.combat.do(whole_command(self.combat, line))
        except CommandError as error:
            word, first = first_word(line)[0], error.diagnostics[0]
            if word in PLAY_COMMANDS:
                advice = f"`{word}` is an action in these rules, so for `play`'s own, write `{PREFIX}{word}`"
                first = replace(first, help="; ".join(filter(None, [first.help, advice])))
            elif word not in REFEREE_COMMANDS and (meant := self._closest_command(word)):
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
            self.print(draw_board(self.combat, self.width))
            return
        state = self.combat.state
        names = [who.name for who in state.combatants]
        exact = (name for name in names if fold(name) in (fold(rest), fold(rest.strip(QUOTES))))
        name = next(exact, None) or whole_name(state, rest)
        if name is None:
            advice = suggestion(rest, names)
            raise CommandError.of("unknown-name", f"nobody in the fight is called `{rest}`", help=advice)
        self.print(draw_combatant(self.combat, name))

    def _log(self, rest: str) -> None:
        lines = self._event_log.whole()
        self.print(lines[-self._count("log", rest) :] if rest else lines)

    def _rules(self, rest: str) -> None:
        rules = wanted_rules(self.combat.rules, rest, self._save_folder())
        self._save_and_print(self.combat.change_rules(rules))

    def _help(self, rest: str) -> None:
        self.print(help_lines(self.combat, rest))

    def _export(self, rest: str) -> None:
        if not rest:
            raise CommandError.of("illegal-command", "the timeline needs a file to go in", help=self._usage("export"))
        self._write_timeline(rest)

    def _party(self, rest: str) -> None:
        if not (typed := _FILE_AND_REST.fullmatch(rest)):
            raise CommandError.of("illegal-command", "the party needs a file to go in", help=self._usage("party"))
        self._write_party(typed["file"], typed["rest"].strip().strip(QUOTES))

    @abstractmethod
    def _save(self, rest: str) -> None: ...

    @abstractmethod
    def _quit(self, rest: str) -> None: ...


def _has_moved_on(answered: Prompt, new_events: list[Event], prompt: Prompt) -> bool:
    """Whether another turn has come, or someone else is asked. An optional turn starts only after its first answer."""
    is_taken = answered.optional and any(
        isinstance(each, events.Action) and each.actor == answered.actor for each in new_events
    )
    turns = sum(isinstance(each, events.Turn) for each in new_events)
    return turns > is_taken or prompt.optional or prompt.actor != answered.actor
