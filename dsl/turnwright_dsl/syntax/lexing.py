"""Cutting any text into words and signs with the grammar's own patterns, and deciding where its lines end."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from turnwright_dsl.source import Span
from turnwright_dsl.syntax.grammar import JOINING_WORDS, LINE_END, NAME, Lexeme, Stack, grammar

BRACKETS = {"(": ")", "[": "]"}
DEPTH_CHANGE = {"(": 1, "[": 1, ")": -1, "]": -1}
UNFINISHED = frozenset({",", "+", "-", "*", "/", "=", "!=", "<", "<=", ">", ">=", *JOINING_WORDS})
_TAB_WIDTH = 4

# What no rule file holds, but people type. Each is one piece, so that it makes one message.
_FOREIGN = {
    "FOREIGN_COMMENT": r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)",
    "FOREIGN_SIGN": r"[=!]==|==|<>|=<|=>|~=|&&|\|\||[-+*/:]=|\+\+|\*\*",
    "FOREIGN_TEXT": r"""[“”„«][^"“”»\n]{0,500}["“”»]|"[^"“”\n]*[“”]|['‘’`][^'‘’`\n]{0,500}['‘’`]""",
    "UNCLOSED_TEXT": r"""["“”„](?:[^{}\r\n]|\{[^{}\n]*\})*+""",
    "BAD_NUMBER": r"[0-9][\w.]*",
}
# These need their place in the text, or are not handed to the parser as they are matched.
_SET_APART = {"HYPHENATED", "CONTINUATION", LINE_END}


def readings(stack: Stack, lexemes: Iterable[Lexeme]) -> Iterator[tuple[Lexeme, str, Stack]]:
    """Each lexeme, what it is read as and the stack after it, stopping at the first that cannot be read.

    A word is a keyword only where the grammar has a use for that. Lark's own lexer goes by merged states, and
    would refuse `drop action roll` since `roll` can follow a name somewhere else.
    """
    advance = grammar().advance
    for lexeme in lexemes:
        terminal = lexeme.terminal
        following = advance(stack, terminal)
        if following is None and lexeme.may_be_name:
            terminal, following = NAME, advance(stack, NAME)
        if following is None:
            return
        stack = following
        yield lexeme, terminal, stack


def stand_in(terminal: str, at: int = 0) -> Lexeme:
    """A lexeme that nobody typed."""
    return Lexeme(terminal, grammar().spellings.get(terminal, ""), at, at)


@cache
def _pattern(terminal: str) -> re.Pattern[str]:
    return re.compile(grammar().patterns[terminal])


@cache
def _any_lexeme() -> re.Pattern[str]:
    rules = grammar()
    named = {each: rules.patterns[each] for each in rules.patterns.keys() - rules.spellings.keys() - _SET_APART}
    signs = sorted((each for each in rules.terminals if not each.isalpha()), key=len, reverse=True)
    patterns = {
        "BREAK": "\n",
        "DICE": named.pop("DICE"),
        **dict(sorted(named.items())),
        **_FOREIGN,
        "SIGN": "|".join(map(re.escape, signs)),
        "STRAY": ".",
    }
    return re.compile("|".join(f"(?P<{terminal}>{pattern})" for terminal, pattern in patterns.items()))


def scan(span: Span) -> Iterator[Lexeme]:
    """Everything in a stretch of text but its spaces. It never fails."""
    text, at, terminals, match_at = span.source.text, span.start, grammar().terminals, _any_lexeme().match
    first, indent, opening, previous = True, 0, "", ""
    while match := match_at(text, at, span.end):
        start, at, terminal = at, match.end(), str(match.lastgroup)
        if terminal == "BREAK":
            first, indent = True, 0
        elif terminal == "SPACE":
            if first:
                indent = len(match[0].lstrip("\ufeff").expandtabs(_TAB_WIDTH))
        else:
            key = match[0].lower() if terminal in (NAME, "SIGN") else ""
            key = key if key in terminals else ""
            may_be_name = terminal == NAME and key not in JOINING_WORDS
            if terminal == "DICE":
                may_be_name = bool(_pattern(NAME).fullmatch(match[0]))
            # Only a parent ruleset's name may hold a hyphen. Anywhere else, that is a minus.
            names_parent = opening in ("ruleset", "keep") and previous in ("extends", "from", ",")
            if names_parent and (parent := _pattern("HYPHENATED").match(text, start, span.end)):
                terminal, key, may_be_name, at = "HYPHENATED", "", False, parent.end()
            yield Lexeme(terminals.get(key, terminal), key, start, at, first, indent, may_be_name)
            if terminal != "COMMENT":
                if previous == "{" or (first and previous != ","):
                    opening = key
                previous = key
            first = False


@cache
def carries_on(key: str) -> bool:
    """Whether a line that starts with this belongs to the line above."""
    return bool(_pattern("CONTINUATION").match(f"\n{key}"))


def starts_statement(previous: Lexeme, lexeme: Lexeme, open_brackets: int) -> bool:
    return lexeme.first and open_brackets <= 0 and previous.key not in UNFINISHED and not carries_on(lexeme.key)


def with_line_ends(code: Iterable[Lexeme]) -> Iterator[Lexeme]:
    """The lexemes, which hold no comments, with a mark wherever a line ending ends a statement."""
    depth, previous = 0, None
    for lexeme in code:
        if previous and starts_statement(previous, lexeme, depth):
            yield stand_in(LINE_END, previous.end)
        depth += DEPTH_CHANGE.get(lexeme.key, 0)
        previous = lexeme
        yield lexeme
