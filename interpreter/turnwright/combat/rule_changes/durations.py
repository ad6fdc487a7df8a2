"""Carrying over how long each held status lasts: for as long as when it was applied."""

from collections.abc import Iterator
from typing import Any

from turnwright.engine.snapshots import Snapshot
from turnwright_dsl.model.rules import Status
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.steps import Event


def carry_durations(state: Snapshot, old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Changes `state`, and yields what stands in the way."""
    for key in (each for each in old.statuses if each in new.statuses):
        was, now = old.statuses[key], new.statuses[key]
        if _untimed(was) != _untimed(now) or bool(was.lasts) != bool(now.lasts):
            _pin(state, was)
    waits = timers_in(state)
    waits += [(key, each) for each in state.get("extensions", ()) for then in each["then"] for key, *_ in then]
    gone = _event_names(old) - _event_names(new)
    for key, copy in waits:
        event = Event.of(key)
        if (event.sort, event.name) in gone and ("text" in copy or copy["status"] in new.statuses):
            name = copy.get("text") or old.statuses[copy["status"]].name
            yield f"{copy['bearer']}'s `{name}` lasts until `{event.name}` {event.edge}, which is not in the new rules"


def timers_in(state: Snapshot) -> list[tuple[str, dict[str, Any]]]:
    """Those of statuses and of the referee's notes, each with the key of the event that it counts."""
    of_notes = [(note["event"], note) for note in state.get("notes", ()) if "event" in note]
    return [(key, timer) for key, timers in state["timers"].items() for timer in timers] + of_notes


def _untimed(status: Status) -> dict[tuple[str, bool], None]:
    """The events that end it with no timer, and whether each must be its bearer's."""
    lasts = filter(status.needs_no_timer, status.lasts)
    return dict.fromkeys((each.event.key, bool(each.whose or each.of_bearer)) for each in lasts)


def _pin(state: Snapshot, status: Status) -> None:
    """Makes each copy as if it had been given its duration, so that no `lasts` speaks for it any more."""
    for who in state["combatants"]:
        # Nothing is counted for those who have left. They come back without a status that had an end.
        for number, held in enumerate(who["values"].get(f"status {status.key}", ())):
            for key, is_own in _untimed(status) if who["present"] and not held["overridden"] else ():
                copy = {"bearer": who["name"], "status": status.key, "copy": number}
                state["timers"].setdefault(key, []).append(
                    {**copy, "whose": who["name"] if is_own else None, "left": 1}
                )
            held["overridden"] = True


def _event_names(ruleset: Ruleset) -> set[tuple[str, str]]:
    return {
        *(("turn", key) for key in ruleset.turn_names),
        *(("action", name) for action in ruleset.actions.values() for name in action.names if name),
        *(("status", key) for key in ruleset.statuses),
        *(("field", key) for key in ruleset.fields),
    }
