"""The rules inside a save: the text of every layer, and the options."""

from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from turnwright.combat.history import Edition, RuleFile, RuleText
from turnwright.combat.saves.errors import SaveError, as_save_errors, damaged
from turnwright.rules import Rules, settings_of
from turnwright_dsl.check.checker import check
from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source
from turnwright_dsl.syntax.parser import parse_file

# Rules that have been saved and are still held by someone need not be compiled again.
_IN_USE: WeakValueDictionary[tuple[RuleText, Limits], Rules] = WeakValueDictionary()


def edition_of(rules: Rules) -> Edition:
    layers = rules.checked.layer.lineage()
    files = tuple((each.source.name, each.source.text, (*map(layers.index, each.parents),)) for each in layers)
    text = RuleText(files, tuple((name, show_option(value)) for name, value in rules.options.items()))
    _IN_USE[text, rules.limits] = rules
    return Edition(text, lambda: rules)


def write_rules(edition: Edition, before: Edition | None = None) -> dict[str, Any]:
    """A file has no `text` if it is the same as in the rules `before`."""
    known = _texts(before)
    files = [
        {"name": name, **({} if known.get(name) == text else {"text": text}), "extends": [*parents]}
        for name, text, parents in edition.text.files
    ]
    return {"files": files, "options": dict(edition.text.options)}


def read_rules(data: dict[str, Any], limits: Limits, before: Edition | None = None) -> Edition:
    known = _texts(before)
    files = tuple(
        (each["name"], each["text"] if "text" in each else known[each["name"]], tuple(each["extends"]))
        for each in data["files"]
    )
    text = RuleText(files, tuple(data["options"].items()))
    return Edition(text, as_save_errors()(lambda: _IN_USE.get((text, limits)) or _compiled(*text, limits)))


def _texts(edition: Edition | None) -> dict[str, str]:
    return {name: text for name, text, _ in edition.text.files} if edition else {}


# A bot that loads its fight for every message should not compile the rules each time.
@lru_cache(maxsize=8)
def _compiled(files: tuple[RuleFile, ...], options: tuple[tuple[str, str], ...], limits: Limits) -> Rules:
    if sum(len(text) for _, text, _ in files) > limits.file_size * (limits.extends_depth + 1):
        raise SaveError(limits.exceeded("file_size", "the save holds too much rule text"))
    layers: list[Layer] = []
    for name, text, parents in files:
        if len(text) > limits.file_size:
            raise SaveError(limits.exceeded("file_size", f"`{name}`, in the save, has too many bytes"))
        if any(place >= len(layers) for place in parents):
            raise damaged(f"`{name}` extends a rule file that it does not hold")
        source = Source(name, text)
        layers.append(Layer(source, None, parse_file(source, limits), tuple(layers[place] for place in parents)))
    _check_depth(files, len(files) - 1, 0, set(), limits)
    return Rules(check(layers[-1], limits, settings_of(dict(options))))


def _check_depth(files: tuple[RuleFile, ...], place: int, depth: int, met: set[int], limits: Limits) -> None:
    """As when they were first loaded, a file counts only where it is first met."""
    if depth > limits.extends_depth:
        raise SaveError(limits.exceeded("extends_depth", "too many files in the save extend another"))
    met.add(place)
    for parent in files[place][2]:
        if parent not in met:
            _check_depth(files, parent, depth + 1, met, limits)
