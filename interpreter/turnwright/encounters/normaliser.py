"""Rewriting what people type into the form that the schema describes. What does not fit is left for it to refuse."""

import re
from decimal import Decimal
from typing import Any

from turnwright.encounters.tree import Node, Pairs
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.spelling import fold

Schema = dict[str, Any]

_WHOLE_NUMBER = re.compile(r"[-+−]?\d+(\.0+)?")
_BLANK = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*")
# In any other list an entry's position gives its meaning, so a gap cannot just be closed up.
_UNORDERED_LISTS = ("combatants", "statuses", "secret", "include", "bestiary")


def schema_key(typed: str) -> str:
    return fold(typed).replace(" ", "_").replace("-", "_")


class Normaliser:
    """`where` opens each message, for data that has no line to point at."""

    def __init__(self, limits: Limits, mistakes: list[Diagnostic], where: str = "") -> None:
        self._limits, self._mistakes, self._where = limits, mistakes, where

    def normalise(self, node: Node, schema: Schema, key: str = "") -> Node:
        """The node with keys in the schema's spelling, numbers as numbers, lists as lists and no empty values."""
        kinds = schema.get("type", ())
        keys = (schema_key(str(each.value)) for each, _ in node.pairs)
        if kinds == "array" and (node.is_single or any(each in ("name", "from") for each in keys)):
            node = Node([node], node.span)
        if node.is_single:
            return Node(self._single(node, schema, key), node.span)
        if isinstance(node.value, Pairs):
            return Node(self._pairs(node.value, schema), node.span) if "object" in kinds else node
        if node.items and "array" in kinds:
            return Node(self._items(node, schema["items"], key), node.span)
        return Node(Pairs(), node.span) if kinds == "object" and node.value == [] else node

    def _single(self, node: Node, schema: Schema, key: str) -> str | int:
        kinds = schema.get("type", ())
        is_value = "number" in kinds
        if isinstance(node.value, int) and (is_value or kinds == "integer"):
            return node.value
        text = str(node.value).strip()
        if not (is_value or kinds == "integer") or not _WHOLE_NUMBER.fullmatch(text):
            return text
        number = Decimal(text.replace("−", "-"))
        if "maximum" in schema:
            return int(max(schema["minimum"] - 1, min(number, schema["maximum"] + 1)))
        if number.copy_abs() > self._limits.number:
            raise TurnwrightError(self._limits.exceeded("number", f"{self._where}`{key}` is too large", node.span))
        # Only the rules know whether 007 is a number or a text with zeros.
        return text if is_value and text != str(int(number)) else int(number)

    def _items(self, node: Node, schema: Schema, key: str) -> list[Node]:
        items: list[Node] = []
        gap = None
        for item in node.items:
            if _is_empty(item):
                gap = item
                continue
            if gap and key not in _UNORDERED_LISTS:
                advice = "remove it, or fill it in" + (": `pass` does nothing" if "items" in schema else "")
                self._report("empty-entry", f"an entry of `{key}` is empty", gap, advice)
            gap = None
            items.append(self.normalise(item, schema, key))
        return items

    def _pairs(self, pairs: Pairs, schema: Schema) -> Pairs:
        known = schema.get("properties")
        normalised = Pairs()
        seen: dict[str, Node] = {}
        for key, value in pairs:
            if not key.is_single or _is_empty(key):
                self._report("wrong-kind", "a key must be a name", key, "write it like `side: heroes`")
                continue
            name = str(key.value).strip()
            form = schema_key(name) if known else fold(name)
            if first := seen.get(form):
                self._report("repeated-key", f"`{name}` is given twice", key, "keep one of them", first)
                continue
            seen[form] = key
            if known and form not in known:
                normalised.append((Node(name, key.span), value))
            elif not _is_empty(value):
                name, inner = (form, known[form]) if known else (name, schema["additionalProperties"])
                normalised.append((Node(name, key.span), self.normalise(value, inner, name)))
        return normalised

    def _report(self, code: str, message: str, node: Node, advice: str, first: Node | None = None) -> None:
        related = (Related(first.span, "first here"),) if first and first.span else ()
        self._mistakes.append(Diagnostic(code, self._where + message, node.span, advice, related))


def _is_empty(node: Node) -> bool:
    return node.value is None or (isinstance(node.value, str) and _BLANK.fullmatch(node.value) is not None)
