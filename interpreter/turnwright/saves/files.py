"""Reading and writing save files. A write is all or nothing, and replaces nothing but a sound save."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from turnwright.saves.damage import SaveError, as_save_errors
from turnwright.saves.document import Saved, loads
from turnwright_dsl.limits import Limits
from turnwright_dsl.writing import replace_file


@contextmanager
def handling(path: Path, verb: str, code: str) -> Iterator[None]:
    try:
        with as_save_errors():
            yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is not a file name"
        raise SaveError.of(code, f"cannot {verb} `{path}`: {cause}") from None


def read(path: Path, limits: Limits) -> Saved:
    with handling(path, "read", "unreadable-file"):
        if path.exists() and not path.is_file():
            raise SaveError.of("unreadable-file", f"cannot read `{path}`: it is not a plain file")
        content = path.read_bytes()
    try:
        return loads(content, limits)
    except SaveError as error:
        named = (replace(each, message=f"cannot load `{path}`: {each.message}") for each in error.diagnostics)
        raise SaveError(*named) from error.__cause__


def write(path: Path, text: str, limits: Limits) -> None:
    with handling(path, "write", "unwritable-file"):
        if path.exists() and not (path.is_file() and path.stat().st_size == 0):
            _refuse_unless_sound(path, limits)
        replace_file(path, text)


def _refuse_unless_sound(path: Path, limits: Limits) -> None:
    try:
        read(path, limits)
    except SaveError as error:
        message = f"`{path}` is left as it is, since it is not a save that can be loaded ({error.diagnostics[0].code})"
        raise SaveError.of("will-not-overwrite", message, help="save under another name, or move that file") from None
