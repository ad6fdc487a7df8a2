"""Checking a normalised tree against the shipped schema, and saying what is wrong in a game master's words."""

import json
from collections.abc import Hashable, Iterator
from functools import cache, reduce
from importlib.resources import files
from itertools import islice
from operator import getitem
from typing import Any

import yaml

from turnwright.encounters.normaliser import Schema
from turnwright.encounters.tree import Node, Pairs
from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.spelling import closest, suggestion

MOST_MISTAKES = 100
_FOR_EDITORS = ("$ref", "$defs", "patternProperties", "if", "then", "else")
_KINDS = {"object": "keys with values", "array": "a list", "integer": "a whole number", "string": "text"}


@cache
def encounter_schema() -> Schema:
    """A strict form of the shipped schema, which for editors' sake accepts every way of typing a value."""
    shipped = json.loads(files("turnwright.schemas").joinpath("encounter.json").read_text("utf-8"))
    return _strict(shipped, shipped)


def _strict(part: Schema, root: Schema) -> Schema:
    """Turns each of `$defs` into the type that it is named after, and always requires the keys under `then`."""
    referred: Schema = {}
    if path := part.get("$ref", "").split("/")[1:]:
        # Dice are replaced by their greatest number before the schema sees them.
        is_type = path[0] == "$defs"
        referred = {"type": path[1].removesuffix("-or-dice")} if is_type else _strict(reduce(getitem, path, root), root)
    own = {key: value for key, value in part.items() if key not in _FOR_EDITORS} | part.get("then", {})
    return referred | {key: _strict(value, root) if isinstance(value, dict) else value for key, value in own.items()}


def combatant_schema() -> Schema:
    schema: Schema = encounter_schema()["properties"]["combatants"]["items"]
    return schema


def encounter_schema_mistakes(encounter: Node) -> Iterator[Diagnostic]:
    """The mistakes in everything but the combatants themselves."""
    outer = Pairs((k, Node([]) if k.value == "combatants" and v.items else v) for k, v in encounter.pairs)
    return _mistakes(Node(outer, encounter.span), encounter_schema(), "the encounter", "")


def combatant_schema_mistakes(combatants: list[tuple[Node, str]]) -> Iterator[Diagnostic]:
    """Each combatant comes with the words that open its messages."""
    # Validating is slow and crowds are much alike, so a shape that has passed is not checked again.
    valid_shapes: set[Hashable] = set()
    for combatant, where in combatants:
        if (shape := _shape(combatant)) not in valid_shapes:
            mistakes = list(_mistakes(combatant, combatant_schema(), "a combatant", where))
            yield from mistakes
            if not mistakes:
                valid_shapes.add(shape)


def place_of(mistake: Diagnostic) -> tuple[str, int]:
    """For putting mistakes in order."""
    return (mistake.span.source.name, mistake.span.start) if mistake.span else ("", 0)


def _shape(node: Node) -> Hashable:
    """All that the schema asks of a combatant: its keys, its kinds of value, and which numbers are at least 1."""
    if isinstance(node.value, Pairs):
        return tuple((str(key.value), _shape(value)) for key, value in node.value)
    if isinstance(node.value, list):
        return frozenset(map(_shape, node.value))
    return node.value >= 1 if type(node.value) is int else type(node.value).__name__


def plain_data(node: Node) -> object:
    if isinstance(node.value, Pairs):
        return {str(key.value): plain_data(value) for key, value in node.value}
    return [plain_data(item) for item in node.value] if isinstance(node.value, list) else node.value


def _mistakes(root: Node, schema: Schema, whole: str, where: str) -> Iterator[Diagnostic]:
    from jsonschema import Draft202012Validator  # Slow to import.

    for error in islice(Draft202012Validator(schema).iter_errors(plain_data(root)), MOST_MISTAKES):
        node, subject, example, section = root, whole, "write it like `{name: Ayla}`", schema
        for step in error.absolute_path:
            node = node.items[step] if isinstance(step, int) else node[step]
            subject = f"`{step}`" if isinstance(step, str) else f"an entry of {subject.removeprefix('an entry of ')}"
            if step in section.get("properties", ()):
                section = section["properties"][step]
                example = _example(str(step), section)
        for code, message, place, advice in _explain(error, node, subject, example):
            yield Diagnostic(code, where + message, place.span, advice)


def _explain(error: Any, node: Node, subject: str, example: str) -> Iterator[tuple[str, str, Node, str | None]]:
    known = error.schema.get("properties", {})
    unknown_keys = [key for key, _ in node.pairs if key.is_single and key.value not in known][:MOST_MISTAKES]
    match error.validator:
        case "additionalProperties":
            offered = [key for key in known if not key.startswith("$")]
            for key in unknown_keys:
                advice = _where_it_belongs(key.value) or suggestion(key.value, offered)
                if "stats" in known and not (_where_it_belongs(key.value) or closest(key.value, offered)):
                    advice = f"if it is a stat, write `stats: {{{key.value}: ...}}`; otherwise {advice}"
                yield "unknown-key", f"`{key.value}` is not a key of {subject}", key, advice
        case "required":
            for name in error.validator_value:
                if not any(closest(key.value, known) == name for key in unknown_keys):
                    yield "missing-key", f"{subject} needs its `{name}` filled in", node, _example(name, known[name])
        case "maxProperties":
            yield "too-many-keys", f"{subject} takes only one key", node.pairs[1][0], example
        case "minimum" | "maximum":
            bound = f"at {'least' if error.validator == 'minimum' else 'most'} {error.validator_value:,}"
            yield "out-of-range", f"{subject} must be {bound}", node, example
        case _:
            kinds = error.validator_value
            wanted = _KINDS[kinds] if isinstance(kinds, str) else "a number or text" if "number" in kinds else "text"
            yield "wrong-kind", f"{subject} must be {wanted}, not {_described(node)}", node, example


def _where_it_belongs(key: str) -> str | None:
    if key in combatant_schema()["properties"]:
        return f"`{key}` belongs to a combatant: line it up under their `name`"
    if key in encounter_schema()["properties"]:
        return f"`{key}` belongs to the whole encounter: start it at the left margin"
    return None


def _described(node: Node) -> str:
    if node.is_single:
        text = str(node.value)
        return f"`{text if len(text) <= 40 else text[:37] + '...'}`"
    if isinstance(node.value, list):
        return _KINDS["object" if isinstance(node.value, Pairs) else "array"]
    return "nothing" if node.value is None else "a value of another kind"


def _example(key: str, schema: Schema) -> str:
    written = yaml.safe_dump({key: schema["examples"][0]}, default_flow_style=True, width=200)
    return f"write it like `{written.strip()[1:-1]}`"
