"""Checking a request's params against the shipped schema."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from turnwright.frontends.protocol.rpc import ErrorCode, Json, RpcError
from turnwright_dsl.spelling import listing, suggestion

_SUFFIX = ".params"
_EXPECTED = {"type": "of the type", "enum": "one of", "minimum": "at least"}
# Left out, these mean the referee. A host whose look-up of a player gives null must not make them that.
_NULL_IS_ONLOOKER = ("by", "viewer")
PUBLIC = ("protocol.json",)


@cache
def _validators(schemas: tuple[str, ...]) -> dict[str, Any]:
    parts: Json = {}
    for schema in schemas:
        text = files("turnwright.schemas").joinpath(schema).read_text("utf-8")
        parts |= json.loads(text.replace('"protocol.json#', '"#'))["$defs"]
    return {
        name.removesuffix(_SUFFIX): Draft202012Validator({**part, "$defs": parts})
        for name, part in parts.items()
        if name.endswith(_SUFFIX)
    }


def method_names(schemas: tuple[str, ...] = PUBLIC) -> list[str]:
    return list(_validators(schemas))


def validate_params(method: str, params: Json | list[Any], schemas: tuple[str, ...] = PUBLIC) -> Json:
    """The params by name. One that is null counts as left out, unless it says who is asking."""
    if method not in _validators(schemas):
        advice = suggestion(method, method_names(schemas))
        raise RpcError(ErrorCode.METHOD_NOT_FOUND, f"there is no method `{method[:80]}`: {advice}")
    if isinstance(params, list) and params:
        raise RpcError(ErrorCode.INVALID_PARAMS, "give the params by name, in an object")
    given = _without_nulls(dict(params))
    validator = _validators(schemas)[method]
    known = validator.schema["properties"]
    if unknown := [name for name in given if name not in known]:
        advice = suggestion(unknown[0], known) or "it takes none"
        raise RpcError(ErrorCode.INVALID_PARAMS, f"`{method}` has no param `{unknown[0][:80]}`: {advice}")
    if error := next(validator.iter_errors(given), None):
        raise RpcError(ErrorCode.INVALID_PARAMS, _message(method, error))
    return given


def _without_nulls(params: Json) -> Json:
    """Also inside the params that are params themselves. An encounter's own keys and options are left as they are."""
    given = {name: value for name, value in params.items() if value is not None or name in _NULL_IS_ONLOOKER}
    for name in ("other", "rules", "encounter"):
        if isinstance(inner := given.get(name), dict) and (name == "other" or "text" in inner):
            given[name] = _without_nulls(inner)
    return given


def _message(method: str, error: ValidationError) -> str:
    """The library's own message repeats the value, which may be a whole file."""
    place = ".".join(map(str, error.absolute_path)) or method
    wanted: Any = error.validator_value
    given: Any = error.instance
    if error.validator == "required":
        return f"`{place}` needs {listing((name for name in wanted if name not in given), 'and')}"
    if error.validator in _EXPECTED:
        choices = listing(map(str, wanted if isinstance(wanted, list) else [wanted]))
        return f"`{place}` must be {_EXPECTED[str(error.validator)]} {choices}"
    return f"`{place}`: {error.message[:200]}"
