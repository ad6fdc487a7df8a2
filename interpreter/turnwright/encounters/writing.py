"""Writing an encounter file."""

from collections.abc import Iterable, Mapping

import yaml

from turnwright.encounters.model import CombatantEntry, EncounterFile
from turnwright.engine.state.setup import Located
from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.model.ruleset import Ruleset


def written_encounter(file: EncounterFile, ruleset: Ruleset, rules_name: str) -> str:
    """With the options that are in force. Fixed rolls and the referee's answers are left out."""
    options = {each.name: show_option(each.value) for each in ruleset.options.values() if each.value != each.default}
    settings = {
        "title": file.title,
        "rules": rules_name,
        "options": options or None,
        "seed": file.seed,
        "stop_after": file.stop_after and {file.stop_after[0].value: file.stop_after[1]},
    }
    text = encounter_yaml(settings, file.combatants)
    return text + (_dump({"referee": {"latecomers": [*map(_combatant, file.latecomers)]}}) if file.latecomers else "")


def encounter_yaml(settings: Mapping[str, object], combatants: Iterable[CombatantEntry]) -> str:
    """Settings that are None are left out."""
    return _dump(_without_none({**settings, "combatants": [_combatant(each) for each in combatants]}))


def _dump(data: object) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, default_flow_style=None)


def _combatant(entry: CombatantEntry) -> dict[str, object]:
    values: dict[str, object] = {
        "name": entry.name.value,
        "side": entry.side,
        "group": entry.group,
        "stats": {name.value: given.value for name, given in entry.stats} or None,
        "statuses": [each.value for each in entry.statuses] or None,
        "tactics": entry.tactics and entry.tactics.value,
        "script": _entries(entry.script),
        "reactions": _entries(entry.reactions),
        "answers": [each.value for each in entry.answers] or None,
    }
    return _without_none(values)


def _entries(entries: tuple[tuple[Located[str], ...], ...] | None) -> list[str | list[str]] | None:
    if entries is None:
        return None
    return [entry[0].value if len(entry) == 1 else [each.value for each in entry] for entry in entries]


def _without_none(values: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value is not None}
