"""The questions that the parse table can answer, and the tree that it makes of a file's words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from turnwright_dsl.syntax.table import Production, Table, load_table

NAME, LINE_END, END = "NAME", "_NL", "$END"

# The parser's states as a linked list, top first, so that trying a repair copies nothing.
Stack = tuple[int, Any]

# A line that ends in one of these goes on, so they are never names.
JOINING_WORDS = frozenset({"and", "or"})


class Lexeme(NamedTuple):
    """A word, sign or comment. `key` is a keyword's or sign's spelling in lower case, and otherwise empty."""

    terminal: str
    key: str
    start: int
    end: int
    first: bool = False  # on its line
    indent: int = 0  # of its line
    may_be_name: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Tree:
    """A rule of the grammar as it was matched, with its place in the text."""

    label: str
    children: list[Any]
    start: int
    end: int


class Grammar:
    """Walks Lark's table. The words come from lexing.py, which never gives up on a file."""

    def __init__(self, table: Table) -> None:
        self.patterns, self.spellings = table["patterns"], table["spellings"]
        self.terminals = {spelling: terminal for terminal, spelling in self.spellings.items()}
        self._moves, self._beginnings, self._endings = table["moves"], table["beginnings"], table["endings"]
        # Every value climbs a dozen rules that only hand it on, and those build nothing.
        self._reductions = [
            (each["rule"], each["length"], None if _hands_on(each) else each) for each in table["productions"]
        ]

    def tree(self, start: str, text: str, lexemes: Iterable[Lexeme]) -> Tree | None:
        """The tree for lexemes that finish with `END`, read as `lexing.readings` reads them, if they fit."""
        moves, reductions = self._moves, self._reductions
        # Each level also holds a value, and the place where that starts.
        stack: Any = self.beginning(start)
        reached = 0
        for terminal, key, first, last, _, _, may_be_name in lexemes:
            if may_be_name and terminal != NAME and self.advance(stack, terminal) is None:
                terminal, key = NAME, ""
            while (move := moves[stack[0]].get(terminal)) is not None and move < 0:
                rule, length, production = reductions[~move]
                if production is None:
                    _, stack, value, since = stack
                else:
                    parts, since = [None] * length, reached
                    while length:
                        length -= 1
                        _, stack, parts[length], since = stack
                    value = _built(production, parts, since, reached)
                stack = moves[stack[0]][rule], stack, value, since
            if move is None:
                return stack[2] if terminal == END and stack[0] in self._endings else None
            stack, reached = (move, stack, key or text[first:last], first), last
        return None

    def beginning(self, start: str) -> Stack:
        return self._beginnings[start], None

    def advance(self, stack: Stack, terminal: str) -> Stack | None:
        """The stack after one more terminal, or None if that cannot come next. No tree is built."""
        moves, reductions = self._moves, self._reductions
        while (move := moves[stack[0]].get(terminal)) is not None:
            if move >= 0:
                return move, stack
            rule, length, _ = reductions[~move]
            while length:
                stack, length = stack[1], length - 1
            stack = moves[stack[0]][rule], stack
            if terminal == END and stack[0] in self._endings:
                return stack
        return None

    def expected(self, stack: Stack) -> list[str]:
        """The terminals that can come next."""
        return sorted(each for each in self._moves[stack[0]] if each.isupper() and self.advance(stack, each))

    @cached_property
    def block_beginnings(self) -> tuple[Stack, ...]:
        """A stack just inside each sort of block, for reading a block whose heading is broken."""
        inside = [stack for symbol, stack in self.situations() if symbol == self.terminals["{"]]
        return tuple({stack[0]: stack for stack in reversed(inside)}.values())

    def situations(self) -> Iterator[tuple[str, Stack]]:
        """Each move in the table, with the shortest stack that makes it."""
        waiting, seen = [self.beginning("file")], set()
        for stack in waiting:
            for symbol, target in sorted(self._moves[stack[0]].items()):
                if target >= 0:
                    yield symbol, (target, stack)
                    if target not in seen:
                        seen.add(target)
                        waiting.append((target, stack))


def _hands_on(production: Production) -> bool:
    return production["gives_way"] and production["length"] == 1 and production["kept"] == [0]


def _built(production: Production, parts: list[Any], start: int, end: int) -> Any:
    """A tree, its only child, or the list of a repetition's children."""
    children: list[Any] = []
    for place in production["kept"]:
        part = None if place is None else parts[place]
        if type(part) is not list:
            children.append(part)
        elif children:
            children += part
        else:
            children = part  # Copying would make a long repetition take quadratic time.
    if production["label"] is None:
        return children
    if production["gives_way"] and len(children) == 1:
        return children[0]
    return Tree(production["label"], children, start, end)


@cache
def grammar() -> Grammar:
    return Grammar(load_table())


def keywords() -> frozenset[str]:
    """Every keyword, in lower case. Most are also free to be names."""
    return frozenset(filter(str.isalpha, grammar().terminals))


def reserved_words() -> frozenset[str]:
    """The keywords that can stand where a name may. There, the word is read as the keyword."""
    rules = grammar()
    rivals = {each for _, stack in rules.situations() if rules.advance(stack, NAME) for each in rules.expected(stack)}
    return frozenset(word for word in keywords() if rules.terminals[word] in rivals) | JOINING_WORDS
