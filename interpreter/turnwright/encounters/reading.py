"""Reading an encounter from a file's text, or its combatants from Python data. No ruleset is needed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from turnwright.encounters.combatants import (
    combatant_mistakes,
    completed,
    entries,
    located,
    located_if_given,
    located_items,
    located_pairs,
)
from turnwright.encounters.model import SHARED_KEYS, CombatantEntry, EncounterFile
from turnwright.encounters.named_files import SHEET_SUFFIXES, NamedFiles
from turnwright.encounters.normaliser import Normaliser, schema_key
from turnwright.encounters.parsing import parse
from turnwright.encounters.schema_checks import (
    MOST_MISTAKES,
    combatant_schema,
    encounter_schema,
    encounter_schema_mistakes,
    place_of,
    plain_data,
)
from turnwright.encounters.tree import Node, Pairs, tree_of
from turnwright.engine.commands.kinds import unknown_kind
from turnwright.engine.state.setup import FIGHT, SharedStat
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import closest, fold, listing

# Recognises an encounter that cannot be parsed.
_COMBATANTS_KEY = re.compile(r"(?:^|[{,])[\ufeff \t\xa0]{0,40}[\"']?combatants[\"']?[ \t]{0,40}(?::|\r?$)", re.I | re.M)
_NOT_INCLUDED = ("title", "rules", "options", "seed", "stop_after", "referee")
# Before these had a meaning, a file could keep its anchors under them, or under a key that is spelt much like them.
_LATER_KEYS = ("include", "bestiary", *SHARED_KEYS.values())


@dataclass(frozen=True)
class _Part:
    """The normalised tree of the encounter, or of a file that it includes."""

    source: Source
    tree: Node
    folder: Path | None
    anchored: set[str]  # its keys that hold an anchor


def read_encounter(
    source: Source, limits: Limits, folder: Path | None = None, within: Path | None = None
) -> EncounterFile:
    """Read YAML or JSON, and the files that it names. Raises one `TurnwrightError` with all the mistakes.

    The kinds of a bestiary are left for `with_bestiary`, since only the rules can tell what its columns mean.
    """
    files, mistakes = NamedFiles(source, limits, within), list[Diagnostic]()
    parts = list(_parts(source, folder, files, mistakes))
    own = parts[-1]
    tree = own.tree
    combatants = [completed(each, limits) for part in parts for each in part.tree["combatants"].items]
    latecomers = tree["referee"]["latecomers"].items
    mistakes += combatant_mistakes([(each, "") for each in combatants], limits, latecomers)
    _raise_mistakes(mistakes)
    bestiaries = (files.bestiary(name, part.folder) for part in parts for name in located_items(part.tree["bestiary"]))
    return EncounterFile(
        source=source,
        title=tree["title"].value,
        rules=located_if_given(tree["rules"]),
        options=located_pairs(tree["options"]),
        seed=tree["seed"].value,
        stop_after=next(((located(clock), count.value) for clock, count in tree["stop_after"].pairs), None),
        combatants=entries(combatants),
        referee_rolls=located_items(tree["referee"]["rolls"]),
        referee_answers=located_items(tree["referee"]["answers"]),
        latecomers=entries(latecomers),
        shared_stats=_shared_stats(parts),
        maybe_templates=tuple(level for level, key in SHARED_KEYS.items() if key in own.anchored),
        has_includes=len(parts) > 1,
        bestiary_files=tuple(filter(None, bestiaries)),
        warnings=tuple(warning for part in parts[:-1] for warning in _not_included(part, own)),
    )


def _parts(source: Source, folder: Path | None, files: NamedFiles, mistakes: list[Diagnostic]) -> Iterator[_Part]:
    """Those that it includes, and then its own."""
    written, found = _encounter_tree(source, files.limits)
    files.count_values(written)
    mistakes += found
    tree = Normaliser(files.limits, mistakes).normalise(written, encounter_schema())
    if tree["include"].items and tree["combatants"].value is None:
        tree.pairs.append((Node("combatants"), Node([])))
    mistakes += encounter_schema_mistakes(tree)
    for name in (located(each) for each in tree["include"].items if each.is_single):
        with files.including(name, folder) as included:
            if included:
                yield from _parts(*included, files, mistakes)
    yield _Part(source, tree, folder, {schema_key(str(key.value)) for key, each in written.pairs if each.holds_anchor})


def _shared_stats(parts: list[_Part]) -> tuple[SharedStat, ...]:
    """A file's own value takes the place of one in a file that it includes."""
    found = {}
    for part in parts:
        for level, key in SHARED_KEYS.items():
            holders = [(Node(FIGHT), part.tree[key])] if level == FIGHT else part.tree[key].pairs
            for holder, stats in holders:
                for name, given in located_pairs(stats):
                    found[level, fold(holder.value), fold(name.value)] = SharedStat(level, located(holder), name, given)
    return tuple(found.values())


def _not_included(part: _Part, own: _Part) -> Iterator[Diagnostic]:
    """What an included file says about the fight as a whole, unless the encounter says the same."""

    def meaning(of: _Part, key: str) -> object:
        data = plain_data(of.tree[key])
        # Files in two folders name the same rules by different paths.
        return fold(Path(data).stem) if key == "rules" and isinstance(data, str) else data

    keys = [key for key, _ in part.tree.pairs if key.value in _NOT_INCLUDED]
    if differing := [key for key in keys if meaning(part, key.value) != meaning(own, key.value)]:
        message = f"`include` leaves out the {listing((key.value for key in differing), 'and')} of `{part.source.name}`"
        advice = f"move what should count to `{own.source.name}`, and remove the rest"
        yield Diagnostic("not-included", message, differing[0].span, advice, severity="warning")


def read_entries(combatants: Sequence[Mapping[str, object]], limits: Limits) -> tuple[CombatantEntry, ...]:
    """Read combatants written as in a file's `combatants`. Raises one `TurnwrightError` with all the mistakes."""
    if not isinstance(combatants, Sequence) or isinstance(combatants, str | bytes):
        raise TurnwrightError.of("wrong-kind", "the combatants must be a list", help='such as [{"name": "Ayla"}]')
    if len(combatants) > limits.combatants:
        raise TurnwrightError(limits.exceeded("combatants", "there are too many combatants"))
    mistakes: list[Diagnostic] = []
    normalised = []
    for position, combatant in enumerate(combatants, 1):
        name = combatant.get("name") if isinstance(combatant, Mapping) else None
        who = f"combatant {position}" + (f" (`{name[:80]}`)" if isinstance(name, str) and name.strip() else "")
        tree = Normaliser(limits, mistakes, f"{who}: ").normalise(tree_of(combatant, limits, who), combatant_schema())
        normalised.append((completed(tree, limits), f"{who}: "))
    _raise_mistakes(mistakes + combatant_mistakes(normalised, limits))
    found = entries([tree for tree, _ in normalised])
    if kind := next((each.kind for each in found if each.kind), None):
        raise unknown_kind(kind, ())
    return found


def _encounter_tree(source: Source, limits: Limits) -> tuple[Node, list[Diagnostic]]:
    """Parse the file. If it is something else, which may be private, refuse it without showing any of it."""
    redacted = Span(Source(source.name, ""), 0, 0)
    if len(source.text) > limits.file_size:
        raise TurnwrightError(limits.exceeded("file_size", f"`{source.name}` has too many bytes", redacted))
    advice = "an encounter has a line `combatants:`, and under it a line like `- name: Ayla` for each of them"
    not_an_encounter = TurnwrightError.of("not-an-encounter", f"`{source.name}` is not an encounter", redacted, advice)
    try:
        tree, mistakes = parse(source, limits)
    except TurnwrightError as error:
        if _COMBATANTS_KEY.search(source.text):
            _raise_mistakes(list(error.diagnostics))
        if error.diagnostics[0].code == "limit-exceeded":
            raise TurnwrightError(replace(error.diagnostics[0], span=redacted)) from None
        raise not_an_encounter from None
    keys = [schema_key(key.value) for key, _ in tree.pairs if key.is_single]
    has_combatants = "combatants" in keys or closest("combatants", keys)
    # Other programs' files have `rules` too, but never as one name.
    has_rules = any(key.is_single and schema_key(key.value) == "rules" and value.is_single for key, value in tree.pairs)
    if not (has_combatants or has_rules):
        raise not_an_encounter
    kept = Pairs((key, value) for key, value in tree.pairs if not _only_holds_anchors(key, value, limits))
    return Node(kept, tree.span), mistakes


def _only_holds_anchors(key: Node, value: Node, limits: Limits) -> bool:
    """People keep anchors under a key of their own choosing. A misspelt key must still be reported."""
    if not (value.holds_anchor and key.is_single):
        return False
    schema = encounter_schema()
    names = [each.value for each in value.items or [value] if each.is_single]
    if schema_key(key.value) in ("include", "bestiary") and names:
        return not any(fold(name).endswith(ENCOUNTER_SUFFIXES + SHEET_SUFFIXES) for name in names)
    if schema_key(key.value) in _LATER_KEYS:
        alone = Normaliser(limits, []).normalise(Node(Pairs([(key, value), (Node("combatants"), Node([]))])), schema)
        return any(encounter_schema_mistakes(alone))
    return closest(key.value, (each for each in schema["properties"] if each not in _LATER_KEYS)) in (None, "templates")


def _raise_mistakes(mistakes: list[Diagnostic]) -> None:
    """Raise the mistakes, if any, in the file's order, and once each however often an alias repeats them."""
    ordered = sorted(dict.fromkeys(mistakes), key=place_of)
    if len(ordered) > MOST_MISTAKES:
        message = f"only the first {MOST_MISTAKES} mistakes are shown"
        ordered[MOST_MISTAKES:] = [Diagnostic("too-many-mistakes", message, ordered[MOST_MISTAKES].span)]
    if ordered:
        raise TurnwrightError(*ordered) from None
