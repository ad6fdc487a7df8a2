"""Making a house rule of the tactics that were found, and an encounter that plays by them."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from turnwright.combat.encounter import Encounter
from turnwright.engine.state.setup import Located
from turnwright.rules import Rules, settings_of
from turnwright.simulation.adapting.arena import Arena, Mix, Profile
from turnwright.simulation.adapting.lines import Line, Lines
from turnwright.simulation.data import FoundRules, FoundTactics
from turnwright_dsl.check.checker import check
from turnwright_dsl.model.ruleset import Layer, Ruleset
from turnwright_dsl.source import Source
from turnwright_dsl.spelling import as_rule_text, fold
from turnwright_dsl.syntax.parser import parse_file


class FreeNames:
    """Hands out names that a ruleset has no use for."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._taken = {*ruleset.tactics, *ruleset.fields, *ruleset.formulas, *ruleset.options, *ruleset.statuses}

    def __call__(self, *words: str) -> str:
        stem = "_".join(re.findall("[a-z0-9]+", fold(" ".join(words))))
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(each for each in names if each not in self._taken)
        self._taken.add(name)
        return name


def unmixed(arena: Arena, profile: Profile) -> Mix:
    return tuple((tuple(profile[role] for role in arena.roles_of(side)),) for side in arena.file.sides)


def found_rules(arena: Arena, mix: Mix, prefix: str = "better") -> FoundRules:
    """For each role that does not play as given. A side that mixes its tactics draws one plan for each fight."""
    names, found, text = FreeNames(arena.picklable.rules.checked), list[FoundTactics](), list[str]()
    for side, slots in zip(arena.file.sides, mix, strict=True):
        plans = Counter(slots).most_common()
        drawn = names("plan of", side) if len(plans) > 1 else None
        lots = [number for number, (_, times) in enumerate(plans, 1) for _ in range(times)]
        text += [f"stat {drawn} per fight, starts random({lots}), hidden\n"] if drawn else []
        for place, role in enumerate(arena.roles_of(side)):
            if all(part[place] is None for part in slots):
                continue
            name, given, written = names(prefix, side), arena.given_lines(role), list[Line]()
            for number, (part, times) in enumerate(plans, 1):
                lines = given if (own := part[place]) is None else own
                written += [_only_when(each, f"{drawn} = {number}") for each in lines] if drawn else lines
                texts = _texts(lines), _texts(lines, but=given), _texts(given, but=lines)
                found.append(FoundTactics(name, side, arena.roles[role].members, *texts, times / len(slots)))
            text.append("".join([f"tactics {name} {{\n", *(f"  {line}\n" for line in written), "}\n"]))
    return FoundRules(tuple(found), "\n".join(text))


def _texts(lines: Lines, but: Collection[Line] = ()) -> tuple[str, ...]:
    return tuple(str(each) for each in lines if each not in but)


def _only_when(line: Line, condition: str) -> Line:
    return line.when(f"{condition} and ({line.condition})" if line.condition else condition)


def house_rule_text(rules: Rules, parent: str, body: str) -> str:
    quoted = parent if re.fullmatch(r"[a-z]\w*(-\w+)*", parent) else as_rule_text(parent)
    return f"language 1\nruleset {as_rule_text(rules.title)} extends {quoted}\n\n{body}"


def with_house_rule(rules: Rules, name: str, body: str) -> Rules:
    """The rules with more declarations, which need be in no file."""
    checked, source = rules.checked, Source(name, house_rule_text(rules, "given", body))
    layer = Layer(source, None, parse_file(source, checked.limits), (checked.layer,))
    return Rules(check(layer, checked.limits, settings_of(rules.options)))


def playing_by(encounter: Encounter, found: FoundRules) -> Encounter:
    if not found.tactics:
        return encounter
    rules = with_house_rule(encounter.rules, "the found tactics", found.text)
    names = {member: Located(each.name) for each in found.tactics for member in each.members}
    entries = (replace(each, tactics=names.get(each.name.value, each.tactics)) for each in encounter.file.combatants)
    return Encounter(rules, replace(encounter.file, combatants=tuple(entries)))
