"""Checking steps."""

from turnwright_dsl.check.declarations import changes
from turnwright_dsl.check.declarations.events import duration
from turnwright_dsl.check.declarations.secrets import check_reveal, with_secret_sources
from turnwright_dsl.check.declarations.subjects import evaluated_now, for_subjects
from turnwright_dsl.check.declarations.summons import check_summon
from turnwright_dsl.check.declarations.values import check_domain, parameters_of
from turnwright_dsl.check.expressions import lookup
from turnwright_dsl.check.expressions.evidence import has_items
from turnwright_dsl.check.lowering import (
    as_combatant,
    as_list,
    broken,
    convert,
    item_type,
    operation,
    when_known,
    wrong_type,
)
from turnwright_dsl.check.names.context import Context, normal_text
from turnwright_dsl.check.report import AlreadyReported, Mistake
from turnwright_dsl.diagnostics import Related
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.types import BROKEN, COMBATANT, SIDE, TEXT, TRUTH, Sort, join, list_of
from turnwright_dsl.source import Span
from turnwright_dsl.spelling import listing
from turnwright_dsl.syntax import nodes as n

_MANNERS = ("until taken", "sealed", "free", "required", "repeatedly", "until all pass")
_GOING_ON = "a `sealed` offer takes one choice from everyone at once; for several, make the action `known to me`"
_CLASHING_MANNERS = {
    ("sealed", "until taken"): "a `sealed` offer goes to everyone at once, so it cannot stop when it is taken",
    ("sealed", "repeatedly"): _GOING_ON,
    ("sealed", "until all pass"): _GOING_ON,
    ("until taken", "until all pass"): "an offer can stop in only one way",
}


def check_steps(nodes: n.Steps, cx: Context) -> s.Steps:
    steps: list[s.Step] = []
    for node in nodes:
        bound, is_set = broken(node.span), False
        cx.report.count_work(1, node.span)
        with cx.report:
            steps += _check(node, cx)
            if isinstance(node, n.Let | n.Ask) and isinstance(steps[-1], s.Bind | s.Ask):
                bound = t.local(steps[-1].variable, node.span)
            elif isinstance(node, n.Set) and steps and isinstance(steps[-1], s.Store):
                is_set = not steps[-1].value.type.is_doubtful
        cx = cx.after(node)
        if isinstance(node, n.Let | n.Ask):
            cx = cx.binding(node.name.text, bound)
        elif isinstance(node, n.Set) and is_set:
            cx = cx.with_evident(normal_text(node.place))
    return tuple(with_secret_sources(steps) if cx.symbols.has_secret_values else steps)


def _check(node: n.Step, cx: Context) -> list[s.Step]:
    span = node.span
    match node:
        case n.Let():
            value = cx.term(node.value)
            return [s.Bind(span, t.Variable(node.name.text, value.type), value)]
        case n.Branch():
            steps = check_steps(node.steps, cx.assuming(node.condition))
            otherwise = check_steps(node.else_steps, cx.assuming(node.condition, holds=False))
            return [s.Branch(span, cx.typed(node.condition, TRUTH), steps, otherwise)]
        case n.ForEach() | n.ForEachWhere():
            return [_loop(node, cx)]
        case n.While():
            condition = cx.typed(node.condition, TRUTH)
            return [s.Repeat(span, condition, check_steps(node.steps, cx.assuming(node.condition)))]
        case n.Set() | n.Add() | n.Subtract():
            return changes.check_store(node, cx)
        case n.Reset():
            return changes.check_reset_step(node, cx)
        case n.Pay():
            return changes.check_pay(node, cx)
        case n.PayFor():
            return changes.check_pay_for(node, cx)
        case n.Reveal():
            return check_reveal(node, cx)
        case n.Apply():
            return _apply(node, cx)
        case n.Remove():
            return _remove(node, cx)
        case n.Cancel():
            return _cancel(node, cx)
        case n.Resolve():
            return for_subjects(cx.term(node.subject), Sort.ACTION, lambda action: s.Resolve(span, action))
        case n.Offer():
            return [_offer(node, cx)]
        case n.Ask():
            return [_ask(node, cx)]
        case n.Give():
            return _give(node, cx)
        case n.End():
            return [s.End(span, cx.symbols.scope(node.name, "turn"))]
        case n.Postpone():
            cx.ruleset.postpones_turns = True
            return [s.Postpone(span)]
        case n.Retire():
            return for_subjects(cx.term(node.subject), Sort.COMBATANT, lambda who: s.Retire(span, who))
        case n.Revive():
            return for_subjects(cx.term(node.subject), Sort.COMBATANT, lambda who: s.Revive(span, who))
        case n.Summon():
            return check_summon(node, cx)
        case n.Finish():
            return [s.Finish(span, _winner(cx.term(node.winner)) if node.winner else None)]
        case n.Say():
            return [s.Say(span, cx.typed(node.text, TEXT))]
    advice = "to repeat steps here, use `for each`; to add to the flow, use `before` or `after`"
    message = "`each` and `turns` belong in the flow of the fight, not in a hook, an action, an effect or a loop"
    raise Mistake("misplaced", message, Span(span.source, span.start, span.start + len(span.text.split()[0])), advice)


def _loop(node: n.ForEach | n.ForEachWhere, cx: Context) -> s.Step:
    if isinstance(node, n.ForEach) and node.items:
        items, variable = cx.term(node.items), t.Variable(node.name.text, BROKEN)
        with cx.report:
            variable = t.Variable(node.name.text, item_type(items))
        inner = cx.binding(node.name.text, t.local(variable, node.span))
        return s.Loop(node.span, variable, items, check_steps(node.steps, inner))
    if node.name.key != "combatant":
        message = f"`for each {node.name.text}` needs a list to go through"
        raise Mistake("wrong-arguments", message, node.name.span, f"write `for each {node.name.text} in ...`")
    if cx.me:
        advice = "give the other one a name, as in `for each other in combatants`"
        message = "there is already a `me` here, so it would be unclear whose stats are meant"
        raise Mistake("whose", message, node.name.span, advice)
    me = t.Variable("me", COMBATANT)
    inner = cx._replace(me=me)
    test = node.condition if isinstance(node, n.ForEachWhere) else None
    items = operation(node.span, lookup.COMBATANTS, "combatants")
    if condition := inner.condition(test):
        items = t.Query(node.span, items.type, "where", me, items, condition)
    return s.Loop(node.span, me, items, check_steps(node.steps, inner.assuming(test)))


def _apply(node: n.Apply, cx: Context) -> list[s.Step]:
    bearers = cx.term(node.bearer) if node.bearer else None
    definition = cx.symbols.status(node.name, held=node.duration is not None)
    parameters = [(each.name, each.type) for each in parameters_of(definition)]
    arguments = lookup.check_arguments(definition.model.name, parameters, node.arguments, node.name.span, cx)
    lasting = duration(node.duration, cx) if node.duration else None
    if bearers is None and cx.me is None:
        raise Mistake("whose", "nothing here says who gets this", node.span, "say to whom, as in `to combatants`")
    held = [evaluated_now(each) for each in arguments]
    values, source = tuple(value for _, value in held), cx.me_if_any(node.span)
    return [step for steps, _ in held for step in steps] + for_subjects(
        bearers or cx.myself(node.span),
        Sort.COMBATANT,
        lambda bearer: s.Apply(node.span, definition.model, values, bearer, source, lasting),
    )


def _remove(node: n.Remove, cx: Context) -> list[s.Step]:
    span, named = node.span, node.status
    if node.bearer and changes.is_item(named) and normal_text(named.arguments[0]) == normal_text(node.bearer):
        return changes.check_remove_item(node, named, cx)
    if node.bearer and changes.stored_list(node.bearer, cx) and not changes.takes_status_from(node, cx):
        return changes.check_store(n.Subtract(span, named, node.bearer), cx)
    if isinstance(named, n.Name) and named.key != "this" and (node.bearer or named.key not in cx.locals):
        status = cx.symbols.status(named, held=True).model
        copy = t.Variable("", status.this.type)

        def remove_all(bearer: t.Term) -> s.Step:
            copies = t.StatusCopies(span, list_of(copy.type), "all", status, bearer)
            return s.Loop(span, copy, copies, (s.Remove(span, t.local(copy, span)),))

        return for_subjects(cx.term(node.bearer) if node.bearer else cx.myself(span), Sort.COMBATANT, remove_all)
    if node.bearer:
        advice = "to lower a stat or pool, write `subtract`; to remove particular copies, leave `from` out"
        raise Mistake(
            "wrong-arguments", "`remove` takes a status from someone, or an item from a stored list", named.span, advice
        )
    subjects = cx.term(named)
    if changes.is_item(named) and subjects.type.sort not in (Sort.STATUS, Sort.NOTHING, Sort.BROKEN):
        return changes.check_remove_item(node, named, cx)
    return for_subjects(subjects, Sort.STATUS, lambda held: s.Remove(span, held))


def _cancel(node: n.Cancel, cx: Context) -> list[s.Step]:
    subject = cx.term(node.subject)
    if subject.type.sort is Sort.TURN:
        return [s.End(node.span, "turn")]
    if subject.type.sort is Sort.STATUS:
        return for_subjects(subject, Sort.STATUS, lambda held: s.Remove(node.span, held))
    return for_subjects(subject, Sort.ACTION, lambda action: s.Cancel(node.span, action))


def _offer(node: n.Offer, cx: Context) -> s.Step:
    takers = as_list(as_combatant(cx.term(node.takers)))
    if join(item_type(takers), COMBATANT) != COMBATANT:
        raise wrong_type(takers, "a combatant or a list of them")
    symbols = cx.symbols
    wanted = frozenset().union(*(symbols.actions_of(name) for name in node.names))
    cx.report.count_work(len(symbols.actions) / 20, node.span)
    offered = [action for key, action in cx.ruleset.actions.items() if key in wanted]
    if cx.trigger is None and offered and all(action.answers is not None for action in offered):
        message = f"`{offered[0].name}` is a reaction to an action, and there is no action here to react to"
        raise Mistake("misplaced", message, node.names[0].span, "offer it in a hook such as `when this is paid`")
    for pair, message in _CLASHING_MANNERS.items():
        if set(pair) <= set(node.manners):
            raise Mistake("wrong-arguments", message, node.span, f"remove {listing(pair)}")
    manners = [manner in node.manners for manner in _MANNERS]
    return s.Offer(node.span, tuple(action.key for action in offered), takers, cx.trigger, cx.is_after_cancel, *manners)


def chooser(expr: n.Expr, cx: Context) -> t.Term:
    """Who is asked: a combatant, a side, or the referee, who also answers for anyone unknown or gone."""
    asked = as_combatant(cx.term(expr))
    if asked.type.sort not in (Sort.COMBATANT, Sort.GROUP, Sort.SIDE, Sort.REFEREE, Sort.NOTHING):
        raise wrong_type(asked, "a combatant, a group, a side or `gm`")
    return asked


def _ask(node: n.Ask, cx: Context) -> s.Step:
    try:
        domain, type_ = check_domain(node.domain, cx)
    except (Mistake, AlreadyReported):
        cx.symbols.questions.setdefault(node.name.key, (node.name, BROKEN))
        raise
    first, earlier = cx.symbols.questions.setdefault(node.name.key, (node.name, type_))
    if earlier != BROKEN and join(earlier, type_) is None:
        message = f"`{node.name.text}` is also asked elsewhere, and there it is {earlier}"
        raise Mistake("duplicate", message, node.name.span, "give one another name", Related(first.span, "asked here"))
    question = cx.typed(node.question, TEXT) if node.question else None
    may_be_empty = domain.items and not (isinstance(node.domain, n.Among) and isinstance(node.domain.items, n.Items))
    variable = t.Variable(node.name.text, type_)
    if domain.items and may_be_empty:
        variable = t.Variable(node.name.text, type_.or_unknown_unless(has_items(domain.items, cx)))
    return s.Ask(node.span, variable, chooser(node.asked, cx), domain, question)


def _give(node: n.Give, cx: Context) -> list[s.Step]:
    turn = lookup.turn_key(node.name, cx) or next(iter(cx.ruleset.turn_names))
    me = t.Variable("me", COMBATANT)
    for name in lookup.bare_names(node.provided) if node.provided else ():
        if name.key in cx.locals or lookup.is_own(name, cx):
            message = f"`provided` is read later, for whoever takes the turn, and by then `{name.text}` is gone"
            advice = "test it now, in an `if` around this step; or keep it in a stat; the taker is `me`"
            raise Mistake("misplaced", message, name.span, advice)
    provided = cx.at_top_level(me).condition(node.provided)
    takers = cx.term(node.taker)
    return for_subjects(takers, Sort.COMBATANT, lambda taker: s.Give(node.span, turn, taker, me, provided))


def _winner(term: t.Term) -> t.Term:
    if term.type.sort is Sort.COMBATANT:
        return when_known([term], lambda known: operation(term.span, SIDE, "side", known))
    return convert(term, SIDE.or_unknown)
