"""The words that every format uses for values, clocks, actions and costs."""

import re
from collections.abc import Iterable, Mapping

from turnwright import events as e
from turnwright.rendering.secrecy import KnownTo, marked
from turnwright.rendering.timeline import Clock, Entry
from turnwright.rendering.waiting import Waiting
from turnwright_dsl.spelling import show_number

LONGEST_LIST = 5
_PLAIN_LENGTH = re.compile(r"for (the next )?\d+ \w+", re.IGNORECASE)
_MINE = re.compile(r"\bmy\b", re.IGNORECASE)


def value(plain: e.Plain) -> str:
    match plain:
        case None:
            return "unknown"
        case bool():
            return "yes" if plain else "no"
        case float():
            return show_number(plain)
        case list() if len(plain) > LONGEST_LIST:
            return f"{len(plain)} items"
        case list():
            return f"[{', '.join(map(value, plain))}]"
    return str(plain)


def named_values(values: Mapping[str, e.Plain], secrets: Mapping[str, KnownTo] | None = None) -> str:
    """`round 2, beat 4`, or `hp 7, AT 3`."""
    return ", ".join(marked(f"{name} {value(each)}", (secrets or {}).get(name)) for name, each in values.items())


def clock_values(entry: Entry) -> Clock:
    """An entry's clock, with `1 to 9` where it covers a stretch."""
    return entry.clock | {
        name: f"{value(entry.since[name])} to {value(now)}" for name, now in entry.clock.items() if name in entry.since
    }


def heading(clock: Mapping[str, e.Plain]) -> str:
    words = named_values(clock)
    return words[:1].upper() + words[1:]


def with_values(name: str, values: Iterable[e.Plain]) -> str:
    return " ".join([name, *(value(each) for each in values if each is not None)])


def status(event: e.Apply) -> str:
    return with_values(event.status, event.values.values())


def duration(event: e.Apply) -> str:
    """A plain length stays as it was written. Any other duration is told by what it came to, with names."""
    written = event.duration or ""
    if not written or _PLAIN_LENGTH.fullmatch(written):
        return written
    if event.lasts:
        return f"until {' or '.join(event.lasts)}"
    return _MINE.sub(lambda _: f"{event.source}'s", written)  # What 0.1.0 stored has no `lasts`.


def command(entry: Entry, short_names: Mapping[str, str] | None = None) -> str:
    """An action as it would be typed. A waiting action among its arguments has its own in brackets."""
    if not isinstance(action := entry.event, e.Action):
        return ""
    names = {name: with_arguments(name, each.arguments) for name, each in entry.named.items()} | {**(short_names or {})}
    given = action.arguments.values()
    return with_values(action.action, (names.get(each, each) if isinstance(each, str) else each for each in given))


def with_arguments(name: str, arguments: Mapping[str, e.Plain]) -> str:
    """`Ann's bolt 2 (Ben)`. The brackets keep a waiting action's number apart from its arguments."""
    given = with_values("", arguments.values()).strip()
    return f"{name} ({given})" if given else name


def waiting(actions: Iterable[Waiting]) -> str:
    return ", ".join(
        f"{each.actor}'s {marked(with_values(each.action, each.arguments.values()), each.known_to)}" for each in actions
    )


def waits(event: e.Wait) -> str:
    return f"waits ({event.owed} owed)" if event.owed else "waits"


def ending_action(entry: Entry, event: e.Resolve | e.Cancel) -> str:
    """What lands or is cancelled: with its number if a command has named it, or its arguments if it was a secret."""
    ended, target = entry.ended, event.target if isinstance(event, e.Resolve) else None
    if ended and ended.was_secret:
        return with_values(event.action, (each for each in ended.arguments.values() if each != target))
    return ended.numbered if ended and ended.is_named else event.action


def landing_place(entry: Entry, event: e.Resolve) -> str | None:
    """Its target, or else a waiting action that it was aimed at."""
    return event.target or next(iter(entry.origin.named if entry.origin else ()), None)


def secrecy_of(entry: Entry) -> KnownTo:
    """Who may know of the action or ruling that an entry is about."""
    if isinstance(entry.event, e.Action | e.Wait | e.Resolve | e.Cancel | e.Ruling):
        return entry.event.known_to
    return entry.origin.event.known_to if entry.origin else None


def what_was_done(entry: Entry) -> str:
    """What was done, without who did it."""
    return marked(_deed(entry), secrecy_of(entry))


def _deed(entry: Entry) -> str:
    match event := entry.event:
        case e.Action():
            return command(entry)
        case e.Resolve() if entry.kind == "landing" or is_redirected(entry):
            action, place = ending_action(entry, event), landing_place(entry, event)
            return f"{action} lands on {place}" if place else f"{action} lands"
        case e.Resolve(action=action):
            return f"{action} resolves"
        case e.Wait(action=action):
            return f"{action} {waits(event)}"
        case e.TurnEnd(postponed=True):
            return "turn is postponed"
        case e.Cancel():
            return f"{ending_action(entry, event)} is cancelled"
        case e.Ruling(command=ruling):
            return ruling
    if entry.origin and isinstance(origin := entry.origin.event, e.Action | e.Resolve):
        return f"{origin.action} goes on"
    return {"pass": "no action", "turn": "turn starts", "total": "all together"}.get(entry.kind, "")


def is_redirected(entry: Entry) -> bool:
    declared = entry.origin.event if entry.origin else None
    return (
        isinstance(declared, e.Action) and isinstance(entry.event, e.Resolve) and declared.target != entry.event.target
    )


def cost(entry: Entry) -> str:
    paid = entry.event.cost if isinstance(entry.event, e.Action) else {}
    left = {pool: f" ({value(each.new)} left)" for pool, each in entry.payments.items()}
    return ", ".join(f"{amount} {pool}{left.get(pool, '')}" for pool, amount in paid.items() if amount)


def listed(items: list[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + items[-1:]


def verdict(end: e.End) -> str:
    when = named_values(end.clock)
    if end.outcome != "finished":
        return ("Stopped" if end.outcome == "stopped" else "Cut off") + (f" at {when}" if when else "")
    return ("No winner" if end.winner is None else f"Winner: {end.winner}") + (f" ({when})" if when else "")
