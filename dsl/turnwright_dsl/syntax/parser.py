"""Parsing a rule file, or a piece of one, into nodes or into all of its syntax errors."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from turnwright_dsl.diagnostics import MOST_MESSAGES, Diagnostic, TurnwrightError, at_most
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.builder import Builder
from turnwright_dsl.syntax.foreign import mend_foreign
from turnwright_dsl.syntax.grammar import END, Lexeme, Tree, grammar
from turnwright_dsl.syntax.heading import refuse_heading, unseen
from turnwright_dsl.syntax.lexing import scan, stand_in, with_line_ends

# Parsing costs by the word, not by the byte. The bundled files average five to seven bytes to a word or sign.
_BYTES_PER_LEXEME = 8
_MARKS_IN_TEXT = re.compile(r"(\\\w)|\\.|\{[^{}]*\}|(\{)")
_PLAIN_BRACE = "for a brace that is only text, write `\\{`"


def parse_file(source: Source, limits: Limits) -> n.File:
    """Raises a `TurnwrightError` that holds all of the file's syntax errors."""
    file, diagnostics = parse_leniently(source, limits)
    if diagnostics:
        raise TurnwrightError(*diagnostics)
    return file


def parse_leniently(source: Source, limits: Limits) -> tuple[n.File, tuple[Diagnostic, ...]]:
    """What can be read of a file, and its syntax errors. A broken line is left out, with any block that it opens."""
    whole = Span(source, 0, len(source.text))
    parsing = _Parsing(source, limits)
    try:
        if refusal := _refuse_size(source, limits) or refuse_heading(source):
            raise TurnwrightError(refusal)
        items = parsing.file(whole)
    except TurnwrightError as error:
        return n.File(whole, ()), error.diagnostics
    except _TooLong:
        return n.File(whole, ()), (_too_long(source, limits),)
    return n.File(whole, items), parsing.diagnostics()


def parse_duration(source: Source, limits: Limits) -> n.Duration:
    if refusal := _refuse_size(source, limits):
        raise TurnwrightError(refusal)
    parsing = _Parsing(source, limits)
    try:
        duration: n.Duration = parsing.piece("duration", Span(source, 0, len(source.text)))
    except _TooLong:
        raise TurnwrightError(_too_long(source, limits)) from None
    if diagnostics := parsing.diagnostics():
        raise TurnwrightError(*diagnostics)
    return duration


class _TooLong(Exception):
    pass


def _refuse_size(source: Source, limits: Limits) -> Diagnostic | None:
    if len(source.text) <= limits.file_size:
        return None
    return limits.exceeded("file_size", f"`{source.name}` is too long", unseen(source))


def _too_long(source: Source, limits: Limits) -> Diagnostic:
    most = limits.file_size // _BYTES_PER_LEXEME
    what = f"`{source.name}` has over {most:,} words and signs, which count as {_BYTES_PER_LEXEME} bytes each"
    return limits.exceeded("file_size", what, unseen(source))


class _Parsing:
    """The work on one source: its diagnostics so far, and how much more may be read."""

    def __init__(self, source: Source, limits: Limits) -> None:
        self._source, self._limits = source, limits
        self._lexemes_left = limits.file_size // _BYTES_PER_LEXEME
        self._found: list[Diagnostic] = []
        self._gave_up = False
        self._builder = _ForgivingBuilder(source, limits, self._formula, self._found)

    def file(self, span: Span) -> tuple[n.Item, ...]:
        code = self._code(span)
        tree = self._tree("file", with_line_ends(code))
        if tree is None:
            from turnwright_dsl.syntax.recovery import recover  # A sound file is read sooner without.

            recovered = recover(self._source, code)
            self._found += recovered.diagnostics or [self._explain("file", with_line_ends(code), span)]
            self._gave_up = not recovered.whole
            tree = self._tree("file", recovered.sound)
        return self._builder.lines(tree.children, 1) if tree else ()

    def piece(self, start: str, span: Span) -> Any:
        """A formula or a duration. One that is broken is reported, and gives None."""
        code = self._code(span)
        tree = self._tree(start, code)
        if tree is None:
            self._found.append(self._explain(start, code, span))
            return None
        return next(iter(self._builder.lines([tree], 0)), None)

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """In the order of the file, and only one at any place."""
        # In `20–29` the dash is the lesser fault, and the advice for the row mends both.
        rows = [each.span for each in self._found if each.code == "bad-band" and each.span]
        places: dict[int, Diagnostic] = {}
        for each in self._found:
            at = each.span.start if each.span else 0
            if each.code != "typeset-sign" or not any(row.start <= at < row.end for row in rows):
                places.setdefault(at, each)
        return at_most([places[at] for at in sorted(places)], self._gave_up)

    def _formula(self, span: Span) -> n.Expr:
        known = len(self._found)
        value: n.Expr | None = self.piece("expr", span) if known <= MOST_MESSAGES * 2 else None
        if value is None and len(self._found) > known and self._found[-1].code != "limit-exceeded":
            cause, braces = self._found[-1], Span(span.source, span.start - 1, span.end + 1)
            self._found[-1] = replace(
                cause,
                code="bad-formula-in-text",
                message=f"{braces.quoted} in this text is not a formula: {cause.message}",
                span=cause.span if span.text.strip() else braces,
                help=f"{cause.help}; {_PLAIN_BRACE}",
            )
        return value or n.Text(span, ())

    def _code(self, span: Span) -> list[Lexeme]:
        lexemes = list(islice(scan(span), max(0, self._lexemes_left + 1)))
        # Starting a parse costs as much as a few words do, which tells in a text full of formulas.
        self._lexemes_left -= len(lexemes) + 2
        if self._lexemes_left < 0:
            raise _TooLong
        code, found = mend_foreign(self._source, lexemes)
        self._found += found[: MOST_MESSAGES + 1]
        return code

    def _tree(self, start: str, code: Iterable[Lexeme]) -> Tree | None:
        return grammar().tree(start, self._source.text, chain(code, [stand_in(END)]))

    def _explain(self, start: str, code: Iterable[Lexeme], span: Span) -> Diagnostic:
        from turnwright_dsl.syntax.failure import Failure, read
        from turnwright_dsl.syntax.slips import explain

        lexemes = [*code, stand_in(END, span.end)]
        return explain(Failure(self._source, lexemes, read(grammar().beginning(start), lexemes)))


class _ForgivingBuilder(Builder):
    """Reports a line that is past a limit and leaves it out, so that the other lines are still built."""

    def __init__(self, source: Source, limits: Limits, parse_expression: Any, found: list[Diagnostic]) -> None:
        super().__init__(source, limits, parse_expression)
        self._found = found

    def lines(self, trees: Sequence[Any], depth: int) -> tuple[Any, ...]:
        built = []
        for tree in trees:
            try:
                built.append(self.build(tree, depth))
            except TurnwrightError as error:
                self._found += error.diagnostics
        return tuple(built)

    def build(self, tree: Tree, depth: int = 0) -> Any:
        # Near the limit on nesting every line of a block would fail, so deep blocks fail as a whole.
        if tree.label == "block" and depth < self._limits.nesting // 2:
            return self.lines(tree.children, depth)
        built = super().build(tree, depth)
        if tree.label == "text":
            self._report_stray_marks(built.span)
        return built

    def _report_stray_marks(self, text: Span) -> None:
        for match in _MARKS_IN_TEXT.finditer(text.source.text, text.start, text.end):
            if match[1]:
                escape, advice = Span(text.source, *match.span()), "a text is one line; for a backslash, write `\\\\`"
                self._found.append(Diagnostic("stray-character", f"{escape.quoted} means nothing", escape, advice))
                return
            if match[2]:
                brace, advice = Span(text.source, *match.span()), f"end the formula with `}}`; {_PLAIN_BRACE}"
                self._found.append(Diagnostic("bad-formula-in-text", "this `{` is never closed", brace, advice))
                return
