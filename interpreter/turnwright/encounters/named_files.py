"""Reading the files that an encounter names, inside the folder and the limits that it is held to."""

import os.path
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from turnwright.encounters.model import BestiaryFile
from turnwright.encounters.tree import Node
from turnwright.engine.state.setup import Located
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.files import path_within, read_source
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source
from turnwright_dsl.spelling import listing

SHEET_SUFFIXES = (".csv", ".tsv")


class NamedFiles:
    """The limits on size hold for all of an encounter's files together. One that is named twice is read once."""

    def __init__(self, encounter: Source, limits: Limits, within: Path | None) -> None:
        self.limits, self._within = limits, within
        self._size, self._values = len(encounter.text), 0
        self._read: set[tuple[str, str]] = set()
        self._chain: list[str] = []

    @contextmanager
    def including(self, name: Located[str], folder: Path | None) -> Iterator[tuple[Source, Path] | None]:
        """The text and the folder of a file, while those that it includes are read. None if it is in already."""
        path = self._path(name, folder)
        if (real := os.path.realpath(path)) in self._chain:
            advice = "move what the files share into a third, and let both include that"
            raise TurnwrightError.of("include-cycle", f"`{name.value}` ends up including itself", name.span, advice)
        if len(self._chain) >= self.limits.extends_depth:
            raise TurnwrightError(self.limits.exceeded("extends_depth", "too many files include another", name.span))
        source = self._source("include", path, name)
        self._chain.append(real)
        try:
            yield (source, path.parent) if source else None
        except TurnwrightError as error:
            if error.diagnostics[0].code != "not-an-encounter":
                raise
            # It is this file that has the mistake.
            raise TurnwrightError(replace(error.diagnostics[0], code="bad-include", span=name.span)) from None
        self._chain.pop()

    def bestiary(self, name: Located[str], folder: Path | None) -> BestiaryFile | None:
        path, suffixes = self._path(name, folder), (*SHEET_SUFFIXES, *ENCOUNTER_SUFFIXES)
        # Almost any text can pass for a sheet, and so be quoted in a message.
        if not all(str(each).lower().endswith(suffixes) for each in (path, os.path.realpath(path))):
            advice = f"save the sheet as CSV; a bestiary's name ends in {listing(suffixes)}"
            raise TurnwrightError.of("not-a-bestiary", f"`{name.value}` is not a bestiary", name.span, advice)
        source = self._source("bestiary", path, name)
        return BestiaryFile(path.absolute(), source, name) if source else None

    def count_values(self, tree: Node) -> None:
        """Aliases let each of many short files stand for nearly as many values as the limit allows."""
        self._values += tree.size
        if self._values > self.limits.yaml_nodes:
            what = "this encounter and the files that it includes have too many values"
            raise TurnwrightError(self.limits.exceeded("yaml_nodes", what, tree.span))

    def _path(self, name: Located[str], folder: Path | None) -> Path:
        if folder is None:
            message = f"this encounter is in no folder, so it cannot read `{name.value}`"
            raise TurnwrightError.of(
                "outside-folder", message, name.span, "write what it needs in the encounter itself"
            )
        if "\0" in name.value:
            raise TurnwrightError.of("unreadable-file", "this is not a file's name", name.span)
        if not path_within(folder / name.value, self._within):
            message = f"`{name.value}` is outside the folder that may be read"
            raise TurnwrightError.of("outside-folder", message, name.span, "copy the file into that folder")
        return folder / name.value

    def _source(self, key: str, path: Path, name: Located[str]) -> Source | None:
        if (read := (key, os.path.realpath(path))) in self._read:
            return None
        self._read.add(read)
        source = read_source(path, self.limits, wanted_at=name.span)
        self._size += len(source.text)
        if self._size > self.limits.file_size:
            what = f"`{name.value}` and the other files of this encounter are too long together"
            raise TurnwrightError(self.limits.exceeded("file_size", what, name.span))
        return source
