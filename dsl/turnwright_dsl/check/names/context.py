"""Where an expression stands: which names it sees, and what it may do."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

from turnwright_dsl.check.lowering import broken, convert
from turnwright_dsl.check.names.symbols import Definition, Symbol, SymbolTable, Value
from turnwright_dsl.check.report import Mistake, Report
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.flow import Line
from turnwright_dsl.model.rules import ActionOrStatus
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.types import TRUTH, Type
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import fold
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants

Declaration = n.Field | n.Parameter | n.Formula | n.Table
_CHANCE = re.compile(r"\b(draw|random)\(")


class Context(NamedTuple):
    """The two functions belong to the next pass. They are passed in because names and expressions need each other."""

    symbols: SymbolTable
    check_expression: Callable[[n.Expr, Context], t.Term]
    check_value: Callable[[Declaration, Context], Value]
    me: t.Variable | None = None
    team: t.Variable | None = None  # in a side's or a group's own stat, where there is no `me`
    definition: Definition[ActionOrStatus] | None = None
    locals: Mapping[str, t.Term] = MappingProxyType({})
    known: frozenset[str] = frozenset()  # expressions that a test has shown not to be unknown
    evident: frozenset[str] = frozenset()  # those that a reader would trust, and each `any(LIST)` that holds
    may_be_deserted: bool = False  # whether this can be read when everyone has left
    deterministic: str | None = None  # what is being checked, if it may not roll dice
    unmodified: str | None = None  # inside a modifier, the value that it modifies
    trigger: t.Term | None = None  # the action that an `offer` here would answer
    is_after_cancel: bool = False  # whether this is a hook on that action's being cancelled
    is_on_change: bool = False  # whether this is in a hook on a stat's changes, which has a `cause`
    lines: tuple[Line, ...] | None = None  # inside an order, the block's entries

    @property
    def report(self) -> Report:
        return self.symbols.report

    @property
    def ruleset(self) -> Ruleset:
        return self.symbols.ruleset

    def symbol_for(self, node: Declaration) -> Symbol[Value]:
        return Symbol(node.name, self.report, lambda: self.check_value(node, self))

    def at_top_level(self, me: t.Variable) -> Context:
        return Context(self.symbols, self.check_expression, self.check_value, me)

    def term(self, expr: n.Expr) -> t.Term:
        """Never raises: a mistake is reported, and gives a broken term."""
        self.report.count_work(1, expr.span)
        with self.report:
            return self.check_expression(expr, self)
        return broken(expr.span)

    def typed(self, expr: n.Expr, wanted: Type) -> t.Term:
        return self.converted(self.term(expr), wanted)

    def converted(self, term: t.Term, wanted: Type) -> t.Term:
        with self.report:
            return convert(term, wanted)
        return broken(term.span)

    def condition(self, expr: n.Expr | None) -> t.Term | None:
        return self.without_chance("a condition").typed(expr, TRUTH) if expr else None

    def without_chance(self, what: str) -> Context:
        return self._replace(deterministic=self.deterministic or what)

    def binding(self, name: str, value: t.Term) -> Context:
        key = fold(name)
        self.report.count_work((len(self.locals) + 10 * len(self.known)) / 500, value.span)
        known = frozenset(each for each in self.known if each.split(".")[0] != key)
        return self._replace(locals={**self.locals, key: value}, known=known, evident=_not_about(key, self.evident))

    def after(self, step: n.Step) -> Context:
        """Without what the step may have made untrue."""
        known = self.known - {normal_text(step.place)} if isinstance(step, n.Set | n.Reset) else self.known
        evident = self.evident
        for each in descendants(step, n.Step) if evident else ():
            if isinstance(each, n.Set | n.Reset | n.Subtract):
                evident = _not_about(normal_text(each.place).rpartition(".")[2], evident)
            elif isinstance(each, n.Retire | n.Revive | n.Cancel | n.Resolve | n.Remove | n.PayFor):
                evident = frozenset(fact for fact in evident if not fact.startswith("any("))
        return self._replace(known=known, evident=evident)

    def with_evident(self, *facts: str) -> Context:
        self.report.count_work(len(self.evident) / 50, self.ruleset.layer.file.span)
        return self._replace(evident=self.evident.union(facts))

    def inside(self, definition: Definition[ActionOrStatus]) -> Context:
        return self._replace(me=definition.model.me, definition=definition)

    def assuming(self, condition: n.Expr | None, holds: bool = True) -> Context:
        if condition is None:
            return self
        facts = shown_by(condition, holds)
        lists = {each for each in facts if each.startswith("any(")}
        return self._replace(known=self.known | facts - lists).with_evident(*lists)

    def myself(self, span: Span) -> t.Local:
        if self.me is None:
            advice = "say whose, as in `target.NAME`, or put the steps inside `for each combatant { ... }`"
            raise Mistake("whose", f"{span.quoted} is about one combatant, and nothing here says which", span, advice)
        return t.local(self.me, span)

    def me_if_any(self, span: Span) -> t.Term | None:
        return t.local(self.me, span) if self.me else None


def normal_text(expr: n.Expr) -> str:
    """An expression's text in the form in which two mentions of it are equal."""
    return normal_text(expr.inner) if isinstance(expr, n.Bracketed) else fold(expr.span.text).replace(" ", "")


def any_of(items: Span) -> str:
    """The fact that the list written here has some item."""
    return f"any({fold(items.text).replace(' ', '')})"


def _not_about(name: str, facts: frozenset[str]) -> frozenset[str]:
    return frozenset(each for each in facts if name not in each)


def shown_by(condition: n.Expr, holds: bool = True) -> set[str]:
    """The values that a condition shows to be known, and the lists that it shows to have items."""
    # A second draw is not the one that was tested.
    return {each for each in _shown_known(condition, holds) if not _CHANCE.search(each)}


def _with_items(items: n.Expr) -> set[str]:
    if isinstance(items, n.Bracketed):
        return _with_items(items.inner)
    return {any_of(items.span), *(_with_items(items.items) if isinstance(items, n.Where) else ())}


def _rules_out_zero(sign: str, number: int | Fraction, holds: bool) -> bool:
    """Whether `count(...) SIGN NUMBER` has the other answer for an empty list."""
    answers = {
        "<": number > 0,
        "<=": number >= 0,
        ">": number < 0,
        ">=": number <= 0,
        "=": not number,
        "!=": number != 0,
    }
    return answers.get(sign, holds) != holds


def _shown_known(condition: n.Expr, holds: bool) -> set[str]:
    match condition:
        case n.Bracketed():
            return _shown_known(condition.inner, holds)
        case n.Unary(sign="not"):
            return _shown_known(condition.operand, not holds)
        case n.Binary(sign="and" | "or") if (condition.sign == "and") == holds:
            return _shown_known(condition.left, holds) | _shown_known(condition.right, holds)
        case n.Call(name=n.Name(key="any"), arguments=(items,)) if holds:
            return _with_items(items)
        case n.Binary(left=n.Call(name=n.Name(key="count"), arguments=(items,)), right=n.Number(value=number)):
            return _with_items(items) if _rules_out_zero(condition.sign, number, holds) else set()
        case n.Binary(sign="=" | "!=", right=n.Items(items=None)) if (condition.sign == "!=") == holds:
            return _with_items(condition.left)
        case n.Binary(sign="=" | "!=") if (condition.sign == "!=") == holds:
            sides = {normal_text(condition.left), normal_text(condition.right)}
            return sides - {"unknown"} if "unknown" in sides else set()
        case n.Binary(sign="in" | "not in") if (condition.sign == "in") == holds:
            is_known = "unknown" not in normal_text(condition.right)
            return _with_items(condition.right) | ({normal_text(condition.left)} if is_known else set())
        case n.Is() if holds:
            return {condition.name.key if normal_text(condition.subject) == "entry" else normal_text(condition.subject)}
        case n.Call(arguments=(status,)) if holds and condition.name.key == "has":
            return {normal_text(status)}
        case n.Member(arguments=(status,)) if holds and condition.name.key == "has":
            return {normal_text(condition.owner), f"{normal_text(condition.owner)}.{normal_text(status)}"}
    return set()
