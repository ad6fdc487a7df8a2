"""What a reference is made of, whatever its format."""

from collections.abc import Iterator
from typing import NamedTuple

from turnwright_dsl.spelling import printable

# `printable` takes this out of every user's text, so only `code` can put it in.
_MARK = "\0"


class Fact(NamedTuple):
    """One thing that the rules say. `quote` is lines of their own text, and `notes` are their author's comments."""

    label: str
    words: str = ""
    notes: tuple[str, ...] = ()
    quote: str = ""
    parts: tuple["Fact", ...] = ()
    is_ranked: bool = False  # whether the parts are numbered


class Entry(NamedTuple):
    """All about one name. `sort` is such as `a status`, and `rule` is where it is declared."""

    title: str
    sort: str
    notes: tuple[str, ...]
    facts: tuple[Fact, ...]
    rule: str = ""


class Section(NamedTuple):
    title: str
    lead: str
    entries: tuple[Entry, ...]


class Reference(NamedTuple):
    """A whole handout or, with no sections, the `entries` for one topic."""

    title: str
    notes: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()


def code(text: str) -> str:
    """A rule's own text, to stand among plain words."""
    return _MARK + printable(text) + _MARK


def pieces(words: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of some words, and whether it is `code`."""
    return ((printable(piece), bool(number % 2)) for number, piece in enumerate(words.split(_MARK)) if piece)
