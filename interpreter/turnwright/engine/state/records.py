"""The records that a fight holds. A ruleset's own values live in slots that layout.py adds to these classes."""

from __future__ import annotations

from typing import ClassVar, NamedTuple, cast

from turnwright.engine.state.setup import Located
from turnwright_dsl.model.rules import Action, Status
from turnwright_dsl.model.steps import Event as RuleEvent
from turnwright_dsl.model.terms import Variable
from turnwright_dsl.model.types import COMBATANT
from turnwright_dsl.source import Span

# The stages of an action.
UNDER_WAY, WAITING, RESOLVING, RESOLVED, CANCELLED = range(5)


class Side:
    __slots__ = ("foes", "members", "name")

    name: str
    members: tuple[Combatant, ...]
    foes: tuple[Combatant, ...] | None  # worked out when first needed


class Group(Side):
    __slots__ = ()


class Combatant:
    __slots__ = ("counts", "group", "listed", "name", "present", "rolls", "side", "standing_rolls", "tactics")

    name: str
    side: Side
    group: Group  # only under rules that speak of groups
    listed: int
    present: bool
    tactics: str
    counts: list[int]  # only in a fight that has a ledger
    rolls: tuple[Located[int], ...]  # the next dice, if the user has fixed any
    standing_rolls: dict[str, tuple[int, tuple[int, ...]]]  # by tie-break: when made, and the rolls or the choice


class ActionUse:
    """One use of an action, from its declaration until it resolves."""

    __slots__ = ("actor", "due", "number", "serial", "stage", "trigger")

    key: ClassVar[str]
    action: ClassVar[Action]
    actor: Combatant
    trigger: ActionUse | None
    stage: int
    serial: int  # set once it waits, like `due`
    due: int
    number: int  # set if it needs telling from another of its actor's that waits

    def __copy__(self) -> ActionUse:
        """Several times quicker than the general way, and each offer of a reaction makes a copy."""
        twin = type(self)()
        for slot in (*ActionUse.__slots__, *self.__slots__):
            if (value := getattr(self, slot, twin)) is not twin:
                setattr(twin, slot, value)
        return twin


class StatusCopy:
    """One copy of a status on its bearer, or an effect as it happens."""

    __slots__ = ("bearer", "gone", "overridden", "source")

    key: ClassVar[str]
    status: ClassVar[Status]
    bearer: Combatant
    source: Combatant
    gone: bool
    overridden: bool  # it was given a duration, which takes the place of its `lasts`


class FreeNote(StatusCopy):
    """A condition that the referee made up. It is the one copy of a status that has only a name, and is in no rules."""

    key = ""

    def __init__(self, bearer: Combatant, text: str, *, is_timed: bool) -> None:
        unused = Variable("me", COMBATANT)
        vars(self)["status"] = Status(text, cast(Span, None), unused, unused)
        self.bearer = self.source = bearer
        self.gone, self.overridden = False, is_timed


class ResolvedDuration(NamedTuple):
    """A duration whose count and owner have been read. `text` is how it was written."""

    event: RuleEvent
    who: Combatant | None
    times: int
    skips_current: bool = False
    text: str = ""


class Timer:
    """Counts events, of `who` or of anyone, until a status ends. Those of the `skipped` actions do not count."""

    __slots__ = ("held", "left", "skipped", "skipped_turns", "skips_scope", "who")

    def __init__(self, held: StatusCopy, who: Combatant | None, left: int) -> None:
        self.held = held
        self.who = who
        self.left = left
        self.skipped: tuple[ActionUse, ...] = ()
        self.skipped_turns: tuple[tuple[Combatant, int], ...] = ()  # by owner and line, where turns can be postponed
        self.skips_scope = False  # whether `left` began one higher, to pass over the end of the scope in progress


class GivenTurn(NamedTuple):
    """A turn given out of order. `condition` names the `give` whose condition it must meet."""

    taker: Combatant
    turn: str
    condition: str | None
    rule: str  # the `file:line` that gave it, or `gm`


# A candidate for what happens next: the number of its line in the `turns` block, its owner, and its waiting action.
Entry = tuple[int, Combatant, ActionUse | None]
