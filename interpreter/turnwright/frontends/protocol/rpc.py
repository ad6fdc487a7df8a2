"""JSON-RPC 2.0 itself: requests, notifications, batches and errors. It knows nothing of fights."""

import json
import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import IntEnum
from typing import IO, Any, Self

from turnwright_dsl.diagnostics import TurnwrightError

Json = dict[str, Any]
# Takes a method's name and its params, and returns its result or raises an `RpcError`.
Dispatch = Callable[[str, Json | list[Any]], Any]
# Takes a notification's method and its params, and sends it to the client.
Notify = Callable[[str, Json], object]


class ErrorCode(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    # JSON-RPC keeps -32768 to -32000 for itself, so ours lie outside.
    BAD_INPUT = 1
    REFUSED = 2
    RULE_FAILED = 3
    NOT_OPEN = 4
    CANCELLED = 5


class RpcError(Exception):
    def __init__(self, code: ErrorCode, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}

    @classmethod
    def from_mistakes(cls, code: ErrorCode, error: TurnwrightError) -> Self:
        data = {"diagnostics": [each.to_json() for each in error.diagnostics], "text": str(error)}
        return cls(code, error.diagnostics[0].message, data)


def serve(lines: Iterable[bytes], output: IO[bytes], dispatch: Dispatch) -> None:
    for line in lines:
        if line.strip() and (response := respond(line, dispatch)):
            output.write(response.encode() + b"\n")
            output.flush()


def respond(line: bytes, dispatch: Dispatch) -> str | None:
    """The line that answers a line, if one is due. It is ASCII, so no name can break it or steer a terminal."""
    try:
        message = json.loads(
            line.decode("utf-8-sig"),
            parse_float=_parse_number,
            parse_constant=_parse_number,
            object_pairs_hook=_parse_object,
        )
    except (ValueError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else error
        return error_response(None, RpcError(ErrorCode.PARSE_ERROR, f"this line is not JSON: {cause}"))
    if not isinstance(message, list):
        return _respond_to_request(message, dispatch)
    if not message:
        return error_response(None, RpcError(ErrorCode.INVALID_REQUEST, "a batch needs at least one request"))
    responses = [response for request in message if (response := _respond_to_request(request, dispatch))]
    return f"[{', '.join(responses)}]" if responses else None


def notification(method: str, params: Json) -> str:
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params})


def _parse_number(text: str) -> int | float:
    """JSON has one kind of number, so `3.0` is 3. It has no NaN or Infinity, though Python reads them."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:40]} is not a finite number")
    # A float would round a large seed.
    exact = Decimal(text) if abs(number) >= 1 else number
    return int(exact) if exact == int(exact) else number


def _parse_object(pairs: list[tuple[str, Any]]) -> Json:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"the key `{name[:80]}` is given twice")
    return members


def _respond_to_request(request: Any, dispatch: Dispatch) -> str | None:
    request_id = request.get("id") if isinstance(request, dict) and _is_id(request.get("id")) else None
    if reason := _why_invalid(request):
        # With no `id` it still gets an answer: only a valid request can be a notification.
        return error_response(request_id, RpcError(ErrorCode.INVALID_REQUEST, reason))
    try:
        result = dispatch(request["method"], request.get("params", {}))
        response = json.dumps({"jsonrpc": "2.0", "id": request_id, "result": result})
    except RpcError as failure:
        response = error_response(request_id, failure)
    except Exception:
        # One bug must not cost the client all its other combats.
        logging.getLogger(__name__).exception("%a failed", request["method"])
        response = error_response(
            request_id, RpcError(ErrorCode.INTERNAL_ERROR, "this is a bug in Turnwright: see standard error")
        )
    return response if "id" in request else None


def _is_id(value: object) -> bool:
    return value is None or type(value) in (str, int, float)


def _why_invalid(request: Any) -> str | None:
    if not isinstance(request, dict):
        return "a request must be an object"
    if request.get("jsonrpc") != "2.0":
        return 'a request needs `"jsonrpc": "2.0"`'
    if not isinstance(request.get("method"), str):
        return "a request needs a `method`, as a string"
    if not isinstance(request.get("params", {}), dict | list):
        return "`params` must be an object, or be left out"
    return None if _is_id(request.get("id")) else "`id` must be a string, a number or null"


def error_response(request_id: object, failure: RpcError) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "error": failure.error})
