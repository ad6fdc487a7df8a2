"""From the grammar's tree to typed nodes with spans."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.grammar import Tree

_DICE = re.compile(r"(\d*)d(\d+|%)(!?)(?:k([hl])(\d*))?")
_TEXT_PART = re.compile(r"\\(.)|\{([^{}]*)\}|([^\\{]+|.)")
_SEQUENCES = {"block", "commas", "choices"}
_LONGEST_NUMBER = 100


class Builder:
    """Builds the nodes for a source. A rule with no method here fills the class of its name."""

    def __init__(self, source: Source, limits: Limits, parse_expression: Callable[[Span], n.Expr]) -> None:
        self._source = source
        self._limits = limits
        self._parse_expression = parse_expression

    def build(self, tree: Tree, depth: int = 0) -> Any:
        span, label = Span(self._source, tree.start, tree.end), tree.label
        if depth > self._limits.nesting:
            advice = "give its parts names, with `formula` or `effect`"
            raise TurnwrightError(self._limits.exceeded("nesting", "this is nested too deeply", span, advice))
        if label in _SEQUENCES:
            return tuple(self.build(child, depth) for child in tree.children)
        parts = [self.build(child, depth + 1) if isinstance(child, Tree) else child for child in tree.children]
        if method := _method_for(label):
            return method(self, span, *parts)
        if parts and isinstance(tree.children[0], str):
            return " ".join(parts).lower()
        return _class_for(label)(span, *parts)

    def _build_body(self, span: Span, items: tuple[n.Item, ...]) -> tuple[n.Item, ...]:
        return items

    def _build_name(self, span: Span, token: str) -> n.Name:
        return n.Name(span, token)

    def _build_parent(self, span: Span, token: str) -> n.Name:
        return n.Name(span, token.strip('"'))

    def _build_number(self, span: Span, *tokens: str) -> n.Number:
        digits = "".join(tokens)
        value: Fraction | int | None = None
        if len(digits) <= _LONGEST_NUMBER:
            value = Fraction(digits) if "." in digits else int(digits)
        if value is None or max(value, -value) > self._limits.number:
            raise TurnwrightError(self._limits.exceeded("number", "this number is too large", span))
        return n.Number(span, value.numerator if value.denominator == 1 else value)

    def _build_dice(self, span: Span, token: str) -> n.Dice:
        match = _DICE.fullmatch(token.lower())
        if match is None or len(token) > _LONGEST_NUMBER:
            raise TurnwrightError(self._limits.exceeded("dice", "these dice are too large", span))
        count, sides, explodes, end, kept = match.groups()
        keep = int(kept or 1) * (1 if end == "h" else -1) if end else None
        return n.Dice(span, int(count or 1), 100 if sides == "%" else int(sides), bool(explodes), keep)

    def _build_text(self, span: Span, token: str) -> n.Text:
        return n.Text(span, tuple(self._text_parts(span)))

    def _text_parts(self, span: Span) -> Iterator[str | n.Expr]:
        for match in _TEXT_PART.finditer(span.source.text, span.start + 1, span.end - 1):
            if match[2] is None:
                yield match[1] or match[3]
            else:
                yield self._parse_expression(Span(span.source, *match.span(2)))

    def _build_pile(self, span: Span, keyword: str, name: n.Name, holds: n.Expr, *others: n.Attribute) -> n.Field:
        return n.Field(span, keyword, name, (n.ValueAttribute(holds.span, "starts", holds), *others))

    def _build_kinds_declared(self, span: Span, signatures: Any, kinds: Any, body: Any) -> n.Declared:
        return n.Declared(span, "kind", signatures, None, kinds or (), body or ())

    def _build_actions_declared(self, span: Span, signatures: Any, kinds: Any, body: Any) -> n.Declared:
        return n.Declared(span, "action", signatures, None, kinds or (), body or ())

    def _build_reactions_declared(self, span: Span, signatures: Any, to: Any, kinds: Any, body: Any) -> n.Declared:
        return n.Declared(span, "reaction", signatures, to, kinds or (), body or ())

    def _build_statuses_declared(self, span: Span, signatures: Any, body: Any) -> n.Declared:
        return n.Declared(span, "status", signatures, None, (), body or ())

    def _build_band_upward(self, span: Span, low: n.Number) -> n.Band:
        return n.Band(span, low, None)

    def _build_band_downward(self, span: Span, high: n.Number) -> n.Band:
        return n.Band(span, None, high)

    def _build_order(self, span: Span, *keys: n.Key) -> n.Order:
        return n.Order(span, keys)

    def _build_offer(self, span: Span, names: tuple[n.Name, ...], takers: n.Expr, *manners: str) -> n.Offer:
        return n.Offer(span, names, takers, manners)

    def _build_given(self, span: Span, who: n.Name | n.Text, stats: Any, *details: n.Detail) -> n.Given:
        return n.Given(span, who, stats, details)


@cache
def _method_for(label: str) -> Any:
    return getattr(Builder, f"_build_{label}", None)


@cache
def _class_for(label: str) -> Any:
    return getattr(n, label.removesuffix("_given").title().replace("_", ""))
