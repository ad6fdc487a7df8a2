"""Checked declarations. They refer to one another, so the checker makes each first and fills it in later."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from turnwright_dsl.model.base import Constant, Domain, Duration, Event, Local, Part, Steps, Term, Variable
from turnwright_dsl.model.types import Type
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import fold

Level = Literal["combatant", "group", "side", "fight", "action", "status"]
# Who may know a secret, besides the referee. Each includes the ones before it.
AUDIENCES = ("gm", "me", "group", "side")
OptionValue = int | Fraction | str | bool
STACKING = ("newest", "stack", "strongest", "refresh", "extend", "ignore")


@dataclass(eq=False, repr=False)
class Named:
    name: str
    span: Span

    @cached_property
    def key(self) -> str:
        return fold(self.name)


@dataclass(eq=False, repr=False)
class Option(Named):
    """One of `choices` or, if `bounds` is given, any whole number within them. `value` is the one in force."""

    choices: tuple[OptionValue, ...]
    bounds: tuple[int, int | None] | None
    default: OptionValue
    value: OptionValue


@dataclass(eq=False, repr=False)
class Field(Named):
    """A stored value. Its terms see the combatant, side, action or status that holds it as `owner`."""

    keyword: str  # stat, pool, deck, bag or parameter
    level: Level
    type: Type
    owner: Variable | None
    starts: Term | None = None
    domain: Domain | None = None
    minimum: Term | None = None
    maximum: Term | None = None
    hidden: bool = False
    known_to: str | None = None
    keeps_given: bool = False  # a reset would otherwise take a given value away before it could be used

    @property
    def is_pile(self) -> bool:
        return self.keyword in ("deck", "bag")

    @property
    def bounds(self) -> list[Term]:
        return [each for each in (self.minimum, self.maximum) if each]


@dataclass(eq=False, repr=False)
class Formula(Named):
    """A derived value: a `formula`, a `table`, or a value with its modifiers. `me` and `this` are None if unused."""

    type: Type
    me: Variable | None
    this: Variable | None
    parameters: tuple[Variable, ...]
    body: Term
    unmodified: Term | None = None  # of a value with its modifiers, the value without

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*(each for each in (self.me, self.this) if each), *self.parameters)


@dataclass(frozen=True)
class Counter:
    """Actions taken, turns taken or points spent since `scope` last started. An empty `name` counts all."""

    sort: Literal["action", "turn", "spent"]
    name: str
    scope: str
    level: Level


class Requirement(Part):
    """A `requires`, `limit` or `forbid`. With no `refusal`, the message is made from the condition."""

    condition: Term
    refusal: Term | None


class Cost(Part):
    """All that an action takes from one pool. If it is paid in parts, `amount` is the first part of the `whole`."""

    pool: Field
    owner: Term | None
    amount: Term
    borrowing: Term | None
    whole: Term | None = None


class Wait(Part):
    """The action waits if `condition` holds, and is not due until `scope` has started `count` more times."""

    condition: Term | None
    count: Term | None
    scope: str | None


@dataclass(eq=False, repr=False)
class ActionOrStatus(Named):
    """What actions and statuses share: each use is a record with parameters and stats of its own."""

    me: Variable
    this: Variable
    parameters: list[Field] = field(default_factory=list)
    stats: list[Field] = field(default_factory=list)
    steps: Steps = ()


@dataclass(eq=False, repr=False)
class Action(ActionOrStatus):
    """An action with the clauses of all its kinds. `answers` are the actions that a reaction can be offered to."""

    is_reaction: bool = False
    kinds: tuple[str, ...] = ()
    answers: frozenset[str] | None = None
    requirements: list[Requirement] = field(default_factory=list)
    costs: list[Cost] = field(default_factory=list)
    wait: Wait | None = None
    known_to: str | None = None
    revealed: Field | None = None  # of a secret action, the stat that says whether it has been
    owed: Field | None = None  # of one that is paid in parts, the stat for the rest of its cost
    paid_in_parts: Field | None = None  # and the pool that this is owed to

    @property
    def names(self) -> tuple[str, ...]:
        """Every key by which an event or a counter can mean this action."""
        return (self.key, *self.kinds, *(["reaction"] if self.is_reaction else []), "")


@dataclass(eq=False, repr=False)
class Status(ActionOrStatus):
    """A status, or an effect: one that runs its `steps` and is never held."""

    is_effect: bool = False
    known_to: str | None = None  # the narrowest among the secrets that its steps can write
    stacking: str = STACKING[0]
    lasts: list[Duration] = field(default_factory=list)

    @property
    def has_one_copy(self) -> bool:
        return self.stacking in ("refresh", "extend", "ignore")

    def needs_no_timer(self, duration: Duration) -> bool:
        """Whether one of its `lasts` ends at the very first such event, so that there is nothing to count."""
        once = isinstance(duration.count, Constant) and duration.count.value == 1
        own = duration.whose is None or (isinstance(duration.whose, Local) and duration.whose.variable is self.me)
        skips = duration.skips_current and duration.event.edge != "starts"
        return once and own and not skips and self.stacking != "extend" and duration.event.sort != "combatant"


class Hook(Part):
    """Steps to run at an event. `holder` is the action or status that it stands in.

    `own` hooks run only for their holder's events, and `mine` hooks for those of `me`. The event binds `owner` to the
    combatant whose it is, `subject` to its action or status, and `previous` to a changed field's old value.
    """

    event: Event
    holder: ActionOrStatus | None
    own: bool
    mine: bool
    me: Variable | None
    owner: Variable
    subject: Variable
    previous: Variable
    condition: Term | None
    steps: Steps


class Watch(Part):
    """A `whenever`. With `me`, it watches each combatant apart.

    In a `holder` it watches each waiting action or held copy apart, and their stat `held` says whether it last held.
    """

    me: Variable | None
    condition: Term
    steps: Steps
    holder: ActionOrStatus | None = None
    held: Field | None = None


class TotalBan(Part):
    """A `forbid` that leaves `me` nothing to do, for as long as it `holds`."""

    status: Status | None
    me: Variable
    holds: Term


class Try(Part):
    action: Action
    arguments: tuple[Term, ...]
    condition: Term | None


class Answer(Part):
    question: str
    choices: Variable
    value: Term
    condition: Term | None


@dataclass(eq=False, repr=False)
class Tactics(Named):
    me: Variable
    trigger: Variable
    tries: list[Try] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
