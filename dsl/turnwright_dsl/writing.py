"""Writing users' files so that a failure loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from turnwright_dsl.diagnostics import TurnwrightError


def replace_file(path: Path, text: str) -> None:
    """Write a file whole or not at all. One that exists keeps its permissions, and a link to it stays a link."""
    with _writing(path):
        real = path.resolve()
        with TemporaryDirectory(dir=real.parent, prefix=".turnwright-") as folder:
            draft = Path(folder, "draft")
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                real.open("a").close()  # Renaming over a read-only file would succeed.
                shutil.copymode(real, draft)
            draft.replace(real)


def create_file(path: Path, text: str) -> None:
    """Write a file that does not yet exist."""
    with _writing(path), path.open("x", encoding="utf-8") as file:
        file.write(text)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "that is not a usable file name"
        raise TurnwrightError.of("unwritable-file", f"cannot write `{path}`: {cause}") from None
