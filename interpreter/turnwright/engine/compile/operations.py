"""Emitting the built-in operators, functions and properties."""

import ast
from fractions import Fraction

from turnwright.engine.compile.code import Expr
from turnwright.engine.compile.numbers import emit_chain, emit_let
from turnwright.engine.compile.unit import Env, F, Unit
from turnwright.engine.runtime import values
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.reads import has_chance
from turnwright_dsl.model.types import Sort, Type
from turnwright_dsl.spelling import fold

# A and B are the operands, X and Y are spare names, and any other hole is in _RUNTIME.
_TEMPLATES = {
    "not": "not A",
    "negate": "-A",
    "abs": "abs(A)",
    "remainder": "A % B",
    "=": "A == B",
    "<": "A < B",
    "<=": "A <= B",
    ">": "A > B",
    ">=": "A >= B",
    "known": "A is not None",
    "otherwise": "X if (X := A) is not None else B",
    "in_text": "POSITION(f, B, A) is not None",
    "listed_if_known": "() if (X := A) is None else (X,)",
    "count": "len(A)",
    "any": "len(A) > 0",
    "any_yes": "any(METERED(f, A))",
    "first": "X[0] if (X := A) else None",
    "last": "X[-1] if (X := A) else None",
    "item": "X[Y - 1] if len(X := A) >= (Y := B) > 0 else None",
    "reverse": "METERED(f, A)[::-1]",
    "sum": "CHECK_NUMBER(f, sum(KNOWN(f, A)))",
    "min_of": "min(KNOWN(f, A), default=None)",
    "max_of": "max(KNOWN(f, A), default=None)",
    "combatants": "f.roster",
    "groups": "f.groups",
    "every_group": "(*f.groups_by_name.values(),)",
    "sides": "f.sides",
    "others": "ALL_BUT(f, f.roster, A)",
    "allies": "ALL_BUT(f, (X := A).side.members, X)",
    "foes": "(X := A.side).foes or FOES_OF(f, X)",
    "members": "A.members",
    "group": "A.group",
    "side": "A.side",
    "name": "A.name",
    "listed": "A.listed",
    "named": "f.by_name.get(FOLD(A))",
    "group_named": "f.groups_by_name.get(FOLD(A))",
    "side_named": "f.sides_by_name.get(FOLD(A))",
    "declared_name": "(X.action if hasattr(X := A, 'action') else X.status).name",
    "actor": "A.actor",
    "trigger": "A.trigger",
    "age": "None if A is None else A.serial",
    "bearer": "A.bearer",
    "source": "A.source",
    "turn_actor": "f.actor",
    "turn_is": "f.actor is not None and A in ('', f.turn_name)",
    "is_starting": "f.starting in A",
    "winner": "f.winner",
    "over": "f.outcome is not None",
}
_RUNTIME = {
    "POSITION": values.position,
    "METERED": values.metered,
    "CHECK_NUMBER": values.check_number,
    "KNOWN": values.known_items,
    "ALL_BUT": values.all_but,
    "FOES_OF": values.foes_of,
    "FOLD": fold,
}
_NEEDING_THE_FIGHT = {
    "text": values.text,
    "position": values.position,
    "list+": values.concatenate,
    "list-": values.without,
    "combine": values.combine,
    "product": values.multiplied,
    "range": values.whole_numbers,
    "with_item": values.with_item,
    "without_item": values.with_item,
    "starting_with": values.starting_with,
    "fallen": values.fallen,
    "cause": values.cause,
}
_PLAIN = {"same_text": values.same_text, "as_combatant": values.as_combatant, "no_row": values.raise_no_row}
# Whether combatant A is in a built-in list, without making the list. B is whose list it is.
_IN_LIST = {
    "combatants": "A.present",
    "others": "A.present and A is not B",
    "allies": "A.present and A is not B and A.side is B.side",
    "foes": "A.present and A.side is not B.side",
    "members": "A.present and A.side is B",
    "fallen": "not A.present",
}
_LONGEST_CONSTANT_RANGE = 100


def emit_operation(u: Unit, term: t.Operation, env: Env) -> Expr:
    code, name = u.code, term.name
    if name == "in":
        item = t.Variable("", term.operands[0].type)
        return emit_let(
            u,
            [(item, term.operands[0])],
            env,
            env,
            lambda inner: emit_contains(u, term.operands[1], inner[item], item.type, env),
        )
    operands = [u.term(each, env) for each in term.operands]
    constants = [each.value for each in operands if isinstance(each, ast.Constant)]
    match name, constants:
        case "and" | "or", _:
            return code.bool_op(ast.And() if name == "and" else ast.Or(), operands)
        case "not", [value]:
            return code.value(not value)
        case "known", [value]:
            return code.value(value is not None)
        case "range", [int() as low, int() as high] if high - low < min(
            _LONGEST_CONSTANT_RANGE, u.ruleset.limits.list_size
        ):
            return code.value(tuple(range(low, high + 1)))
        case "list", _ if len(constants) == len(operands) and all(isinstance(each, str) for each in constants):
            return code.value(tuple(constants))
        case "in_text", _ if isinstance(texts := vars(operands[1]).get("value"), tuple):
            keys = frozenset(map(values.comparable, texts))
            if all(isinstance(each, str) for each in keys):
                return code.expr("KEY(A) in KEYS", KEY=values.comparable, A=operands[0], KEYS=keys)
        case "list", _:
            return code.expr("(*ITEMS,)", ITEMS=operands)
        case "min" | "max", _ if len(operands) == 2:
            sign = "<=" if name == "min" else ">="
            first, second = (
                (hole, hole) if isinstance(operand, ast.Constant) else (f"({spare} := {hole})", spare)
                for hole, spare, operand in zip("AB", "XY", operands, strict=True)
            )
            template = f"{first[1]} if {first[0]} {sign} {second[0]} else {second[1]}"
            return code.expr(template, A=operands[0], B=operands[1], X=code.fresh(), Y=code.fresh())
        case "min" | "max", _:
            return code.call(min if name == "min" else max, *operands)
        case "+" | "-" | "*" | "/", _:
            result = code.call(Fraction, *operands) if name == "/" else emit_chain(u, f"A {name} B", operands)
            # Only products and fractions can double their digits at each step.
            may_explode = term.type.sort is Sort.FRACTION or (name == "*" and not constants)
            return code.call(values.check_number, F, result) if may_explode else result
    if name in _NEEDING_THE_FIGHT:
        return code.call(_NEEDING_THE_FIGHT[name], F, *operands)
    if name in _PLAIN:
        return code.call(_PLAIN[name], *operands)
    return code.expr(
        _TEMPLATES[name], **dict(zip("AB", operands, strict=False)), X=code.fresh(), Y=code.fresh(), **_RUNTIME
    )


def emit_contains(u: Unit, items: t.Term, item: Expr, type_: Type, env: Env) -> Expr:
    """Whether a list has an item, which must be a plain name or a constant."""
    code = u.code
    known = [code.expr("A is not None", A=item)] if type_.optional else []
    # These never make the list, so they would roll its dice too seldom or too often.
    if not (isinstance(item, ast.Constant) or has_chance(items)):
        if isinstance(items, t.Operation) and items.name in _IN_LIST and not _is_of_a_group(items):
            owner = u.term(items.operands[0], env) if items.operands else None
            return code.bool_op(ast.And(), [*known, code.expr(_IN_LIST[items.name], A=item, B=owner)])
        if isinstance(items, t.Operation) and items.name == "range" and type_.sort is Sort.WHOLE:
            low, high = (u.term(each, env) for each in items.operands)
            return code.bool_op(ast.And(), [*known, code.expr("LOW <= A <= HIGH", LOW=low, A=item, HIGH=high)])
        if isinstance(items, t.Query) and items.way == "where":
            within = emit_contains(u, items.items, item, type_, env)
            return code.bool_op(ast.And(), [within, u.term(items.body, {**env, items.variable: item})])
        if isinstance(items, t.Operation) and items.name == "list":
            return code.expr("A in B", A=item, B=u.term(items, env))
    return code.expr("A in METERED(f, B)", A=item, B=u.term(items, env), **_RUNTIME)


def _is_of_a_group(items: t.Operation) -> bool:
    return any(each.type.sort is Sort.GROUP for each in items.operands)
