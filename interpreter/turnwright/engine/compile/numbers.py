"""Rounded division as whole-number arithmetic, and the two forms that it shares with other terms."""

import ast
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm, prod

from turnwright.engine.compile.code import Expr
from turnwright.engine.compile.unit import Scope, Unit
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.types import Sort

_ROUNDINGS = {"round_down": "A // B", "round_up": "-(-A // B)", "round_nearest": "(2 * A + B) // (2 * B)"}
_LARGEST_DENOMINATOR = 10**6


def binding(
    u: Unit, pairs: Sequence[tuple[t.Variable, t.Term]], outer: Scope, base: Scope, body: Callable[[Scope], Expr]
) -> Expr:
    """Read each term once in `outer`, and then build the body with them added to `base`."""
    code, inner, assigned = u.code, dict(base), []
    for variable, term in pairs:
        inner[variable] = value = u.term(term, outer)
        if not isinstance(value, ast.Name | ast.Constant):
            assigned.append((name := code.fresh(), value))
            inner[variable] = code.value(name)
    result = body(inner)
    for name, value in reversed(assigned):
        result = code.expr("BODY if (NAME := VALUE) is NAME else None", BODY=result, NAME=name, VALUE=value)
    return result


def choosing(u: Unit, cases: t.Cases, scope: Scope, emit: Callable[[t.Term], Expr]) -> Expr:
    arms, last = [], cases.otherwise
    for condition, value in cases.arms:
        test = u.term(condition, scope)
        if not isinstance(test, ast.Constant):
            arms.append((test, emit(value)))
        elif test.value:
            last = value
            break
    result = emit(last)
    for test, chosen in reversed(arms):
        result = u.code.expr("CHOSEN if TEST else OTHER", CHOSEN=chosen, TEST=test, OTHER=result)
    return result


def rounded(u: Unit, term: t.Operation, scope: Scope) -> Expr:
    """Halves round up under `nearest`, as at the table."""
    [exact], template = term.operands, _ROUNDINGS[term.name]
    if u.mode.inlined and (denominator := _denominator(u, exact)):
        return u.code.expr(template, A=_scaled(u, exact, denominator, scope), B=denominator)
    if (
        isinstance(exact, t.Operation)
        and exact.name == "/"
        and all(each.type.sort is Sort.WHOLE for each in exact.operands)
    ):
        if term.name == "round_nearest":
            template = "(2 * A + (X := B)) // (2 * X)"  # The divisor may be a roll.
        dividend, divisor = (u.term(each, scope) for each in exact.operands)
        return u.code.expr(template, A=dividend, B=divisor, X=u.code.fresh())
    return u.code.expr(template, A=u.term(exact, scope), B=1)


def _denominator(u: Unit, term: t.Term) -> int | None:
    """A constant that makes the term whole, whatever its value, if there is one."""
    if term.type.sort is not Sort.FRACTION:
        return 1
    found: int | None = u.memo(("denominator", term), lambda: _find_denominator(u, term))
    return found if found and found <= _LARGEST_DENOMINATOR else None


def _find_denominator(u: Unit, term: t.Term) -> int | None:
    parts: Sequence[t.Term]
    match term:
        case t.Constant(value=Fraction() as value):
            return value.denominator
        case t.Let():
            parts = [term.body]
        case t.Cases() if len(term.arms) == 1:
            parts = [term.arms[0][1], term.otherwise]
        case t.Operation(name="+" | "-" | "negate" | "min" | "max" | "*"):
            parts = term.operands
        case t.Operation(name="/", operands=(dividend, t.Constant(value=int() as divisor))) if divisor > 0:
            return (_denominator(u, dividend) or 0) * divisor
        case _:
            return None
    found = [_denominator(u, part) or 0 for part in parts]
    return prod(found) if isinstance(term, t.Operation) and term.name == "*" else lcm(*found)


def _scaled(u: Unit, term: t.Term, factor: int, scope: Scope) -> Expr:
    """The term times `factor`, which is a multiple of its denominator."""
    code = u.code

    def times(value: Expr, by: int) -> Expr:
        return value if by == 1 else code.expr("VALUE * BY", VALUE=value, BY=by)

    match term:
        case t.Constant(value=Fraction() | int() as value):
            return code.value(int(value * factor))
        case _ if term.type.sort is not Sort.FRACTION:
            return times(u.term(term, scope), factor)
        case t.Let():
            return binding(
                u, [(term.variable, term.value)], scope, scope, lambda inner: _scaled(u, term.body, factor, inner)
            )
        case t.Cases():
            return choosing(u, term, scope, lambda value: _scaled(u, value, factor, scope))
        case t.Operation(name="/", operands=(dividend, t.Constant(value=int() as divisor))):
            return _scaled(u, dividend, factor // divisor, scope)
        case t.Operation(name="*"):
            factors = [_scaled(u, each, _denominator(u, each) or 1, scope) for each in term.operands]
            return times(chained(u, "A * B", factors), factor // (_denominator(u, term) or 1))
    assert isinstance(term, t.Operation)
    operands = [_scaled(u, each, factor, scope) for each in term.operands]
    if term.name in ("min", "max"):
        return code.call(min if term.name == "min" else max, *operands)
    return code.expr("-A", A=operands[0]) if term.name == "negate" else chained(u, f"A {term.name} B", operands)


def chained(u: Unit, template: str, operands: Sequence[Expr]) -> Expr:
    """Join operands in halves, so that hundreds of modifiers make a shallow tree."""
    if len(operands) == 1:
        return operands[0]
    half = (len(operands) + 1) // 2
    return u.code.expr(template, A=chained(u, template, operands[:half]), B=chained(u, template, operands[half:]))
