"""Whether a line of tactics may read what its owner is not to know. A doubt counts against the line."""

from collections.abc import Iterable
from typing import Literal

from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Field, Formula
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.types import Sort
from turnwright_dsl.trees import descendants

# How near something is to the owner: their own, their group's, their side's, or anyone's.
_Nearness = Literal["me", "group", "side", "anyone"]
_KNOWS: dict[str | None, tuple[_Nearness, ...]] = {
    None: ("me", "group", "side", "anyone"),
    "side": ("me", "side"),  # A group may span sides.
    "group": ("me", "group"),
    "me": ("me",),
    "gm": (),
}
_KEEPING_ITEMS = ("first", "last", "item", "reverse", "list-", "starting_with", "members")


def reads_a_secret(ruleset: Ruleset, part: t.Part, me: t.Variable, kept: frozenset[str]) -> bool:
    """`kept` are the keys of the values that the encounter keeps from the owner's side."""
    return _Reader(ruleset, kept).reads_a_secret(part, {me: "me"})


class _Reader:
    def __init__(self, ruleset: Ruleset, kept: frozenset[str]) -> None:
        self._ruleset, self._kept = ruleset, kept
        self._calls: dict[tuple[Formula, tuple[_Nearness, ...]], bool] = {}

    def reads_a_secret(self, root: t.Part, near: dict[t.Variable, _Nearness]) -> bool:
        for part in descendants(root, t.Part):
            if isinstance(part, t.Let | t.Query):
                near[part.variable] = _nearness(part.value if isinstance(part, t.Let) else part.items, near)
            elif isinstance(part, t.Call):
                if self._call_reads_a_secret(part.formula, tuple(_nearness(each, near) for each in part.arguments)):
                    return True
            elif isinstance(part, t.Term):
                owner, audiences = self._audiences(part)
                if any(_nearness(owner, near) not in _KNOWS[each] for each in audiences):
                    return True
        return False

    def _call_reads_a_secret(self, formula: Formula, arguments: tuple[_Nearness, ...]) -> bool:
        if (formula, arguments) not in self._calls:
            near = dict(zip(formula.variables, arguments, strict=False))
            self._calls[formula, arguments] = self.reads_a_secret(formula.body, near)
        return self._calls[formula, arguments]

    def _known_to(self, field: Field) -> str | None:
        return field.known_to or ("side" if field.level == "combatant" and field.key in self._kept else None)

    def _audiences(self, term: t.Term) -> tuple[t.Term | None, Iterable[str | None]]:
        """Whose it is that a term reads, and to whom that is known."""
        actions = self._ruleset.actions
        match term:
            case t.Stored() if term.field.level == "action" and term.owner:
                return term.owner, (actions[key].known_to for key in term.owner.type.members if key in actions)
            case t.Stored() | t.Arrival():
                return term.owner, [self._known_to(term.field)]
            case t.Waiting():
                return term.actor, (actions[key].known_to for key in term.actions if key in actions)
            case t.Count() if term.counter.sort == "spent":
                return term.owner, [self._known_to(self._ruleset.fields[term.counter.name])]
            case t.Count() if term.counter.sort == "action":
                return term.owner, (each.known_to for each in actions.values() if term.counter.name in each.names)
            case t.IsAction(subject=subject) | t.Operation(name="declared_name", operands=(subject,)):
                keys = subject.type.members if subject.type.sort is Sort.ACTION else ()
                return subject, (actions[key].known_to for key in keys if key in actions)
        return None, ()


def _nearness(term: t.Term | None, near: dict[t.Variable, _Nearness]) -> _Nearness:
    """Of a list, that of its furthest item. An action is as near as its actor."""
    match term:
        case t.Local():
            return near.get(term.variable, "anyone")
        case t.Waiting():
            return _nearness(term.actor, near)
        case t.Query(way="where" | "least" | "most" | "sorted"):
            return _nearness(term.items, near)
        case t.Operation(name="side" | "allies", operands=(who,)):
            return "side" if _nearness(who, near) in ("me", "side") else "anyone"
        case t.Operation(name="group", operands=(who,)):
            return "group" if _nearness(who, near) == "me" else "anyone"
        case t.Operation() if term.name in _KEEPING_ITEMS:
            return _nearness(term.operands[0], near)
        case t.Call() if term.formula.me and len(term.arguments) == 1:
            return _nearness(term.formula.body, {term.formula.me: _nearness(term.arguments[0], near)})
    return "anyone"
