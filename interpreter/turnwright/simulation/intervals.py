"""Estimates with confidence intervals."""

from dataclasses import dataclass
from math import pi, sqrt, tan
from statistics import NormalDist

from turnwright.records import Record

# The significance level: how often an interval may miss the true value.
RISK = 0.05
# With fewer fights, the normal curve is too poor a guide to call a difference real.
MIN_SAMPLE_SIZE = 30
# The spread of two imagined fights, one a unit above the mean and one a unit below.
_LEAST_SPREAD = 2


@dataclass(frozen=True)
class Estimate(Record):
    """A measured `value`, and the interval from `low` to `high` that holds the true one 95 times in 100."""

    value: float
    low: float
    high: float


def rate(hits: int, fights: int, risk: float = RISK) -> Estimate:
    """Wilson's interval, which is accurate even near 0 and 1."""
    z = NormalDist().inv_cdf(1 - risk / 2)
    observed, weight = hits / fights, z**2 / fights
    centre = (observed + weight / 2) / (1 + weight)
    margin = z * sqrt(observed * (1 - observed) / fights + weight / (4 * fights)) / (1 + weight)
    return Estimate(observed, centre - margin if hits else 0.0, centre + margin if hits < fights else 1.0)


def mean(total: float, squares: float, fights: int) -> Estimate:
    """The mean of some numbers, from their sum and the sum of their squares. The interval always has some width."""
    return _t_interval(total, max(_spread(total, squares, fights), _LEAST_SPREAD), fights, RISK)


def change(total: int, squares: int, fights: int, risk: float = RISK, unit: int = 1) -> Estimate:
    """The mean of paired differences, in which one fight that goes another way counts for `unit`.

    After Bonett and Price, one such fight is added each way, so that a few rare differences do not pass for proof.
    """
    return _t_interval(total, _spread(total, squares, fights) + _LEAST_SPREAD * unit**2, fights, risk)


def _spread(total: float, squares: float, fights: int) -> float:
    """The sum of squared distances from the mean. A single fight shows none, so its whole size is in doubt."""
    return (fights * squares - total**2) / fights if fights > 1 else squares


def _t_interval(total: float, spread: float, fights: int, risk: float) -> Estimate:
    value, freedom = total / fights, max(fights - 1, 1)
    margin = _t_quantile(freedom, risk) * sqrt(spread / freedom / fights)
    return Estimate(value, value - margin, value + margin)


def _t_quantile(freedom: int, risk: float) -> float:
    """Student's t: exact up to 2, and from there by Abramowitz and Stegun's series 26.7.5."""
    if freedom < 3:
        return 1 / tan(pi * risk / 2) if freedom == 1 else (1 - risk) * sqrt(2 / (risk * (2 - risk)))
    z = NormalDist().inv_cdf(1 - risk / 2)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))
