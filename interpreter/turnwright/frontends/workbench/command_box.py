"""The table behind the page's command box. It gathers what `play` would print, and offers files to download."""

from collections.abc import Iterable
from itertools import islice, takewhile
from pathlib import Path

from rich.text import Text

from turnwright import Autosave, Combat, CommandError, Diagnostic, Rules, TurnwrightError, render
from turnwright.combat.history import downwards
from turnwright.combat.saves.document import journal_line
from turnwright.combat.short_names import whole_question
from turnwright.combat.why.explanation import Reason
from turnwright.files import SAVE_SUFFIX
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.table.event_log import EventLog
from turnwright.frontends.table.export import FORMATS, is_timeline
from turnwright.frontends.table.party_files import party_note
from turnwright.frontends.table.table import QUOTES, Table
from turnwright.rendering.board import obstacles
from turnwright.rendering.rows import Block, RowBuilder
from turnwright.rendering.timeline import Timeline
from turnwright_dsl.spelling import listing

_LATEST_EVENTS = 300


class _Log(EventLog):
    def latest(self, news_from: int) -> tuple[list[Block], list[Block]]:
        """The end of the timeline, for the page to lay out. It is parted at the first entry with news in it."""
        cut, timeline = max(len(self.events) - _LATEST_EVENTS, 0), Timeline()
        roster = self._roster_before(cut)
        for event in roster:
            timeline.add(event)
        timeline.take_entries(everything=True)
        for event in self.events[cut:]:
            timeline.add(event)
        # The cut may fall in the middle of the first entry.
        entries, rows = timeline.take_entries(everything=True)[bool(cut) :], RowBuilder(timeline)
        first = news_from - cut + len(roster)
        old = [*takewhile(lambda each: max([each.index, *dict(each.details)]) < first, entries)]
        return [*rows.blocks(old)], [*rows.blocks(entries[len(old) :])]


class CommandBox(Table):
    _event_log: _Log

    def __init__(self, combat: Combat, width: int) -> None:
        super().__init__(combat, width)
        self.revision = combat.revision  # the last that its timeline has seen
        self._event_log = _Log(width)
        self._event_log.add_silently(combat.events)
        self._event_log.restart()
        self._autosave: Autosave | None = None
        self._outcome: Json = {}
        self._events_before = self._news_from = len(self._event_log.events)

    def carry_out(self, line: str, autosave: Autosave | None) -> Json:
        self._open_outcome(autosave)
        self.execute(line)
        return self._close_outcome()

    def change_rules(self, rules: Rules, autosave: Autosave | None) -> Json:
        self._open_outcome(autosave)
        self._save_and_print(self.combat.change_rules(rules))
        return self._close_outcome()

    def latest(self) -> tuple[list[Block], list[Block]]:
        return self._event_log.latest(self._news_from)

    def obstacles(self) -> list[str]:
        return obstacles(self.combat, self._event_log.events)

    def print(self, lines: Iterable[Text]) -> None:
        self._outcome["lines"] += [line.plain for line in lines]

    def _open_outcome(self, autosave: Autosave | None) -> None:
        self._autosave, self._events_before = autosave, len(self._event_log.events)
        self._outcome = {"lines": [], "news": [], "reasons": [], "diagnostics": [], "download": None}

    def _close_outcome(self) -> Json:
        """A whole save takes longer as the fight grows, so the page keeps one and adds a line for each command."""
        moves = [*islice(downwards(self.combat._current.history.moves), self.combat.revision - self.revision)]
        self.revision = self.combat.revision
        if moves:
            self._news_from = self._events_before
        return self._outcome | {"journal": journal_line(moves[::-1]) if moves else ""}

    def _print_timeline(self, lines: list[Text]) -> None:
        self._outcome["news"] += [" ".join(line.plain.split()) for line in lines if line]

    def _why(self, rest: str) -> None:
        reasons = self.combat.why(whole_question(self.combat, rest) or "next").reasons
        self._outcome["reasons"] = [self._cited(each) for each in reasons]

    def _cited(self, reason: Reason) -> Json:
        name, number = reason.place or ("", 0)
        line = self.combat.rules.sources.get(name, "").split("\n")[number - 1 : number]
        return {"text": reason.text, "depth": reason.depth, "rule": reason.rule, "line": "".join(line)}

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
        path, side = _with_ending(_file(name), ".yaml", ".yml"), side or self.combat.state.combatants[0].side
        self._offer(path, self.combat.party(side))
        self._note(f"{party_note(self.combat, path, side)}.")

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
