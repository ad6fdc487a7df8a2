"""Numbers and lists, which a change moves by some amount."""

from collections import Counter
from fractions import Fraction
from typing import Any


def is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


def differ_by_an_amount(old: object, new: object) -> bool:
    return (is_number(old) and is_number(new)) or type(old) is type(new) is tuple


def overlap(one: int, other: int) -> int:
    """The smaller of two amounts that point the same way, or else none."""
    return min(one, other, key=abs) if one * other > 0 else 0


def moved_alike(value: Any, old: Any, new: Any) -> Any:
    """A number or a list, moved by the amount that lies between two others."""
    if is_number(value):
        return value + new - old
    return new if value == old else (*_without(value, _without(old, new)), *_without(new, old))


def moved_as_both(start: Any, one: Any, other: Any) -> Any:
    """A number or a list, moved only as far as two others both differ from it."""
    if one == other:
        return one
    if is_number(start):
        return start + overlap(one - start, other - start)
    dropped = _in_both(_without(start, one), _without(start, other))
    return (*_without(start, dropped), *_in_both(_without(one, start), _without(other, start)))


def _in_both(one: tuple[Any, ...], other: tuple[Any, ...]) -> tuple[Any, ...]:
    return _without(one, _without(one, other))


def _without(items: tuple[Any, ...], unwanted: tuple[Any, ...]) -> tuple[Any, ...]:
    """Without one copy of each unwanted item."""
    left, kept = Counter(unwanted), []
    for item in items:
        left[item] -= 1
        kept += [item] if left[item] < 0 else []
    return tuple(kept)
