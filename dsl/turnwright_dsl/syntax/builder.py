"""From Lark's tree to typed nodes with spans."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from lark import Token, Tree

from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.syntax import nodes as n

PLAIN_BRACE = "for a brace that is only text, write `\\{`"

_DICE = re.compile(r"(\d*)d(\d+|%|f)(!?)(kh|kl|k|dh|dl)?(\d*)")
_TEXT_PART = re.compile(r"\\(.)|\{([^{}]*)\}|([^\\{]+|.)")
_SEQUENCES = {"block", "commas", "choices"}
_LONGEST_NUMBER = 100


class Builder:
    """Builds the nodes for a source. A rule with no method here fills the class of its name."""

    def __init__(
        self, source: Source, limits: Limits, parse_expression: Callable[[Span], n.Expr], found: list[Diagnostic]
    ) -> None:
        self._source, self._limits = source, limits
        self._parse_expression = parse_expression
        self._found = found

    def lines(self, trees: Sequence[Any], depth: int) -> tuple[Any, ...]:
        """Reports a line that is past a limit and leaves it out, so that the other lines are still built."""
        built = []
        for tree in trees:
            try:
                built.append(self._build(tree, depth))
            except TurnwrightError as error:
                self._found += error.diagnostics
        return tuple(built)

    def _build(self, tree: Tree[Token] | Token | None, depth: int) -> Any:
        if not isinstance(tree, Tree):
            return tree and tree.value
        span, label = Span(self._source, tree.meta.start_pos, tree.meta.end_pos), str(tree.data)
        # Near the limit on nesting every line of a block would fail, so deep blocks fail as a whole.
        if label == "block" and depth < self._limits.nesting // 2:
            return self.lines(tree.children, depth)
        if depth > self._limits.nesting:
            advice = "give its parts names, with `formula` or `effect`"
            raise TurnwrightError(self._limits.exceeded("nesting", "this is nested too deeply", span, advice))
        if label in _SEQUENCES:
            return tuple(self._build(child, depth) for child in tree.children)
        parts = [self._build(child, depth + 1) for child in tree.children]
        if method := getattr(self, f"_build_{label}", None):
            return method(span, *parts)
        if parts and isinstance(tree.children[0], Token):
            return " ".join(parts).lower()
        class_name = label.removesuffix("_given").title().replace("_", "")
        return getattr(n, class_name)(span, *parts)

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
        written, sides, explodes, way, picked = match.groups()
        count, keep = int(written or 1), None
        if way:
            keep = max(count - int(picked or 1), 0) if way in ("dh", "dl") else int(picked or 1)
            keep *= -1 if way in ("kl", "dh") else 1
        return n.Dice(span, count, {"%": 100, "f": 3}.get(sides) or int(sides), bool(explodes), keep, sides == "f")

    def _build_text(self, span: Span, token: str) -> n.Text:
        parts: list[str | n.Expr] = []
        stray = None
        for match in _TEXT_PART.finditer(span.source.text, span.start + 1, span.end - 1):
            if match[2] is None:
                parts.append(match[1] or match[3])
                stray = stray or _stray_mark(span.source, match)
            else:
                parts.append(self._parse_expression(Span(span.source, *match.span(2))))
        self._found += [stray] if stray else []
        return n.Text(span, tuple(parts))

    def _build_pile(self, span: Span, keyword: str, name: n.Name, holds: n.Expr, *others: n.Attribute) -> n.Field:
        return n.Field(span, keyword, name, (n.ValueAttribute(holds.span, "starts", holds), *others))

    def _build_actions_declared(self, span: Span, keyword: str, signatures: Any, kinds: Any, body: Any) -> n.Declared:
        return n.Declared(span, keyword, signatures, None, kinds or (), body or ())

    def _build_reactions_declared(self, span: Span, signatures: Any, to: Any, kinds: Any, body: Any) -> n.Declared:
        return n.Declared(span, "reaction", signatures, to, kinds or (), body or ())

    def _build_statuses_declared(self, span: Span, signatures: Any, body: Any) -> n.Declared:
        return n.Declared(span, "status", signatures, None, (), body or ())

    def _build_each(self, span: Span, name: n.Name, domain: n.Domain | None, condition: Any, steps: Any) -> n.Each:
        if not isinstance(domain, n.RangeDomain):
            return n.Each(span, name, domain.items if domain else None, condition, steps)
        if domain.high:
            return n.Each(span, name, n.Binary(domain.span, domain.low, "to", domain.high), condition, steps)
        return n.Each(span, name, None, condition, steps, domain.low)

    def _build_band_upward(self, span: Span, low: n.Number) -> n.Band:
        return n.Band(span, low, None)

    def _build_band_downward(self, span: Span, high: n.Number) -> n.Band:
        return n.Band(span, None, high)

    def _build_order(self, span: Span, *keys: n.Key) -> n.Order:
        return n.Order(span, keys)

    def _build_offer(self, span: Span, names: tuple[n.Name, ...], takers: n.Expr, *manners: str) -> n.Offer:
        return n.Offer(span, names, takers, manners)

    def _build_later(self, span: Span) -> n.Detail:
        return n.Detail(span, "later", ())

    def _build_given(self, span: Span, who: n.Name | n.Text, stats: Any, *details: n.Detail) -> n.Given:
        return n.Given(span, who, stats, details)


def _stray_mark(source: Source, part: re.Match[str]) -> Diagnostic | None:
    span = Span(source, *part.span())
    if re.fullmatch(r"\\\w", part[0]):
        advice = "a text is one line; for a backslash, write `\\\\`"
        return Diagnostic("stray-character", f"{span.quoted} means nothing", span, advice)
    if part[0] == "{":
        advice = f"end the formula with `}}`; {PLAIN_BRACE}"
        return Diagnostic("bad-formula-in-text", "this `{` is never closed", span, advice)
    return None
