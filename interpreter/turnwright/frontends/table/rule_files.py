"""Finding the rules that `rules [FILE] [OPTION=VALUE ...]` asks for."""

import os.path
import re
from pathlib import Path

from turnwright import CommandError, Rules, bundled, load_rules, read_file
from turnwright_dsl.files import is_file
from turnwright_dsl.spelling import fold

_SETTING = re.compile(r"""(?:^|\s)(\w+)\s*=\s*(?:["“]([^"”]*)["”]|(\S*))""")
_QUOTES = "\"'“”"


def wanted_rules(present: Rules, typed: str, save_folder: Path) -> Rules:
    """An option that was set stays as it is, if the file still has it. One at its default follows the file."""
    settings = {fold(name): quoted or bare for name, quoted, bare in _SETTING.findall(typed)}
    name = os.path.expanduser(_SETTING.sub("", typed).strip().strip(_QUOTES)) or _file_of(present, save_folder)
    if name is None:
        if not settings:
            raise _nothing_to_read(present)
        return present.with_options(settings)
    rules = load_rules(name, limits=present.limits)
    known, choices = {*map(fold, rules.options)}, present.option_choices
    kept = {fold(option): value for option, value in present.options.items() if value != choices[option].default}
    settings = {option: value for option, value in kept.items() if option in known} | settings
    return rules.with_options(settings) if settings else rules


def _file_of(rules: Rules, save_folder: Path) -> str | None:
    """Its name is from the folder in which the fight began, which is where the save goes by default."""
    if _is_bundled(rules):
        return None
    name = [*rules.sources][-1]
    return next((each for each in (name, str(save_folder / name)) if is_file(Path(each))), None)


def _is_bundled(rules: Rules) -> bool:
    """A user's file may have a bundled one's name. A save holds no paths, so there the text tells them apart."""
    layer, files = rules.checked.layer, bundled.rule_files().values()
    if layer.path:
        return layer.path in files
    return any(each.name == layer.source.name and read_file(each) == layer.source.text for each in files)


def _nothing_to_read(rules: Rules) -> CommandError:
    name = [*rules.sources][-1]
    if _is_bundled(rules):
        stem = Path(name).stem
        advice = f"write your changes in a file that `extends {stem}`, and then write `rules FILE`"
        if is_file(Path(name)):
            advice = f"to go on under your own file of that name, write `rules {name}`"
        return CommandError.of(
            "illegal-command", f"`{stem}` is bundled, so you have no file to read again", help=advice
        )
    advice = "say where it is now with `rules FILE`; the fight goes on under the rules in its save"
    return CommandError.of("unreadable-file", f"there is no file `{name}` to read again", help=advice)
