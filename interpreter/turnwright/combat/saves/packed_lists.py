"""Reading a save's long lists without holding their items as lists and mappings.

Python's garbage collector goes through all that the process holds each time that enough of those have piled up,
which made a long save dearer for each command than a short one. It passes over bytes.
"""

import marshal
import re
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder
from typing import Any

_MARK = re.compile(r"[ \t\n\r]*(.?)[ \t\n\r]*", re.DOTALL)
_decode = JSONDecoder().raw_decode


class PackedList:
    """JSON data that is made afresh each time that it is gone through. Its bytes never come from outside."""

    __slots__ = ("_packed",)

    def __init__(self, items: list[Any]) -> None:
        self._packed = marshal.dumps(items)

    def __iter__(self) -> Iterator[Any]:
        yield from marshal.loads(self._packed)


def read_object(text: str) -> tuple[dict[str, Any], int]:
    """The object that the text starts with, and where it ends. Each list in it is an iterator, to go through once."""
    found: dict[str, Any] = {}
    mark, place, end = _mark(text, 0, "{")
    while mark != "}":
        key, place = _decode(text, place)
        _, place, _ = _mark(text, place, ":")
        found[str(key)], place = _read_list(text, place) if text.startswith("[", place) else _decode(text, place)
        mark, place, end = _mark(text, place, ",", "}")
    return found, end


def _read_list(text: str, place: int) -> tuple[Iterator[Any], int]:
    items: list[bytes] = []
    mark, place, _ = _mark(text, place, "[")
    if text.startswith("]", place):
        return iter(()), place + 1
    while mark != "]":
        item, place = _decode(text, place)
        items.append(marshal.dumps(item))
        mark, place, _ = _mark(text, place, ",", "]")
    return map(marshal.loads, items), place


def _mark(text: str, place: int, *wanted: str) -> tuple[str, int, int]:
    """The next piece of punctuation, where what follows it starts, and where it ends."""
    found = _MARK.match(text, place)
    if not found or found[1] not in wanted:
        raise JSONDecodeError("unexpected text", text, place)
    return found[1], found.end(), found.end(1)
