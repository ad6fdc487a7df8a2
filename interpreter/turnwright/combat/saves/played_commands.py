"""The commands and events of a history as JSON, and back. There are too many of these for a schema to check quickly."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from turnwright.combat.history import Edition, PlayedCommand, RuleChange
from turnwright.combat.saves.errors import damaged
from turnwright.combat.saves.packed_lists import PackedList
from turnwright.combat.saves.rule_text import read_rules, write_rules
from turnwright.engine.replay import OwnReply
from turnwright.events import JSON_NAMES, Event, Plain
from turnwright_dsl.limits import Limits

_TypeCheck = Callable[[Any], bool]
_FIELD_NAMES = {key: name for name, key in JSON_NAMES.items()}
_EVENT_CLASSES = {event_class.event: event_class for event_class in Event.__subclasses__()}


def write_command(played: PlayedCommand) -> dict[str, Any]:
    changes = None if played.changes is None else [*played.changes]
    events = [each.to_json() for each in played.events]
    data: dict[str, Any] = {"command": played.command, "events": events, "changes": changes}
    if change := played.rule_change:
        data["rules"] = {**write_rules(change.new, change.old), "conversion": change.conversion}
    return data


def read_command(data: dict[str, Any], edition: Edition, limits: Limits) -> PlayedCommand:
    """`edition` has the rules in force before it."""
    command, changes = data["command"], data["changes"]
    if not isinstance(command, str | None) or not isinstance(changes, list | None):
        raise damaged("a command in its history is not as Turnwright wrote it")
    change = None
    if "rules" in data:
        command = OwnReply(command)
        change = RuleChange(edition, read_rules(data["rules"], limits, edition), [*data["rules"]["conversion"]])
    return PlayedCommand(command, read_events(data["events"]), changes and PackedList(changes), change)


def read_events(events: list[dict[str, Any]]) -> tuple[Event, ...]:
    return tuple(map(_read_event, events))


def _read_event(data: dict[str, Any]) -> Event:
    event_class = _EVENT_CLASSES[data["event"]]
    checks = _field_checks(event_class.event)
    values = {_FIELD_NAMES.get(key, key): value for key, value in data.items() if key != "event"}
    for name, value in values.items():
        if not checks[name](value):
            raise damaged(f"the `{name}` of a `{event_class.event}` event in its history is of the wrong sort")
    return event_class(**values)


@cache
def _field_checks(event: str) -> dict[str, _TypeCheck]:
    return {each.name: _type_check(each.type) for each in fields(_EVENT_CLASSES[event])}


def _is_plain(value: object) -> bool:
    if type(value) is float:
        return isfinite(value)
    return all(map(_is_plain, value)) if type(value) is list else type(value) in (int, str, bool, NoneType)


def _type_check(annotation: Any) -> _TypeCheck:
    """Whether a value from JSON is of the type that an event's field declares."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation == Plain:
        return _is_plain
    if origin is Literal:
        return parts.__contains__
    if origin in (Union, UnionType):
        if all(type(part) is type for part in parts):
            return lambda value: type(value) in parts
        checks = [_type_check(part) for part in parts]
        return lambda value: any(check(value) for check in checks)
    if origin in (list, dict):
        item = _type_check(parts[-1])
        return lambda value: type(value) is origin and all(map(item, value.values() if origin is dict else value))
    return lambda value: type(value) is annotation
