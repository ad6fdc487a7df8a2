"""Splitting a command into words, where a name may have spaces."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from operator import eq
from typing import TypeVar

from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.setup import Located
from turnwright_dsl.spelling import fold, listing, suggestion

_Found = TypeVar("_Found")
# An apostrophe opens a quotation only at the start of a word, so `d'Arc` needs no care.
_WORD = re.compile(r"""(?:"((?:[^"\\]|\\.)*)"|“([^”]*)”|'(.*?)')(?!\S)|(?:[^\s"]|"[^"]*")+|\S+""")
_ITEM = re.compile(r"""\s*(?:(?:"((?:[^"\\]|\\.)*)"|“([^”]*)”|'([^']*)')(?=\s*(?:,|$))|[^,]+)""")
_LONGEST_NAME = 12  # in words


class Words:
    """A command, read from left to right. `objections` are reasons why it would not do what it seems to say."""

    def __init__(self, command: Located[str]) -> None:
        self.command = command
        self.objections: list[CommandError] = []
        self._words = list(_WORD.finditer(command.value))
        self._next = 0

    def __bool__(self) -> bool:
        return self._next < len(self._words)

    @property
    def unread(self) -> str:
        """All that is left, as it was typed."""
        return self.command.value[self._words[self._next].start() :].strip() if self else ""

    def peek(self) -> str:
        return _unquoted(self._words[self._next]) if self else ""

    def take(self) -> str:
        word = self.peek()
        self._next += 1
        return word

    def rest(self) -> str:
        """All that is left, unquoted if it is one word."""
        if len(self._words) - self._next <= 1:
            return self.take()
        text, self._next = self.unread, len(self._words)
        return text

    def take_one_of(self, known: Mapping[str, _Found]) -> list[_Found]:
        """What the longest run of words names, as a list of one or none. `known` is keyed by folded name."""
        words, text = self._words[self._next : self._next + _LONGEST_NAME], self.command.value
        for count in range(len(words), 0, -1):
            raw = text[words[0].start() : words[count - 1].end()]
            for name in (_unquoted(words[0]), raw) if count == 1 else (raw,):
                if fold(name) in known:
                    self._next += count
                    return [known[fold(name)]]
        return []

    def refusal(self, code: str, message: str, help: str | None = None) -> CommandError:
        return CommandError.of(code, message, self.command.span, help)

    def object(self, code: str, message: str, help: str | None = None) -> None:
        self.objections.append(self.refusal(code, message, help))


def _unquoted(word: re.Match[str]) -> str:
    if word[1] is not None:
        return re.sub(r"\\(.)", r"\1", word[1])
    return next((group for group in (word[2], word[3]) if group is not None), word[0])


def items_in(text: str) -> list[str]:
    """The items of `[a, "b, c"]`, whose brackets may be left out."""
    items = _ITEM.finditer(text.strip().strip("[]"))
    return [_unquoted(item) for item in items if item[0].strip()]


def quoted(name: str, *, last: bool = False) -> str:
    """A name as a command must write it. One that comes `last` needs no quotes for its spaces or commas."""
    words = name.split()
    fits = len(words) <= _LONGEST_NAME if last else len(words) == 1 and not re.search(r"[,\[\]]", name)
    if words and fits and not re.search(r"""["“\\]|(?<!\S)'""", name):
        return " ".join(words)
    return in_quotes(name)


def in_quotes(name: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", " ".join(name.split())) + '"'


def describe_range(low: int, high: int | None) -> str:
    return f"{low} or more" if high is None else f"from {low} to {high}"


def names_with(part: str, names: Iterable[str]) -> list[str]:
    """The names that hold these words in this order, or failing that, words that start so."""
    typed, known = _words(part), {name: _words(name) for name in names}
    if all(word.isdecimal() for word in typed):
        return []
    whole = [name for name, words in known.items() if _holds(words, typed, eq)]
    return whole or [name for name, words in known.items() if _holds(words, typed, _starts)]


def name_advice(typed: str, names: Iterable[str]) -> str | None:
    """For a name that is not among these."""
    known = list(names)
    meant = names_with(typed, known)
    return f"did you mean {listing(meant)}?" if meant else suggestion(typed, known)


def _words(name: str) -> list[str]:
    """Without their accents, which not every keyboard has."""
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(name))))
    return re.findall(r"\d+|[^\W\d]+", plain.removesuffix("'s"))


def _starts(word: str, typed: str) -> bool:
    """`1` is no start of `12`."""
    return word == typed if typed.isdecimal() else word.startswith(typed)


def _holds(words: list[str], typed: list[str], fits: Callable[[str, str], bool]) -> bool:
    left = iter(words)
    return all(any(fits(word, each) for word in left) for each in typed)
