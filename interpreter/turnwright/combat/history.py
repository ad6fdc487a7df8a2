"""A combat's past and undone future. It is immutable, so forks share it, and its length slows no command."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Generic, Literal, TypeVar

from turnwright.combat.json_patches import Difference, differences, patched
from turnwright.engine.replay import Checkpoint, Pause, Reply
from turnwright.engine.snapshots import Snapshot
from turnwright.events import Event

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Stack(Generic[_Item]):
    """An item on top of others. An empty stack is None."""

    top: _Item
    rest: Stack[_Item] | None


def downwards(stack: Stack[_Item] | None) -> Iterator[_Item]:
    while stack:
        yield stack.top
        stack = stack.rest


@dataclass(frozen=True, slots=True)
class PlayedCommand:
    """`changes` lead to the safe point that the command reached, and are None if it reached none.

    `sightings` is where views remember what each viewer made of the events up to here.
    """

    command: Reply
    events: tuple[Event, ...]
    changes: list[Difference] | None
    sightings: dict[str | None, Any] = field(default_factory=dict, init=False, compare=False, repr=False)


Move = PlayedCommand | Literal["undo", "redo"]
_Branch = tuple[Stack[PlayedCommand] | None, Stack[PlayedCommand] | None]


def _commands_in(branch: _Branch) -> list[tuple[Reply, tuple[Event, ...]]]:
    past, future = branch
    return [(played.command, played.events) for played in (*[*downwards(past)][::-1], *downwards(future))]


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """`origin` is the state before anyone was set up, and `opening` the events from there to the first prompt.

    `moves` are the commands, undos and redos since the combat was started or loaded, which an autosave appends.
    `abandoned` has the past and future from each time since then that a new command replaced undone ones.
    """

    origin: Snapshot
    opening: tuple[Event, ...]
    snapshot: Snapshot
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

    def events_newest_first(self) -> Iterator[Event]:
        for played in downwards(self.past):
            yield from reversed(played.events)
        yield from reversed(self.opening)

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
        snapshot = patched(self.snapshot, played.changes, backwards=move == "undo") if played.changes else self.snapshot
        abandons = isinstance(move, PlayedCommand) and self.future is not None
        abandoned = Stack((self.past, self.future), self.abandoned) if abandons else self.abandoned
        moves = Stack(move, self.moves)
        return History(self.origin, self.opening, snapshot, past, future, self.revision + 1, moves, abandoned)

    def has_commands_of(self, other: History) -> bool:
        """Whether this has, or once had, every command of the other, undone ones too."""
        theirs = _commands_in((other.past, other.future))
        branches = (self.past, self.future), *downwards(self.abandoned)
        return any(_commands_in(branch)[: len(theirs)] == theirs for branch in branches)

    def without_pending(self) -> History:
        """The history without its pending commands, or any that could follow them."""
        past = self.past
        while past and past.top.changes is None:
            past = past.rest
        return replace(self, past=past, future=None, revision=self.revision + 1)

    def checkpoints_newest_first(self) -> Iterator[tuple[Checkpoint, tuple[Event, ...]]]:
        """From the latest command back to the opening: a checkpoint that replays it, and the events that it gave."""
        history = self
        while history.past:
            played, history = history.past.top, history.after("undo")
            yield history.checkpoint.then(played.command), played.events
        yield Checkpoint(self.origin), self.opening
