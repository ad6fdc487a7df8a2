"""Grouping events into entries: one thing that someone did, with what it cost and what came of it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from turnwright import events as e
from turnwright.rendering.changes import Detail, RefillTracker, add_change
from turnwright.rendering.depths import DepthTracker
from turnwright.rendering.waiting import Waiting, WaitTracker

Clock = dict[str, e.Plain]
Kind = Literal[
    "start",
    "turn",  # what happens as a turn starts
    "pass",  # a turn that ended with no action
    "postponement",
    "action",
    "reaction",
    "outcome",  # an action goes on after something else has come between
    "landing",  # a waiting action takes effect
    "cancel",
    "ruling",
    "automatic",  # what the rules do outside any action
    "total",  # what comes of the changes that several made together
    "end",
]
_ROSTER_CHANGES = e.Join | e.Leave | e.SideChange
_RESULTS = e.Change | e.Apply | e.StatusChange | e.Remove | e.Note | e.RevealValue | e.RevealAction | _ROSTER_CHANGES


@dataclass(eq=False)
class Entry:
    """`index` is the place of `event` among the fight's events, and each detail comes with its own."""

    kind: Kind
    index: int
    event: e.Event
    clock: Clock
    starts: dict[str, int]  # how often each scope has started, which tells two of the same value apart
    actor: str | None = None
    turn: "Entry | None" = None
    origin: "Entry | None" = None  # the action that this answers, completes or cancels
    depth: int = 0
    wait: e.Wait | None = None  # if the action starts to wait within this entry
    payments: dict[str, e.Change] = field(default_factory=dict)  # of the action's own costs, by pool
    details: list[Detail] = field(default_factory=list)
    since: Clock = field(default_factory=dict)  # where a drift began, on each clock that has moved on during it
    waiting: tuple[Waiting, ...] = ()  # the actions that were waiting as this began
    named: dict[str, Waiting] = field(default_factory=dict)  # those among the action's arguments
    ended: Waiting | None = None  # the one that lands or is cancelled
    has_teams: bool = False  # whether anyone is on a named side, if someone joins in this entry

    def has_secret(self) -> bool:
        told = [self.event, *self.payments.values(), *(event for _, event in self.details)]
        in_roster = isinstance(self.event, e.Start | e.End) and any((self.event.secrets or {}).values())
        return in_roster or any(each.known_to is not None for each in told)

    def time(self, names: Iterable[str]) -> list[object]:
        """Equal for two entries only if they are in the very same scopes, of those named."""
        return [(name, self.since.get(name), self.clock.get(name), self.starts.get(name)) for name in names]


class Timeline:
    """Takes a fight's events in order. The newest entry stays open, since its consequences may be still to come.

    A drift is a run of scopes in which nothing happens but changes of value, as when a gauge fills. It is one entry.
    """

    def __init__(self) -> None:
        self.sides: dict[str, str] = {}  # as each came in, which gives them their colour and their lane
        self._later_sides: dict[str, str] = {}
        self.groups: dict[str, str] = {}
        self.pools: list[str] = []
        self._count = 0
        self._entries: list[Entry] = []
        self._open: Entry | None = None
        self._turn: Entry | None = None
        self._has_acted = False
        self._turn_names: Counter[str] = Counter()
        self._depths, self._refills, self._waits = DepthTracker(), RefillTracker(), WaitTracker()
        self._under_way: dict[int, Entry] = {}  # by the depth of their events
        # What an action of that depth set off before it was announced.
        self._before_action: tuple[Entry, int] | None = None
        self._is_after_ruling = False  # whether what happens is still the result of a ruling
        self._waiting: dict[int, Entry] = {}
        self._is_quiet = True
        self._activity = 0
        self._activity_at_start: list[int] = []  # for each open scope
        self._starts: Counter[str] = Counter()
        self._is_grouped: bool | None = None

    def add(self, event: e.Event) -> None:
        depth = self._depths.of(event)
        self._under_way = {level: entry for level, entry in self._under_way.items() if level <= depth}
        self._is_after_ruling &= isinstance(event, _RESULTS)
        match event:
            case e.Start():
                self.sides, self.groups, self.pools = dict(event.sides), dict(event.groups or {}), event.pools
                self._open = Entry("start", self._count, event, {}, {})
                self._entries.insert(0, self._open)  # Starting rolls come before this event, but are told after it.
            case e.ScopeStart() | e.ScopeEnd():
                self._cross_scope(event)
            case e.Turn():
                self._turn_names[event.turn] += 1
                self._has_acted = False
                self._turn = self._begin("turn", event, event.actor)
                self._turn.turn = self._turn
            case e.TurnEnd():
                self._end_turn(event)
            case e.Action():
                self._add_action(event, depth)
            case e.Resolve() if event.id is not None:
                self._add_action(event, depth)
            case e.Wait() | e.Resolve():
                self._add_wait_or_resolve(event, depth)
            case e.Cancel():
                self._cancel(event, depth)
            case e.Ruling():
                self._begin("ruling", event, None)
                self._is_after_ruling = True
            case e.End():
                self._turn = None
                self._begin("end", event, None)
                self._open = None
            case e.RevealValue(value=None):
                pass  # There is nothing to show.
            case _:
                self._add_detail(event, depth)
        self._count += 1

    def take_entries(self, *, everything: bool) -> list[Entry]:
        """Remove and return the entries that are complete, or else all of them."""
        if everything:
            self._open = None
        held = self._entries.index(self._open) if self._open else len(self._entries)
        ready, self._entries = self._entries[:held], self._entries[held:]
        return ready

    def split_clock(self, clock: Clock) -> tuple[Clock, Clock]:
        """The part of a clock that heads a group of entries, and the rest."""
        items = list(clock.items())
        outer = int(self._heads_groups(clock) if self._is_grouped is None else self._is_grouped)
        return dict(items[:outer]), dict(items[outer:])

    def unusual_turn(self, entry: Entry) -> str:
        """The name of an entry's turn, unless most turns have that name, and whether it is resumed."""
        if entry.turn is None or not isinstance(turn := entry.turn.event, e.Turn):
            return ""
        is_usual = turn.turn == self._turn_names.most_common(1)[0][0]
        return ", ".join([turn.turn] * (not is_usual) + ["resumed"] * bool(turn.resumed))

    def affiliation(self, name: str, *, is_at_end: bool = False) -> str:
        """A combatant's side and group, leaving out any that has their own name."""
        side, group = self.sides.get(name, name), self.groups.get(name, name)
        side = self._later_sides.get(name, side) if is_at_end else side
        return ", ".join([side] * (side != name) + [f"group {group}"] * (group != name))

    def _begin(self, kind: Kind, event: e.Event, actor: str | None, origin: Entry | None = None) -> Entry:
        if actor is not None:
            self._add_combatant(actor)
        entry = Entry(kind, self._count, event, event.clock, self._starts_of(event.clock), actor, self._turn, origin)
        entry.waiting = self._waits.all()
        self._entries.append(entry)
        self._open = entry
        if kind != "automatic":
            self._count_activity(event.clock)
        return entry

    def _starts_of(self, clock: Clock) -> dict[str, int]:
        return {name: self._starts[name] for name in clock}

    def _add_combatant(self, name: str) -> None:
        """Events from the middle of a fight do not say who is in it."""
        self.sides.setdefault(name, name)

    def _count_activity(self, clock: Clock) -> None:
        """Record that something has happened, which ends any drift."""
        self._is_quiet = False
        self._activity += 1
        if clock and self._is_grouped is None:
            self._is_grouped = self._heads_groups(clock)

    def _heads_groups(self, clock: Clock) -> bool:
        """A lone clock heads no groups if it is not a scope, or if it runs on before anything happens."""
        return len(clock) > 1 or any(self._starts[name] == 1 for name in clock)

    def _cross_scope(self, event: e.ScopeStart | e.ScopeEnd) -> None:
        """The open entry is closed at a scope's edge, unless it is a drift."""
        if isinstance(event, e.ScopeStart):
            is_break = not self._is_quiet or not self._starts
            self._starts[event.scope] += 1
            self._activity_at_start.append(self._activity)
        else:
            is_break = not self._activity_at_start or self._activity_at_start.pop() != self._activity
        if is_break:
            self._open = None
        self._is_quiet = True

    def _end_turn(self, event: e.TurnEnd) -> None:
        if event.postponed:
            self._begin("postponement", event, event.actor)
        elif self._turn and not self._has_acted:
            if self._open is self._turn:
                self._turn.kind = "pass"
            else:
                self._begin("pass", event, event.actor)
        self._turn = self._open = None

    def _add_action(self, event: e.Action | e.Resolve, depth: int) -> None:
        """An action is taken, or a waiting one lands."""
        early = self._before_action[0] if self._before_action == (self._open, depth) and self._before_action else None
        outer = self._under_way.get(depth - 1)
        is_own = self._turn is not None and self._turn.actor == event.actor
        self._has_acted |= is_own
        if isinstance(event, e.Resolve):
            reveals = [] if early else self._take_own_reveal(event)
            entry = self._begin("landing", event, event.actor, self._waiting.pop(event.id or 0, None))
            entry.details += reveals
            entry.ended = self._waits.end(event)
        else:
            is_reaction = depth > 1 or (self._turn is not None and not is_own)
            entry = self._begin("reaction" if is_reaction else "action", event, event.actor, outer)
            entry.named = self._waits.named_by(event)
        entry.depth = outer.depth + 1 if outer else 0
        self._under_way[depth] = entry
        if early:
            self._entries.remove(early)
            entry.details, entry.waiting = early.details, early.waiting

    def _take_own_reveal(self, landing: e.Resolve) -> list[tuple[int, e.Event]]:
        """An action that is revealed as it comes up has no entry yet, so that went to the one before."""
        details = self._open.details if self._open and self._open.kind != "outcome" else []
        last = details[-1][1] if details else None
        is_own = isinstance(last, e.RevealAction) and (last.id, last.depth) == (landing.id, landing.depth)
        return [details.pop()] if is_own else []

    def _add_wait_or_resolve(self, event: e.Wait | e.Resolve, depth: int) -> None:
        origin = self._under_way.get(depth)
        if origin and isinstance(event, e.Wait):
            origin.wait, self._waiting[event.id] = event if origin is self._open else None, origin
            if isinstance(origin.event, e.Action):
                self._waits.begin(origin.event, event)
        if origin is None or origin is not self._open:
            self._begin_outcome(event, event.actor, origin)

    def _begin_outcome(self, event: e.Event, actor: str | None, origin: Entry | None) -> Entry:
        entry = self._begin("outcome", event, actor, origin)
        entry.depth = origin.depth + 1 if origin else 0
        return entry

    def _cancel(self, event: e.Cancel, depth: int) -> None:
        if event.id is None:
            origin = above = next((each for each in reversed(self._under_way.values()) if _is_same(each, event)), None)
        else:
            origin, above = self._waiting.pop(event.id, None), self._under_way.get(depth)
        entry = self._begin("cancel", event, event.actor, origin)
        entry.depth, entry.ended = above.depth + 1 if above else 0, self._waits.end(event)

    def _add_detail(self, event: e.Event, depth: int) -> None:
        if isinstance(event, e.Join):
            self.sides[event.who] = self.sides[event.who] if event.who in self._later_sides else event.side
            self.groups[event.who] = event.group or event.who
        elif isinstance(event, e.SideChange):
            self.sides.setdefault(event.who, event.old)
            self._later_sides[event.who] = event.new
        elif isinstance(event, e.RevealAction):
            self._add_combatant(event.actor)
        elif isinstance(event, e.Apply | e.StatusChange | e.Remove | e.Leave):
            self._add_combatant(event.who)
        if not isinstance(event, e.Change):
            (entry := self._entry_for(event, depth)).details.append((self._count, event))
            if isinstance(event, e.Join):
                entry.has_teams = any(side != who for who, side in self.sides.items())
            self._count_activity(event.clock)
            if isinstance(event, e.RevealAction):
                self._waits.reveal(event)
            return
        was_rolled = self._open and any(isinstance(each, e.Roll | e.Draw) for _, each in self._open.details[-1:])
        if self._refills.is_refill(event) and not depth and not was_rolled:
            return  # It shows in what is left after the next payment.
        entry = self._entry_for(event, depth)
        if _is_own_cost(entry, event):
            entry.payments[event.field] = event
        else:
            add_change(entry.details, self._count, event, is_drift=bool(entry.since))

    def _entry_for(self, event: e.Event, depth: int) -> Entry:
        """The entry for whatever caused an event, which is begun if it is not the open one."""
        entry, kind = self._open, self._open and self._open.kind
        if isinstance(event, e.Change) and event.cause == "together":
            return entry if entry and kind == "total" else self._begin("total", event, None)
        if entry and event.rule is None and (kind == "ruling" or (kind == "start" and _is_status(event))):
            return entry
        if depth and not self._is_after_ruling:
            return self._within_action(event, depth)
        if entry and kind == "automatic" and isinstance(event, e.Change) and self._is_quiet:
            return self._extend_drift(entry, event.clock)
        if entry and kind in ("turn", "automatic") and entry.clock == event.clock and not entry.since:
            return entry
        return self._begin("automatic", event, None)

    def _within_action(self, event: e.Event, depth: int) -> Entry:
        entry = self._open
        if action := self._under_way.get(depth):
            is_open = entry is action or (entry and entry.kind == "outcome" and entry.origin is action)
            return entry if entry and is_open else self._begin_outcome(event, action.actor, action)
        if self._before_action is None or self._before_action != (entry, depth):
            self._before_action = self._begin("automatic", event, None), depth
            self._count_activity(event.clock)
        return self._before_action[0]

    def _extend_drift(self, entry: Entry, clock: Clock) -> Entry:
        """Stretch an entry to a later time. It keeps only the clocks that run all through it."""
        kept = {name: each for name, each in clock.items() if name in entry.clock}
        starts = self._starts_of(kept)
        moved = {name: entry.clock[name] for name in kept if starts[name] != entry.starts[name]}
        entry.clock, entry.starts, entry.since = kept, starts, moved | entry.since
        return entry


def _is_status(event: e.Event) -> bool:
    return isinstance(event, e.Apply) and not event.effect


def _is_own_cost(entry: Entry, change: e.Change) -> bool:
    """An action's cost is its first payment from that pool. Any other was made by a step."""
    is_due = isinstance(entry.event, e.Action) and bool(entry.event.cost.get(change.field))
    return change.cause == "cost" and is_due and change.field not in entry.payments


def _is_same(entry: Entry, cancel: e.Cancel) -> bool:
    return isinstance(entry.event, e.Action) and (entry.actor, entry.event.action) == (cancel.actor, cancel.action)


def side_numbers(sides: Mapping[str, str], order: Iterable[str] = ()) -> dict[str, int]:
    """Each combatant's side as a number, in the order that the sides first appear. Colours and lanes go by it."""
    numbers = {side: number for number, side in enumerate(dict.fromkeys([*order, *sides.values()]))}
    return {name: numbers[side] for name, side in sides.items()}


def timeline_of(events: list[e.Event]) -> tuple[Timeline, list[Entry]]:
    timeline = Timeline()
    for event in events:
        timeline.add(event)
    return timeline, timeline.take_entries(everything=True)
