"""Finding the value of a sweep that gives a side some wanted odds."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise

from turnwright.engine.runtime.values import plain
from turnwright.simulation.data import Target
from turnwright.simulation.intervals import Estimate

Number = int | Fraction


def values_between(rates: Mapping[Number, float], wanted: float, rate_at: Callable[[int], float | None]) -> list[int]:
    """The whole numbers that halving tries, where the rate first passes the wanted one between two swept values.

    It stops at one that the rules do not allow, which has no rate.
    """
    tried: list[int] = []
    if crossing := _crossing(rates, wanted):
        low, high = crossing
        is_rising = rates[low] < rates[high]
        while low < (middle := int((low + high) // 2)) < high and (rate := rate_at(middle)) is not None:
            tried.append(middle)
            low, high = (middle, high) if (rate < wanted) == is_rising else (low, middle)
    return tried


def _crossing(rates: Mapping[Number, float], wanted: float) -> tuple[Number, Number] | None:
    return next(((a, b) for a, b in pairwise(sorted(rates)) if (rates[a] - wanted) * (rates[b] - wanted) < 0), None)


def find_target(side: str, wanted: float, rates: Mapping[Number, Estimate]) -> Target:
    nearest = min(rates, key=lambda value: abs(rates[value].value - wanted))
    fitting = sorted(value for value, rate in rates.items() if rate.low <= wanted <= rate.high)
    crossing = _crossing({value: rate.value for value, rate in rates.items()}, wanted)
    value = min(fitting, key=lambda each: abs(rates[each].value - wanted), default=None)
    return Target(
        side=side,
        wanted=wanted,
        value=plain(value),
        nearest=plain(nearest if value is None else value),
        rate=rates[nearest if value is None else value],
        within_noise=tuple(plain(each) for each in fitting if each != value),
        between=(plain(crossing[0]), plain(crossing[1])) if crossing and value is None else None,
    )
