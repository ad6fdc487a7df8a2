"""What a fight starts from: who is in it, its dice, and when to stop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from turnwright_dsl.model.rules import Field
from turnwright_dsl.source import Span

_Value = TypeVar("_Value", covariant=True)
Scalar = str | int | bool
FIGHT = "fight"  # the name of the one holder at that level


@dataclass(frozen=True)
class Located(Generic[_Value]):
    """A user's value and where it was written, if that was in a file."""

    value: _Value
    span: Span | None = None


@dataclass(frozen=True)
class FromRule:
    """A value that a rule has worked out, so that it needs no reading and no domain holds it back."""

    value: object


class Crowd(NamedTuple):
    """Of a `count` that is dice. Everyone who might turn up is listed, and does so if the roll reaches `number`."""

    name: str
    dice: str
    number: int


class SharedStat(NamedTuple):
    """A value given for a side, a group or the fight."""

    level: str
    holder: Located[str]
    name: Located[str]
    given: Located[Scalar | tuple[Scalar, ...]]


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """A combatant as the user described it, not yet held against any ruleset."""

    name: Located[str]
    side: str | None = None
    group: str | None = None
    stats: tuple[tuple[Located[str], Located[Scalar | tuple[Scalar, ...] | FromRule]], ...] = ()
    statuses: tuple[Located[str], ...] = ()
    rolls: tuple[Located[int], ...] = ()
    tactics: Located[str] | None = None
    id: Located[str] | None = None
    secret: tuple[Located[str], ...] = ()
    crowd: Crowd | None = None
    is_exact: bool = True  # False in a save from 0.1.0, whose fight began with its stats cut to their bounds


@dataclass(frozen=True, kw_only=True)
class Setup:
    """`stop_after` names the outermost clock, or `turns`. With `real_dice`, every roll and draw is a prompt."""

    entrants: tuple[Entrant, ...]
    referee_rolls: tuple[Located[int], ...] = ()
    stop_after: tuple[Located[str], int] | None = None
    real_dice: bool = False
    title: str | None = None
    autopilot: tuple[str, ...] = ()
    shared_stats: tuple[SharedStat, ...] = ()
    bestiary: Mapping[str, object] | None = None  # as a fight keeps it


class StartStep(NamedTuple):
    """A field whose values must be worked out in each fight, with what each entrant was given for it, if anything."""

    field: Field
    slot: str
    start: Callable[..., object] | None
    given: list[Located[object] | None]
    shared: Mapping[str, Located[object]]  # given for its sides, groups or fight, by their folded names


class ClampStep(NamedTuple):
    """A field's `min` and `max`, as they first apply."""

    level: str
    key: str
    slot: str
    clamp: Callable[..., object]


class Lineup(NamedTuple):
    """Entrants held against a ruleset: all of setting up that needs no fight, so that many fights can share it."""

    rows: list[tuple[Entrant, str, tuple[object, ...]]]  # each with its tactics, and the values that are known already
    steps: list[StartStep | ClampStep]
    bounded: list[tuple[int, Field, Located[object]]]  # given values that have bounds, each with its entrant's place
    has_crowds: bool
