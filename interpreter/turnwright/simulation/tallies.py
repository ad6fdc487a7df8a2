"""Running totals over fights. All are whole numbers, so they do not depend on how the fights were split up."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import add, mul
from typing import NamedTuple

from turnwright.simulation.data import Replay

WIN, DRAW, STOPPED, CUT_OFF, FAILED = "win", "draw", "stopped", "cut_off", "failed"
LENGTH = "length"
# (WIN, a side), (LENGTH, a time unit's key), or another outcome with "".
Measure = tuple[str, str]
# A weighted sum of encounters, which are given by their numbers. `{0: -1, 1: 1}` is the second less the first.
Weights = Mapping[int, int]


class FightResult(NamedTuple):
    """How one fight came out. It has a length in each of the ruleset's time units."""

    outcome: Measure
    lengths: tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    """The fights of one encounter."""

    outcomes: Counter[Measure]
    lengths: Counter[tuple[int, int]]  # by the time unit's number and the length
    counts: dict[tuple[str, str], list[int]]  # by a combatant's name and side
    firsts: dict[str, Replay]  # by outcome
    longest: tuple[tuple[int, ...], int]  # its lengths and its seed
    joined: Counter[tuple[str, str]]  # the fights that each was in, for those who may not be in all

    def merged(self, later: "Tally") -> "Tally":
        counts = {**self.counts, **later.counts}
        for who in self.counts.keys() & later.counts.keys():
            counts[who] = [*map(add, self.counts[who], later.counts[who])]
        return Tally(
            self.outcomes + later.outcomes,
            self.lengths + later.lengths,
            counts,
            {**later.firsts, **self.firsts},
            later.longest if later.longest[0] > self.longest[0] else self.longest,
            self.joined + later.joined,
        )


@dataclass(frozen=True)
class PairedSums:
    """One measure, added up over the seeds: for each encounter, and for the product of each with those up to it.

    That is enough to give any weighted sum its interval afterwards, in memory that does not grow with the fights.
    """

    totals: list[int]
    products: list[list[int]]

    def merged(self, later: "PairedSums") -> "PairedSums":
        rows = zip(self.products, later.products, strict=True)
        return PairedSums([*map(add, self.totals, later.totals)], [[*map(add, ours, theirs)] for ours, theirs in rows])

    def total(self, weights: Weights) -> int:
        return sum(weight * self.totals[number] for number, weight in weights.items())

    def squares(self, weights: Weights) -> int:
        each = weights.items()
        return sum(one * other * self.products[max(a, b)][min(a, b)] for a, one in each for b, other in each)


def paired_sums(results: Sequence[Sequence[FightResult]], units: Sequence[Sequence[str]]) -> dict[Measure, PairedSums]:
    """Each argument has an item for each encounter: its fights' results, and its time units' keys."""
    columns: dict[Measure, list[list[int]]] = defaultdict(lambda: [[0] * len(own) for own in results])
    for number, (own, keys) in enumerate(zip(results, units, strict=True)):
        for fight, (outcome, lengths) in enumerate(own):
            columns[(DRAW, "") if outcome[0] == STOPPED else outcome][number][fight] = 1
            for key, length in zip(keys, lengths, strict=True):
                columns[LENGTH, key][number][fight] = length
    return {measure: _sums(each) for measure, each in columns.items()}


def _sums(columns: Sequence[Sequence[int]]) -> PairedSums:
    products = [[sum(map(mul, one, other)) for other in columns[: number + 1]] for number, one in enumerate(columns)]
    return PairedSums([*map(sum, columns)], products)


@dataclass(frozen=True)
class Totals:
    """The totals of some seeds, each played in every variant of a study."""

    fights: int
    tallies: tuple[Tally, ...]
    paired: dict[Measure, PairedSums]

    def merged(self, later: "Totals") -> "Totals":
        both = {each: sums.merged(later.paired[each]) for each, sums in self.paired.items() if each in later.paired}
        tallies = tuple(map(Tally.merged, self.tallies, later.tallies))
        return Totals(self.fights + later.fights, tallies, self.paired | later.paired | both)
