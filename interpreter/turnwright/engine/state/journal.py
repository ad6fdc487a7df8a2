"""What those who act `together` have done, kept apart so that each sees the fight as it stood before any of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from turnwright.engine.state.records import ActionUse, Combatant, Side, StatusCopy
from turnwright_dsl.model.rules import Field

# A holder, and the name of one of its slots.
Location = tuple[Any, str]


def is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


def differ_by_an_amount(old: object, new: object) -> bool:
    return (is_number(old) and is_number(new)) or type(old) is type(new) is tuple


@dataclass
class JournalEntry:
    """All that one combatant's entries did to one value. A count or a timer has no `field`."""

    field: Field | None
    before: Any
    after: Any = None
    is_set: bool = False  # rather than moved by some amount
    paid: int = 0
    is_moved: bool = False  # by some step, even if a bound or a later step undid that
    cut_off: int = 0  # how far past a bound the last steps would have taken it
    limited: int = 0  # how far it was moved by bounds that moved


class Journal:
    """The owner's changes are made for real, and are taken back when the next one's entries begin."""

    def __init__(self, owner: Combatant | None, waiting: tuple[ActionUse, ...]) -> None:
        self.owner = owner
        self.writes_through = False  # whether what happens now holds for everyone at once
        self.earlier: defaultdict[Location, list[JournalEntry]] = defaultdict(list)
        self.gained: list[StatusCopy] = []  # the copies that have yet to arrive
        self.lost: dict[StatusCopy, None] = {}
        self.waiting: list[ActionUse] = []
        self.extensions: list[Callable[[], None]] = []
        self.postponed: list[Callable[[], None]] = []
        self.winners: list[Side | None] | None = None  # those that `finish` named, once a rule has said it
        self.turn_counts: set[Location] = set()  # the counts of `this turn`, which are each owner's own
        self.waiting_before = waiting
        self._changes: dict[Location, JournalEntry] = {}
        self._gained: dict[StatusCopy, None] = {}
        self._lost: list[tuple[StatusCopy, int]] = []

    def record_write(
        self, holder: object, slot: str, field: Field | None = None, is_set: bool = False, paid: int = 0
    ) -> None:
        """Called just before a value is written."""
        place = holder, slot
        if self.writes_through and place not in self._changes:
            return
        change = self._changes.setdefault(place, JournalEntry(field, getattr(holder, slot)))
        change.is_set |= is_set
        change.paid += paid

    def record_step(self, holder: object, slot: str, field: Field, wanted: Any, value: Any) -> None:
        """Called before a step stores `value`, which is `wanted` within its bounds."""
        old = getattr(holder, slot)
        if wanted == old or self.writes_through:
            return
        self.record_write(holder, slot, field)
        change = self._changes[holder, slot]
        change.is_moved = differ_by_an_amount(old, wanted)
        if is_number(wanted):
            change.cut_off = wanted - value + (change.cut_off if value == old else 0)

    def record_cut(self, holder: object, slot: str, amount: int) -> None:
        """Called after a bound that moved has cut a value."""
        if change := self._changes.get((holder, slot)):
            change.limited += amount

    def forget(self, holder: object, slot: str) -> None:
        """The referee sets this value, whatever anyone has done to it."""
        self._changes.pop((holder, slot), None)
        self.earlier.pop((holder, slot), None)

    @contextmanager
    def shifting(self, holder: object, slot: str, bounded: Callable[[Any], Any]) -> Iterator[None]:
        """The referee moves this value by an amount, which adds to whatever anyone has done to it."""
        place, old = (holder, slot), getattr(holder, slot)
        own, earlier = self._changes.pop(place, None), self.earlier.pop(place, [])
        yield
        amount = new - old if is_number(new := getattr(holder, slot)) else 0
        for each in earlier:
            each.after += amount if each.is_set and is_number(each.after) else 0
            self.earlier[place].append(each)
        if own:
            own.before = bounded(own.before + amount) if is_number(own.before) else own.before
            self._changes[place] = own

    def paid_earlier(self, holder: object, slot: str) -> int:
        changes = self.earlier.get((holder, slot), ())
        return sum(max(0, min(each.paid, each.before - each.after)) for each in changes)

    def counted_earlier(self, holder: object, slot: str) -> int:
        return sum(each.after - each.before for each in self.earlier.get((holder, slot), ()))

    def record_gain(self, held: StatusCopy) -> None:
        if not self.writes_through:
            self._gained[held] = None

    def record_loss(self, held: StatusCopy, index: int) -> bool:
        """Returns whether it is news: an earlier combatant may have removed the same copy."""
        if held in self._gained:
            del self._gained[held]
        elif not self.writes_through:
            self._lost.append((held, index))
        return held not in self.lost

    def is_own(self, held: StatusCopy) -> bool:
        """Whether what becomes of a copy is for the owner alone to decide."""
        return self.writes_through or held.bearer is self.owner or held in self._gained

    def postpones(self, step: Callable[[], None]) -> bool:
        if not self.writes_through:
            self.postponed.append(step)
        return not self.writes_through

    def roll_back_values(self) -> tuple[list[StatusCopy], list[tuple[StatusCopy, int]]]:
        """Put back the values that the owner changed. Returns the copies gained and lost, for the caller to undo."""
        for (holder, slot), change in self._changes.items():
            change.after = getattr(holder, slot)
            setattr(holder, slot, change.before)
            if change.is_set or change.is_moved or change.after != change.before:
                self.earlier[holder, slot].append(change)
        while self.turn_counts:
            setattr(*self.turn_counts.pop(), 0)
        gained, lost = [*self._gained], self._lost
        self.gained += gained
        self.lost |= dict.fromkeys(held for held, _ in lost)
        self._changes, self._gained, self._lost = {}, {}, []
        return gained, lost
