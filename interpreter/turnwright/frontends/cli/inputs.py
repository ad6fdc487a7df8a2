"""Finding and loading what a command's arguments name: files, folders of them, and bundled names."""

import os.path
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import turnwright
from turnwright import TurnwrightError, bundled
from turnwright.files import ENCOUNTER_SUFFIXES, SAVE_SUFFIX
from turnwright_dsl.files import SUFFIX
from turnwright_dsl.spelling import fold


@dataclass(frozen=True)
class InputFile:
    """A file, or a bundled name. One that is `from_folder` may turn out to be some other program's."""

    name: str
    from_folder: bool = False

    @property
    def is_encounter(self) -> bool:
        return self.name.lower().endswith(ENCOUNTER_SUFFIXES)


def find_inputs(names: Sequence[str], suffixes: tuple[str, ...] = (SUFFIX,)) -> list[InputFile]:
    """Each once, in the order given. A name that means nothing is left for its loader to refuse."""
    return list({target.name: target for name in names for target in _expand(name, suffixes)}.values())


def _expand(name: str, suffixes: tuple[str, ...]) -> list[InputFile]:
    if not os.path.isdir(name):
        paths = (name + suffix for suffix in ("", *suffixes))
        return [InputFile(next(filter(os.path.isfile, paths), name))]
    if found := [InputFile(str(path), from_folder=True) for path in _files_under(name, suffixes)]:
        return found
    if fold(name) in bundled.rule_files():
        return [InputFile(name)]
    advice = f"the name of a rule file ends in `{SUFFIX}`"
    raise TurnwrightError.of("unreadable-file", f"the folder `{name}` holds no rule files", None, advice)


def _refuse(error: OSError) -> None:
    """A folder passed over in silence would look like one with no mistakes."""
    raise TurnwrightError.of("unreadable-file", f"cannot read the folder `{error.filename}`: {error.strerror}")


def _files_under(top: str, suffixes: tuple[str, ...]) -> Iterator[Path]:
    for folder, folders, files in os.walk(top, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(suffixes) and not (name.startswith(".") or name.endswith(SAVE_SUFFIX)):
                yield Path(folder, name)


def load_with_flags(
    name: str, rules: str | None, options: Mapping[str, object], stop_after: tuple[str, int] | None
) -> "turnwright.Encounter":
    """The encounter as `--rules`, `--set` and `--stop-after` change it."""
    encounter = turnwright.load_encounter(name, options, rules=rules)
    return encounter.stopping_after(*stop_after) if stop_after else encounter


def load_if_save(name: str) -> "turnwright.Combat | None":
    """The combat in this file, or None if it should be read as an encounter."""
    has_save_suffix = name.endswith(SAVE_SUFFIX)
    if not has_save_suffix and (name.lower().endswith((".yaml", ".yml")) or not os.path.isfile(name)):
        return None
    try:
        return turnwright.Combat.load(name)
    except turnwright.SaveError as error:
        if has_save_suffix or error.diagnostics[0].code != "not-a-save":
            raise
    return None
