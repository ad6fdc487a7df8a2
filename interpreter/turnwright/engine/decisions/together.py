"""Running the tied entries that go `together`, and putting what they did together."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from turnwright.engine.decisions.chance import pick
from turnwright.engine.runtime import announce, endings, timers
from turnwright.engine.runtime.values import check_number, without_departed
from turnwright.engine.state.amounts import differ_by_an_amount, is_number, moved_alike
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.journal import Journal
from turnwright.engine.state.records import WAITING, ActionUse, Combatant, Entry, Side, StatusCopy
from turnwright.engine.state.value_journal import JournalEntry, Location
from turnwright_dsl.model.rules import Field
from turnwright_dsl.source import Span

IsEligible = Callable[[Fight, int, Combatant, ActionUse | None], bool]


def begin(f: Fight, entries: list[Entry]) -> None:
    f.batch, f.together = tuple(entries[1:]), Journal(entries[0][1], f.waiting)
    # Nobody's counts of `this turn` carry into the moment, from one combatant to the next, or out of it.
    for counter in f.program.ruleset.counters:
        for holder in f.holders(counter.level) if counter.scope == "turn" else ():
            setattr(holder, f.program.layout.counter(counter)[0], 0)


def advance(f: Fight, is_eligible: IsEligible) -> None:
    """Leave first in the batch the next entry that can still go, as its owner sees the fight. With none, end it."""
    journal = f.together
    assert journal
    while f.batch:
        _, who, use = entry = f.batch[0]
        if who is not journal.owner:
            _roll_back(f, journal)
            journal.owner = who
            f.program.record_readings(f, f.roster)
        if (use in f.waiting if use else who.present) and is_eligible(f, *entry):
            return
        f.batch = f.batch[1:]
    end(f)


def end(f: Fight) -> None:
    journal = f.together
    assert journal
    _roll_back(f, journal)
    f.batch, journal.writes_through = (), True
    # The referee may rule while a draw waits, so nothing is totalled until every draw is made.
    settings = {place: _standing_setting(f, changes) for place, changes in [*journal.earlier.items()]}
    seen = {place: getattr(*place) for place in journal.earlier}
    while journal.excess:
        place, excess = journal.excess.popitem()
        if is_number(value := getattr(*place)):
            _put(f, journal, place, value + excess)
    totals = {place: _total(f, place, changes, settings[place]) for place, changes in journal.earlier.items()}
    for (holder, slot), total in totals.items():
        setattr(holder, slot, total)
    for held in journal.lost:
        _remove_copy(f, held)
    for held in journal.gained:
        _add_copy(f, held, len(_copies_of(f, held)))
    f.waiting = tuple(use for use in (*f.waiting, *journal.waiting) if use.stage == WAITING)
    _settle(f, journal, seen)
    for step in journal.postponed:
        step()
    f.together, f.whenevers_due = None, True
    if journal.winners is not None:
        _finish(f, journal.winners)
    f.program.run_whenevers(f)


def _standing_setting(f: Fight, changes: list[JournalEntry]) -> JournalEntry | None:
    """Of those who set the value, the one whose value stands."""
    settings = {each.standing: each for each in changes if each.is_setting}
    first = next(iter(settings.values()), None)
    return settings.get(pick(f, None, (*settings,)), first) if len(settings) > 1 and not _is_reveal(changes) else first


def _is_reveal(changes: list[JournalEntry]) -> bool:
    return changes[0].field is None and type(changes[0].after) is bool


def _total(f: Fight, place: Location, changes: list[JournalEntry], setting: JournalEntry | None) -> Any:
    if _is_reveal(changes):
        return all(each.after for each in changes)  # A secret stays revealed only if nobody has written to it since.
    setting = setting if setting in changes else None  # A ruling at a draw may have overruled it.
    total = setting.standing if setting else getattr(*place)
    are_several = sum(not each.is_ruling for each in changes) > 1
    for change in changes:
        if not change.is_setting and differ_by_an_amount(total, change.after):
            total = moved_alike(total, change.before, change.after)
            if is_number(total) and are_several:
                total += change.cut_off - change.limited
    if is_number(total) and are_several and not setting:
        # Two who lower one `max` cut the same excess.
        cuts = [0, *(each.limited for each in changes)]
        total += min(cuts) + max(cuts)
    return check_number(f, total) if changes[0].field and is_number(total) else without_departed(total)


def _announce_totals(f: Fight, journal: Journal, seen: dict[Location, Any]) -> list[tuple[Field, Any, Any]]:
    """Each combatant's own change was announced as it was made, so only a total that differs from one is news."""
    news: list[tuple[Field, Any, Any]] = []
    shared = [
        (field, holder, slot, changes)
        for (holder, slot), changes in journal.earlier.items()
        if (field := changes[0].field) and not isinstance(holder, ActionUse)
        if len(changes) > 1 or journal.is_untold(holder, slot)
        if any(each.is_moved or each.after != each.before for each in changes)
    ]
    for key, clamp in f.program.clamp.items():
        for field, holder, slot, _ in shared:
            if field.key == key and not isinstance(holder, StatusCopy):
                setattr(holder, slot, clamp(f, holder, getattr(holder, slot)))
    for field, holder, slot, changes in shared:
        total = getattr(holder, slot)
        own_values = [each.after for each in changes if not each.is_ruling]
        is_news = journal.is_untold(holder, slot) or (len(own_values) > 1 and any(each != total for each in own_values))
        # With no combatant's change in it, the total can have been shown only as everyone saw it.
        if field.known_to and (is_news if own_values else total != seen[holder, slot]):
            setattr(holder, f.program.layout.revealed(field), False)
        if not is_news:
            continue
        if isinstance(holder, StatusCopy):
            if field in holder.status.parameters:
                announce.status_changes(f, holder, field, seen[holder, slot], total)
        else:
            news.append((field, holder, total))
            if not field.hidden:
                announce.changed(f, holder, field.name, seen[holder, slot], total, "together")
    return news


def _settle(f: Fight, journal: Journal, seen: dict[Location, Any]) -> None:
    """No bound or hook looks until the copies that must go have gone, so none sees more than can be held."""

    def detached(copies: Iterable[StatusCopy | None]) -> list[StatusCopy]:
        return [held for held in copies if held and f.program.detach[held.key](f, held)]

    removed = detached(_surplus_copy(f, held) for held in journal.gained)
    extensions, journal.extensions, journal.gained = journal.extensions, [], []
    news = _announce_totals(f, journal, seen)
    journal.earlier.clear()  # Costs and limits must not count again what is now in the totals.
    f.program.record_readings(f, f.roster)
    removed += detached(timers.overdue(f))
    f.program.update_dependents(f, None)
    for held in removed:
        f.program.removal_hooks[held.key](f, held)
    for each in extensions:
        each.apply()
    for field, holder, total in news:
        f.program.total_hooks[field.key](f, holder, total)


def _surplus_copy(f: Fight, held: StatusCopy) -> StatusCopy | None:
    """A copy that was applied in ignorance of another now meets it. Returns the one that its `stacking` drops."""
    first, stacking = next(iter(_copies_of(f, held)), held), held.status.stacking
    if held.gone or first is held or not held.status.has_one_copy:
        return None
    if stacking == "extend":
        timers.extend_by_copy(f, first, held)
    return first if stacking == "refresh" else held


def _finish(f: Fight, named: list[Side | None]) -> None:
    if not named:
        endings.finish(f)
    endings.finish_with(f, named[0] if len(set(named)) == 1 else None)


def deferred(f: Fight, step: Callable[..., None], *arguments: object) -> Callable[[], None]:
    """A step that is put off still names its own rule."""

    def run(rule: Span | None) -> None:
        f.rule = rule
        step(f, *arguments)

    return partial(run, f.rule)


def postpones(f: Fight, step: Callable[..., None], *arguments: object) -> bool:
    return bool(f.together and f.together.postpones(deferred(f, step, *arguments)))


def postpones_retiring(f: Fight, who: Combatant) -> bool:
    if not postpones(f, f.program.retire, who):
        return False
    f.turn_over |= who is f.actor
    if who is f.actor and f.program.ruleset.postpones_turns:
        setattr(f, f.program.layout.slot("fight", "is postponing"), False)
    return True


def postpones_cancelling(f: Fight, cancel: Callable[[Fight, ActionUse], None], use: ActionUse) -> bool:
    journal = f.together
    if not journal or use.actor is journal.owner or all(entry[2] is not use for entry in f.batch):
        return False
    return journal.postpones(deferred(f, cancel, use))


def finish_later(f: Fight, *winner: Side | None) -> None:
    assert f.together
    f.together.winners, f.turn_over = [*(f.together.winners or ()), *winner], True


def _roll_back(f: Fight, journal: Journal) -> None:
    """Put the fight as it was before the owner acted, and keep what they did."""
    journal.roll_back_values()
    gained, lost = journal.keep_statuses()
    for held in gained:
        _remove_copy(f, held)
    for held, index in reversed(lost):
        _add_copy(f, held, index)
    before = set(journal.waiting_before)
    journal.waiting += [use for use in f.waiting if use not in before]
    f.waiting = journal.waiting_before
    if journal.has_ruling:
        _hold_to_rulings(f, journal)


def _hold_to_rulings(f: Fight, journal: Journal) -> None:
    """The values that were put back never met the owner's rulings. What a bound hides of them counts in the total."""
    for place in journal.earlier:
        setattr(*place, without_departed(getattr(*place)))
    shifted = [(place[0], changes[0].field) for place, changes in journal.earlier.items() if place in journal.ruled]
    for key, clamp in f.program.clamp.items():
        field = f.program.ruleset.fields[key]
        is_steady = field not in f.program.restless_fields
        # What a ruling wrote is held to its bounds even if they have left since.
        for holder in (*f.present_holders(field.level), *(holder for holder, each in shifted if each is field)):
            old = getattr(*(place := (holder, str(f.program.layout.field(field)))))
            if (is_steady or place in journal.ruled) and (new := clamp(f, holder, old)) != old:
                journal.add_ruling(place, field)
                journal.excess[place] = journal.excess.get(place, 0) + old - new
                _put(f, journal, place, new)
    journal.has_ruling, journal.ruled = False, set()


def _put(f: Fight, journal: Journal, place: Location, value: object) -> None:
    """With no event and no hook. Nobody has revealed the new value."""
    setattr(*place, value)
    if (field := journal.earlier[place][0].field) and field.known_to:
        journal.record_hiding(place[0], slot := f.program.layout.revealed(field))
        setattr(place[0], slot, False)


def _copies_of(f: Fight, held: StatusCopy) -> tuple[StatusCopy, ...]:
    """Its bearer's copies of the same status."""
    copies: tuple[StatusCopy, ...] = getattr(held.bearer, f.program.layout.held(held.status))
    return copies


def _add_copy(f: Fight, held: StatusCopy, index: int) -> None:
    copies, held.gone = _copies_of(f, held), False
    _set_copies(f, held, (*copies[:index], held, *copies[index:]))


def _remove_copy(f: Fight, held: StatusCopy) -> None:
    held.gone = True
    _set_copies(f, held, tuple(each for each in _copies_of(f, held) if each is not held))


def _set_copies(f: Fight, held: StatusCopy, copies: tuple[StatusCopy, ...]) -> None:
    """Change a bearer's copies with no event and no hook."""
    layout, bearer, before = f.program.layout, held.bearer, _copies_of(f, held)
    setattr(bearer, layout.held(held.status), copies)
    setattr(f, layout.copies(held.status), getattr(f, layout.copies(held.status)) + len(copies) - len(before))
    if f.tallies is not None and bearer.present:
        bearer.counts[f.tallies.columns.time_under[held.key]] += (bool(before) - bool(copies)) * f.turns
