"""What must be set in a worker's Python before the rest of Turnwright is imported."""

import json
import os
from importlib import import_module
from typing import Any

_to_free: list[object] = []


def prepare(site_packages: str) -> None:
    os.environ["XDG_CACHE_HOME"] = f"{site_packages}/.cache"  # The build leaves the parse table there.
    # On deep nesting, as in a damaged save, JSON's reader in C overflows the browser's stack, which ends Python.
    scanner = vars(import_module("json.scanner"))
    scanner["make_scanner"] = scanner["py_make_scanner"]
    vars(json)["_default_decoder"] = json.JSONDecoder()
    # Freeing a parse tree thousands deep does the same, so trees are taken apart in a loop.
    import_module("lark").Tree.__del__ = _take_apart


def _take_apart(tree: Any) -> None:
    _to_free.append(vars(tree).pop("children", None))
    if len(_to_free) == 1:
        _to_free.insert(0, None)  # While this stays, the trees that are freed below only add their children.
        while _to_free:
            _to_free.pop()
