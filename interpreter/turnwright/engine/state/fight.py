"""A running fight, and the host that answers its questions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from turnwright.engine.state.journal import Journal
from turnwright.engine.state.program import Program
from turnwright.engine.state.questions import Question
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.records import (
    ActionUse,
    Combatant,
    Entry,
    FreeNote,
    GivenTurn,
    Group,
    ResolvedDuration,
    Side,
    StatusCopy,
    Timer,
)
from turnwright.engine.state.setup import Entrant, Lineup, Located
from turnwright.engine.state.tally import TallyTable
from turnwright.events import Event
from turnwright_dsl.source import Span

NEVER = 2**62
# The phases of a scope or a turn. While it is closing, its last hooks run.
CLOSED, OPEN, CLOSING = range(3)
# By level, where a fight lists the holders of values who are still in it.
ROSTERS = {"combatant": "roster", "group": "groups", "side": "sides"}


# Runs from one safe point to the next, and returns the function for that one.
Position = Callable[["Fight"], Any]


class Fight:
    __slots__ = (
        "actor",
        "autopilot",
        "batch",
        "bestiary",
        "by_name",
        "clock_entry",
        "closing",
        "commands",
        "depth",
        "entrants",
        "entries",
        "entry_limit",
        "everyone",
        "extensions",
        "flow_names",
        "following",
        "given_turns",
        "given_values",
        "groups",
        "groups_by_name",
        "host",
        "idle_since",
        "ids",
        "interrupted_actions",
        "lineup",
        "log",
        "moves",
        "note",
        "notes",
        "outcome",
        "postponed",
        "program",
        "random",
        "random_choices",
        "randomness",
        "real_dice",
        "referee_rolls",
        "roster",
        "rule",
        "search_steps",
        "secrecy",
        "secret_stats",
        "selecting",
        "serial",
        "setting_up",
        "shared_stats",
        "sides",
        "sides_by_name",
        "starting",
        "steps_left",
        "stop_count",
        "stop_key",
        "tallies",
        "targets",
        "timers",
        "title",
        "together",
        "turn_name",
        "turn_over",
        "turn_phase",
        "turns",
        "unasked_turns",
        "under_way",
        "waiting",
        "whenevers_due",
        "winner",
    )

    def __init__(self, program: Program, host: Host, randomness: Randomness) -> None:
        self.program = program
        self.host = host
        self.randomness = randomness
        self.random = randomness.next
        self.title: str | None = None
        self.real_dice = False
        self.referee_rolls: tuple[Located[int], ...] = ()
        self.random_choices = 0  # choices made by random tactics, which leave the dice alone

        # Snapshots share these, so each is replaced and never changed. A combatant is known there by name.
        self.autopilot: dict[str, bool] = {}  # by the folded name of a side or a combatant, `gm` or `end`
        self.unasked_turns: list[str] = []  # whose turns have ended themselves since the last answer
        self.targets: dict[str, dict[str, list[str]]] = {}  # whom each can reach, by the key of an action
        self.secret_stats: dict[str, list[str]] = {}  # the keys of the values that each keeps from other sides
        self.ids: dict[str, str] = {}  # the host's own
        self.moves: dict[str, list[str]] = {}  # `before` or `after`, and whom; the latest move is last
        self.following: list[list[str]] = []  # who is still to go in the place last picked, each with a line's key
        self.bestiary: dict[str, Any] = {}
        self.shared_stats: dict[str, Any] = {}  # given for sides, groups and the fight, until they have been set up

        self.entrants: tuple[Entrant, ...] = ()  # until they have been set up
        self.lineup: Lineup | None = None  # the same entrants, if they have been read for an earlier fight
        self.tallies: TallyTable | None = None
        self.everyone: list[Combatant] = []  # in listed order, with those who have left
        self.by_name: dict[str, Combatant] = {}
        self.sides_by_name: dict[str, Side] = {}
        self.groups_by_name: dict[str, Group] = {}
        self.roster: tuple[Combatant, ...] = ()
        self.groups: tuple[Group, ...] = ()
        self.sides: tuple[Side, ...] = ()

        self.waiting: tuple[ActionUse, ...] = ()
        self.notes: tuple[FreeNote, ...] = ()
        self.timers: dict[str, list[Timer]] = {}
        # The durations that follow a copy's timers.
        self.extensions: dict[StatusCopy, tuple[tuple[ResolvedDuration, ...], ...]] = {}
        self.given_turns: tuple[GivenTurn, ...] = ()
        self.batch: tuple[Entry, ...] = ()  # tied entries that are still to run `together`
        self.together: Journal | None = None
        self.serial = 0

        self.actor: Combatant | None = None
        self.turn_name = ""
        self.turn_phase = CLOSED
        self.turn_over = False
        self.commands = 0  # given by tactics in this turn
        self.turns = 0
        self.entries = 0  # turns, and waiting actions that came up
        self.closing = NEVER  # the depth of the outermost scope that has been told to end

        self.stop_key = ""
        self.stop_count = NEVER
        self.entry_limit = NEVER
        self.idle_since = (0, 0)  # `entries` when the outermost clock last moved, and how often it has moved since
        self.outcome: str | None = None  # finished, stopped or cut_off
        self.winner: Side | None = None
        self.note: str | None = None

        # None of the rest outlives a safe point.
        self.log: list[Event] = []
        self.rule: Span | None = None
        self.steps_left = program.limits.steps
        self.search_steps: tuple[object, int] = None, 0  # a turn, and its steps of looking for legal choices at offers
        self.depth = 0
        self.under_way: tuple[ActionUse, ...] = ()  # outermost first, in rules that need to know
        self.whenevers_due = True  # a `whenever` may have something to say
        self.flow_names: tuple[Any, ...] = ()  # what the flow's steps have named, during a turn that they gave
        self.selecting = False
        self.clock_entry: Entry | None = None  # the one that the clock is read for, in place of one who was moved
        self.secrecy: str | None = None  # who may know, while a value is being worked out for a secret
        self.interrupted_actions = 0  # how many of `under_way` began before the ruling that is being carried out
        self.setting_up = False
        self.starting = ""  # the key of the field whose starting values are being worked out
        self.given_values: dict[tuple[object, str], Any] = {}  # by holder and key, while no bound may cut them
        self.postponed: tuple[Callable[[], None], ...] = ()  # rulings given while starting values were being rolled

    def holders(self, level: str) -> Iterable[Any]:
        """All that keep values of this level, even those who have left."""
        teams: dict[str, Mapping[str, Side]] = {"group": self.groups_by_name, "side": self.sides_by_name}
        return self.everyone if level == "combatant" else teams[level].values() if level in teams else [self]

    def present_holders(self, level: str) -> tuple[Any, ...]:
        return getattr(self, ROSTERS[level]) if level in ROSTERS else (self,)


class Host:
    """Whoever answers. This one leaves everything to the tactics and the seed."""

    is_live = False  # whether people are still to answer, who must not learn the seed
    is_replaying = False  # whether the latest answer was accepted once before, and is only being played again
    actions_tried: Collection[str] = ()  # with open tactics, the only reactions that need be offered

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        """A command, or None to let the ruleset's tactics, or the seed, decide."""
        return None

    def rolls_of_newcomer(self, name: str) -> tuple[Located[int], ...]:
        """The next dice of someone who is just coming in, if they have been fixed."""
        return ()

    def sealed_offer_started(self) -> None:
        """A sealed offer begins."""

    def sealed_offer_ended(self) -> None:
        """Everyone has chosen, in the latest sealed offer."""

    def turn_started(self, fight: Fight, actor: Combatant) -> None:
        pass

    def turn_ended(self, fight: Fight, actor: Combatant) -> None:
        pass
