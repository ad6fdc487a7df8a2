import json
from functools import cache

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from support.client import Refusal, close, schema
from turnwright.frontends.protocol.rpc import respond
from turnwright.frontends.workbench.methods import workbench_methods

SCHEMAS = ("workbench.json", "table.json", "protocol.json", "events.json")


@cache
def validator(method):
    schemas = {name: schema(name) for name in SCHEMAS}
    for part in (part for name in SCHEMAS[:2] for part in schemas[name]["$defs"].values()):
        close(part)
    home = next(name for name in SCHEMAS if f"{method}.result" in schemas[name]["$defs"])
    registry = Registry().with_resources((name, Resource.from_contents(each)) for name, each in schemas.items())
    return Draft202012Validator({"$ref": f"{home}#/$defs/{method}.result"}, registry=registry)


@pytest.fixture
def call(folder):
    """Calls the page's methods in an empty folder, and holds each result to its schema."""
    methods = workbench_methods()

    def call(method, /, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        response = json.loads(respond(json.dumps(request).encode(), methods))
        if "error" in response:
            raise Refusal(response["error"])
        validator(method).validate(response["result"])
        return response["result"]

    return call
