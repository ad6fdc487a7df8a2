"""Estimates with 95% confidence intervals."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
# With fewer fights, the normal curve is too poor a guide to call a difference real.
FEWEST_TO_JUDGE = 30


@dataclass(frozen=True)
class Estimate:
    """A measured `value`, and the interval from `low` to `high` that holds the true one 95 times in 100."""

    value: float
    low: float
    high: float

    def to_json(self) -> dict[str, float]:
        return {"value": self.value, "low": self.low, "high": self.high}


def rate(hits: int, fights: int) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    seen, pull = hits / fights, _Z**2 / fights
    centre = (seen + pull / 2) / (1 + pull)
    margin = _Z * sqrt(seen * (1 - seen) / fights + pull / (4 * fights)) / (1 + pull)
    return Estimate(seen, centre - margin if hits else 0.0, centre + margin if hits < fights else 1.0)


def mean(total: int, squares: int, fights: int, divisor: int = 1) -> Estimate:
    """The mean of some values over `divisor`, from their sum and the sum of their squares."""
    value, margin = total / fights, _student(fights - 1) * _standard_error(total, squares, fights)
    return Estimate(value / divisor, (value - margin) / divisor, (value + margin) / divisor)


def change_of_rate(total: int, squares: int, fights: int, widest: int, divisor: int = 1) -> Estimate:
    """The mean of paired differences, each between `-widest` and `widest`.

    Following Bonett and Price, one extreme pair is added each way, so that a few agreeing pairs do not pass for proof.
    """
    padded = fights + 2
    centre = total / padded
    margin = _Z * sqrt(squares + 2 * widest**2 - total * centre) / padded
    value = total / fights
    low, high = max(min(centre - margin, value), -widest), min(max(centre + margin, value), widest)
    return Estimate(value / divisor, low / divisor, high / divisor)


def _student(freedom: int) -> float:
    """Student's t in place of `_Z`, by Abramowitz and Stegun's series 26.7.5, which is poor below 3."""
    if freedom < 3:
        return 4.303 if freedom == 2 else 12.706
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))


def _standard_error(total: int, squares: int, fights: int) -> float:
    return sqrt((fights * squares - total**2) / max(fights - 1, 1)) / fights
