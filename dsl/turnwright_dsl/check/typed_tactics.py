"""A line of tactics that is in no rule file, checked against rules that may be compiled already."""

from dataclasses import dataclass, replace

from turnwright_dsl.check.declarations.tactics import check_tactics, with_trigger
from turnwright_dsl.check.declarations.values import check_value
from turnwright_dsl.check.expressions.expressions import check_expression
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.names.symbols import SymbolTable
from turnwright_dsl.check.report import Report
from turnwright_dsl.model.rules import Tactics
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Term, Variable
from turnwright_dsl.model.types import COMBATANT, Sort, Type
from turnwright_dsl.source import Source
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.syntax.parser import parse_leniently


@dataclass(frozen=True)
class TypedValue:
    """An expression as it would be read in a line of tactics."""

    term: Term
    me: Variable
    trigger: Variable


def parse_line(ruleset: Ruleset, text: str) -> n.Tactics | None:
    """Tactics that have just this line."""
    file, errors = parse_leniently(Source("the tactics", f"language 1\ntactics typed {{\n{text}\n}}"), ruleset.limits)
    node = None if errors else file.items[-1]
    return node if isinstance(node, n.Tactics) else None


def read_line(ruleset: Ruleset, text: str) -> Tactics | None:
    """None if the line has a mistake, or needs a count that the rules do not keep."""
    node, cx = parse_line(ruleset, text), _context(ruleset)
    tactics = check_tactics(node, cx) if node else None
    return tactics if _is_sound(cx) else None


def read_value(ruleset: Ruleset, text: str, reaction: str | None = None) -> TypedValue | None:
    """The same for an expression. In a line for a `reaction`, it can name the action that is answered."""
    node = parse_line(ruleset, f"try {reaction or 'anything'} when {text}")
    if node is None or not isinstance(line := node.body[0], n.Try) or line.condition is None:
        return None
    me, trigger = Variable("me", COMBATANT), Variable("", Type(Sort.ACTION))
    cx = _context(ruleset)._replace(me=me).without_chance("a line of tactics")
    term = (with_trigger(line.name, trigger, cx) if reaction else cx).term(line.condition)
    return TypedValue(term, me, trigger) if _is_sound(cx) else None


def _context(ruleset: Ruleset) -> Context:
    symbols = ruleset.symbols
    assert isinstance(symbols, SymbolTable)
    own = replace(symbols, report=Report(ruleset.limits), counters=dict(symbols.counters))
    return Context(own, check_expression, check_value)


def _is_sound(cx: Context) -> bool:
    return not cx.report.diagnostics and len(cx.symbols.counters) == len(cx.ruleset.counters)
