"""What a simulation found, as plain records."""

from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from turnwright.events import Plain
from turnwright.records import Record
from turnwright.simulation import intervals
from turnwright.simulation.intervals import Estimate
from turnwright_dsl.diagnostics import Diagnostic


class ResultData(Record):
    """All that a report is made from: the data of a summary, a comparison or a sweep."""


@dataclass(frozen=True)
class Length(Record):
    """How long fights last in one unit. `counts` maps each length, in rising order, to its number of fights.

    Those lengths are whole. For an exact clock they are rounded, and the mean is that of the `unrounded`.
    """

    unit: str
    counts: dict[int, int]
    unrounded: dict[float, int] | None = None

    @property
    def mean(self) -> Estimate:
        counts = (self.unrounded or self.counts).items()
        total, squares = (sum(length**power * fights for length, fights in counts) for power in (1, 2))
        found = intervals.mean(total, squares, sum(self.counts.values()))
        # Only a clock that runs below zero can have a mean there.
        return found if min(counts)[0] < 0 else replace(found, low=max(found.low, 0.0))

    def percentile(self, percent: int) -> int:
        """The least length that this share of the fights did not go past."""
        if not 0 <= percent <= 100:
            raise ValueError("a percentile is from 0 to 100")
        wanted, running = percent * sum(self.counts.values()), accumulate(self.counts.values())
        return next(length for length, so_far in zip(self.counts, running, strict=True) if 100 * so_far >= wanted)

    def to_json(self) -> dict[str, Any]:
        spread = {"least": 0, "p10": 10, "median": 50, "p90": 90, "most": 100}
        return {
            "mean": self.mean.to_json(),
            **{name: self.percentile(percent) for name, percent in spread.items()},
            "counts": {str(length): fights for length, fights in self.counts.items()},
        }


@dataclass(frozen=True)
class CombatantSummary(Record):
    """Means for one fight. `time_under` is the share of their time in the fight for which they held each status.

    `fights` is how many they were in, which for someone who is summoned may be only some.
    """

    side: str
    survival: Estimate
    turns: float
    actions: dict[str, float]
    spent: dict[str, float]
    applied: dict[str, float]
    time_under: dict[str, float]
    fights: int


@dataclass(frozen=True)
class Replay(Record):
    """A fight worth a look: `run` plays it again from `seed`. `errors` are those of one that failed."""

    seed: int
    note: str | None = None
    errors: tuple[Diagnostic, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"seed": self.seed, "note": self.note, "errors": [each.to_json() for each in self.errors]}


@dataclass(frozen=True)
class FoundTactics(Record):
    """For some members of a side. `added` and `dropped` say how its lines differ from those that they had."""

    name: str
    side: str
    members: tuple[str, ...]
    lines: tuple[str, ...]
    added: tuple[str, ...]
    dropped: tuple[str, ...]
    share: float  # of the fights, which is below 1 if the side mixes several


@dataclass(frozen=True)
class FoundRules(Record):
    """`text` declares the `tactics`, for a rule file. A side that has none plays as it was given."""

    tactics: tuple[FoundTactics, ...] = ()
    text: str = ""


# How the sides' counters to one another ended. In a circle, each of some tactics beats another, so the sides mix them.
Settling: TypeAlias = Literal["settled", "circle", "unsettled"]


@dataclass(frozen=True)
class Adaptation(Record):
    settling: Settling
    found: FoundRules


@dataclass(frozen=True)
class SummaryData(ResultData):
    """The wins, `draws`, `cut_off` and `failed` add up to `fights`. `stopped` are the draws that reached `stop_after`.

    The fights' seeds count up from `first_seed`. `lengths` is keyed by plural names, with the main time unit first.
    """

    title: str
    rules: str
    options: dict[str, Plain]
    seed: int
    first_seed: int
    fights: int
    interrupted: bool
    wins: dict[str, int]
    draws: int
    stopped: int
    cut_off: int
    failed: int
    lengths: dict[str, Length]
    combatants: dict[str, CombatantSummary]
    replays: dict[str, Replay]  # the `longest`, and the first `draw`, `cut_off` and `failed` if there were any
    tactics: dict[str, str] = field(compare=False)  # what played each combatant: a name, or else a few words
    run_command: str | None = None  # what plays one of these fights again, given a `--seed`
    adapted: Adaptation | None = None

    @property
    def win_rates(self) -> dict[str, Estimate]:
        return {side: intervals.rate(wins, self.fights) for side, wins in self.wins.items()}

    @property
    def length(self) -> Length:
        return next(iter(self.lengths.values()))


@dataclass(frozen=True)
class Change(Estimate):
    """A difference, measured seed by seed. It is `significant` if it is more than noise."""

    significant: bool


Shape: TypeAlias = Literal["flat", "line", "curve", "step", "peak", "dip", "varies"]


@dataclass(frozen=True)
class Trend(Record):
    """How one measure moves over a sweep. It is `flat` if it moves by no more than noise."""

    shape: Shape
    highest: Plain  # the swept value at which the measure is `most`
    lowest: Plain  # and that at which it is `least`
    most: float
    least: float
    gap: Change
    near_highest: tuple[Plain, ...]  # the values at which it is within noise of `most`
    near_lowest: tuple[Plain, ...]
    step: tuple[Plain, Plain] | None  # the two values on either side of a `step`


ChangeOrTrend = TypeVar("ChangeOrTrend", Change, Trend)


@dataclass(frozen=True)
class Measures(Record, Generic[ChangeOrTrend]):
    """A change or a trend for each side's win rate, for each mean length, and for the rate of each other way to end."""

    wins: dict[str, ChangeOrTrend]
    draws: ChangeOrTrend
    lengths: dict[str, ChangeOrTrend]
    cut_off: ChangeOrTrend
    failed: ChangeOrTrend


Difference: TypeAlias = Measures[Change]


@dataclass(frozen=True)
class Unused(Record):
    """Something that was changed, and why it played no part in any fight."""

    name: str
    reason: str


@dataclass(frozen=True)
class ComparisonData(ResultData):
    """`difference` is `other` less `base`, and `label` says what sets `other` apart.

    They are `identical` if every fight came out the same both ways.
    """

    label: str
    base: SummaryData
    other: SummaryData
    difference: Difference
    unused: tuple[Unused, ...]
    identical: bool


@dataclass(frozen=True)
class Target(Record):
    """`value` gives the `wanted` win rate, within noise. If none does, the rate may jump past that `between` two."""

    side: str
    wanted: float
    value: Plain
    nearest: Plain
    rate: Estimate  # at the nearest value
    within_noise: tuple[Plain, ...]
    between: tuple[Plain, Plain] | None


@dataclass(frozen=True)
class SweepData(ResultData):
    """A summary for each value, and how each differs from the first."""

    what: str
    values: tuple[Plain, ...]
    summaries: tuple[SummaryData, ...]
    differences: tuple[Difference | None, ...]
    per_point: Difference | None  # the least-squares slope, if the values are numbers
    trends: Measures[Trend]
    identical_groups: tuple[tuple[Plain, ...], ...]  # values at which every fight came out the same
    unused: tuple[Unused, ...]
    target: Target | None = None

    @property
    def identical(self) -> bool:
        return any(len(group) == len(self.values) for group in self.identical_groups)
