"""Writing a fight and its engine as one HTML file."""

import html
import json
import os.path
from pathlib import Path

from turnwright import TurnwrightError
from turnwright.frontends.web.gathering import Gathered
from turnwright.frontends.web.page_files import published_template
from turnwright_dsl.files import create_file, replace_file

_MARK = "<!-- Written by turnwright publish. -->\n"


def publish(fight: Gathered, path: Path) -> None:
    _refuse_unless_ours(path)  # Before a build that may be long, and again after it.
    start, _, rest = published_template().read_text("utf-8").partition("{{title}}")
    middle, _, end = rest.partition("{{fight}}")
    title = html.escape(fight.encounter.file.title or fight.encounter.rules.title)
    # With no `<` in it, nothing that a user wrote can end the element that holds it.
    bundle = json.dumps({"encounter": fight.main, "files": fight.files}).replace("<", "\\u003c")
    _refuse_unless_ours(path)
    write = replace_file if path.exists() else create_file
    write(path, _MARK + start + title + middle + bundle + end)


def _refuse_unless_ours(path: Path) -> None:
    if not os.path.lexists(path):
        return
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_MARK)).startswith(_MARK.strip().encode()):
                return
    message = f"`{path}` exists, and `turnwright publish` did not write it"
    raise TurnwrightError.of("will-not-overwrite", message, None, "choose another name, or move that file first")
