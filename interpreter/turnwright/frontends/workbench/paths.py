"""The only files that the workbench touches: those of its own kinds, inside the current folder, and not hidden."""

import os.path
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from turnwright import SUFFIXES, TurnwrightError
from turnwright.encounters.named_files import SHEET_SUFFIXES
from turnwright.frontends.protocol.session import Session
from turnwright_dsl.files import viewing_files
from turnwright_dsl.spelling import listing

_KINDS = {**SUFFIXES, "sheet": SHEET_SUFFIXES}


def kind_of(name: str) -> str | None:
    return next((kind for kind, suffixes in _KINDS.items() if name.lower().endswith(suffixes)), None)


def plain_path(path: str | Path) -> str:
    """As the page knows a file: from the folder, with forward slashes and no `..`."""
    return Path(os.path.relpath(path)).as_posix()


def _is_visible(real: Path) -> bool:
    root = Path().resolve()
    return real.is_relative_to(root) and not any(part.startswith(".") for part in real.relative_to(root).parts)


def _may_be_read(real: Path) -> bool:
    """A loader also asks about folders, and about a name before it adds the suffix."""
    return _is_visible(real) and (kind_of(real.name) is not None or not os.path.isfile(real))


def own_path(name: str) -> Path:
    """Refuses whatever is not ours to touch, once links are followed."""
    if "\0" in name or name != name.encode(errors="replace").decode():
        raise TurnwrightError.of("bad-file-name", f"{name!r:.80} cannot be a file's name")
    real = Path(os.path.realpath(name))
    if not _is_visible(real):
        raise TurnwrightError.of("outside-folder", f"`{name}` is hidden, or is outside the workbench's folder")
    if kind_of(name) is None or kind_of(real.name) != kind_of(name):
        advice = f"end the name in {listing(suffix for each in _KINDS.values() for suffix in each)}"
        message = f"`{name}` is not a rule file, an encounter, a sheet or a saved fight"
        raise TurnwrightError.of("bad-file-name", message, None, advice)
    return Path(name)


class FolderSession(Session):
    """Holds the public methods to the folder too."""

    @contextmanager
    def viewing(self, files: Mapping[str, str | None]) -> Iterator[None]:
        with viewing_files(allows=_may_be_read), super().viewing(files):
            yield

    def allowed_path(self, path: str) -> str:
        own_path(path)
        return path
