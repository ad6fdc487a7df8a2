"""Writing an encounter file."""

from collections.abc import Iterable, Mapping, Sequence

import yaml

from turnwright.encounters.model import SHARED_KEYS, CombatantEntry, EncounterFile
from turnwright.engine.state.setup import FIGHT, Located, SharedStat
from turnwright.engine.state.setup_data import write_shared_stats
from turnwright_dsl.check.names.options import show_option
from turnwright_dsl.model.ruleset import Ruleset


def written_encounter(file: EncounterFile, ruleset: Ruleset, rules_name: str, bestiaries: Sequence[str] = ()) -> str:
    """With the options that are in force. Fixed rolls and the referee's answers are left out.

    Everyone is written out in full, so no other file is needed. `bestiaries` are named only for `gm join`.
    """
    options = {each.name: show_option(each.value) for each in ruleset.options.values() if each.value != each.default}
    settings = {
        "title": file.title,
        "rules": rules_name,
        "options": options or None,
        "seed": file.seed,
        "stop_after": file.stop_after and {file.stop_after[0].value: file.stop_after[1]},
        "bestiary": list(bestiaries) or None,
        **shared_settings(file.shared_stats),
    }
    text = encounter_yaml(settings, file.combatants)
    return text + (_dump({"referee": {"latecomers": [*map(_combatant, file.latecomers)]}}) if file.latecomers else "")


def shared_settings(stats: Iterable[SharedStat]) -> dict[str, object]:
    levels = write_shared_stats(stats).items()
    return {SHARED_KEYS[level]: holders[FIGHT] if level == FIGHT else holders for level, holders in levels}


def encounter_yaml(settings: Mapping[str, object], combatants: Iterable[CombatantEntry]) -> str:
    """Settings that are None are left out."""
    listed = [_combatant(each) for each in combatants if each.crowd is None or each.crowd.number == 1]
    return _dump(_without_none({**settings, "combatants": listed}))


def _dump(data: object) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, default_flow_style=None)


def _combatant(entry: CombatantEntry) -> dict[str, object]:
    """The first of a crowd whose `count` is dice stands for them all."""
    crowd, id_ = entry.crowd, entry.id and entry.id.value
    values: dict[str, object] = {
        "name": crowd.name if crowd else entry.name.value,
        "count": crowd and crowd.dice,
        "id": id_.removesuffix("-1") if id_ and crowd else id_,
        "side": entry.side,
        "group": entry.group,
        "stats": {name.value: given.value for name, given in entry.stats} or None,
        "statuses": [each.value for each in entry.statuses] or None,
        "secret": [each.value for each in entry.secret] or None,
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
