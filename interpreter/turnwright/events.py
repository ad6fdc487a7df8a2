"""What happens in a fight, as plain data. Combatants and sides appear under their names."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, TypeVar, dataclass_transform

# A float is the nearest to a fraction, which the fight itself keeps exactly.
Plain = int | float | bool | str | list["Plain"] | None
# For some combatants, each of their values that is a secret, and the combatants who may know it.
Secrets = dict[str, dict[str, list[str]]]
Cause = Literal["rule", "cost", "limit", "reset", "referee", "together"]
_Event = TypeVar("_Event")
JSON_NAMES = {"old": "from", "new": "to"}
_LAST_KEYS = ("rule", "depth", "known_to")
_LARGEST_EXACT = 2**53 - 1


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def _event(cls: type[_Event]) -> type[_Event]:
    return dataclass(frozen=True, kw_only=True)(cls)


def _optional() -> Any:
    """A field that JSON leaves out when it is None."""
    return field(default=None, metadata={"optional": True})


@_event
class Event:
    """`clock` holds the ruleset's own scopes, outermost first. `rule` is the `file:line` that caused the event.

    `depth` is how many actions were under way, one inside another, if any was.
    If the event is a secret, `known_to` names the combatants who may know of it. The referee always may.
    """

    event: ClassVar[str]
    clock: dict[str, Plain]
    rule: str | None = _optional()
    depth: int | None = _optional()
    known_to: list[str] | None = _optional()

    @property
    def place(self) -> tuple[str, int] | None:
        """The file and the line of `rule`."""
        return place_of(self.rule)

    def to_json(self) -> dict[str, Any]:
        written = (each for each in fields(self) if getattr(self, each.name) is not None or not each.metadata)
        values = {JSON_NAMES.get(each.name, each.name): getattr(self, each.name) for each in written}
        return {"event": self.event, **dict(sorted(values.items(), key=lambda item: item[0] in _LAST_KEYS))}


def place_of(rule: str | None) -> tuple[str, int] | None:
    """The file and the line in a `file:line`, which is how events and saves store them."""
    file, _, line = (rule or "").rpartition(":")
    return (file, int(line)) if line.isdecimal() else None


def copy_of(event: Event) -> Event:
    """An equal event that shares no list or mapping with this one, several times faster than `deepcopy`."""
    made = object.__new__(type(event))
    vars(made).update(_copy_containers(vars(event)))
    return made


def _copy_containers(value: Any) -> Any:
    if type(value) is dict:
        return {key: _copy_containers(item) if type(item) in (dict, list) else item for key, item in value.items()}
    return [*map(_copy_containers, value)] if type(value) is list else value


@_event
class Start(Event):
    """Everyone is set up. `sides` maps each combatant to its side, and `pools` names the values that are pools."""

    event = "start"
    title: str  # the encounter's, or else the ruleset's
    rules: str | None = _optional()  # the ruleset's title, if the encounter has its own
    seed: int | None  # None in a fight that people are playing, since it would tell them the dice to come
    sides: dict[str, str]
    combatants: dict[str, dict[str, Plain]]
    pools: list[str]
    groups: dict[str, str] | None = _optional()  # each combatant's, if the rules speak of groups
    secrets: Secrets | None = _optional()
    ids: dict[str, str] | None = _optional()  # the host's own, for those who have one

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"seed": self.seed and written_seed(self.seed)}


@_event
class ScopeStart(Event):
    event = "scope_start"
    scope: str


@_event
class ScopeEnd(Event):
    event = "scope_end"
    scope: str


@_event
class Turn(Event):
    """`turn` is the name that the rules give this sort of turn. If `resumed`, this is the rest of a postponed one."""

    event = "turn"
    actor: str
    turn: str
    resumed: bool | None = _optional()


@_event
class TurnEnd(Event):
    event = "turn_end"
    actor: str
    postponed: bool | None = _optional()


@_event
class Action(Event):
    """Declared and paid. `target` is the first combatant among the arguments. The payment's `change` follows."""

    event = "action"
    actor: str
    action: str
    cost: dict[str, int]
    arguments: dict[str, Plain]
    target: str | None = _optional()
    offered: bool


@_event
class Wait(Event):
    """An action starts to wait. Its `resolve` or `cancel` will have the same `id`.

    `number` tells it from another of its actor's, as in `Ann's bolt 2`, if a parameter or a stat can hold an action.
    `owed` is the rest of a cost in parts.
    """

    event = "wait"
    actor: str
    action: str
    id: int
    target: str | None = _optional()
    number: int | None = _optional()
    owed: int | None = _optional()


@_event
class Resolve(Event):
    event = "resolve"
    actor: str
    action: str
    id: int | None = _optional()
    target: str | None = _optional()


@_event
class Cancel(Event):
    event = "cancel"
    actor: str
    action: str
    id: int | None = _optional()


@_event
class Change(Event):
    """`who` is a combatant, a group, a side, or None for the fight. In JSON, `old` and `new` are `from` and `to`."""

    event = "change"
    who: str | None
    field: str
    old: Plain
    new: Plain
    cause: Cause


@_event
class Roll(Event):
    """`actor` is `gm` for dice that are no combatant's."""

    event = "roll"
    actor: str
    dice: str
    faces: list[int]
    total: int


@_event
class Draw(Event):
    event = "draw"
    actor: str
    pile: str | None
    item: Plain


@_event
class Answer(Event):
    """Someone made a choice that is not an action."""

    event = "answer"
    actor: str
    question: str
    answer: Plain


@_event
class Apply(Event):
    """A status is gained or, if `effect`, an effect happens. `duration` is as it was written, if it was given one.

    `whose` is the combatant whose events that duration counts, if any. `lasts` says in words what can end the copy.
    For the referee's `gm note`, `status` is the note's text, here and in its `remove`.
    """

    event = "apply"
    who: str
    status: str
    values: dict[str, Plain]
    source: str
    effect: bool
    duration: str | None = _optional()
    whose: str | None = _optional()
    lasts: list[str] | None = _optional()


@_event
class StatusChange(Event):
    """A rule changes one of the `values` of a status that is held. In JSON, `old` and `new` are `from` and `to`."""

    event = "status_change"
    who: str
    status: str
    field: str
    old: Plain
    new: Plain


@_event
class Remove(Event):
    """One copy of a status ends, and `left` remain."""

    event = "remove"
    who: str
    status: str
    left: int


@_event
class RevealValue(Event):
    """A secret stat or pool is shown to everyone. `who` is as in a `change`."""

    event = "reveal_value"
    who: str | None
    field: str
    value: Plain


@_event
class RevealAction(Event):
    """A secret action is shown to everyone. If it has waited, `id` is that of its `wait`."""

    event = "reveal_action"
    actor: str
    action: str
    arguments: dict[str, Plain]
    id: int | None = _optional()
    target: str | None = _optional()


@_event
class Join(Event):
    """Someone enters the fight or, if `revived`, comes back to it."""

    event = "join"
    who: str
    side: str
    values: dict[str, Plain]
    group: str | None = _optional()
    revived: bool | None = _optional()
    id: str | None = _optional()
    secrets: Secrets | None = _optional()


@_event
class Leave(Event):
    event = "leave"
    who: str


@_event
class SideChange(Event):
    """The referee moves someone to another side. In JSON, `old` and `new` are `from` and `to`.

    `secrets` says who may know each combatant's from now on.
    """

    event = "side_change"
    who: str
    old: str
    new: str
    secrets: Secrets | None = _optional()


@_event
class Note(Event):
    """What a rule's `say` said, or what became of a `gm` command or of a status that was given."""

    event = "note"
    text: str


@_event
class Ruling(Event):
    """A `gm` command."""

    event = "ruling"
    command: str


@_event
class End(Event):
    """Last of all. `combatants` maps each name to its stats, pools and `statuses`. `standing` are those still in."""

    event = "end"
    winner: str | None
    outcome: Literal["finished", "stopped", "cut_off"]
    note: str | None = _optional()
    combatants: dict[str, dict[str, Plain]]
    standing: list[str]
    secrets: Secrets | None = _optional()


def written_seed(seed: int) -> int | str:
    """A seed for JSON. It is text if JavaScript, whose numbers are all doubles, could round it."""
    return seed if abs(seed) <= _LARGEST_EXACT else str(seed)


__all__ = ["Event"]
__all__ += [kind.__name__ for kind in Event.__subclasses__()]
