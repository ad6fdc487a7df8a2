"""Checking a saved state against its rules and the limits, which no schema can do."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import Any

from turnwright.combat.saves.errors import SaveError, damaged
from turnwright.engine.snapshots import Snapshot
from turnwright.engine.state.program import DEFAULT_TACTICS, Program
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.rules import ActionOrStatus, Field
from turnwright_dsl.model.types import Sort, Type
from turnwright_dsl.spelling import fold

_PYTHON_TYPES = {Sort.WHOLE: int, Sort.TRUTH: bool, Sort.TEXT: str}
_TAGS = {
    Sort.COMBATANT: "combatant",
    Sort.GROUP: "group",
    Sort.SIDE: "side",
    Sort.FRACTION: "fraction",
}
# A fight may pass a limit and break no rule, so only what is far beyond one is refused. Counts, clocks and starting
# values are sums, which only grow slowly. A text is measured without its commas, or comes whole from a rule file.
_MOST_SUMMED = 2**63
_LENGTH_WITH_COMMAS = 4
_FRACTION = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")


def check_state(state: Snapshot, program: Program) -> None:
    ruleset, limits = program.ruleset, program.limits
    for people in (state["combatants"], state["entrants"]):
        if len(people) > limits.combatants:
            raise SaveError(limits.exceeded("combatants", "the save has too many combatants"))
        if len({fold(each["name"]) for each in people}) < len(people):
            raise damaged("two of its combatants have the same name")
    if state["position"] not in program.positions:
        raise damaged(f"its rules have no place called `{state['position']}`")
    _check_groups(state, program)
    _check_rulings(state, limits)
    actions = [use["action"] for use in state["deeds"]]
    for values, fields in _records(state, program):
        for name, value in values.items():
            if type(value) is not int or abs(value) > limits.number:
                _check_size(value, limits, limits.nesting)
            if name in fields and not is_of_type(value, fields[name].type, actions):
                raise damaged(f"a value of `{fields[name].name}` is not {fields[name].type}")
    for who in state["combatants"]:
        if who["tactics"] not in (*ruleset.tactics, DEFAULT_TACTICS, "random"):
            raise damaged(f"its rules have no tactics called `{who['tactics']}`")


def _check_rulings(state: Snapshot, limits: Limits) -> None:
    if len(state["sides"]) > 2 * limits.combatants:  # Each newcomer may bring one, and the referee may start as many.
        raise SaveError(limits.exceeded("combatants", "the save has too many sides"))
    if len(state.get("notes", ())) > limits.list_size:
        raise SaveError(limits.exceeded("list_size", "the save has too many notes"))
    leaders = {name: other for name, (_, other) in state.get("moves", {}).items()}
    if not {*leaders, *leaders.values()} <= {each["name"] for each in state["combatants"]}:
        raise damaged("it moves someone in the order who is not in the fight")
    try:
        TopologicalSorter({name: [other] for name, other in leaders.items()}).prepare()
    except CycleError:
        raise damaged("its moves in the order go round in a circle") from None


def _check_groups(state: Snapshot, program: Program) -> None:
    listed = sorted(fold(each["name"]) for each in state.get("groups", ()))
    joined = {fold(who["group"]) for who in state["combatants"] if "group" in who}
    has_all = not program.ruleset.has_groups or all("group" in who for who in state["combatants"])
    if listed != sorted(joined) or not has_all:
        raise damaged("its groups are not those that its combatants are in")


def _records(state: Snapshot, program: Program) -> Iterator[tuple[dict[str, Any], Mapping[str, Field]]]:
    """Each set of stored values, with the fields that say what they may be."""
    ruleset = program.ruleset
    for holder in (state, *state["sides"], *state.get("groups", ()), *state["combatants"]):
        yield holder["values"], ruleset.fields
        for name, copies in holder["values"].items():
            if name.startswith("status "):
                status = ruleset.statuses[name.removeprefix("status ")]
                yield from ((held["values"], _fields(status)) for held in copies)
    for use in state["deeds"]:
        yield use["values"], _fields(ruleset.actions[use["action"]])


def _fields(shape: ActionOrStatus) -> dict[str, Field]:
    return {each.key: each for each in (*shape.parameters, *shape.stats)}


def is_of_type(value: Any, type_: Type, actions: list[str]) -> bool:
    """A stored action is its place among `actions`."""
    if value is None:
        return type_.optional
    if type_.item:
        return type(value) is list and all(is_of_type(item, type_.item.or_unknown, actions) for item in value)
    if type_.sort is Sort.FRACTION and type(value) is int:
        return True
    if type_.sort is Sort.ACTION:
        place = value.get("action") if type(value) is dict and len(value) == 1 else None
        return type(place) is int and 0 <= place < len(actions) and actions[place] in type_.members
    if type_.sort in _TAGS:
        return type(value) is dict and [*value] == [_TAGS[type_.sort]]
    return type(value) is _PYTHON_TYPES.get(type_.sort, type(value))


def _check_size(value: Any, limits: Limits, depth: int) -> None:
    if type(value) is float:
        raise damaged("it holds a number that is neither whole nor written as a fraction")
    if type(value) is dict and "fraction" in value:
        if type(value["fraction"]) is not str or not _FRACTION.fullmatch(value["fraction"]):
            raise damaged("it holds a fraction that is not one whole number over another")
        value = Fraction(value["fraction"])
    if type(value) in (int, Fraction) and abs(value) > limits.number * _MOST_SUMMED:
        raise SaveError(limits.exceeded("number", "the save holds a number that is too large"))
    if type(value) in (list, str) and len(value) > limits.list_size * _LENGTH_WITH_COMMAS + limits.file_size:
        raise SaveError(limits.exceeded("list_size", "the save holds a list or text that is too long"))
    if type(value) is list:
        if depth == 0:
            raise SaveError(limits.exceeded("nesting", "the save holds too many lists inside one another"))
        for item in value:
            _check_size(item, limits, depth - 1)
