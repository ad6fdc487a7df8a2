"""Telling which part of the new rules is which of the old, where a part has no name."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from turnwright_dsl.model.steps import Step
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import fold
from turnwright_dsl.trees import descendants

_Part = TypeVar("_Part")
_WORD = re.compile(r'"[^"\n]*"|#.*|\w+|\S')


def paired(old: Iterable[_Part], new: Iterable[_Part], *likenesses: Callable[[_Part], object]) -> dict[_Part, _Part]:
    """From old to new. Each likeness pairs off, in order, the parts that the stricter ones before it have left."""
    old, new = list(old), list(new)
    pairs: dict[_Part, _Part] = {}
    for likeness in likenesses:
        taken = set(pairs.values())
        alike: dict[object, list[_Part]] = {}
        for part in reversed(new):
            if part not in taken:
                alike.setdefault(likeness(part), []).append(part)
        for part in old:
            if part not in pairs and (found := alike.get(likeness(part))):
                pairs[part] = found.pop()
    return pairs


def wording(*spans: Span) -> tuple[str, ...]:
    """What is written there, without comments or layout."""
    return tuple(fold(word) for span in spans for word in _WORD.findall(span.text) if not word.startswith("#"))


def wording_of_steps(steps: Iterable[Step]) -> tuple[str, ...]:
    return wording(*(each.span for step in steps for each in descendants(step, Step)))


def without_numbers(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in words if not word[0].isdigit())
