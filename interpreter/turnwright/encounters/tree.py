"""An encounter's values with their places, in one form whether they came from a file or from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Span

_LONGEST_ID = 256  # bits


@dataclass(slots=True)
class Node:
    """`value` is None, a single value, a list of nodes, or `Pairs`. A file's single values are all text."""

    value: Any
    span: Span | None = None
    quoted: bool = False
    holds_anchor: bool = False
    dice: str | None = None  # of a `count` that is rolled, whose `value` is then the most that it can be

    @property
    def is_single(self) -> bool:
        return isinstance(self.value, str | int)

    @property
    def items(self) -> list["Node"]:
        return self.value if type(self.value) is list else []

    @property
    def pairs(self) -> "Pairs":
        return self.value if isinstance(self.value, Pairs) else _NO_PAIRS

    @property
    def size(self) -> int:
        """How many keys and values it holds, with its aliases expanded."""
        return 1 + sum(each.size for each in self.items) + sum(key.size + value.size for key, value in self.pairs)

    def __getitem__(self, key: str) -> "Node":
        """The value under a key, or an empty node."""
        return next((value for name, value in self.pairs if name.value == key), _NOTHING)


class Pairs(list[tuple[Node, Node]]):
    """Keys and their values. Unlike a dict, it keeps a repeated key, so that it can be reported."""


_NO_PAIRS = Pairs()
_NOTHING = Node(None)


def tree_of(data: object, limits: Limits, where: str) -> Node:
    """The tree of a host's Python data. `where` names it in messages."""
    values = 0

    def convert(value: object, depth: int) -> Node:
        nonlocal values
        values += 1
        if values > limits.yaml_nodes:
            raise TurnwrightError(limits.exceeded("yaml_nodes", f"{where} has too many values"))
        if isinstance(value, str):
            if len(value) > limits.list_size:
                raise TurnwrightError(limits.exceeded("list_size", f"{where} has a text that is too long"))
            return Node(value, quoted=True)
        if isinstance(value, int):
            if abs(value) > limits.number:
                raise TurnwrightError(limits.exceeded("number", f"{where} has a number that is too large"))
            return Node(value)
        if isinstance(value, Number):
            return Node(str(value))
        if depth > limits.nesting:
            raise TurnwrightError(limits.exceeded("nesting", f"{where} is nested too deeply"))
        if isinstance(value, Mapping):
            pairs = ((key, _id_as_text(each) if depth == 1 and key == "id" else each) for key, each in value.items())
            return Node(Pairs((convert(key, depth + 1), convert(each, depth + 1)) for key, each in pairs))
        if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
            return Node([convert(each, depth + 1) for each in value])
        # The schema refuses a bare object, and unlike the host's own it is safe to describe.
        return Node(None if value is None else object())

    return convert(data, 1)


def _id_as_text(given: object) -> object:
    """A chat service's ids are far larger than any number in a fight."""
    return str(given) if type(given) is int and given.bit_length() <= _LONGEST_ID else given
