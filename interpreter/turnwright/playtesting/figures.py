"""Turning a trial's sums into rates and changes."""

from math import hypot

from turnwright.playtesting.data import Odds
from turnwright.simulation import intervals
from turnwright.simulation.adapting.arena import Standing
from turnwright.simulation.data import Change
from turnwright.simulation.intervals import Estimate

# A report has many changes, so each takes less of a risk of being called real by chance.
_RISK = 0.01


def win_rate(standing: Standing, side: str) -> Estimate:
    return intervals.rate(standing.winners[side], standing.fights)


def odds(standing: Standing, sides: list[str]) -> Odds:
    """A side that only a summons brings is there if it ever won."""
    wins = {side: win_rate(standing, side) for side in (*sides, *sorted(filter(None, standing.winners)))}
    rest = (standing.winners[None] - standing.cut_off - standing.failed, standing.cut_off, standing.failed)
    draws, unfinished, failed = (intervals.rate(each, standing.fights) for each in rest)
    return Odds(wins, draws, unfinished, failed, standing.error, standing.turns / standing.fights)


def gain(standing: Standing, sign: int = 1) -> Change:
    """The change of the win rate from the first profile of the trial, seed by seed."""
    found = intervals.change(sign * standing.wins.total, standing.wins.squares, standing.fights, _RISK)
    return _change(found.value, found.low, found.high, standing.fights)


def difference(before: Standing, after: Standing, side: str) -> Change:
    """For fights whose dice fall differently from the start, by Newcombe's method."""
    old, new = (intervals.rate(each.winners[side], each.fights, _RISK) for each in (before, after))
    value = new.value - old.value
    low = value - hypot(new.value - new.low, old.high - old.value)
    return _change(value, low, value + hypot(new.high - new.value, old.value - old.low), after.fights)


def _change(value: float, low: float, high: float, fights: int) -> Change:
    return Change(value, max(low, -1.0), min(high, 1.0), fights >= intervals.MIN_SAMPLE_SIZE and not low <= 0 <= high)
