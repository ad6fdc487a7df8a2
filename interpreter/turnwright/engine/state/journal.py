"""What those who act `together` have done, kept apart so that each sees the fight as it stood before any of them."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from turnwright.engine.state.records import ActionUse, Combatant, Side, StatusCopy
from turnwright_dsl.model.rules import Field

# A holder, and the name of one of its slots.
Location = tuple[Any, str]


def is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


def differ_by_an_amount(old: object, new: object) -> bool:
    return (is_number(old) and is_number(new)) or type(old) is type(new) is tuple


def _overlap(one: int, other: int) -> int:
    """The smaller of two amounts that point the same way, or else none."""
    return min(one, other, key=abs) if one * other > 0 else 0


def moved_alike(value: Any, old: Any, new: Any) -> Any:
    """A number or a list, moved by the amount that lies between two others."""
    if is_number(value):
        return value + new - old
    return new if value == old else (*_without(value, _without(old, new)), *_without(new, old))


def _without(items: tuple[Any, ...], unwanted: tuple[Any, ...]) -> tuple[Any, ...]:
    """Without one copy of each unwanted item."""
    left, kept = Counter(unwanted), []
    for item in items:
        left[item] -= 1
        kept += [item] if left[item] < 0 else []
    return tuple(kept)


def _is_alike(one: StatusCopy, other: StatusCopy) -> bool:
    return one.bearer is other.bearer and one.status is other.status


@dataclass(eq=False)
class JournalEntry:
    """All that one combatant's entries did to one value. A count or a timer has no `field`."""

    field: Field | None
    before: Any
    after: Any = None
    standing: Any = None  # `after`, as later rulings have moved it
    is_set: bool = False  # rather than moved by some amount
    paid: int = 0
    is_moved: bool = False  # by some step, even if a bound or a later step undid that
    cut_off: int = 0  # how far past a bound the last steps would have taken it
    limited: int = 0  # how far it was moved by bounds that moved
    is_ruling: bool = False  # it is no combatant's, and holds only what a ruling could not put in the value

    @property
    def is_setting(self) -> bool:
        return self.is_set or not differ_by_an_amount(self.before, self.after)


class Extension(NamedTuple):
    """A copy that lengthens another once all have gone. With no `owner`, it is a ruling's."""

    held: StatusCopy
    owner: Combatant | None
    apply: Callable[[], None]


class Journal:
    """The owner's changes are made for real, and are taken back when the next one's entries begin."""

    def __init__(self, owner: Combatant | None, waiting: tuple[ActionUse, ...]) -> None:
        self.owner = owner
        self.writes_through = False  # whether what happens now holds for everyone at once
        self.has_ruling = False  # whether the referee has ruled since the owner began
        self.ruled: set[Location] = set()  # what those rulings wrote to
        self.earlier: defaultdict[Location, list[JournalEntry]] = defaultdict(list)
        self.excess: dict[Location, int] = {}  # what rulings put past a bound, which only the total takes in
        self.told: dict[Location, Any] = {}  # the value that the log and the hooks had last
        self.overruled: defaultdict[Location, list[Any]] = defaultdict(list)  # values that hooks had before a ruling
        self.gained: list[StatusCopy] = []  # the copies that have yet to arrive
        self.lost: dict[StatusCopy, None] = {}
        self.waiting: list[ActionUse] = []
        self.extensions: list[Extension] = []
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
        if not self.writes_through:
            change = self._changes.setdefault((holder, slot), JournalEntry(field, getattr(holder, slot)))
            change.is_set |= is_set
            change.paid += paid
        elif is_set:
            self.overrule((holder, slot), keeps_amounts=True)

    def record_step(self, holder: object, slot: str, field: Field, wanted: Any, value: Any) -> None:
        """Called before a step stores `value`, which is `wanted` within its bounds."""
        old = getattr(holder, slot)
        if self.writes_through:
            self.record_ruling(holder, slot, field, wanted, value)
        elif wanted != old:
            self.record_write(holder, slot, field)
            change = self._changes[holder, slot]
            change.is_moved = differ_by_an_amount(old, wanted)
            if is_number(wanted):
                change.cut_off = wanted - value + (change.cut_off if value == old else 0)

    def record_ruling(self, holder: object, slot: str, field: Field, wanted: Any, value: Any) -> None:
        """A ruling's step comes after the owner's, which the referee has seen, and counts beside the earlier ones."""
        place, old = (holder, slot), getattr(holder, slot)
        self.ruled.add(place)
        if wanted == old:
            return
        if value != old:
            self.told[place] = value
        if not differ_by_an_amount(old, value):
            self.overrule(place, keeps_amounts=True)
            return
        own = self._changes.get(place)
        room = self._use_room(place, old, wanted - value) if is_number(value) else 0
        for each in self.earlier.get(place, ()):
            if differ_by_an_amount(each.standing, value):
                each.standing = moved_alike(each.standing, old, value)
        if own and value != old and differ_by_an_amount(own.before, value):
            own.before = moved_alike(own.before, old, value)
        if room:
            self.add_ruling(place, field, room)

    def add_ruling(self, place: Location, field: Field, amount: int = 0) -> None:
        """Even with no amount, the value will have a total."""
        self.earlier[place].append(JournalEntry(field, 0, amount, is_moved=True, is_ruling=True))

    def _use_room(self, place: Location, seen: int, stopped: int) -> int:
        """What a bound stopped of a ruling still undoes unseen changes. Returns how much of their amounts it undoes."""
        own, earlier = self._changes.get(place), self.earlier.get(place, [])
        added = sum(each.after - each.before for each in earlier if not each.is_setting)
        room = _overlap(stopped, -added - self.excess.get(place, 0))
        stopped -= room
        for each in [*earlier, own] if own else earlier:
            undone = _overlap(stopped, -each.cut_off)
            each.cut_off, stopped = each.cut_off + undone, stopped - undone
        start = own.before if own and is_number(own.before) else seen
        for each in earlier:
            if is_number(each.standing):
                each.standing += _overlap(stopped, start - each.standing)
        return room

    def record_cut(self, holder: object, slot: str, amount: int) -> None:
        """Called after a bound that moved has cut a value."""
        if change := self._changes.get((holder, slot)):
            change.limited += amount
        elif self.writes_through:
            self.told[holder, slot] = getattr(holder, slot)
            # As much of an earlier one's cut has now been made for everyone.
            for each in self.earlier.get((holder, slot), ()):
                if (made := _overlap(amount, each.limited)) and is_number(each.before):
                    each.before, each.limited = each.before + made, each.limited - made

    def record_secrecy(self, holder: object, slot: str, is_revealed: bool) -> None:
        """Called before a secret is revealed or hidden."""
        if not self.writes_through:
            self.record_write(holder, slot, is_set=True)
        elif not is_revealed:
            self.record_hiding(holder, slot)

    def record_hiding(self, holder: object, slot: str) -> None:
        """A secret is new to everyone, whoever has revealed it so far."""
        if own := self._changes.get((holder, slot)):
            own.before = False
        for each in self.earlier.get((holder, slot), ()):
            each.after = False

    def overrule(self, place: Location, *, keeps_amounts: bool) -> None:
        """A ruling gives this value anew, whatever anyone has done to it."""
        if (own := self._changes.pop(place, None)) and (own.is_moved or own.before != getattr(*place)):
            self.told[place] = getattr(*place)
        self.excess.pop(place, None)
        if (earlier := self.earlier.pop(place, None)) and (field := earlier[0].field):
            self.add_ruling(place, field)
            for each in earlier:
                if keeps_amounts and not (each.is_setting or each.is_ruling):
                    self.earlier[place].append(each)
                elif not each.is_ruling:
                    self.overruled[place].append(each.after)

    def paid_earlier(self, holder: object, slot: str) -> int:
        changes = self.earlier.get((holder, slot), ())
        paid = sum(max(0, min(each.paid, each.before - each.after)) for each in changes)
        given_back = sum((each.after for each in changes if each.is_ruling), self.excess.get((holder, slot), 0))
        return paid - _overlap(paid, given_back)

    def counted_earlier(self, holder: object, slot: str) -> int:
        return sum(each.after - each.before for each in self.earlier.get((holder, slot), ()))

    def record_gain(self, held: StatusCopy) -> None:
        if self.writes_through:
            self._supersede(held)
        else:
            self._gained[held] = None

    def record_loss(self, held: StatusCopy, index: int) -> bool:
        """Returns whether it is news: an earlier combatant may have removed the same copy."""
        if self.writes_through:
            self._supersede(held)
        if held in self._gained:
            del self._gained[held]
        elif not self.writes_through:
            self._lost.append((held, index))
        return held not in self.lost

    def _supersede(self, held: StatusCopy) -> None:
        """A ruling gives or takes the one copy of a status, so a copy that the owner removed does not come back."""
        if held.status.has_one_copy:
            self._lost = [each for each in self._lost if not _is_alike(each[0], held)]

    def is_own(self, held: StatusCopy) -> bool:
        """Whether what becomes of a copy is for the owner alone to decide."""
        return self.writes_through or held.bearer is self.owner or held in self._gained

    def record_extension(self, held: StatusCopy, newcomer: StatusCopy, later: Callable[[], None]) -> None:
        """Another's copy is lengthened once all have gone. A ruling's extension outlasts an earlier removal."""
        if not self.is_own(held) or (self.writes_through and held in self.lost):
            self.extensions.append(Extension(newcomer, None if self.writes_through else self.owner, later))
        elif self.writes_through and held in self._gained:
            del self._gained[held]
            self._supersede(held)

    def drop_extensions(self, held: StatusCopy) -> None:
        """The referee removes a copy, with all that they have seen added to it."""
        self.extensions = [
            each for each in self.extensions if not (_is_alike(each.held, held) and each.owner in (None, self.owner))
        ]

    def postpones(self, step: Callable[[], None]) -> bool:
        if not self.writes_through:
            self.postponed.append(step)
        return not self.writes_through

    def roll_back_values(self) -> tuple[list[StatusCopy], list[tuple[StatusCopy, int]]]:
        """Put back the values that the owner changed. Returns the copies gained and lost, for the caller to undo."""
        for (holder, slot), change in self._changes.items():
            change.after = change.standing = getattr(holder, slot)
            setattr(holder, slot, change.before)
            if change.after != change.before:
                self.told[holder, slot] = change.after
            if change.is_set or change.is_moved or change.after != change.before:
                self.earlier[holder, slot].append(change)
        while self.turn_counts:
            setattr(*self.turn_counts.pop(), 0)
        gained, lost = [*self._gained], self._lost
        self.gained += gained
        self.lost |= dict.fromkeys(held for held, _ in lost)
        self._changes, self._gained, self._lost = {}, {}, []
        return gained, lost
