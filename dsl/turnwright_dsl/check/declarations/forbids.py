"""Checking `forbid`."""

from dataclasses import dataclass

from turnwright_dsl.check.declarations.modifiers import PassiveClause
from turnwright_dsl.check.lowering import constant, operation, truth
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.names.symbols import Definition, unknown_name
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Formula, Requirement, Status, TotalBan
from turnwright_dsl.model.types import COMBATANT, TEXT, TRUTH
from turnwright_dsl.syntax import nodes as n


@dataclass(frozen=True)
class Ban:
    """`holds` and `refusal` are read with `me` bound to the combatant in question."""

    actions: frozenset[str]
    turns: frozenset[str]
    me: t.Variable
    holds: t.Term
    refusal: t.Term

    def _about(self, who: t.Term, term: t.Term) -> t.Term:
        return t.Let(term.span, term.type, self.me, who, term)

    def requirement(self, who: t.Term) -> Requirement:
        return Requirement(self.holds.span, truth("not", self._about(who, self.holds)), self._about(who, self.refusal))


def check_ban(node: n.Forbid, holder: Definition[Status] | None, cx: Context) -> Ban:
    symbols, span, me = cx.symbols, node.span, t.Variable("me", COMBATANT)
    actions: set[str] = set()
    turns: set[str] = set()
    for name in node.names:
        if symbols.is_group_before_turn(name):
            actions |= symbols.actions_of(name)
        elif (turn := symbols.turn(name)) is not None:
            turns |= {turn} if turn else set(cx.ruleset.turn_names)
        else:
            known = [*(each.text for each, _ in symbols.groups.values()), *symbols.turns, "actions", "turns"]
            raise unknown_name("action, kind or turn", name, known)
    cx.report.count_work((len(actions) + len(turns)) / 20, span)
    clause = PassiveClause(holder, t.local(me, span), span, cx)
    condition = clause.cx.condition(node.condition)
    if node.refusal:
        refusal = clause.foremost(clause.cx.typed(node.refusal, TEXT), condition)
    elif holder:
        refusal = constant(span, f"the status {holder.model.name} forbids it")
    else:
        refusal = constant(span, "it is forbidden" + (f" when {node.condition.span.quoted}" if node.condition else ""))
    ban = Ban(frozenset(actions), frozenset(turns), me, clause.holds(condition), refusal)
    on_a_turn = {key for key, each in cx.ruleset.actions.items() if not each.is_reaction} or {*cx.ruleset.actions}
    if (actions and actions >= on_a_turn) or (turns and turns >= {*cx.ruleset.turn_names}):
        cx.ruleset.total_bans.append(TotalBan(span, holder.model if holder else None, me, ban.holds))
    return ban


def turn_ban(turn: str, bans: list[Ban]) -> Formula | None:
    """Whether a combatant is forbidden the turn of this name."""
    me = t.Variable("me", COMBATANT)
    tests = [ban.requirement(t.local(me, ban.holds.span)).condition for ban in bans if turn in ban.turns]
    if not tests:
        return None
    span = tests[0].span
    return Formula(turn, span, TRUTH, me, None, (), truth("not", operation(span, TRUTH, "and", *tests)))
