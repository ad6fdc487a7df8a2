"""A combat's past and undone future. It is immutable, so forks share it, and its length slows no command."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from turnwright.combat.json_patches import Difference, differences, patched
from turnwright.engine.replay import Checkpoint, Pause, Reply
from turnwright.engine.snapshots import Snapshot
from turnwright.engine.state.program import Mode, Program
from turnwright.events import Event
from turnwright.rules import Rules

_Item = TypeVar("_Item")
# A file's name, its text, and the indexes of the files that it extends.
RuleFile = tuple[str, str, tuple[int, ...]]


class RuleText(NamedTuple):
    files: tuple[RuleFile, ...]
    options: tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Stack(Generic[_Item]):
    """An item on top of others. An empty stack is None."""

    top: _Item
    rest: Stack[_Item] | None


def downwards(stack: Stack[_Item] | None) -> Iterator[_Item]:
    while stack:
        yield stack.top
        stack = stack.rest


@dataclass(frozen=True)
class Edition:
    """The rules of one stretch of a fight. Those from a save are checked and compiled only when they are needed."""

    text: RuleText
    load: Callable[[], Rules] = field(compare=False, repr=False)

    @cached_property
    def rules(self) -> Rules:
        return self.load()

    @property
    def program(self) -> Program:
        return self.rules.program(Mode())


@dataclass(frozen=True, slots=True)
class RuleChange:
    """`conversion` makes the safe point one of the new rules."""

    old: Edition
    new: Edition
    conversion: list[Difference]


@dataclass(frozen=True, slots=True)
class PlayedCommand:
    """`changes` lead to the safe point that the command reached, and are None if it reached none.

    A `rule_change` comes before the command, and so before its `changes`.
    `sightings` is where views remember what each viewer made of the events up to here.
    """

    command: Reply
    events: tuple[Event, ...]
    changes: Iterable[Difference] | None
    rule_change: RuleChange | None = None
    sightings: dict[str | None, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def applied_to(self, snapshot: Snapshot, *, backwards: bool = False) -> Snapshot:
        parts = [self.rule_change.conversion if self.rule_change else None, self.changes]
        for part in filter(None, reversed(parts) if backwards else parts):
            snapshot = patched(snapshot, part, backwards=backwards)
        return snapshot


Move = PlayedCommand | Literal["undo", "redo"]
_Branch = tuple[Stack[PlayedCommand] | None, Stack[PlayedCommand] | None]


def _commands_in(branch: _Branch) -> list[tuple[Reply, tuple[Event, ...], Edition | None]]:
    past, future = branch
    commands = (*[*downwards(past)][::-1], *downwards(future))
    return [(each.command, each.events, each.rule_change.new if each.rule_change else None) for each in commands]


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """`origin` is the state before anyone was set up, and `opening` the events from there to the first prompt.

    `first_edition` has the rules that it began with, and `edition` those in force.
    `moves` are the commands, undos and redos since the combat was started or loaded, which an autosave appends.
    `abandoned` has the past and future from each time since then that a new command replaced undone ones.
    """

    origin: Snapshot
    opening: tuple[Event, ...]
    snapshot: Snapshot
    first_edition: Edition
    edition: Edition
    past: Stack[PlayedCommand] | None = None
    future: Stack[PlayedCommand] | None = None
    revision: int = 0
    moves: Stack[Move] | None = None
    abandoned: Stack[_Branch] | None = None

    @property
    def pending(self) -> list[PlayedCommand]:
        """The commands since the last safe point, oldest first."""
        return [*takewhile(lambda played: played.changes is None, downwards(self.past))][::-1]

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.snapshot, tuple(played.command for played in self.pending))

    @property
    def events(self) -> list[Event]:
        return [*self.opening, *(event for played in [*downwards(self.past)][::-1] for event in played.events)]

    @property
    def editions(self) -> list[Edition]:
        """All the rules that it has had, undone ones too."""
        changes = (each.rule_change for each in (*downwards(self.past), *downwards(self.future)))
        return [self.first_edition, *(each.new for each in changes if each)]

    def after_command(self, command: Reply, pause: Pause) -> History:
        reached = pause.checkpoint.snapshot
        changes = None if pause.checkpoint.replies else list(differences(self.snapshot, reached))
        return self.after(PlayedCommand(command, tuple(pause.events), changes))

    def after(self, move: Move) -> History:
        past: Stack[PlayedCommand] | None
        if isinstance(move, PlayedCommand):
            played, past, future = move, Stack(move, self.past), None
        elif move == "undo" and self.past:
            played, past, future = self.past.top, self.past.rest, Stack(self.past.top, self.future)
        elif move == "redo" and self.future:
            played, past, future = self.future.top, Stack(self.future.top, self.past), self.future.rest
        else:
            raise ValueError(f"there is nothing to {move}")
        snapshot, edition = played.applied_to(self.snapshot, backwards=move == "undo"), self.edition
        if played.rule_change:
            edition = played.rule_change.old if move == "undo" else played.rule_change.new
        abandons = isinstance(move, PlayedCommand) and self.future is not None
        abandoned = Stack((self.past, self.future), self.abandoned) if abandons else self.abandoned
        moves, revision = Stack(move, self.moves), self.revision + 1
        return History(
            self.origin, self.opening, snapshot, self.first_edition, edition, past, future, revision, moves, abandoned
        )

    def has_commands_of(self, other: History) -> bool:
        """Whether this has, or once had, every command of the other, undone ones too."""
        theirs = _commands_in((other.past, other.future))
        branches = (self.past, self.future), *downwards(self.abandoned)
        return any(_commands_in(branch)[: len(theirs)] == theirs for branch in branches)

    def without_pending(self) -> History:
        """The history without its pending commands, or any that could follow them."""
        history = self
        for _ in self.pending:
            history = history.after("undo")
        return replace(history, future=None, revision=self.revision + 1, moves=self.moves)

    def checkpoints_newest_first(self) -> Iterator[tuple[Edition, Checkpoint, tuple[Event, ...]]]:
        """From the latest command back to the opening: its rules, a checkpoint that replays it, and its events."""
        history = self
        while history.past:
            played, edition, history = history.past.top, history.edition, history.after("undo")
            snapshot = replace(played, changes=None).applied_to(history.snapshot)
            yield edition, Checkpoint(snapshot, (*history.checkpoint.replies, played.command)), played.events
        yield self.first_edition, Checkpoint(self.origin), self.opening
