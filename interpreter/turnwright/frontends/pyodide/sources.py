"""Gathers what Pyodide needs from this Python's own packages: `python -m turnwright.frontends.pyodide.sources FOLDER`.

The libraries are copied and not downloaded, so the browser runs the same releases as the command line.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path

from turnwright.frontends.pyodide.packing import Files, zipped

_OWN_PACKAGES = ("turnwright", "turnwright_dsl", "turnwright_rulesets")
_OTHER_FRONT_ENDS = ("turnwright/frontends/cli", "turnwright/frontends/lsp", "turnwright/frontends/web")
# Each distribution that the protocol needs, with its packages. The build adds rpds-py, which is not pure Python.
_LIBRARIES = {
    "attrs": ("attr", "attrs"),
    "jsonschema": ("jsonschema",),
    "jsonschema-specifications": ("jsonschema_specifications",),
    "lark": ("lark",),
    "platformdirs": ("platformdirs",),
    "PyYAML": ("yaml",),
    "referencing": ("referencing",),
    "rich": ("rich",),
}
_UNUSED_FOLDERS = ("__pycache__", "tests", "benchmarks")
_NATIVE_CODE = (".so", ".pyd")
_IMPORT = re.compile(rb"^ *(?:from|import) ([\w.]+)", re.MULTILINE)


def write_sources(folder: Path) -> None:
    own = dict(file for package in _OWN_PACKAGES for file in _files_of(package))
    own["turnwright.dist-info/METADATA"] = f"Name: turnwright\nVersion: {version('turnwright')}\n".encode()
    packages = [package for each in _LIBRARIES.values() for package in each]
    (folder / "turnwright.zip").write_bytes(zipped(own))
    (folder / "libraries.zip").write_bytes(zipped(dict(file for each in packages for file in _files_of(each))))
    facts = {
        "version": version("turnwright"),
        "imports": _imports(own, {*packages, *sys.stdlib_module_names}),
        "licences": {f"{name} {version(name)}": _licence(name) for name in _LIBRARIES},
    }
    (folder / "facts.json").write_text(json.dumps(facts), "utf-8")


def _files_of(package: str) -> Iterator[tuple[str, bytes]]:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    root = Path(spec.origin).parent
    for folder, inner, names in os.walk(root):
        place = Path(package, Path(folder).relative_to(root))
        if place.name in _UNUSED_FOLDERS or place.as_posix() in _OTHER_FRONT_ENDS:
            inner.clear()
            continue
        for name in names:
            if not name.endswith(_NATIVE_CODE) and not name.startswith("."):
                yield (place / name).as_posix(), Path(folder, name).read_bytes()


def _imports(files: Files, packages: set[str]) -> list[str]:
    """The modules of those packages that the files import."""
    found = {each.decode() for name, text in files.items() if name.endswith(".py") for each in _IMPORT.findall(text)}
    return sorted(name for name in found if name.partition(".")[0] in packages)


def _licence(name: str) -> str:
    found = distribution(name)
    texts = [each.read_text("utf-8") for each in found.files or () if each.name.startswith(("LICENSE", "COPYING"))]
    return "\n".join(texts) or found.metadata["License-Expression"] or found.metadata["License"]


if __name__ == "__main__":
    write_sources(Path(sys.argv[1]))
