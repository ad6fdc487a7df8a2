"""Reading and changing one setting in an encounter's text, while its comments and layout stay as they are."""

import json
import re

from turnwright.encounters.layout import is_json
from turnwright.encounters.parsing import parse
from turnwright.encounters.tree import Node, Pairs
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import fold
from turnwright_dsl.syntax.heading import unseen

Value = str | int | bool

_ANCHOR_OR_TAG = re.compile(r"(?:[&!]\S*\s*)*")


def encounter_setting(text: str, key: str) -> str | None:
    """A single value as it is written, such as that of `options.halves`, if the text is sound enough to have one."""
    try:
        node = _tree(text)
    except TurnwrightError:
        return None
    for part in key.split("."):
        node = _value(node.pairs, part) or Node(None)
    return node.value if node.is_single else None


def with_encounter_setting(text: str, key: str, value: Value) -> str:
    """The text with a value changed or added. Where the old one is a copy of an anchored one, the original stays."""
    node, keys = _tree(text), tuple(key.split("."))
    place = _place(node)
    as_json = is_json(place.source)
    while keys and isinstance(node.value, Pairs):
        entry = f"{_spell(keys[0], as_json)}: {_nest(keys[1:], value, as_json)}"
        if place.text.startswith("*"):
            return _replaced(place, f"{{<<: {place.text}, {entry}}}")
        own = Pairs(pair for pair in node.pairs if _place(pair[0]).start >= place.start)
        inner = _value(own, keys[0])
        if inner is None:
            return _with_entry(place, own, entry)
        node, place, keys = inner, _place(inner), keys[1:]
    return _replaced(place, " " * (not place.text) + _nest(keys, value, as_json))


def _tree(text: str) -> Node:
    source = Source("encounter", text)
    tree = parse(source, Limits())[0]
    if not isinstance(tree.value, Pairs):
        advice = "an encounter has keys, such as `rules:` and `combatants:`"
        raise TurnwrightError.of("not-an-encounter", "this text is not an encounter", unseen(source), advice)
    return tree


def _value(pairs: Pairs, key: str) -> Node | None:
    return next((value for name, value in pairs if name.is_single and fold(name.value) == fold(key)), None)


def _place(node: Node) -> Span:
    """The value itself, without its anchor, which other values may need."""
    span = node.span
    assert span
    marks = _ANCHOR_OR_TAG.match(span.text)
    assert marks
    return Span(span.source, span.start + marks.end(), span.start + len(span.text.rstrip()))


def _replaced(place: Span, new: str) -> str:
    return place.source.text[: place.start] + new + place.source.text[place.end :]


def _with_entry(mapping: Span, own: Pairs, entry: str) -> str:
    text = mapping.source.text
    if mapping.text.startswith("{"):
        at = mapping.start + 1
        return text[:at] + entry + ", " * bool(mapping.text[1:-1].strip()) + text[at:]
    # An encounter opens with `rules`, which should stay first.
    at = next((name.span.start for name, _ in own if name.span and name.value != "rules"), mapping.start)
    indent = text[text.rfind("\n", 0, at) + 1 : at].lstrip("\ufeff")
    ending = "\r\n" if "\r\n" in text else "\n"
    return text[:at] + entry + ending + indent + text[at:]


def _nest(keys: tuple[str, ...], value: Value, as_json: bool) -> str:
    return f"{{{_spell(keys[0], as_json)}: {_nest(keys[1:], value, as_json)}}}" if keys else _spell(value, as_json)


def _spell(value: Value, as_json: bool) -> str:
    if not as_json and isinstance(value, str) and re.fullmatch(r"\w[\w./-]*", value) and fold(value) != "null":
        return value
    return json.dumps(value, ensure_ascii=False)
