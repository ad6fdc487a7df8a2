"""The subject `gallery`: the bundled files, and new ones made from them. Nothing is written to the disk."""

import re
from itertools import count
from pathlib import Path

from turnwright import Source, Span, TurnwrightError, bundled, load_rules, read_file, with_encounter_setting
from turnwright.authoring.new import starter
from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.protocol.subjects import Subject
from turnwright.frontends.workbench.paths import own_path, plain_path
from turnwright.frontends.workbench.places import bundled_file
from turnwright_dsl.editing.meanings import describe_declaration
from turnwright_dsl.files import SUFFIX, is_file
from turnwright_dsl.spelling import printable, suggestion

# To parse every ruleset for its title would take seconds in a browser.
_TITLE = re.compile(r'^ruleset "(.*?)"', re.MULTILINE)
# Nearly every ruleset explains the marks in its comments, which is no help in choosing one.
_LEGEND = re.compile(r"\s+(Each rule is marked|The marks)\b.*", re.DOTALL)


class Gallery(Subject):
    def list(self) -> Json:
        return {"rulesets": [_entry(name, path) for name, path in bundled.rulesets().items()]}

    def read(self, bundled: str) -> Json:
        if (path := bundled_file(bundled)) is None:
            raise TurnwrightError.of("unreadable-file", f"no bundled file is called `{bundled:.80}`")
        return {"text": read_file(path)}

    def new(self, ruleset: str, whole: bool = False) -> Json:
        if (path := bundled.rulesets().get(ruleset)) is None:
            advice = suggestion(ruleset, bundled.rulesets())
            raise TurnwrightError.of("unknown-ruleset", f"no bundled ruleset is called `{ruleset:.80}`", None, advice)
        base = load_rules(path)
        stem = _free_stem(f"my-{ruleset}")
        # Beside a file of the user's that has a bundled one's name, `extends` would find that instead.
        parents = [
            each.path for each in base.checked.layer.lineage() if each.path and not (whole and each.path == path)
        ]
        is_shadowed = any(is_file(Path(each.name)) for each in parents)
        rules_path, encounter_path = (f"{stem}/" * is_shadowed + stem + suffix for suffix in (SUFFIX, ".yaml"))
        if whole:
            rules = read_file(path)
            encounter = with_encounter_setting(read_file(bundled.examples()[ruleset]), "rules", stem + SUFFIX)
        else:
            rules, encounter = starter(stem, base, ruleset)
            # Where Turnwright is installed means nothing in a browser, and must not go out in a shared link.
            rules = rules.replace(printable(str(path)), f"the bundled file {path.name}")
        return {"rules": {"path": rules_path, "text": rules}, "encounter": {"path": encounter_path, "text": encounter}}

    def encounter(self, rules: str) -> Json:
        path = own_path(rules)
        text = starter(path.stem, self._session.rules(rules), path.stem)[1]
        return {"path": _free_stem(plain_path(path.with_suffix("")), (".yaml",)) + ".yaml", "text": text}


def _entry(name: str, path: Path) -> Json:
    source = Source(path.name, read_file(path))
    title = _TITLE.search(source.text)
    assert title
    comment = describe_declaration("ruleset", Span(source, *title.span(1)))[1]
    return {"name": name, "title": title[1], "about": _LEGEND.sub("", comment)}


def _free_stem(wanted: str, suffixes: tuple[str, ...] = (SUFFIX, ".yaml")) -> str:
    stems = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(
        stem for stem in stems if not any(is_file(Path(at, stem + end)) for at in ("", stem) for end in suffixes)
    )
