"""Reading and writing save files. A write is all or nothing, and loses no other fight or file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from os.path import lexists
from pathlib import Path

from turnwright.combat.saves.document import Saved, loads
from turnwright.combat.saves.errors import SaveError, as_save_errors
from turnwright.files import SAVE_SUFFIX
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.files import copy_file, replace_file
from turnwright_dsl.limits import Limits


@contextmanager
def file_errors(path: Path, verb: str, code: str) -> Iterator[None]:
    try:
        with as_save_errors():
            yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is not a file name"
        raise SaveError.of(code, f"cannot {verb} `{path}`: {cause}") from None


def read_save(path: Path, limits: Limits) -> Saved:
    with file_errors(path, "read", "unreadable-file"):
        if path.exists() and not path.is_file():
            raise SaveError.of("unreadable-file", f"cannot read `{path}`: it is not a plain file")
        content = path.read_bytes()
    try:
        return loads(content, limits)
    except SaveError as error:
        named = (replace(each, message=f"cannot load `{path}`: {each.message}") for each in error.diagnostics)
        raise SaveError(*named) from error.__cause__


def write_save(path: Path, text: str, limits: Limits, is_superseded: Callable[[Saved], bool]) -> Path | None:
    """Returns where the file's earlier fight now is, if that had to be kept."""
    with file_errors(path, "write", "unwritable-file"):
        is_free = not path.exists() or (path.is_file() and path.stat().st_size == 0)
        if is_free or is_superseded(_existing_save(path, limits)):
            replace_file(path, text)
            return None
        path.open("ab").close()  # Refuse a read-only file now, since Windows could not remove its copy.
        # A copy, so that a crash cannot leave the name with no save at all.
        copy_file(path, aside := backup_path(path))
        try:
            replace_file(path, text)
        except TurnwrightError:
            aside.unlink()
            raise
        return aside


def backup_path(path: Path) -> Path:
    """Beside the file itself, since a link to it may lie outside the folder that a host allows."""
    path = path.resolve() if path.is_symlink() else path
    suffix = SAVE_SUFFIX if path.name.endswith(SAVE_SUFFIX) else path.suffix
    names = (path.with_name(f"{path.name.removesuffix(suffix)}.earlier-{number}{suffix}") for number in count(1))
    return next(each for each in names if not lexists(each))


def _existing_save(path: Path, limits: Limits) -> Saved:
    try:
        return read_save(path, limits)
    except SaveError as error:
        message = f"`{path}` is left as it is, since it is not a save that can be loaded ({error.diagnostics[0].code})"
        raise SaveError.of("will-not-overwrite", message, help="save under another name, or move that file") from None
