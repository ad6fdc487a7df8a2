"""Making a house rule of the tactics that were found, and an encounter that plays by them."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from turnwright.combat.encounter import Encounter
from turnwright.engine.state.setup import Located
from turnwright.rules import Rules, settings_of
from turnwright.simulation.adapting.arena import Arena, Profile
from turnwright.simulation.data import FoundTactics
from turnwright_dsl.check.checker import check
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source
from turnwright_dsl.spelling import as_rule_text, fold
from turnwright_dsl.syntax.parser import parse_file


def free_name(stem: str, taken: Collection[str]) -> str:
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(each for each in names if each not in taken)


def found_tactics(arena: Arena, profile: Profile) -> tuple[FoundTactics, ...]:
    """For each role that does not play as given."""
    taken, found = set(arena.picklable.rules.checked.tactics), []
    for number, (role, lines) in enumerate(zip(arena.roles, profile, strict=True)):
        if lines is not None:
            name = free_name("_".join(["better", *re.findall("[a-z0-9]+", fold(role.side))]), taken)
            taken.add(name)
            given = arena.given_lines(number)
            added = (str(each) for each in lines if each not in given)
            dropped = (str(each) for each in given if each not in lines)
            found.append(FoundTactics(name, role.side, role.members, (*map(str, lines),), (*added,), (*dropped,)))
    return tuple(found)


def house_rule_text(rules: Rules, parent: str, body: str) -> str:
    quoted = parent if re.fullmatch(r"[a-z]\w*(-\w+)*", parent) else as_rule_text(parent)
    return f"language 1\nruleset {as_rule_text(rules.title)} extends {quoted}\n\n{body}"


def with_house_rule(rules: Rules, name: str, body: str) -> Rules:
    """The rules with more declarations, which need be in no file."""
    checked, source = rules.checked, Source(name, house_rule_text(rules, "given", body))
    layer = Layer(source, None, parse_file(source, checked.limits), (checked.layer,))
    return Rules(check(layer, checked.limits, settings_of(rules.options)))


def playing_by(encounter: Encounter, tactics: Collection[FoundTactics]) -> Encounter:
    if not tactics:
        return encounter
    rules = with_house_rule(encounter.rules, "the found tactics", "\n".join(each.text for each in tactics))
    names = {member: Located(each.name) for each in tactics for member in each.members}
    entries = (replace(each, tactics=names.get(each.name.value, each.tactics)) for each in encounter.file.combatants)
    return Encounter(rules, replace(encounter.file, combatants=tuple(entries)))
