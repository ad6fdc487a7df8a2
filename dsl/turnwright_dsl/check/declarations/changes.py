"""Checking the steps that change a stored value."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeGuard

from turnwright_dsl.check.declarations.subjects import at_place, evaluated_now, for_subjects
from turnwright_dsl.check.expressions import lookup
from turnwright_dsl.check.expressions.expressions import arithmetic
from turnwright_dsl.check.expressions.places import place
from turnwright_dsl.check.expressions.state_functions import pool_named
from turnwright_dsl.check.lowering import (
    constant,
    convert,
    item_type,
    operation,
    truth,
)
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.report import Mistake
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.reads import has_chance
from turnwright_dsl.model.rules import Cost, Field
from turnwright_dsl.model.types import COMBATANT, FRACTION, TRUTH, WHOLE, Sort, list_of
from turnwright_dsl.source import Span
from turnwright_dsl.syntax import nodes as n


def check_store(node: n.Set | n.Add | n.Subtract, cx: Context) -> list[s.Step]:
    value = cx.term(node.value)
    if is_item(node.place):
        return _change_item(node, node.place, value, cx)
    field, owner = place(node.place, cx, is_read=not isinstance(node, n.Set))
    # Dice are rolled once for a whole list, and before the old value is read, since the referee may act at a roll.
    is_first = has_chance(value) or (owner and (owner.type.item or has_chance(owner)))
    before, value = evaluated_now(value) if is_first else ([], value)

    def store(holder: t.Term | None) -> s.Step:
        old = t.Stored(node.place.span, field.type, field, holder)
        return s.Store(node.span, field, holder, convert(_new_value(node, old, value), field.type))

    return before + _changing(field, at_place(field, owner, cx, store))


def _new_value(node: n.Set | n.Add | n.Subtract, old: t.Term, value: t.Term) -> t.Term:
    if isinstance(node, n.Set):
        return value
    if isinstance(node, n.Add) and old.type.item and not value.type.item:
        value = convert(value, old.type.item)
    amount = value if old.type.item else convert(value, FRACTION if old.type.sort is Sort.FRACTION else WHOLE)
    return arithmetic(node.value.span, old, "+" if isinstance(node, n.Add) else "-", amount)


def is_item(expr: n.Expr) -> TypeGuard[n.Call]:
    """Whether it is `item(LIST, N)`, `first(LIST)` or `last(LIST)`."""
    return isinstance(expr, n.Call) and len(expr.arguments) == {"item": 2, "first": 1, "last": 1}.get(expr.name.key)


def stored_list(expr: n.Expr, cx: Context) -> Field | None:
    name = expr.name if isinstance(expr, n.Member) else expr
    if not isinstance(name, n.Name) or (name is expr and name.key in cx.locals):
        return None
    found = lookup.declared(name, cx)
    field = found[0].get().plain if found else None
    return field if isinstance(field, Field) and field.type.item else None


def takes_status_from(node: n.Remove, cx: Context) -> bool:
    """A stored list of anything but combatants may hold a name that is also a status's."""
    if not (node.bearer and isinstance(node.status, n.Name) and node.status.key in cx.symbols.statuses):
        return False
    field = stored_list(node.bearer, cx)
    return field is None or field.type.lists_combatants


def check_remove_item(node: n.Remove, item: n.Call, cx: Context) -> list[s.Step]:
    return _at_item(node.span, item, cx, lambda items, at: operation(node.span, items.type, "without_item", items, at))


def _change_item(node: n.Set | n.Add | n.Subtract, item: n.Call, value: t.Term, cx: Context) -> list[s.Step]:
    before, value = evaluated_now(value)

    def changed(items: t.Term, at: t.Term) -> t.Term:
        old = operation(item.span, item_type(items), "item", items, at)
        new = convert(_new_value(node, old, value), item_type(items))
        return operation(node.span, items.type, "with_item", items, at, new)

    return before + _at_item(node.span, item, cx, changed)


def _at_item(span: Span, item: n.Call, cx: Context, changed: Callable[[t.Term, t.Term], t.Term]) -> list[s.Step]:
    """`changed` makes the new list from the old one and a position. If there is no such item, nothing happens."""
    field, owner = place(item.arguments[0], cx)
    if owner and owner.type.item:
        advice = f"go through them with `for each`, and write `{item.name.text}(NAME.{field.name} ...)` for each"
        raise Mistake("not-stored", f"{item.arguments[0].span.quoted} is several lists", item.arguments[0].span, advice)
    position = cx.typed(item.arguments[1], WHOLE.or_unknown) if item.arguments[1:] else constant(span, 1)
    finding, owner = evaluated_now(owner) if owner else ([], None)
    before, position = evaluated_now(position)

    def store(holder: t.Term | None) -> s.Step:
        items = t.Stored(item.arguments[0].span, field.type, field, holder)
        item_type(items)
        count = operation(span, WHOLE, "count", items)
        at = count if item.name.key == "last" else position
        exists = truth("in", at, operation(span, list_of(WHOLE), "range", constant(span, 1), count))
        return s.Branch(span, exists, (s.Store(span, field, holder, changed(items, at)),))

    return finding + before + at_place(field, owner, cx, store)


def _changing(field: Field, steps: list[s.Step]) -> list[s.Step]:
    """Marks a loop as one step on a list."""
    return [replace(each, changes=field) if isinstance(each, s.Loop) else each for each in steps]


def check_reset_step(node: n.Reset, cx: Context) -> list[s.Step]:
    field, owner = place(node.place, cx)
    if field.starts is None or field.level in ("action", "status"):
        message = f"`{field.name}` has no starting value to go back to"
        raise Mistake("not-stored", message, node.place.span, f"write `set {node.place.span.text} to ...`")
    return _changing(field, at_place(field, owner, cx, lambda holder: s.Reset(node.span, field, holder)))


def check_pay(node: n.Pay, cx: Context) -> list[s.Step]:
    before, amount = evaluated_now(cx.typed(node.value, WHOLE))
    named = node.place
    if not isinstance(named, n.Name | n.Member) or (isinstance(named, n.Member) and named.arguments):
        raise Mistake("wrong-type", f"{named.span.quoted} is not a pool", named.span, "write `pay 2 from POOL`")
    pool = pool_named(named if isinstance(named, n.Name) else named.name, cx)
    payers = cx.me_if_any(named.span) if isinstance(named, n.Name) else cx.term(named.owner)
    if payers is None or payers.type.sort in (Sort.GROUP, Sort.SIDE, Sort.FIGHT):
        advice = f"a combatant pays, even from a shared pool: write `WHO.{pool.name}`, or `subtract` if nobody does"
        raise Mistake("whose", "nothing here says who pays", named.span, advice)
    return before + for_subjects(payers, Sort.COMBATANT, lambda payer: _payment(node.span, pool, payer, amount))


def _payment(span: Span, pool: Field, payer: t.Term, amount: t.Term) -> s.Pay:
    me = t.Variable("me", COMBATANT)
    cost = Cost(span, pool, lookup.holder(pool, t.local(me, span)), amount, None)
    return s.Pay(span, payer, amount, me, cost)


def check_pay_for(node: n.PayFor, cx: Context) -> list[s.Step]:
    span, subjects = node.span, cx.term(node.subject)

    def pay(use: t.Term) -> s.Step:
        steps: s.Steps = ()
        for action in (each.model for each in cx.symbols.actions.values() if each.model.key in use.type.members):
            if action.owed and action.paid_in_parts:
                is_this = t.IsAction(span, TRUTH, use, frozenset([action.key]))
                steps = (s.Branch(span, is_this, _instalment(span, use, action.owed, action.paid_in_parts), steps),)
        if not steps:
            advice = "end its cost with `, in parts`, as in `costs time: 3, in parts`"
            raise Mistake("wrong-type", f"{subjects.span.quoted} is never paid in parts", subjects.span, advice)
        waiting = t.Waiting(span, list_of(use.type), use.type.members, None)
        return s.Branch(span, truth("in", use, waiting), steps)

    return for_subjects(subjects, Sort.ACTION, pay)


def _instalment(span: Span, use: t.Term, owed: Field, pool: Field) -> s.Steps:
    """What is owed goes down before the pool does, since a hook on the pool may go on paying."""
    owing, payer = t.Stored(span, WHOLE, owed, use), operation(span, COMBATANT, "actor", use)
    means, nothing = t.Stored(span, WHOLE, pool, lookup.holder(pool, payer), True), constant(span, 0)
    reading, part = evaluated_now(operation(span, WHOLE, "max", operation(span, WHOLE, "min", owing, means), nothing))
    return (
        *reading,
        s.Store(span, owed, use, operation(span, WHOLE, "-", owing, part)),
        _payment(span, pool, payer, part),
        s.Branch(span, truth("<=", owing, nothing), (s.Resolve(span, use),)),
    )
