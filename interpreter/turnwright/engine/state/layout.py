"""Where a ruleset's values are kept: a numbered slot for each, and the record classes that have them."""

from collections import defaultdict
from typing import Any, NamedTuple, get_args

from turnwright.engine.state.records import ActionUse, Combatant, Group, Side, StatusCopy
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.flow import Line, Scope, Turns
from turnwright_dsl.model.rules import ActionOrStatus, Counter, Field, Level, Status, Watch
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.types import Sort
from turnwright_dsl.trees import descendants


class Identifier(str):
    """A Python name that we made up. No user's text is ever one."""


class Slot(NamedTuple):
    attribute: Identifier
    blank: object


class ClockValue(NamedTuple):
    """A part of the clock, with the slots of its value and its phase."""

    name: str
    value: Identifier
    phase: Identifier


class Layout:
    """Slots are known by names that depend only on the rule text, so a save can use those and no numbers."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.slots: defaultdict[Level, dict[str, Slot]] = defaultdict(dict)
        self.coordinates: dict[str, ClockValue] = {}
        watches = (each for each in ruleset.watches if each.holder is None)
        self._watches = {watch: f"whenever {number}" for number, watch in enumerate(watches, 1)}
        shapes = ruleset.actions_and_statuses
        fields = [*ruleset.fields.values(), *(each for shape in shapes for each in _fields_of(shape))]
        self.lists_of_combatants = [field for field in fields if field.type.lists_combatants]
        self.names_actions = any((field.type.item or field.type).sort is Sort.ACTION for field in fields)
        for field in fields:
            self._add(field.level, field.key, None)
        for field in ruleset.fields.values():
            if field.keeps_given:
                self._add(field.level, f"given {field.key}", False)
            if field.known_to:
                self._add(field.level, f"revealed {field.key}", False)
        for status in ruleset.statuses.values():
            if not status.is_effect:
                self._add("combatant", f"status {status.key}", ())
                self._add("fight", f"copies of {status.key}", 0)
        for counter in ruleset.counters:
            self._add(counter.level, _counter_name(counter), 0)
            self._add(counter.level, f"{_counter_name(counter)}, as of", 0)
        if ruleset.postpones_turns:
            self._add("fight", "parts of turns", 0)
            self._add("fight", "is postponing", False)
            self._add("fight", "line of the turn", None)
            self._add("combatant", "postponed turns", ())
        for watch, name in self._watches.items():
            self._add("combatant" if watch.me else "fight", name, False)
        for stage in ruleset.stages:
            if isinstance(stage, Scope):
                self._add_scope(stage)
            elif isinstance(stage, Turns):
                self._add_block(stage)

        self._last_readings = {
            key: Identifier(f"r{number}") for number, key in enumerate(ruleset.fields) if key in ruleset.formulas
        }
        levels: tuple[Level, ...] = "fight", "side", "group", "combatant"
        self.blanks = {level: tuple(slot.blank for slot in self.slots[level].values()) for level in levels}
        # `getattr` and `setattr` are much slower with a subclass of `str`, and snapshots do little else.
        self.attributes = {
            level: {name: str(slot.attribute) for name, slot in self.slots[level].items()} for level in get_args(Level)
        }
        self.side: type[Side] = self.class_with_slots(Side, "side")
        self.group: type[Group] = self.class_with_slots(Group, "group")
        self.combatant: type[Combatant] = self.class_with_slots(Combatant, "combatant", *self._last_readings.values())
        self.action_classes: dict[str, type[ActionUse]] = {
            key: self._shape(ActionUse, "action", action, action=action) for key, action in ruleset.actions.items()
        }
        self.status_classes: dict[str, type[StatusCopy]] = {
            key: self._shape(StatusCopy, "status", status, status=status) for key, status in ruleset.statuses.items()
        }

    def field(self, field: Field) -> Identifier:
        # A kind that no action has is still checked, and may mention fields that nothing keeps.
        slot = self.slots[field.level].get(field.key)
        return slot.attribute if slot else Identifier("unkept")

    def given(self, field: Field) -> Identifier | None:
        """The slot that says whether it still has a given value, which its first reset leaves alone."""
        return self.slot(field.level, f"given {field.key}") if field.keeps_given else None

    def revealed(self, field: Field) -> Identifier:
        """The slot that says whether a secret has been revealed since it was last written."""
        return self.slot(field.level, f"revealed {field.key}")

    def last_turn(self, block: Turns, line: Line) -> Identifier:
        """The slot for the run of the block, or the start of the scope, in which a `once` turn was last had."""
        return self.slot("combatant", _last_turn_name(block, line))

    def last_reading(self, field: Field) -> Identifier:
        """The slot for how a modified stat last read. No save holds it, since it can be read again."""
        return self._last_readings[field.key]

    def held(self, status: Status) -> Identifier:
        return self.slot("combatant", f"status {status.key}")

    def copies(self, status: Status) -> Identifier:
        return self.slot("fight", f"copies of {status.key}")

    def counter(self, counter: Counter) -> tuple[Identifier, Identifier]:
        """The slots of a count, and of the start of its scope that it was last added to in."""
        name = _counter_name(counter)
        return self.slot(counter.level, name), self.slot(counter.level, f"{name}, as of")

    def starts(self, scope: str) -> Identifier:
        """The fight's slot for how often a scope, or a turn, has started."""
        return Identifier("turns") if scope == "turn" else self.slot("fight", f"starts of {scope}")

    def fresh_starts(self, scope: str) -> Identifier:
        """The slot that changes whenever the scope's counts start afresh. A turn's also do as it is resumed."""
        parts = self.slots["fight"].get("parts of turns")
        return parts.attribute if parts and scope == "turn" else self.starts(scope)

    def watch(self, watch: Watch) -> Identifier:
        return self.slot("combatant" if watch.me else "fight", self._watches[watch])

    def arrival(self, field: Field) -> Identifier | None:
        slot = self.slots["combatant"].get(f"arrival at {field.key}")
        return slot.attribute if slot else None

    def slot(self, level: Level, name: str) -> Identifier:
        return self.slots[level][name].attribute

    def _add(self, level: Level, name: str, blank: object) -> Identifier:
        slots = self.slots[level]
        return slots.setdefault(name, Slot(Identifier(f"v{len(slots)}"), blank)).attribute

    def _add_coordinate(self, name: str, key: str) -> None:
        value, phase = self._add("fight", f"clock {key}", None), self._add("fight", f"phase of {key}", 0)
        self.coordinates.setdefault(key, ClockValue(name, value, phase))

    def _add_scope(self, scope: Scope) -> None:
        self._add_coordinate(scope.name, scope.key)
        self._add("fight", f"starts of {scope.key}", 0)
        self._add("fight", f"items of {scope.key}", ())
        self._add("fight", f"passes of {scope.key}", 0)

    def _add_block(self, block: Turns) -> None:
        self._add("fight", f"runs of {block.key}", 0)
        if block.clock:
            self._add_coordinate(block.clock.name, block.clock.key)
        for line in block.lines:
            if line.once:
                self._add("combatant", _last_turn_name(block, line), None if line.once_per else 0)
        for part in descendants(block, t.Part):
            if isinstance(part, t.Arrival):
                self._add("combatant", f"arrival at {part.field.key}", 0)

    def class_with_slots(self, base: type, level: Level, *unsaved: Identifier) -> Any:
        slots = [*(slot.attribute for slot in self.slots[level].values()), *unsaved]
        return type(base.__name__, (base,), {"__slots__": slots})

    def _shape(self, base: type, level: Level, shape: ActionOrStatus, **model: ActionOrStatus) -> Any:
        """A class with slots for this shape's fields. Those of other shapes read as unknown."""
        own = {self.field(each) for each in _fields_of(shape)}
        others: dict[str, Any] = {
            slot.attribute: None for slot in self.slots[level].values() if slot.attribute not in own
        }
        return type(base.__name__, (base,), {"__slots__": sorted(own), "key": shape.key, **model, **others})


def _fields_of(shape: ActionOrStatus) -> list[Field]:
    return [*shape.parameters, *shape.stats]


def _last_turn_name(block: Turns, line: Line) -> str:
    return f"last {line.key} turn " + (f"per {line.once_per}" if line.once_per else f"in {block.key}")


def _counter_name(counter: Counter) -> str:
    return f"{counter.sort} {counter.name or '*'} this {counter.scope}"
