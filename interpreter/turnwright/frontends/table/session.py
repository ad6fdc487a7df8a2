"""The table in a terminal, with its save file. Nothing is printed about a command until it is on the disk."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from os.path import expanduser, isdir
from pathlib import Path

from rich.console import Console
from rich.text import Text

from turnwright import Diagnostic, TurnwrightError, events
from turnwright.files import SAVE_SUFFIX
from turnwright.frontends.table.commands import as_typed
from turnwright.frontends.table.export import Exporter, is_timeline
from turnwright.frontends.table.party_files import write_party
from turnwright.frontends.table.prompt import draw_obstacles, draw_prompt, input_prefix
from turnwright.frontends.table.save_files import OpenedFight, SaveFile, resume_command
from turnwright.frontends.table.table import QUOTES, Table
from turnwright.rendering.styled_text import styled, wrapped
from turnwright_dsl.referee import is_ruling

_RECAP_LINES = 8


class Session(Table):
    """One run of `play`, from opening a fight to leaving it."""

    def __init__(
        self, opened: OpenedFight, console: Console, show_diagnostics: Callable[[Iterable[Diagnostic]], None]
    ) -> None:
        super().__init__(opened.combat, console.width)
        self.console = console
        self.is_open = True
        self._show_diagnostics = show_diagnostics
        self._echo: list[Text] = []
        self._save_file = SaveFile(self.combat, opened.path)
        self._exporter = Exporter(self.combat)
        self._is_saved = True
        self._welcome(opened)

    def execute(self, line: str) -> bool:
        self.width = self.console.width  # The window may have been resized.
        return super().execute(line) and self._is_saved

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

    def _begin(self, line: str, word: str | None) -> None:
        prompt = self.combat.prompt
        is_secret = prompt is not None and prompt.sealed and not word and not is_ruling(line)
        self._echo = [input_prefix(self.combat) + (styled("(in secret)", "dim") if is_secret else styled(line))]

    def _print_timeline(self, lines: list[Text]) -> None:
        if lines and self.console.is_interactive:
            self._echo = []  # The timeline says the same, and reads better unbroken.
        self.print(lines)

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

    def _record(self) -> None:
        try:
            self._note(self._save_file.record())
            self._is_saved = True
        except TurnwrightError as error:
            self._is_saved = False
            advice = f"the fight is NOT SAVED; `{as_typed(self.combat, 'save')} FILE` keeps it somewhere else"
            self._report([replace(error.diagnostics[0], help=advice)])

    def _save_folder(self) -> Path:
        return self._save_file.path.parent

    def _write_timeline(self, name: str) -> None:
        self._note(self._exporter.write(_path(name)))

    def _write_party(self, name: str, side: str) -> None:
        self._note(write_party(self.combat, _path(name), side))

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

    def _quit(self, _: str) -> None:
        self.is_open = False


def _path(typed: str) -> Path:
    return Path(expanduser(typed.strip(QUOTES)))
