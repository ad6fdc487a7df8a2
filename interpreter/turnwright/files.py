"""Reading and writing users' files as Turnwright does, for editors and other hosts."""

from os import PathLike
from pathlib import Path

from turnwright_dsl.files import read_source
from turnwright_dsl.limits import Limits
from turnwright_dsl.writing import replace_file


def read_file(path: str | PathLike[str], *, name: str | None = None, limits: Limits | None = None) -> str:
    """The text of a UTF-8 file of at most `limits.file_size` bytes. `name` is what messages call it."""
    return read_source(Path(path), limits or Limits(), name).text


def write_file(path: str | PathLike[str], text: str) -> None:
    """Write a file whole or not at all."""
    replace_file(Path(path), text)
