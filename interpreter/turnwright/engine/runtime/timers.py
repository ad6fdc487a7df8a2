"""Durations: starting them, counting them down, and ending the statuses whose time is up."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from turnwright.engine.runtime.values import spend
from turnwright.engine.state.fight import OPEN, Fight
from turnwright.engine.state.records import Combatant, FreeNote, ResolvedDuration, StatusCopy, Timer
from turnwright_dsl.model.steps import Event

_STOPPED = -1
_LEAVING = Event("combatant", "", "leaves").key


def start_timers(f: Fight, held: StatusCopy, durations: Iterable[ResolvedDuration]) -> None:
    for duration in durations:
        timer = Timer(held, duration.who, duration.times)
        if duration.skips_current and duration.event.sort == "action":
            timer.skipped = f.under_way
        elif duration.skips_current and duration.event.sort == "turn" and f.program.ruleset.postpones_turns:
            timer.skipped_turns = _unfinished_turns(f) if duration.event.edge == "ends" else ()
        elif duration.skips_current:
            will_end = _will_end(f, duration)
            timer.left += will_end
            timer.skips_scope = will_end and duration.event.sort == "scope"
        f.timers.setdefault(duration.event.key, []).append(timer)


def _present_turn(f: Fight) -> tuple[Combatant | None, int]:
    return f.actor, getattr(f, f.program.layout.slot("fight", "line of the turn"))


def _unfinished_turns(f: Fight) -> tuple[tuple[Combatant, int], ...]:
    slot, (actor, line) = f.program.layout.slot("combatant", "postponed turns"), _present_turn(f)
    postponed = tuple((who, each) for who in f.roster for each in getattr(who, slot))
    return (*postponed, (actor, line)) if actor and f.turn_phase == OPEN else postponed


def stop_skipping(f: Fight) -> None:
    """A fresh turn is not the earlier one of its line."""
    turn = _present_turn(f)
    for timers in f.timers.values():
        for timer in timers:
            timer.skipped_turns = tuple(each for each in timer.skipped_turns if each != turn)


def is_already_over(duration: ResolvedDuration) -> bool:
    """Whether a duration is over before it starts: it has no length, or hangs on someone who has left."""
    return duration.times <= 0 or (duration.who is not None and not duration.who.present)


def _will_end(f: Fight, duration: ResolvedDuration) -> bool:
    """Whether the scope or turn in progress has still to give the event that this counts."""
    event = duration.event
    if event.edge != "ends":
        return False
    if event.sort == "scope":
        return bool(getattr(f, f.program.layout.coordinates[event.name].phase) == OPEN)
    return f.turn_phase == OPEN and duration.who in (None, f.actor) and event.name in ("", f.turn_name)


def timers_of(f: Fight, held: StatusCopy) -> list[tuple[str, Timer]]:
    spend(f, sum(map(len, f.timers.values())))
    return [(key, timer) for key, timers in f.timers.items() for timer in timers if timer.held is held]


def extend(f: Fight, held: StatusCopy, durations: Sequence[ResolvedDuration]) -> None:
    """`stacking extend`. With no `durations`, the status no longer has an end."""
    running, queued = timers_of(f, held), f.extensions.get(held, ())
    added = {(each.event.key, each.who): each.times for each in durations}
    if not durations:
        _stop_timers(f, held)
        f.extensions.pop(held, None)
    elif not queued and added.keys() == {(key, timer.who) for key, timer in running}:
        for key, timer in running:
            _adjust(f, timer, added[key, timer.who])
    elif running:
        f.extensions[held] = (*queued, tuple(each._replace(skips_current=False) for each in durations))


def extend_by_copy(f: Fight, held: StatusCopy, other: StatusCopy) -> None:
    """Add what is left of a copy that was applied at the same moment."""
    left = [
        ResolvedDuration(Event.of(key), each.who, each.left - each.skips_scope) for key, each in timers_of(f, other)
    ]
    for durations in (left, *f.extensions.get(other, ())):
        extend(f, held, durations)


def _stop_timers(f: Fight, held: StatusCopy) -> None:
    for key, timer in timers_of(f, held):
        timer.left = _STOPPED
        _set_timers(f, key, [each for each in f.timers[key] if each is not timer])


def _adjust(f: Fight, timer: Timer, by: int) -> None:
    if f.together:
        f.together.record_write(timer, "left")
    timer.left += by


def count_down(f: Fight, events: tuple[str, ...], who: Combatant | None, subject: object = None) -> list[Timer]:
    """Count an event, and return the timers that run out at it."""
    due = []
    for key in events:
        if timers := f.timers.get(key):
            spend(f, len(timers))
            for timer in timers:
                counts = (timer.who is None or timer.who is who) and subject not in timer.skipped
                if timer.skipped_turns and _present_turn(f) in timer.skipped_turns:
                    continue
                if counts and not timer.held.gone and (timer.held.bearer.present or key == _LEAVING):
                    if timer.left > 0:
                        _adjust(f, timer, -1)
                    if timer.left == 0:
                        due.append(timer)
            # Among those who act together, a copy that is gone for one is still there for the next.
            if not f.together:
                _set_timers(f, key, [timer for timer in timers if not timer.held.gone])
    return due


def lose_turn(f: Fight, who: Combatant, turn: str) -> None:
    """Count a forbidden turn for the statuses that forbid it."""
    due: list[Timer] = []
    untimed: list[StatusCopy] = []
    for status, events, ends_lasts in f.program.counting_lost_turns.get(turn, ()):
        for held in getattr(who, f.program.layout.held(status)):
            untimed += [held] if ends_lasts else []
            for key, timer in timers_of(f, held):
                if key in events and timer.who is who and timer.left > 0:
                    _adjust(f, timer, -1)
                    due.append(timer)
    expire(f, due, untimed)


def orphaned_by(f: Fight, leaver: Combatant) -> list[Timer]:
    """Stop the leaver's own timers, and run out those of others that were waiting for an event of the leaver's."""
    orphans = []
    for key, timers in list(f.timers.items()):
        others = [timer for timer in timers if timer.held.bearer is not leaver]
        orphans += [timer for timer in others if timer.who is leaver and timer.held.bearer.present]
        _set_timers(f, key, others)
    for timer in orphans:
        timer.left = 0
    return orphans


def expire(f: Fight, timers: Iterable[Timer], *untimed: Iterable[StatusCopy]) -> None:
    """`untimed` are copies whose own `lasts` ends at this event."""
    for held in _ending(f, timers, *untimed):
        f.program.remove[held.key](f, held)


def overdue(f: Fight) -> Iterator[StatusCopy]:
    """The copies whose timers those who act together have run out between them."""
    due = [timer for timers in f.timers.values() for timer in timers if timer.left <= 0]
    for timer in due:
        timer.left = 0
    yield from _ending(f, due)


def _ending(f: Fight, timers: Iterable[Timer], *untimed: Iterable[StatusCopy]) -> Iterator[StatusCopy]:
    """One at a time, since a hook on one copy's going may remove or extend the next."""
    due: list[tuple[StatusCopy, Timer | None]] = [(timer.held, timer) for timer in timers]
    due += [(held, None) for copies in untimed for held in copies if not held.overridden]
    due = [each for each in due if not each[0].gone]
    for held, timer in sorted(due, key=lambda each: _expiry_order(f, each[0])) if len(due) > 1 else due:
        if not (held.gone or (timer and timer.left != 0) or _is_put_off(f, held) or _start_extension(f, held)):
            lasts = () if held.overridden else held.status.lasts
            f.rule = lasts[0].span if len(lasts) == 1 else held.status.span
            yield held


def _is_put_off(f: Fight, held: StatusCopy) -> bool:
    """Among those who act together, an extension starts once all have gone, and its bearer may yet add one."""
    if not f.together or f.together.writes_through or held.status.stacking != "extend":
        return False
    return bool(f.extensions.get(held)) or not f.together.is_own(held)


def _expiry_order(f: Fight, held: StatusCopy) -> tuple[int, int, int]:
    if isinstance(held, FreeNote):
        return len(f.program.status_numbers), held.bearer.listed, f.notes.index(held)
    copies = getattr(held.bearer, f.program.layout.held(held.status))
    return f.program.status_numbers[held.key], held.bearer.listed, copies.index(held)


def _start_extension(f: Fight, held: StatusCopy) -> bool:
    """Start the next duration that it was extended by, if there is one."""
    queued = [each for each in f.extensions.pop(held, ()) if not any(map(is_already_over, each))]
    if queued:
        _stop_timers(f, held)
        start_timers(f, held, queued[0])
        f.extensions[held] = tuple(queued[1:])
    return bool(queued)


def _set_timers(f: Fight, key: str, timers: list[Timer]) -> None:
    if timers:
        f.timers[key] = timers
    else:
        del f.timers[key]


def describe_durations(f: Fight, held: StatusCopy, timers: Iterable[tuple[str, Timer]]) -> list[str]:
    """What a copy with these timers lasts until, such as `Ayla's turn starts` or `round ends 2 times`."""
    durations = [
        ResolvedDuration(Event.of(key), timer.who, timer.left) for key, timer in sorted(timers, key=itemgetter(0))
    ]
    for each in () if held.overridden else held.status.lasts:
        if held.status.needs_no_timer(each):
            durations.append(ResolvedDuration(each.event, held.bearer if each.whose or each.of_bearer else None, 1))
    later = "".join(f", and then until {' or '.join(map(_describe, each))}" for each in f.extensions.get(held, ()))
    return [_describe(each) + later for each in durations]


def _describe(duration: ResolvedDuration) -> str:
    event, who = duration.event, duration.who
    what = f"{event.name} turn" if event.name and event.sort == "turn" else event.name or event.sort
    if who:
        what = who.name if event.sort == "combatant" else f"{who.name}'s {what}"
    return f"{what} {event.edge}" + (f" {duration.times} times" if duration.times > 1 else "")
