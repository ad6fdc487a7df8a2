"""The table behind the page's command box. It gathers what `play` would print, and offers files to download."""

from collections.abc import Iterable
from pathlib import Path

from rich.text import Text

from turnwright import Autosave, Combat, CommandError, Diagnostic, TurnwrightError, render
from turnwright.files import SAVE_SUFFIX
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.table.export import FORMATS, is_timeline
from turnwright.frontends.table.table import QUOTES, Table
from turnwright.rendering.board import obstacles
from turnwright_dsl.spelling import listing


class CommandBox(Table):
    def __init__(self, combat: Combat, width: int) -> None:
        super().__init__(combat, width)
        self.revision = combat.revision  # the last that its timeline has seen
        self._event_log.add_silently(combat.events)
        self._event_log.restart()
        self._autosave: Autosave | None = None
        self._outcome: Json = {}

    def carry_out(self, line: str, autosave: Autosave | None) -> Json:
        self._autosave, self._outcome = autosave, {"lines": [], "diagnostics": [], "download": None}
        self.execute(line)
        self.revision = self.combat.revision
        return self._outcome

    def obstacles(self) -> list[str]:
        return obstacles(self.combat, self._event_log.events)

    def print(self, lines: Iterable[Text]) -> None:
        self._outcome["lines"] += [line.plain for line in lines]

    def _begin(self, line: str, word: str | None) -> None:
        """The page knows what was typed, and needs no echo."""

    def _report(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._outcome["diagnostics"] += [each.to_json() for each in diagnostics]

    def _record(self) -> None:
        try:
            if self._autosave:
                self._autosave.record()
        except TurnwrightError as error:
            self._report(error.diagnostics)

    def _save_folder(self) -> Path:
        return Path()

    def _write_timeline(self, name: str) -> None:
        if not is_timeline(path := _file(name)):
            message = f"`{path}` does not say which format to write"
            raise CommandError.of("unknown-format", message, help=f"end the name in {listing(FORMATS)}")
        self._offer(path, render(self.combat.events, FORMATS[path.suffix.lower()]))

    def _write_party(self, name: str, side: str) -> None:
        text = self.combat.party(side or self.combat.state.combatants[0].side)
        self._offer(_with_ending(_file(name), ".yaml", ".yml"), text)

    def _save(self, rest: str) -> None:
        if is_timeline(path := _file(rest or "fight")):
            self._export(rest)
        else:
            self._offer(_with_ending(path, SAVE_SUFFIX), self.combat.dumps())

    def _quit(self, rest: str) -> None:
        self._note("There is nothing to quit here: the fight stays open for as long as the page does.")

    def _offer(self, path: Path, text: str) -> None:
        self._outcome["download"] = {"name": path.name, "text": text}


def _file(typed: str) -> Path:
    return Path(Path(typed.strip(QUOTES)).name)


def _with_ending(path: Path, *endings: str) -> Path:
    return path if path.name.lower().endswith(endings) else Path(path.name + endings[0])
