"""How numbers and lists are written in reports."""

from math import ceil
from typing import Protocol

from turnwright.simulation.intervals import Estimate

_MOST_EXTRA_PLACES = 12


class Formatter(Protocol):
    """Writes a figure, with `extra` decimal places beyond its usual ones."""

    def __call__(self, value: float, /, extra: int = 0) -> str: ...


def percent(share: float, extra: int = 0) -> str:
    """A share that is not quite none, or not quite all, is never rounded to it."""
    places = 1 + extra
    least = 10 ** -(places + 2)
    if 0 < share < least / 2:
        return f"<{least:.{places}%}"
    return f">{1 - least:.{places}%}" if 1 - least / 2 <= share < 1 else f"{share:.{places}%}"


def whole_percent(share: float) -> str:
    return percent(share, -1)


def points(change: float, extra: int = 0) -> str:
    """A change of a rate, in percentage points."""
    return f"{100 * change:+z.{1 + extra}f}"


def amount(value: float, extra: int = 0) -> str:
    return "<0.01" if 0 < value < 0.005 and not extra else f"{value:z,.{2 + extra}f}"


def signed(change: float, extra: int = 0) -> str:
    return f"{change:+z,.{2 + extra}f}"


def interval(estimate: Estimate, write: Formatter) -> str:
    """It has enough decimal places to show that it has a width, and whether it leaves out zero."""
    low, high = estimate.low, estimate.high
    extra = _extra_places(write, [low, high] if low <= 0 <= high else [0, low, high])
    return f"{write(low, extra)} to {write(high, extra)}"


def size(change: float, write: Formatter) -> str:
    """How large a change is, without its sign. It is never rounded to nothing."""
    return write(abs(change), _extra_places(write, [0, abs(change)])).removeprefix("+")


def points_at_most(change: float) -> str:
    """A bound on the change of a rate, rounded up so that it stays one."""
    return f"{ceil(1000 * change) / 10:.1f}"


def _extra_places(write: Formatter, values: list[float]) -> int:
    """How many more decimal places it takes to tell the values apart."""
    tried = range(_MOST_EXTRA_PLACES)
    return next((extra for extra in tried if len({write(each, extra) for each in values}) == len(values)), 0)
