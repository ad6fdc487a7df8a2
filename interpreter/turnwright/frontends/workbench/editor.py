"""The subject `editor`: what is asked about a file as it is typed."""

from contextlib import suppress
from pathlib import Path

import turnwright
from turnwright import Diagnostic, Encounter, TurnwrightError, bundled, read_file
from turnwright.combat.encounter import NO_RULES
from turnwright.events import written_seed
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.workbench.loading import encounter_at, rules_at
from turnwright.frontends.workbench.paths import kind_of, own_path, plain_path
from turnwright.frontends.workbench.places import bundled_file, from_utf16, place, problems, stretch, to_utf16
from turnwright.records import as_json
from turnwright.rules import loader
from turnwright_dsl.editing.completion import suggestions_at
from turnwright_dsl.editing.draft import Draft
from turnwright_dsl.editing.meanings import Meaning, meaning_at
from turnwright_dsl.files import viewing_files

_FORM_ONLY = "This file names no rules, so it is checked in full only with an encounter that uses it."


class Editor(Subject):
    def check(self, path: str, encounter: str | None = None) -> Json:
        kind, is_main = kind_of(str(own_path(path))), encounter is None or plain_path(encounter) == plain_path(path)
        if kind == "rules":
            try:
                return _checked(rules_at(self._session, path).warnings)
            except TurnwrightError as error:
                return _checked(error.diagnostics)
        if encounter and not is_main:
            _, found, read = self._load(encounter)
            if any(plain_path(each) == plain_path(path) for each in read):
                return _checked(found)
        if kind != "encounter":
            return _checked((), _FORM_ONLY)
        _, found, _ = self._load(path)
        if not is_main and found and (found[0].message == NO_RULES or found[0].code == "not-an-encounter"):
            return _checked((), _FORM_ONLY)
        return _checked(found)

    def describe(self, encounter: str) -> Json:
        loaded, found, read = self._load(encounter)
        if loaded is None:
            # A mistake in the encounter stops the loading before it comes to the rules, which the page still shows.
            with suppress(TurnwrightError), viewing_files(on_read=read.append):
                path = own_path(encounter)
                if name := turnwright.encounter_setting(read_file(path), "rules"):
                    loader(self._session.limits, None).load(name, path.parent)
        uses = [_used(each) for each in dict.fromkeys(map(_plain_unless_bundled, read))]
        rules = next((each for each in uses if each["kind"] == "rules"), None)
        return {"uses": uses, "rules": rules, "settings": loaded and _settings(loaded), "problems": problems(found)}

    def set(self, text: str, key: str, value: str | float) -> Json:
        return {"text": turnwright.with_encounter_setting(text, key, str(value) if isinstance(value, float) else value)}

    def format(self, path: str) -> Json:
        return {"text": turnwright.format_rules(read_file(own_path(path)), name=path)}

    def highlights(self, text: str) -> Json:
        found = turnwright.highlights(text)
        return {
            "highlights": [{"from": to_utf16(text, a), "to": to_utf16(text, b), "sort": sort} for a, b, sort in found]
        }

    def complete(self, path: str, offset: int) -> Json:
        draft = _draft(path)
        typed, suggestions = suggestions_at(draft, from_utf16(draft.source.text, offset))
        return {**stretch(typed), "suggestions": [vars(each) for each in suggestions]}

    def hover(self, path: str, offset: int) -> Json:
        if (meaning := _meaning(path, offset)) is None:
            return {"hover": None}
        code, comment = meaning.describe()
        return {"hover": {**stretch(meaning.span), "sort": meaning.sort, "code": code, "comment": comment}}

    def definition(self, path: str, offset: int) -> Json:
        meaning = _meaning(path, offset)
        return {"place": place(meaning.declared) if meaning and meaning.declared else None}

    def _load(self, path: str) -> tuple[Encounter | None, tuple[Diagnostic, ...], list[Path]]:
        """The encounter, its errors or else its warnings, and the files that were read on the way."""
        read: list[Path] = []
        encounter = None
        try:
            with viewing_files(on_read=read.append):
                encounter = encounter_at(self._session, path)
            encounter.check()
        except TurnwrightError as error:
            return encounter, error.diagnostics, read
        return encounter, encounter.warnings, read


def _checked(found: tuple[Diagnostic, ...], note: str | None = None) -> Json:
    return {"problems": problems(found), "note": note}


def _plain_unless_bundled(path: Path) -> Path:
    return path if bundled_file(path.name) == path else Path(plain_path(path))


def _used(path: Path) -> Json:
    where = {"path": None, "bundled": path.name} if path.is_absolute() else {"path": path.as_posix(), "bundled": None}
    return where | {"kind": kind_of(path.name) or "rules"}


def _settings(encounter: Encounter) -> Json:
    rules, file = encounter.rules, encounter.file
    return {
        "title": file.title,
        "ruleset": rules.title,
        "seed": None if file.seed is None else written_seed(file.seed),
        "sides": file.sides,
        "options": as_json(rules.options),
        "option_choices": as_json(rules.option_choices),
    }


def _draft(path: str) -> Draft:
    return Draft(read_file(own_path(path)), Path(path), bundled.rule_files(), {})


def _meaning(path: str, offset: int) -> Meaning | None:
    draft = _draft(path)
    return meaning_at(draft, from_utf16(draft.source.text, offset))
