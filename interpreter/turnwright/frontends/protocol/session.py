"""What one client has open, and what its params name: a handle, a bundled name, a path or a file's text."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from itertools import count
from os.path import realpath
from pathlib import Path
from typing import TypeVar

from turnwright import (
    Autosave,
    Combat,
    Encounter,
    Limits,
    Rules,
    TurnwrightError,
    load_encounter,
    load_rules,
    parse_encounter,
    parse_rules,
)
from turnwright.frontends.protocol.rpc import ErrorCode, Json, Notify, RpcError
from turnwright_dsl.files import path_within, viewing_files

RulesSource = int | str | Json
EncounterSource = str | Json
_Open = TypeVar("_Open", Combat, Rules)


class Session:
    """A handle is never given out twice, so a stale one finds nothing."""

    def __init__(self, limits: Limits | None, within: Path | None, notify: Notify | None, methods: list[str]) -> None:
        self.limits, self.notify, self.methods = limits, notify, methods
        self.autosaves: dict[int, Autosave] = {}  # by the combat's handle
        self._within = within
        self._open: dict[int, Combat | Rules] = {}
        self._handles = count(1)

    def add(self, thing: Combat | Rules) -> int:
        handle = next(self._handles)
        self._open[handle] = thing
        return handle

    def find(self, handle: int, sort: type[_Open]) -> _Open:
        found = self._open.get(handle)
        if not isinstance(found, sort):
            raise RpcError(ErrorCode.NOT_OPEN, f"{handle} is not the handle of any open {sort.__name__.lower()}")
        return found

    def release(self, handle: int, sort: type[_Open]) -> None:
        self.find(handle, sort)
        del self._open[handle]

    def viewing(self, files: Mapping[str, str | None]) -> AbstractContextManager[None]:
        """Lays a call's `files` over the disk."""
        if any("\0" in name for name in files):
            raise TurnwrightError.of("unreadable-file", "a path in `files` is not a file's name")
        return viewing_files(texts={realpath(self.allowed_path(name)): text for name, text in files.items()})

    def rules(self, source: RulesSource, options: Json | None = None) -> Rules:
        if isinstance(source, int):
            rules = self.find(source, Rules)
            return rules.with_options(options) if options else rules
        if isinstance(source, str):
            return load_rules(source, options, limits=self.limits, within=self._within)
        return parse_rules(options=options, limits=self.limits, **source)

    def encounter(
        self, encounter: EncounterSource, rules: RulesSource | None = None, options: Json | None = None
    ) -> Encounter:
        override = None if rules is None else self.rules(rules)
        if isinstance(encounter, str):
            return load_encounter(encounter, options, rules=override, limits=self.limits, within=self._within)
        # An encounter file may be JSON, so one given as an object is read by the same reader.
        source = encounter if "text" in encounter else {"text": json.dumps(encounter, indent=1)}
        return parse_encounter(options=options, rules=override, limits=self.limits, **source)

    def allowed_path(self, path: str) -> str:
        """The path of a save or of one of a call's `files`, if it may be used."""
        if not path_within(path, self._within):
            raise TurnwrightError.of("outside-folder", f"`{path}` is outside the folder that may be used")
        return path
