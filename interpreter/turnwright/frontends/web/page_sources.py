"""The files that the page is built from, each by its path in a clone."""

from importlib import import_module
from pathlib import Path
from typing import Literal

Target = Literal["page", "published"]

_SHIPPED = Path(__file__).parent / "sources"  # setup.py puts them there
PROJECT = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[4]


def sources() -> dict[str, Path]:
    named = ("LICENSE", "web/package.json", "web/package-lock.json", "web/tsconfig.json")
    return {
        **{name: PROJECT / name for name in named},
        **_files_in(PROJECT / "web/scripts", "web/scripts"),
        **_files_in(PROJECT / "web/src", "web/src"),
        **_package("turnwright_rulesets", "rulesets"),
    }


def inputs_of(target: Target) -> dict[str, Path]:
    """A published file holds the Python too."""
    if target == "page":
        return sources()
    return sources() | _package("turnwright", "interpreter") | _package("turnwright_dsl", "dsl")


def _package(name: str, place: str) -> dict[str, Path]:
    return _files_in(Path(import_module(name).__path__[0]), place)


def _files_in(folder: Path, place: str) -> dict[str, Path]:
    found = {each.relative_to(folder): each for each in sorted(folder.rglob("*")) if each.is_file()}
    return {
        f"{place}/{name.as_posix()}": path
        for name, path in found.items()
        if not {"__pycache__", "generated"} & set(name.parts)
    }
