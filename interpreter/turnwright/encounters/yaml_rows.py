"""Finding the rows in a bestiary that is YAML or JSON."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from turnwright.encounters.combatants import located
from turnwright.encounters.normaliser import schema_key
from turnwright.encounters.parsing import parse
from turnwright.encounters.rows import NAME, Cell, Row, Rows
from turnwright.encounters.tree import Node, Pairs
from turnwright.engine.state.setup import Located
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span

_KEY = re.compile(r"(?<![^\s{,\"'])(\w+)[\"']? ?:")
_EXAMPLE = "write each kind like `Goblin: {hp: 7}`, or like `- {name: Goblin, hp: 7}`"


def yaml_rows(source: Source, stats: Collection[str], limits: Limits) -> Rows | None:
    """None unless some kind has one of these `stats`. Any other file may be private, and so is never quoted."""
    try:
        tree, mistakes = parse(source, limits)
    except TurnwrightError as error:
        if any(schema_key(key) in stats for key in _KEY.findall(source.text)):
            raise
        if error.diagnostics[0].code == "limit-exceeded":
            raise TurnwrightError(replace(error.diagnostics[0], span=Span(Source(source.name, ""), 0, 0))) from None
        return None
    kinds = list(_kinds(tree, stats))
    if not any(schema_key(str(key.value)) in stats for _, kind in kinds for key, _ in _flattened(kind)):
        return None
    if mistakes:
        raise TurnwrightError(*mistakes)
    return Rows([_row(name, kind) for name, kind in kinds])


def _kinds(tree: Node, stats: Collection[str]) -> Iterator[tuple[Node | None, Node]]:
    """Each with the key that it stands under, if it is not in a list. They may all stand under one heading."""
    pairs = [(key, value) for key, value in tree.pairs if key.value != "templates"]
    if len(pairs) == 1:
        inner = pairs[0][1]
        is_kind = any(each.is_single or schema_key(str(key.value)) in (*stats, "stats") for key, each in inner.pairs)
        tree, pairs = (tree, pairs) if is_kind else (inner, inner.pairs)
    yield from pairs
    yield from ((None, each) for each in tree.items if each.value is not None)


def _flattened(kind: Node) -> Iterator[tuple[Node, Node]]:
    for key, value in kind.pairs:
        yield from value.pairs if schema_key(str(key.value)) == "stats" and value.pairs else [(key, value)]


def _row(heading: Node | None, kind: Node) -> Row:
    cells: dict[str, Cell] = {}
    for key, value in _flattened(kind):
        if (form := schema_key(str(key.value))) in cells:
            raise TurnwrightError.of("repeated-key", f"`{key.value}` is given twice", key.span, "keep one of them")
        if key.is_single and value.value not in (None, ""):
            cells[form] = _cell(key, value)
    name = _cell(heading, heading) if heading else cells.pop(NAME, None)
    if name is None or not isinstance(name.given.value, str) or not isinstance(kind.value, Pairs | None):
        raise TurnwrightError.of("wrong-kind", "this is not a kind with a name", (heading or kind).span, _EXAMPLE)
    return Row(name, list(cells.values()))


def _cell(key: Node, value: Node) -> Cell:
    """A column that the rules do not use may hold anything, so nothing is refused here."""
    is_flat = not isinstance(value.value, Pairs) and all(each.is_single for each in value.items)
    given = located(value) if is_flat else Located(value.span.text if value.span else "", value.span)
    return Cell(located(key), given, f"line {value.span.line if value.span else 1}")
