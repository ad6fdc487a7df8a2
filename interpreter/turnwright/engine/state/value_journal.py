"""The journal's record of what those who act together, and the referee, have done to each value."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from turnwright.engine.state.amounts import differ_by_an_amount, is_number, moved_alike, moved_as_both, overlap
from turnwright_dsl.model.rules import Field

# A holder, and the name of one of its slots.
Location = tuple[Any, str]


@dataclass(eq=False)
class JournalEntry:
    """All that one combatant's entries did to one value. A count or a timer has no `field`."""

    field: Field | None
    before: Any  # as rulings have moved it
    after: Any = None
    unruled: Any = None  # `before`, as it was until the rulings that have come since the last step, if any have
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


class ValueJournal:
    writes_through: bool

    def __init__(self) -> None:
        self.earlier: defaultdict[Location, list[JournalEntry]] = defaultdict(list)
        self.ruled: set[Location] = set()  # what rulings have written to since the owner began
        self.excess: dict[Location, int] = {}  # what rulings put past a bound, which only the total takes in
        self.turn_counts: set[Location] = set()  # the counts of `this turn`, which are each owner's own
        self._changes: dict[Location, JournalEntry] = {}
        self._told: dict[Location, Any] = {}  # the value that the log and the hooks had last
        self._overruled: defaultdict[Location, list[Any]] = defaultdict(list)  # those that they had before a ruling

    def record_write(
        self, holder: object, slot: str, field: Field | None = None, is_set: bool = False, paid: int = 0
    ) -> None:
        """Called just before a value is written."""
        if not self.writes_through:
            change = self._changes.setdefault((holder, slot), JournalEntry(field, getattr(holder, slot)))
            change.is_set |= is_set
            change.paid += paid
            self._absorb_rulings((holder, slot), change)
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
            self._told[place] = value
        if not differ_by_an_amount(old, value):
            self.overrule(place, keeps_amounts=True)
            return
        own = self._changes.get(place)
        room = self._use_room(place, old, wanted - value) if is_number(value) else 0
        self._move_standing(place, old, value)
        if own and value != old and differ_by_an_amount(own.before, value):
            own.unruled = own.before if own.unruled is None else own.unruled
            own.before = moved_alike(own.before, old, value)
        if room:
            self.add_ruling(place, field, room)

    def _absorb_rulings(self, place: Location, own: JournalEntry) -> None:
        """What they undid of the owner's change becomes part of it, or the next would see a value that never stood."""
        if own.unruled is None:
            return
        value = getattr(*place)
        before = before_cuts = moved_as_both(own.unruled, own.before, value)
        if own.limited and is_number(value):
            # They undo the owner's amounts first, and only then a cut.
            before_cuts = moved_as_both(own.unruled, own.before, value - own.limited)
            own.limited += before_cuts - before
        if not own.is_set:
            self._move_standing(place, own.before, before_cuts)
        own.before, own.unruled = before, None

    def _move_standing(self, place: Location, old: Any, new: Any) -> None:
        for each in self.earlier.get(place, ()):
            if differ_by_an_amount(each.standing, new):
                each.standing = moved_alike(each.standing, old, new)

    def add_ruling(self, place: Location, field: Field, amount: int = 0) -> None:
        """Even with no amount, the value will have a total."""
        self.earlier[place].append(JournalEntry(field, 0, amount, is_moved=True, is_ruling=True))

    def _use_room(self, place: Location, seen: int, stopped: int) -> int:
        """What a bound stopped of a ruling still undoes unseen changes. Returns how much of their amounts it undoes."""
        own, earlier = self._changes.get(place), self.earlier.get(place, [])
        added = sum(each.after - each.before for each in earlier if not each.is_setting)
        room = overlap(stopped, -added - self.excess.get(place, 0))
        stopped -= room
        for each in [*earlier, own] if own else earlier:
            undone = overlap(stopped, -each.cut_off)
            each.cut_off, stopped = each.cut_off + undone, stopped - undone
        start = own.before if own and is_number(own.before) else seen
        for each in earlier:
            if is_number(each.standing):
                each.standing += overlap(stopped, start - each.standing)
        return room

    def record_cut(self, holder: object, slot: str, amount: int) -> None:
        """Called after a bound that moved has cut a value."""
        if change := self._changes.get((holder, slot)):
            change.limited += amount
        elif self.writes_through:
            self._told[holder, slot] = getattr(holder, slot)
            # As much of an earlier one's cut has now been made for everyone.
            for each in self.earlier.get((holder, slot), ()):
                if (made := overlap(amount, each.limited)) and is_number(each.before):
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
            self._told[place] = getattr(*place)
        self.excess.pop(place, None)
        if (earlier := self.earlier.pop(place, None)) and (field := earlier[0].field):
            self.add_ruling(place, field)
            for each in earlier:
                if keeps_amounts and not (each.is_setting or each.is_ruling):
                    self.earlier[place].append(each)
                elif not each.is_ruling:
                    self._overruled[place].append(each.after)

    def paid_earlier(self, holder: object, slot: str) -> int:
        changes = self.earlier.get((holder, slot), ())
        paid = sum(max(0, min(each.paid, each.before - each.after)) for each in changes)
        given_back = sum((each.after for each in changes if each.is_ruling), self.excess.get((holder, slot), 0))
        return paid - overlap(paid, given_back)

    def counted_earlier(self, holder: object, slot: str) -> int:
        return sum(each.after - each.before for each in self.earlier.get((holder, slot), ()))

    def is_untold(self, holder: object, slot: str) -> bool:
        """Whether a ruling has replaced a change, or has come between the last one and the total."""
        place, total = (holder, slot), getattr(holder, slot)
        return any(each != total for each in (self._told.get(place, total), *self._overruled.get(place, ())))

    def roll_back_values(self) -> None:
        """Put back the values that the owner changed."""
        for (holder, slot), change in self._changes.items():
            change.after = change.standing = getattr(holder, slot)
            self._absorb_rulings((holder, slot), change)
            setattr(holder, slot, change.before)
            if change.after != change.before or (holder, slot) in self.ruled:
                self._told[holder, slot] = change.after
            if change.is_set or change.is_moved or change.after != change.before:
                self.earlier[holder, slot].append(change)
        while self.turn_counts:
            setattr(*self.turn_counts.pop(), 0)
        self._changes = {}
