"""Writing found tactics as a rule file, beside an encounter that plays by them. Nobody's own file is overwritten."""

import os.path
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from turnwright import bundled
from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import unscripted
from turnwright.encounters.writing import written_encounter
from turnwright.files import read_file, write_file
from turnwright.simulation.adapting.writing import house_rule_text, playing_by
from turnwright.simulation.data import FoundRules
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.files import SUFFIX

_MARK = "# Written by `turnwright playtest`, which will write over it. Remove this line to keep your changes.\n"


def check_destination(given: Encounter, path: Path) -> None:
    """Raises if `save_tactics` would, so that this can be known before a long search."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise _unwritable(f"`{path}` is not the name of an encounter file", "end it in `.yaml`")
    if not path.parent.is_dir():
        raise _unwritable(f"there is no folder `{path.parent}` to write in")
    if not _may_write(path):
        raise _unwritable(f"`{path}` exists, and a playtest did not write it", "choose another name")
    _check_encounter(given)


def _check_encounter(given: Encounter) -> None:
    if given.rules.checked.layer.path is None:
        raise _unwritable("these rules are in no file that could be extended", "add `found.text` to their own text")
    if crowd := next((each.crowd for each in given.file.combatants if each.crowd and not each.side), None):
        message = f"each {crowd.name} is a side with its own tactics, which a `count` of dice cannot say"
        raise _unwritable(message, "give them a `side`")


def _unwritable(message: str, advice: str | None = None) -> TurnwrightError:
    return TurnwrightError.of("unwritable-file", message, None, advice)


def save_tactics(given: Encounter, found: FoundRules, path: Path) -> list[Path]:
    check_destination(given, path)
    texts = tactics_files(given, found, path, _rules_path(given, path))
    for each, text in reversed(texts.items()):
        write_file(each, _MARK + text)
    return [*texts]


def tactics_files(given: Encounter, found: FoundRules, path: Path, rules_path: Path) -> dict[Path, str]:
    """The text of the encounter, and then that of the rule file beside it, if it needs one."""
    _check_encounter(given)
    adapted = playing_by(replace(given, file=unscripted(given.file)), found)
    rules_name, rules = _name_from(path.parent, given), {}
    if found.tactics:
        rules[rules_path] = house_rule_text(given.rules, rules_name, found.text)
        rules_name = rules_path.name
    bestiaries = [_path_from(path.parent, each.path) for each in given.file.bestiary_files]
    return {path: written_encounter(adapted.file, adapted.rules.checked, rules_name, bestiaries), **rules}


def _name_from(folder: Path, given: Encounter) -> str:
    """How a file in this folder names the rules."""
    path = given.rules.checked.layer.path
    assert path
    is_shadowed = any(os.path.isfile(folder / name) for name in (path.stem, path.name))
    if path in bundled.rule_files().values() and not is_shadowed:
        return path.stem
    return _path_from(folder, path)


def _path_from(folder: Path, path: Path) -> str:
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        path = Path(os.path.relpath(path.resolve(), folder.resolve()))
    return path.as_posix()


def _rules_path(given: Encounter, path: Path) -> Path:
    """Never one of the files that it is to extend."""
    extended = {each.path.resolve() for each in given.rules.checked.layer.lineage() if each.path}
    names = (f"{path.stem}-tactics{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(each for each in map(path.with_name, names) if _may_write(each) and each.resolve() not in extended)


def _may_write(path: Path) -> bool:
    with suppress(TurnwrightError):
        return not os.path.lexists(path) or read_file(path).startswith(_MARK)
    return False
