"""What a playtest found, as plain records."""

from dataclasses import dataclass, field
from typing import Literal

from turnwright.events import Plain
from turnwright.records import Record
from turnwright.simulation.data import Change, FoundRules, FoundTactics, ResultData, Settling
from turnwright.simulation.intervals import Estimate


@dataclass(frozen=True)
class Finding(Record):
    code: str
    message: str


@dataclass(frozen=True)
class RuleLine(Record):
    file: str
    line: int
    text: str


@dataclass(frozen=True)
class ExploitReport(Record):
    """After the `opening`, the `sequence` can be repeated for ever. The text of `encounter` replays it."""

    side: str
    actions: tuple[str, ...]
    message: str
    advice: str
    opening: tuple[str, ...]
    sequence: tuple[str, ...]
    rules: tuple[RuleLine, ...]
    encounter: str


@dataclass(frozen=True)
class Odds(Record):
    """`unfinished` fights were given up for their length. `error` is that of the first which `failed`."""

    wins: dict[str, Estimate]
    draws: Estimate
    unfinished: Estimate
    failed: Estimate
    error: str | None
    turns: float  # in an average fight


@dataclass(frozen=True)
class KeyLine(Record):
    """`new_action` is what it tries, if the given tactics try only other actions."""

    line: str
    is_added: bool
    new_action: str | None
    win_rate: Estimate


@dataclass(frozen=True)
class Improvement(Record):
    """One side's best against the others' given tactics. With no real gain, it has no `tactics`.

    `key_line` is the one that gains the most if it alone is added or dropped.
    `secret_lines` are the given lines that may read a secret, which the found ones never do.
    """

    side: str
    before: Estimate
    after: Estimate
    gain: Change
    tactics: tuple[FoundTactics, ...]
    key_line: KeyLine | None = None
    secret_lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class BestPlay(Record):
    """Where the sides' counters to one another ended."""

    settling: Settling
    odds: Odds
    tactics: tuple[FoundTactics, ...]
    counters: int


Use = Literal["used", "sometimes", "stand-in", "never"]


@dataclass(frozen=True)
class ActionWorth(Record):
    """What a side loses if it may not take an action, and adapts.

    Only one that the side's best tactics have is `used`, and has a worth. It is used `sometimes` if tactics that were
    found earlier had it, and is a `stand-in` if the side took it only when another action was forbidden.
    """

    action: str
    use: Use
    loss: Change | None = None
    without: Estimate | None = None
    stand_ins: tuple[str, ...] = ()  # what the side turned to
    rivals: tuple[str, ...] = ()  # what the same members could take to the same end


@dataclass(frozen=True)
class SideWorth(Record):
    """`against` says whose tactics the side faced, since against the best it may have too few wins to lose.

    It has a `counter` if forbidding actions led to clearly better tactics than any that had been found.
    """

    side: str
    against: Literal["best", "given"]
    win_rate: Estimate
    actions: tuple[ActionWorth, ...]
    counter: tuple[FoundTactics, ...] = ()


@dataclass(frozen=True)
class SideTiming(Record):
    """The changes to a side's win rate if all of it goes first, or if one member has one more turn at the start."""

    side: str
    win_rate: Estimate
    going_first: Change
    one_more_turn: Change


@dataclass(frozen=True)
class Timing(Record):
    under: Literal["best", "given"]
    sides: tuple[SideTiming, ...]


@dataclass(frozen=True)
class PlaytestData(ResultData):
    """A part is empty or None if it was not asked for, cannot be measured, or was not reached in time."""

    title: str
    rules: str
    options: dict[str, Plain]
    seed: int
    side: str | None
    fights: int  # behind each figure
    played: int = 0  # in all
    interrupted: bool = False
    had_scripts: bool = False
    most_turns: int = 0
    as_given: Odds | None = None
    exploits: tuple[ExploitReport, ...] | None = None
    improvements: tuple[Improvement, ...] = ()
    best_play: BestPlay | None = None
    worth: tuple[SideWorth, ...] = ()
    never_legal: tuple[str, ...] = ()
    timing: Timing | None = None
    found: FoundRules = field(default_factory=FoundRules)  # the latest tactics of every side
