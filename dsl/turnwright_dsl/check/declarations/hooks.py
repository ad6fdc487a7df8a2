"""Checking `when`, `whenever` and `resets when`."""

from collections.abc import Callable

from turnwright_dsl.check.declarations.events import owner_term, resolve_event
from turnwright_dsl.check.declarations.steps import check_steps
from turnwright_dsl.check.expressions.lookup import holder
from turnwright_dsl.check.lowering import all_of, constant, operation, truth
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.report import Mistake
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Action, ActionOrStatus, Field, Hook, Level, Watch
from turnwright_dsl.model.types import COMBATANT, TRUTH, UNKNOWN, Sort, list_of
from turnwright_dsl.source import Span
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants


def check_hook(node: n.Hook, cx: Context) -> Hook:
    return _check_hook(node.trigger, cx, lambda inner: check_steps(node.steps, inner))


def check_reset(field: Field, resets: n.Resets, cx: Context) -> Hook:
    """`resets when my ...` resets the field of the event's owner, and any other event resets everyone's."""
    span = resets.span
    keeps_given = resets.trigger.event.edge == "starts" and field.level not in ("action", "status") and not field.hidden
    field.keeps_given |= keeps_given

    def steps(inner: Context) -> s.Steps:
        if field.owner is None:
            return (s.Reset(span, field, None, keeps_given),)
        if inner.me:
            return (s.Reset(span, field, holder(field, t.local(inner.me, span)), keeps_given),)
        # A newcomer may join a group that has died out, and must not find its old values.
        owners = operation(
            span, list_of(field.owner.type), "every_group" if field.level == "group" else f"{field.level}s"
        )
        each = t.Variable("", field.owner.type)
        return (s.Loop(span, each, owners, (s.Reset(span, field, t.local(each, span), keeps_given),)),)

    return _check_hook(resets.trigger, cx, steps)


def _check_hook(trigger: n.Trigger, cx: Context, steps: Callable[[Context], s.Steps]) -> Hook:
    node, span = trigger.event, trigger.span
    if node.next:
        raise Mistake("bad-event", "a `when` runs every time, so it takes no `next`", node.span, "remove `next`")
    resolved = resolve_event(node, cx)
    mine = isinstance(resolved.whose, n.Mine)
    owner = t.Variable("combatant", COMBATANT)
    subject = t.Variable(node.noun.text, resolved.subject or UNKNOWN)
    previous = t.Variable("previous", resolved.previous or UNKNOWN)
    if mine and cx.me is None:
        cx = cx._replace(me=owner)
    whose = None
    if resolved.whose and not mine:
        whose = truth("=", t.local(owner, span), owner_term(resolved.whose, cx))
    for variable, given in ((owner, resolved.has_owner), (subject, resolved.subject), (previous, resolved.previous)):
        if given:
            cx = cx.binding(variable.name, t.local(variable, span))
    if subject.type.sort is Sort.ACTION:
        cx = cx._replace(trigger=t.local(subject, span))
    cx = cx._replace(is_after_cancel=node.edge == "is cancelled", may_be_deserted=resolved.event.edge == "leaves")
    cx = cx._replace(is_on_change=resolved.event.sort == "field")
    if resolved.event.sort in ("turn", "scope"):
        cx = cx.with_evident("turn.actor" if resolved.event.sort == "turn" else resolved.event.name)
    condition = all_of(whose, cx.condition(trigger.condition))
    enclosing = cx.definition.model if cx.definition else None
    body = steps(cx.assuming(trigger.condition))
    return Hook(span, resolved.event, enclosing, resolved.own, mine, cx.me, owner, subject, previous, condition, body)


def check_watch(node: n.Whenever, cx: Context) -> Watch:
    """A `whenever` watches each combatant if its condition uses `me`, and otherwise the fight."""
    me = t.Variable("me", COMBATANT)
    condition = cx._replace(me=me).condition(node.condition)
    assert condition
    if t.mentions(condition, me) or any(each.type.sort is Sort.BROKEN for each in descendants(condition, t.Term)):
        cx = cx._replace(me=me)
    else:
        cx = cx._replace(may_be_deserted=True)
        condition = cx.condition(node.condition) or condition
    span = Span(node.span.source, node.span.start, node.condition.span.end)
    return Watch(span, cx.me, condition, check_steps(node.steps, cx.assuming(node.condition)))


def check_own_watch(node: n.Whenever, holder: ActionOrStatus, cx: Context) -> Watch:
    span = Span(node.span.source, node.span.start, node.condition.span.end)
    name = f"whenever {sum(each.hidden for each in holder.stats) + 1}"
    held, cx = own_flag(name, holder, span), cx._replace(may_be_deserted=isinstance(holder, Action))
    condition = cx.without_chance("a condition").typed(node.condition, TRUTH)
    return Watch(span, cx.me, condition, check_steps(node.steps, cx.assuming(node.condition)), holder, held)


def own_flag(name: str, holder: ActionOrStatus, span: Span) -> Field:
    """Adds a hidden stat that starts as no. Its name has a space in it, so no rule can use it."""
    level: Level = "action" if isinstance(holder, Action) else "status"
    holder.stats.append(Field(name, span, "stat", level, TRUTH, holder.this, constant(span, False), hidden=True))
    return holder.stats[-1]
