"""The protocol's methods, named `SUBJECT.VERB`. Each is a thin caller of the public API, and returns an object."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from os.path import exists
from pathlib import Path
from typing import Any

import turnwright
from turnwright import (
    Autosave,
    Combat,
    CommandError,
    Diagnostic,
    Event,
    Limits,
    RuleError,
    Rules,
    TurnwrightError,
)
from turnwright.events import written_seed
from turnwright.frontends.protocol.params import method_names, validate_params
from turnwright.frontends.protocol.progress import Progress
from turnwright.frontends.protocol.rpc import ErrorCode, Json, Notify, RpcError
from turnwright.frontends.protocol.session import RulesSource, Session
from turnwright.frontends.protocol.subjects import Extension, Subject
from turnwright.records import as_json
from turnwright_dsl.referee import REFEREE

PROTOCOL = 1
_NOT_SAVED = "this command stands, but could not be saved"


class Methods:
    """Carries out one client's requests. With `notify`, long calls tell of their `progress`."""

    def __init__(
        self,
        limits: Limits | None = None,
        within: Path | None = None,
        *,
        notify: Notify | None = None,
        extensions: Sequence[Extension] = (),
        session_type: type[Session] = Session,
    ) -> None:
        served = (_PUBLIC, *extensions)
        self._schemas = tuple(each.schema for each in served)
        self._session = session = session_type(limits, within, notify, method_names(self._schemas))
        self.subjects = {name: subject(session) for each in served for name, subject in each.subjects.items()}

    def __call__(self, method: str, params: Json | list[Any]) -> Any:
        given = validate_params(method, params, self._schemas)
        subject, verb = method.split(".")
        try:
            with self._session.viewing(given.pop("files", {})):
                return getattr(self.subjects[subject], verb)(**given)
        except TurnwrightError as error:
            code = ErrorCode.RULE_FAILED if isinstance(error, RuleError) else ErrorCode.BAD_INPUT
            # With no open combat to refuse it, a bad command or stat is a fault of the encounter.
            if isinstance(error, CommandError) and "combat" in given:
                code = ErrorCode.REFUSED
            raise RpcError.from_mistakes(code, error) from None

    def finish(self) -> list[Diagnostic]:
        """Close every autosave, once the client has gone. Returns why any could not be."""
        failures: list[Diagnostic] = []
        for autosave in self._session.autosaves.values():
            try:
                if exists(autosave.path):  # A client that has deleted the file does not want it back.
                    autosave.close()
            except TurnwrightError as error:
                failures += error.diagnostics
        return failures


class _Server(Subject):
    def describe(self) -> Json:
        return {"version": version("turnwright"), "protocol": PROTOCOL, "methods": self._session.methods}


class _Rules(Subject):
    def list(self) -> Json:
        return {"rulesets": _to_json(turnwright.bundled_rulesets())}

    def load(self, rules: RulesSource, options: Json | None = None) -> Json:
        return {"rules": self._session.add(self._session.rules(rules, options))}

    def describe(self, rules: RulesSource, options: Json | None = None) -> Json:
        found = self._session.rules(rules, options)
        return {
            "title": found.title,
            "options": as_json(found.options),
            "option_choices": {name: choices.to_json() for name, choices in found.option_choices.items()},
            "actions": found.actions,
            "statuses": found.statuses,
            "sources": found.sources,
        }

    def explain(self, rules: RulesSource, options: Json | None = None, **params: Any) -> Json:
        return {"text": turnwright.explain(self._session.rules(rules, options), **params)}

    def check(self, rules: RulesSource, options: Json | None = None) -> Json:
        try:
            return {"diagnostics": _to_json(self._session.rules(rules, options).warnings)}
        except TurnwrightError as error:
            return {"diagnostics": _to_json(error.diagnostics)}

    def test(self, rules: RulesSource, options: Json | None = None) -> Json:
        results = turnwright.run_tests(self._session.rules(rules, options))
        return {
            "tests": [{"title": it.title, "passed": it.passed, "failures": _to_json(it.failures)} for it in results]
        }

    def format(self, rules: Json) -> Json:
        return {"text": turnwright.format_rules(**rules, limits=self._session.limits)}

    def close(self, rules: int) -> Json:
        self._session.release(rules, Rules)
        return {}


class _Encounters(Subject):
    def check(self, **source: Any) -> Json:
        try:
            (encounter := self._session.encounter(**source)).check()
        except TurnwrightError as error:
            return {"diagnostics": _to_json(error.diagnostics)}
        return {"diagnostics": _to_json(encounter.warnings)}

    def run(
        self, seed: int | str | None = None, format: str | None = None, width: int | None = None, **source: Any
    ) -> Json:
        encounter = self._session.encounter(**source)
        warnings = list(encounter.warnings)
        events = list(encounter.run(seed, warn=warnings.append))
        return _timeline(events, format, width) | {"warnings": _to_json(warnings)}

    def simulate(self, **params: Any) -> Json:
        encounter = self._session.encounter(**_take_source(params))
        return turnwright.simulate(encounter, **params, **Progress(self._session.notify).callbacks).to_json()

    def compare(self, other: Json, **params: Any) -> Json:
        first = _take_source(params)
        options = {"options": first.get("options", {}) | other.get("options", {})}
        base, changed = self._session.encounter(**first), self._session.encounter(**first | other | options)
        return turnwright.compare(base, changed, **params, **Progress(self._session.notify).callbacks).to_json()

    def sweep(self, target: Json | None = None, **params: Any) -> Json:
        encounter = self._session.encounter(**_take_source(params))
        return turnwright.sweep(
            encounter,
            target=(target["side"], target["rate"]) if target else None,
            **params,
            **Progress(self._session.notify).callbacks,
        ).to_json()

    def playtest(self, **params: Any) -> Json:
        encounter = self._session.encounter(**_take_source(params))
        return turnwright.playtest(encounter, **params, status=Progress(self._session.notify).stage).to_json()


class _Combats(Subject):
    def start(self, **params: Any) -> Json:
        encounter = self._session.encounter(**_take_source(params))
        combat = encounter.start(**params)
        return self._update(self._session.add(combat), combat.events, encounter.warnings)

    def loads(self, text: str) -> Json:
        return self._loaded(Combat.loads(text, limits=self._session.limits))

    def load(self, path: str) -> Json:
        return self._loaded(Combat.load(self._session.allowed_path(path), limits=self._session.limits))

    def fork(self, combat: int) -> Json:
        return self._update(self._session.add(self._find(combat).fork()))

    def do(self, combat: int, command: str, revision: int | None = None, by: str | None = REFEREE) -> Json:
        return self._after_command(combat, self._find(combat).do(command, revision=revision, by=by), by)

    def auto(self, combat: int, revision: int | None = None, by: str | None = REFEREE) -> Json:
        return self._after_command(combat, self._find(combat).auto(revision=revision, by=by), by)

    def undo(self, combat: int, revision: int | None = None, by: str | None = REFEREE) -> Json:
        return self._after_command(combat, self._find(combat).undo(revision=revision, by=by), by)

    def redo(self, combat: int, revision: int | None = None, by: str | None = REFEREE) -> Json:
        return self._after_command(combat, self._find(combat).redo(revision=revision, by=by), by)

    def change_rules(
        self,
        combat: int,
        rules: RulesSource,
        options: Json | None = None,
        revision: int | None = None,
        by: str | None = REFEREE,
    ) -> Json:
        found = self._find(combat)
        # A player is refused whatever they name, and must not be shown a file's mistakes on the way.
        wanted = self._session.rules(rules, options) if found.view(by).viewer == REFEREE else found.rules
        return self._after_command(combat, found.change_rules(wanted, revision=revision, by=by), by)

    def prompt(self, combat: int) -> Json:
        return self._update(combat)

    def state(self, combat: int) -> Json:
        return self._find(combat).state.to_json()

    def view(self, combat: int, viewer: str | None, format: str | None = None, width: int | None = None) -> Json:
        found = self._find(combat)
        view = found.view(viewer)
        seen = {"revision": found.revision, "state": view.state.to_json(), "prompt": as_json(view.prompt)}
        return seen | _timeline(view.latest, format, width)

    def events(
        self,
        combat: int,
        last: int | None = None,
        format: str | None = None,
        width: int | None = None,
        viewer: str | None = REFEREE,
    ) -> Json:
        events = self._find(combat).view(viewer).events
        return _timeline(events if last is None else events[max(len(events) - last, 0) :], format, width)

    def forecast(self, combat: int, viewer: str | None = REFEREE, **params: Any) -> Json:
        return self._find(combat).view(viewer).forecast(**params).to_json()

    def order(self, combat: int) -> Json:
        return self._find(combat).order().to_json()

    def why(self, combat: int, viewer: str | None = REFEREE, **params: Any) -> Json:
        explanation = self._find(combat).view(viewer).why(**params)
        return {**explanation.to_json(), "text": str(explanation)}

    def describe(self, combat: int) -> Json:
        found = self._find(combat)
        return {"seed": written_seed(found.seed), "real_dice": found.real_dice, "fingerprint": found.fingerprint}

    def rules(self, combat: int) -> Json:
        return {"rules": self._session.add(self._find(combat).rules)}

    def party(self, combat: int, side: str) -> Json:
        return {"text": self._find(combat).party(side)}

    def dumps(self, combat: int) -> Json:
        return {"text": self._find(combat).dumps()}

    def save(self, combat: int, path: str) -> Json:
        return _saved(self._find(combat).save(self._session.allowed_path(path)))

    def autosave(self, combat: int, path: str) -> Json:
        found, path = self._find(combat), self._session.allowed_path(path)
        if combat in self._session.autosaves:
            with suppress(TurnwrightError):  # The old file's trouble may be the very reason for a new one.
                self._session.autosaves[combat].close()
        self._session.autosaves[combat] = Autosave(found, path)
        return _saved(self._session.autosaves[combat].moved_aside)

    def supersedes(self, combat: int, other: int) -> Json:
        return {"supersedes": self._find(combat).supersedes(self._find(other))}

    def continues(self, combat: int, other: int) -> Json:
        return {"continues": self._find(combat).continues(self._find(other))}

    def close(self, combat: int) -> Json:
        # If the file cannot be written, the combat stays open, so that it can be saved somewhere else.
        if autosave := self._session.autosaves.pop(combat, None):
            autosave.close()
        self._session.release(combat, Combat)
        return {}

    def _find(self, handle: int) -> Combat:
        return self._session.find(handle, Combat)

    def _loaded(self, combat: Combat) -> Json:
        return self._update(self._session.add(combat), warnings=combat.warnings)

    def _after_command(self, handle: int, events: list[Event], by: str | None) -> Json:
        """An error response means that nothing changed, so a command that stands but is not saved is a warning."""
        try:
            if handle in self._session.autosaves:
                self._session.autosaves[handle].record()
        except TurnwrightError as error:
            return self._update(handle, events, error.diagnostics, by)
        return self._update(handle, events, (), by)

    def _update(
        self, handle: int, events: Iterable[Event] = (), warnings: Iterable[Diagnostic] = (), by: str | None = REFEREE
    ) -> Json:
        combat, seen = self._find(handle), self._find(handle).view(by)
        is_referee = seen.viewer == REFEREE
        if not is_referee:  # The host's paths are not for players.
            warnings = (Diagnostic(each.code, _NOT_SAVED, severity=each.severity) for each in warnings)
        return {
            "combat": handle,
            "revision": combat.revision,
            "events": _to_json(events),
            "prompt": as_json(seen.prompt),
            "can_undo": is_referee and combat.can_undo,
            "can_redo": is_referee and combat.can_redo,
            "last_command": combat.last_command if is_referee else None,
            "warnings": _to_json(warnings),
        }


_PUBLIC = Extension("protocol.json", {"server": _Server, "rules": _Rules, "encounter": _Encounters, "combat": _Combats})


def _take_source(params: Json) -> Json:
    """Takes out the params that say which encounter is meant."""
    return {name: params.pop(name) for name in ("encounter", "rules", "options") if name in params}


def _saved(moved_aside: Path | None) -> Json:
    return {"moved_aside": str(moved_aside)} if moved_aside else {}


def _to_json(records: Iterable[Any]) -> list[Json]:
    return [record.to_json() for record in records]


def _timeline(events: list[Event], format: str | None, width: int | None) -> Json:
    return {"events": _to_json(events), "text": format and turnwright.render(events, format, width=width)}
