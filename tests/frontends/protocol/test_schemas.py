"""The shipped schemas, against the event classes, the methods, and what is really sent."""

import types
from dataclasses import fields
from pathlib import Path
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest
from jsonschema import Draft202012Validator

from support.client import Client, schema, validator
from turnwright import events
from turnwright.frontends.protocol.methods import Methods
from turnwright.frontends.protocol.params import method_names

EVENTS = schema("events.json")
KINDS = {each.event: each for each in events.Event.__subclasses__()}
_SIMPLE = {str: "string", int: "integer", bool: "boolean", type(None): "null"}


def described(annotation):
    """The schema that an annotation calls for."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (types.UnionType, Union):
        is_plain = any(get_origin(each) is list for each in arguments)
        return {"$ref": "#/$defs/value"} if is_plain else {"type": [_SIMPLE[each] for each in arguments]}
    if origin is list:
        return {"type": "array", "items": described(arguments[0])}
    if origin is dict:
        inner = described(arguments[1])
        is_values = inner == {"$ref": "#/$defs/value"}
        return {"$ref": "#/$defs/values"} if is_values else {"type": "object", "additionalProperties": inner}
    return {"type": _SIMPLE[annotation]}


@pytest.mark.parametrize("name", ["events.json", "protocol.json"])
def test_it_is_a_schema(name):
    Draft202012Validator.check_schema(schema(name))


def test_every_kind_of_event_is_there():
    listed = {each["if"]["properties"]["event"]["const"]: each["then"]["$ref"] for each in EVENTS["allOf"]}
    assert listed == {kind: f"#/$defs/{kind}" for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_an_event_has_the_fields_of_its_class(kind):
    hints, properties, required = get_type_hints(KINDS[kind]), {}, []
    for field in fields(KINDS[kind])[len(fields(events.Event)) :]:
        name, hint = {"old": "from", "new": "to"}.get(field.name, field.name), hints[field.name]
        properties[name] = described(get_args(hint)[0] if field.metadata else hint)
        required += [] if field.metadata else [name]
    if kind == "start":  # JSON has a large seed as text.
        properties["seed"] = {"type": ["integer", "string", "null"], "pattern": "^-?[0-9]+$"}
    found = EVENTS["$defs"][kind]
    shapes = {name: {k: v for k, v in each.items() if k != "description"} for name, each in found["properties"].items()}
    if shapes.get("secrets") == {"$ref": "#/$defs/join/properties/secrets"}:
        shapes["secrets"] = {
            k: v for k, v in EVENTS["$defs"]["join"]["properties"]["secrets"].items() if k != "description"
        }
    assert (shapes, found["required"]) == (properties, required)


def test_every_method_is_there():
    parts = schema("protocol.json")["$defs"]
    subjects = Methods().subjects.items()
    written = [f"{name}.{verb}" for name, each in subjects for verb in vars(type(each)) if not verb.startswith("_")]
    assert method_names() == written
    assert [each["properties"] for each in parts["request"]["anyOf"]] == [
        {"method": {"const": name}, "params": {"$ref": f"#/$defs/{name}.params"}} for name in written
    ]
    assert all(f"{name}.result" in parts for name in written)
    manual = (Path(__file__).parents[3] / "docs/protocol.md").read_text("utf-8")
    assert [name for name in written if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("message", "is_valid"),
    [
        ({"jsonrpc": "2.0", "id": 1, "method": "combat.do", "params": {"combat": 1, "command": "end"}}, True),
        ({"jsonrpc": "2.0", "id": 1, "method": "combat.do", "params": {"combat": 1}}, False),
        ({"jsonrpc": "2.0", "id": 1, "method": "combat.do"}, False),
        ([{"jsonrpc": "2.0", "method": "server.describe"}], True),
        ([], False),
        ({"jsonrpc": "2.0", "id": 1, "result": None}, True),
        ({"jsonrpc": "2.0", "id": 1, "result": None, "error": {"code": 1, "message": ""}}, False),
    ],
)
def test_the_message_schema_tells_good_from_bad(message, is_valid):
    assert validator("protocol.json").is_valid(message) == is_valid


def test_the_event_schema_tells_good_from_bad():
    turn = {"event": "turn", "clock": {"round": 1}, "actor": "Ayla", "turn": "normal"}
    candidates = [turn, {**turn, "actor": 1}, {**turn, "event": "roll"}, {**turn, "clock": {"round": {}}}]
    assert [validator("events.json").is_valid(each) for each in candidates] == [True, False, False, False]


# Between them, these have reactions, waiting actions, statuses, rolls, draws, choices and sealed prompts.
# They also have fractions, groups, secrets and actions as arguments.
@pytest.mark.parametrize(
    "name",
    [
        *("atb", "action-cards", "popcorn", "priority-brackets", "segments"),
        *("action-value", "spell-stack", "two-cards", "volleys"),
    ],
)
def test_what_is_really_sent_fits(name):
    client = Client()
    params = {"encounter": name, "seed": 1, **client.call("rules.load", rules=name)}
    whole = client.send({"jsonrpc": "2.0", "id": 1, "method": "encounter.run", "params": params})["result"]["events"]
    shapes = {_shape(event): event for event in whole}
    assert whole[-1]["event"] == "end"
    for event in shapes.values():
        validator("events.json").validate(event)
    update = client.call("combat.start", real_dice=True, **params)
    combat = update["combat"]
    for _ in range(4):
        update = client.call("combat.auto", combat=combat) if update["prompt"] else update
    for method in ("combat.state", "combat.forecast", "combat.order", "combat.why"):
        assert client.call(method, combat=combat)


def _shape(value):
    """Validating is slow, and one event of each shape shows as much as all."""
    if isinstance(value, dict):
        return tuple((key, each if key in ("event", "cause") else _shape(each)) for key, each in value.items())
    return frozenset(map(_shape, value)) if isinstance(value, list) else type(value)


def test_fractions_go_both_ways():
    client = Client()
    text = """language 1
ruleset "Test"
option rate: 0.5 or 1.5
stat pace starts rate, exact
each round from 1 to 1 { turns main { turn normal once } }"""
    params = {"rules": {"text": text}, "options": {"rate": 1.5}}
    described = client.call("rules.describe", **params)
    assert (described["options"], described["option_choices"]["rate"]["choices"]) == ({"rate": 1.5}, [0.5, 1.5])
    params["encounter"] = {"combatants": [{"name": "Ann", "stats": {"pace": 62.5}}, {"name": "Ben"}]}
    state = client.call("combat.state", combat=client.call("combat.start", **params)["combat"])
    assert [who["stats"]["pace"] for who in state["combatants"]] == [62.5, 1.5]
    swept = client.call("encounter.sweep", what="pace", values=[0.25, "1/2"], fights=1, jobs=1, **params)
    assert [point["value"] for point in swept["points"]] == [0.25, 0.5]
