"""Reading an encounter from a file's text, or its combatants from Python data. No ruleset is needed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from turnwright.encounters.combatants import combatant_mistakes, entries, located, located_items, located_pairs
from turnwright.encounters.model import CombatantEntry, EncounterFile
from turnwright.encounters.normaliser import Normaliser, schema_key
from turnwright.encounters.parsing import parse
from turnwright.encounters.schema_checks import (
    MOST_MISTAKES,
    combatant_schema,
    encounter_schema,
    encounter_schema_mistakes,
)
from turnwright.encounters.tree import Node, Pairs, tree_of
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import closest

# Recognises an encounter that cannot be parsed.
_COMBATANTS_KEY = re.compile(r"(?:^|[{,])[\ufeff \t\xa0]{0,40}[\"']?combatants[\"']?[ \t]{0,40}(?::|\r?$)", re.I | re.M)


def read_encounter(source: Source, limits: Limits) -> EncounterFile:
    """Read YAML or JSON. Raises one `TurnwrightError` with all the mistakes."""
    tree, mistakes = _encounter_tree(source, limits)
    tree = Normaliser(limits, mistakes).normalise(tree, encounter_schema())
    combatants = tree["combatants"].items
    latecomers = tree["referee"]["latecomers"].items
    mistakes += combatant_mistakes([(each, "") for each in combatants], limits, latecomers)
    mistakes += encounter_schema_mistakes(tree)
    _raise_mistakes(mistakes)
    return EncounterFile(
        source=source,
        title=tree["title"].value,
        rules=located(tree["rules"]) if tree["rules"].is_single else None,
        options=located_pairs(tree["options"]),
        seed=tree["seed"].value,
        stop_after=next(((located(clock), count.value) for clock, count in tree["stop_after"].pairs), None),
        combatants=entries(combatants),
        referee_rolls=located_items(tree["referee"]["rolls"]),
        referee_answers=located_items(tree["referee"]["answers"]),
        latecomers=entries(latecomers),
    )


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
        normalised.append((tree, f"{who}: "))
    _raise_mistakes(mistakes + combatant_mistakes(normalised, limits))
    return entries([tree for tree, _ in normalised])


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
    known = encounter_schema()["properties"]
    # People keep anchors under a key of their own choosing. A misspelt key must still be reported.
    kept = Pairs(
        (key, value)
        for key, value in tree.pairs
        if not (value.holds_anchor and key.is_single and closest(key.value, known) in (None, "templates"))
    )
    return Node(kept, tree.span), mistakes


def _raise_mistakes(mistakes: list[Diagnostic]) -> None:
    """Raise the mistakes, if any, in the file's order, and once each however often an alias repeats them."""
    ordered = sorted(dict.fromkeys(mistakes), key=lambda mistake: mistake.span.start if mistake.span else 0)
    if len(ordered) > MOST_MISTAKES:
        message = f"only the first {MOST_MISTAKES} mistakes are shown"
        ordered[MOST_MISTAKES:] = [Diagnostic("too-many-mistakes", message, ordered[MOST_MISTAKES].span)]
    if ordered:
        raise TurnwrightError(*ordered) from None
