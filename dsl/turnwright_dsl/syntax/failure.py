"""A statement that cannot be read: where reading stopped, and whether a small repair would let it go on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax.grammar import Lexeme, Stack, grammar
from turnwright_dsl.syntax.lexing import readings, stand_in

# A repair that lets this much more be read is believed. It also bounds the work on a very long line.
_CONVINCING = 12


def read(stack: Stack, lexemes: Iterable[Lexeme]) -> list[Stack]:
    """The stack before each lexeme and after the last, stopping at the first that cannot be read."""
    return [stack, *(after for _, _, after in readings(stack, lexemes))]


def fits(stack: Stack, lexemes: Sequence[Lexeme]) -> bool:
    return len(read(stack, lexemes)) > len(lexemes)


@dataclass(frozen=True)
class Failure:
    """`lexemes` ends with whatever ends the statement. `stacks` is what `read` made of them."""

    source: Source
    lexemes: Sequence[Lexeme]
    stacks: Sequence[Stack]
    follows_brace: bool = False

    @property
    def at(self) -> int:
        return len(self.stacks) - 1

    @property
    def at_end(self) -> bool:
        return self.at == len(self.lexemes) - 1

    @cached_property
    def expected(self) -> list[str]:
        return grammar().expected(self.stacks[-1])

    def expects(self, spelling: str) -> bool:
        return grammar().terminals[spelling] in self.expected

    def lexeme(self, index: int) -> Lexeme:
        return self.lexemes[index] if 0 <= index < len(self.lexemes) else stand_in("NOTHING")

    def span(self, first: int, last: int | None = None) -> Span:
        return Span(self.source, self.lexemes[first].start, self.lexemes[first if last is None else last].end)

    @property
    def place(self) -> Span:
        """The lexeme that cannot be read or, if the statement stops short, its last one."""
        return self.span(self.at - 1 if self.at_end and self.at else self.at)

    def mended_by(self, index: int, removed: int, *terminals: str) -> bool:
        """Whether the statement reads with these terminals in place of `removed` lexemes at `index`."""
        rest = self.lexemes[index + removed : self.at + _CONVINCING]
        return fits(self.stacks[index], [*map(stand_in, terminals), *rest])
