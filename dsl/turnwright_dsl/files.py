"""Reading and writing users' files, and keeping their paths inside a folder.

A failed write loses nothing, and a text gives the same bytes on every system.
"""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from io import BytesIO, TextIOWrapper
from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import Any

from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span

SUFFIX = ".rules"


@dataclass(frozen=True)
class FileView:
    """How files look to every loader, if not just as they are on the disk. Both of the first two go by real paths."""

    texts: Mapping[str, str | None] = field(default_factory=dict)  # laid over the disk; None for an absent file
    allows: Callable[[Path], bool] | None = None  # narrows what `path_within` accepts
    on_read: Callable[[Path], object] | None = None


_VIEW = ContextVar("file_view", default=FileView())  # noqa: B039  # It is never changed.


@contextmanager
def viewing_files(**changes: Any) -> Iterator[None]:
    """Inside this, and in this thread alone, the `FileView` has these changes."""
    token = _VIEW.set(replace(_VIEW.get(), **changes))
    try:
        yield
    finally:
        _VIEW.reset(token)


def _is_overlaid(path: Path) -> bool:
    texts = _VIEW.get().texts
    return bool(texts) and "\0" not in str(path) and realpath(path) in texts


def is_file(path: Path) -> bool:
    return _VIEW.get().texts[realpath(path)] is not None if _is_overlaid(path) else path.is_file()


def rule_files_in(folder: Path) -> list[Path]:
    overlaid = (Path(each) for each in _VIEW.get().texts if each.endswith(SUFFIX))
    names = {each.name for each in folder.glob(f"*{SUFFIX}")}
    names |= {each.name for each in overlaid if each.parent == Path(realpath(folder))}
    return [folder / name for name in sorted(names) if path_within(folder / name, None) and is_file(folder / name)]


def read_source(path: Path, limits: Limits, name: str | None = None, wanted_at: Span | None = None) -> Source:
    """Read a UTF-8 file. `wanted_at` is the place in another file that asked for it."""
    name = name or str(path)
    start = wanted_at or Span(Source(name, ""), 0, 0)
    try:
        if not is_file(path):
            cause = "it is not a plain file" if path.exists() and not _is_overlaid(path) else "there is no such file"
            raise TurnwrightError.of("unreadable-file", f"cannot read `{name}`: {cause}", wanted_at)
        view = _VIEW.get()
        if view.on_read:
            view.on_read(path)
        given = (view.texts[realpath(path)] or "").encode(errors="surrogatepass") if _is_overlaid(path) else None
        if (path.stat().st_size if given is None else len(given)) > limits.file_size:
            raise TurnwrightError(limits.exceeded("file_size", f"`{name}` has too many bytes", start))
        text = path.read_text("utf-8-sig") if given is None else TextIOWrapper(BytesIO(given), "utf-8-sig").read()
        return Source(name, text)
    except UnicodeDecodeError as error:
        # Blank lines give the message its line number without showing what the file holds.
        blank = Source(name, "\n" * error.object.count(b"\n", 0, error.start))
        place = Span(blank, len(blank.text), len(blank.text))
        advice = "save it again, and choose the encoding UTF-8"
        raise TurnwrightError.of("not-utf8", f"`{name}` is not UTF-8 text", place, advice) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is not a file name"
        raise TurnwrightError.of("unreadable-file", f"cannot read `{name}`: {cause}", wanted_at) from None


def path_within(path: str | PathLike[str], folder: str | PathLike[str] | None) -> Path | None:
    """Where a path leads once links and `..` are followed, or None if that is outside the folder.

    With no folder, a path comes back as it is. Either way, the `FileView` must allow it.
    """
    allows = _VIEW.get().allows
    try:
        if allows and not allows(Path(realpath(path))):
            return None
        if folder is None:
            return Path(path)
        real = Path(realpath(path))
        return real if real.is_relative_to(realpath(folder)) else None
    except ValueError:  # No file can have this name.
        return None


def replace_file(path: Path, text: str) -> None:
    """Write a file whole or not at all. One that exists keeps its permissions, and a link to it stays a link."""
    with _writing(path):
        real = path.resolve()
        if is_there := real.exists():
            real.open("ab").close()  # Renaming over a read-only file would succeed.
        # Not in a temporary folder: on Windows the file would take that folder's private access list with it.
        draft = real.with_name(f".turnwright-{os.urandom(8).hex()}")
        _create(draft, text.encode(), real if is_there else None)
        with _removed_on_failure(draft):
            draft.replace(real)


def create_file(path: Path, text: str) -> None:
    """Write a file that does not yet exist."""
    with _writing(path):
        _create(path, text.encode())


def copy_file(original: Path, path: Path) -> None:
    """Copy a file, with its permissions, to a name that does not yet exist."""
    with _writing(path):
        _create(path, original.read_bytes(), original)


def _create(path: Path, content: bytes, like: Path | None = None) -> None:
    mode = stat.S_IMODE(like.stat().st_mode) if like else 0o666
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    # Windows cannot remove an open file, so it is closed first.
    with _removed_on_failure(path), file:
        if like:
            path.chmod(mode)  # The umask may have narrowed it.
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        path.unlink(missing_ok=True)
        raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is not a usable file name"
        raise TurnwrightError.of("unwritable-file", f"cannot write `{path}`: {cause}") from None
