"""Keeping a save up to date after every command, at a cost that does not grow with the fight."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

from turnwright.history import History, Move
from turnwright.rules import FileName
from turnwright.saves.damage import SaveError
from turnwright.saves.document import dumps, journal_line
from turnwright.saves.files import handling, write
from turnwright_dsl.writing import replace_file

if TYPE_CHECKING:
    from turnwright.combat import Combat


class Autosave:
    """Saves a combat at once, and then adds a line to the file at each `record`. `close` folds the lines in.

    `Combat.load` reads the file at any stage, so whatever `record` has returned from survives a crash.
    If something else changes the file, `record` and `close` leave it alone and raise an error.
    """

    def __init__(self, combat: "Combat", path: FileName) -> None:
        self.path = Path(path)
        self._combat = combat
        history = combat._now.history
        write(self.path, dumps(combat.rules, history), combat.rules.limits)
        self._note(history)

    def record(self) -> None:
        """Put on the disk whatever has been done, undone or redone since the last time."""
        history = self._combat._now.history
        if history is self._recorded:
            return
        with handling(self.path, "write", "unwritable-file"):
            if self._stamp_now() == self._stamp:
                self._append(history)
            else:
                self.close()

    def close(self) -> None:
        """Leave the file as one JSON document."""
        rules, history = self._combat.rules, self._combat._now.history
        text = dumps(rules, history)
        with handling(self.path, "write", "unwritable-file"):
            changed = self._stamp_now() not in (self._stamp, None)
            # A `save` of this same fight under the same name has lost nothing.
            if changed and self.path.read_text("utf-8") not in (text, dumps(rules, self._recorded)):
                message = f"`{self.path}` is left as it is, since something else has written to it"
                raise SaveError.of("will-not-overwrite", message, help="save this fight under another name")
            replace_file(self.path, text)
            self._note(history)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _append(self, history: History) -> None:
        line, size = journal_line(_moves_since(self._recorded, history)).encode(), self.path.stat().st_size
        try:
            with self.path.open("ab") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            # Half a line must not end up in the middle of the journal.
            os.truncate(self.path, size)
            self._note(self._recorded)
            raise
        self._note(history)

    def _note(self, history: History) -> None:
        self._recorded: History = history
        self._stamp = self._stamp_now()

    def _stamp_now(self) -> tuple[int, int, int] | None:
        """What tells whether anything else has written to the file. None if it is gone."""
        try:
            found = self.path.stat()
        except FileNotFoundError:
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns


def _moves_since(earlier: History, later: History) -> list[Move]:
    found, moves = [], later.moves
    while moves and moves is not earlier.moves:
        found.append(moves.top)
        moves = moves.rest
    return found[::-1]
