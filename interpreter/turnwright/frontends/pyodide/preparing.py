"""What must be set in a worker's Python before the rest of Turnwright is imported."""

import json
import os
from importlib import import_module


def prepare(site_packages: str) -> None:
    os.environ["XDG_CACHE_HOME"] = f"{site_packages}/.cache"  # The build leaves the parse table there.
    # On deep nesting, as in a damaged save, JSON's reader in C overflows the browser's stack, which ends Python.
    scanner = vars(import_module("json.scanner"))
    scanner["make_scanner"] = scanner["py_make_scanner"]
    vars(json)["_default_decoder"] = json.JSONDecoder()
