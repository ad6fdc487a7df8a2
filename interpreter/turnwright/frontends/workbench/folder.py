"""The subject `folder`: listing, reading, writing, renaming and deleting the files on the disk."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from turnwright import Limits, TurnwrightError, read_file, write_file
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.workbench.paths import kind_of, own_path
from turnwright_dsl.files import create_file

_LARGEST_SAVE = 20_000_000
_DEEPEST_LISTED = 2


class Folder(Subject):
    def list(self) -> Json:
        found = []
        for parent, folders, names in os.walk("."):
            place = Path(parent)
            folders[:] = [each for each in folders if len(place.parts) < _DEEPEST_LISTED and not each.startswith(".")]
            for name in ((place / each).as_posix() for each in names if kind_of(each)):
                with suppress(TurnwrightError):
                    found += [name] if os.path.isfile(own_path(name)) else []
        found.sort(key=lambda name: (name.count("/"), name.casefold()))
        entries = [{"path": name, "kind": kind_of(name)} for name in found]
        return {"name": Path.cwd().name, "id": sha256(os.getcwdb()).hexdigest()[:16], "entries": entries}

    def read(self, path: str) -> Json:
        text = read_file(own_path(path), limits=_limits_for(path))
        exact = text
        with suppress(OSError, UnicodeError):  # It may have changed since the line above.
            exact = Path(path).read_bytes().decode()
        is_laid_out = exact != text and _version(exact) == _version(text)
        return {"text": text, "exact": exact if is_laid_out else None, "version": _version(text)}

    def write(self, path: str, text: str, version: str) -> Json:
        _refuse_if_unreadable(path, text)
        self._refuse_unless_at(path, version, _version(text))
        write_file(path, text)
        return {"version": _version(text)}

    def remove(self, path: str, version: str) -> Json:
        self._refuse_unless_at(path, version)
        try:
            os.remove(path)
        except OSError as error:
            raise TurnwrightError.of("unwritable-file", f"cannot delete `{path}`: {error.strerror}") from None
        return {}

    def rename(self, path: str, to: str) -> Json:
        old = own_path(path)
        if old.is_symlink() and old.parent != Path(to).parent:
            raise TurnwrightError.of("unwritable-file", f"`{path}` is a link, which may break in another folder")
        try:
            old.rename(_free_place(to))
        except OSError as error:
            raise TurnwrightError.of("unwritable-file", f"cannot rename `{path}`: {error.strerror}") from None
        return {}

    def create(self, path: str, text: str) -> Json:
        _refuse_if_unreadable(path, text)
        create_file(_free_place(path), text)
        return {"version": _version(text)}

    def _refuse_unless_at(self, path: str, *versions: str) -> None:
        if not os.path.lexists(own_path(path)):
            raise TurnwrightError.of("will-not-overwrite", f"`{path}` has been moved or deleted since it was read")
        if self.read(path)["version"] not in versions:
            raise TurnwrightError.of("will-not-overwrite", f"something else has changed `{path}` since it was read")


def _free_place(path: str) -> Path:
    if os.path.lexists(place := own_path(path)):
        raise TurnwrightError.of("will-not-overwrite", f"there is already a file called `{path}`")
    with suppress(OSError):  # Writing the file then says why.
        place.parent.mkdir(parents=True, exist_ok=True)
    return place


def _limits_for(path: str) -> Limits:
    return Limits(file_size=_LARGEST_SAVE) if kind_of(path) == "save" else Limits()


def _refuse_if_unreadable(path: str, text: str) -> None:
    """What could not be opened again is not written."""
    content, limits = text.encode(errors="replace"), _limits_for(path)
    if content.decode() != text:
        raise TurnwrightError.of("not-utf8", f"the text for `{path}` has half of a character in it")
    if len(content) > limits.file_size:
        raise TurnwrightError(limits.exceeded("file_size", f"`{path}` would have too many bytes"))


def _version(text: str) -> str:
    """It goes by the text as it is read, so a file that is only touched has not changed."""
    return sha256(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").encode()).hexdigest()
