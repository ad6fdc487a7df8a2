"""An encounter and the files that it uses, as one flat folder that tells nothing of where they were."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from os.path import realpath
from pathlib import Path

from turnwright import Encounter, Limits, bundled, load_encounter, read_file, with_encounter_setting
from turnwright.encounters.named_files import SHEET_SUFFIXES
from turnwright.encounters.normaliser import schema_key
from turnwright.encounters.parsing import parse
from turnwright.encounters.settings import encounter_setting
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright_dsl.files import SUFFIX, viewing_files
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import fold

_Renaming = tuple[Span, str]


@dataclass(frozen=True)
class Gathered:
    encounter: Encounter  # as it was loaded from the author's own files
    main: str
    files: dict[str, str]


def gather(name: str, rules: str | None, options: Mapping[str, str], seed: int | None) -> Gathered:
    """The flags are written into the encounter's text. Bundled rules are left out, since every engine has them."""
    read: list[Path] = []
    with viewing_files(on_read=read.append):
        encounter = load_encounter(name, options, rules=rules)
    encounter.check()
    layers = {realpath(each.path): each for each in encounter.rules.checked.layer.lineage() if each.path}
    names = _Names()
    own = [path for path in read if realpath(path) not in names.of]
    for path in own:
        names.add(path, is_rules=realpath(path) in layers)
    rules_name = names.of_layer(encounter.rules.checked.layer)

    files = {}
    for path in own:
        if layer := layers.get(realpath(path)):
            text = _renamed(layer.source.text, _parents(layer, names))
        elif path.suffix.lower() in SHEET_SUFFIXES:
            text = read_file(path)
        else:
            source = Source(path.name, read_file(path))
            text = _renamed(source.text, _named_files(source, path.parent, names))
            written = encounter_setting(text, "rules")
            # An included file's `rules` do not count, but may hold a path.
            if written != rules_name and (written or path == own[0]):
                text = with_encounter_setting(text, "rules", rules_name)
        files[names.of[realpath(path)]] = text

    main = names.of[realpath(own[0])]
    for option, value in options.items():
        files[main] = with_encounter_setting(files[main], f"options.{option}", value)
    if seed is not None:
        files[main] = with_encounter_setting(files[main], "seed", seed)
    _check_alone(main, files)
    return Gathered(encounter, main, files)


class _Names:
    """What each file is to be called, by its real path. No file takes a bundled ruleset's name, which would hide it."""

    def __init__(self) -> None:
        self.of = {realpath(path): name for name, path in bundled.rule_files().items()}
        self._taken = {name + SUFFIX for name in bundled.rule_files()}

    def add(self, path: Path, *, is_rules: bool) -> None:
        if realpath(path) in self.of:
            return
        known = (SUFFIX,) if is_rules else (*ENCOUNTER_SUFFIXES, *SHEET_SUFFIXES)
        suffix = path.suffix.lower() if path.suffix.lower() in known else known[0]
        stem = re.sub(r"[^\w -]", "-", path.stem)
        numbered = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
        self.of[realpath(path)] = name = next(each for each in numbered if fold(each) not in self._taken)
        self._taken.add(fold(name))

    def of_layer(self, layer: Layer) -> str:
        assert layer.path
        return self.of[realpath(layer.path)]


def _parents(layer: Layer, names: _Names) -> Iterator[_Renaming]:
    for written, parent in zip(layer.parent_names, layer.parents, strict=True):
        if (name := names.of_layer(parent)) not in (written.text, written.text + SUFFIX):
            yield written.span, name


def _named_files(source: Source, folder: Path, names: _Names) -> Iterator[_Renaming]:
    for key, value in parse(source, Limits())[0].pairs:
        if key.is_single and schema_key(key.value) in map(schema_key, ("include", "bestiary")):
            for each in value.items or [value]:
                name = each.is_single and names.of.get(realpath(folder / each.value))
                if name and each.span and name != each.value:
                    yield each.span, name


def _renamed(text: str, renamings: Iterator[_Renaming]) -> str:
    for span, name in sorted(dict(renamings).items(), key=lambda each: -each[0].start):
        text = text[: span.start] + json.dumps(name, ensure_ascii=False) + text[span.start + len(span.text.rstrip()) :]
    return text


def _check_alone(main: str, files: Mapping[str, str]) -> None:
    """A copy that still leans on the author's disk should fail here, and not at the table."""
    folder = Path(realpath(__file__), "published")  # Nothing can be there.
    with viewing_files(texts={str(folder / name): text for name, text in files.items()}):
        load_encounter(folder / main, within=folder).check()
