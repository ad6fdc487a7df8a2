"""Emitting actions: whether one is legal, and its stages from declaration to resolution."""

import ast
from collections.abc import Iterator, Sequence

from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.fields import emit_after_time_change
from turnwright.engine.compile.hooks import emit_event, events_of
from turnwright.engine.compile.operations import emit_contains
from turnwright.engine.compile.payments import emit_counter_updates, emit_first_part, emit_payment
from turnwright.engine.compile.statuses import emit_starting_stats, shape_env
from turnwright.engine.compile.unit import FREE, ME, THIS, Env, F, Unit
from turnwright.engine.runtime import announce, targets, values
from turnwright.engine.state.layout import Identifier
from turnwright.engine.state.records import CANCELLED, RESOLVED, RESOLVING, UNDER_WAY, WAITING
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Action, Cost, Field
from turnwright_dsl.model.steps import Duration, Event, Offer, Resolve

TRIGGER = Identifier("trigger")


def emit_trigger_tests(u: Unit, action: Action, trigger: object = TRIGGER) -> Iterator[Expr]:
    if action.answers is not None:
        yield u.code.expr("USE is not None and USE.key in ANSWERS", USE=trigger, ANSWERS=action.answers)


def emit_legality_tests(u: Unit, action: Action, env: Env, free: object, *, late: bool) -> Iterator[Expr]:
    """The tests of legality. The early ones need no arguments, so they can spare the work of finding any."""
    code = u.code
    # A test may rely on those before it, so none is moved ahead of a late one.
    is_late = False
    for rule in (*action.requirements, *(action.costs if free is not True else ())):
        is_late = is_late or t.mentions(rule.condition if not isinstance(rule, Cost) else rule, action.this)
        if is_late == late:
            test = _emit_affordable(u, rule, env) if isinstance(rule, Cost) else u.term(rule.condition, env)
            yield code.bool_op(ast.Or(), [code.value(free), test]) if isinstance(rule, Cost) else test
    if late and u.mode.hosted and any(each.type.may_be_combatant for each in action.parameters):
        yield code.expr("not (f.targets and OUT(f, USE))", OUT=targets.out_of_reach, USE=env[action.this])


def _emit_affordable(u: Unit, cost: Cost, env: Env, amount: Expr | None = None) -> Expr:
    code, amount, slot = u.code, amount or u.term(cost.amount, env), u.layout.field(cost.pool)
    means = "OWNER.SLOT + LOAN" if cost.borrowing else "OWNER.SLOT"
    means += " - (f.together.paid_earlier(OWNER, NAME) if f.together else 0)" if u.has_together else ""
    template = f"(X := AMOUNT) <= {means} or X <= 0"
    if isinstance(amount, ast.Constant) and isinstance(amount.value, int):
        template = f"AMOUNT <= {means}" if amount.value > 0 else "True"
    owner, loan = u.term(cost.owner, env, F), u.term(cost.borrowing, env)
    return code.expr(template, X=code.fresh(), AMOUNT=amount, OWNER=owner, SLOT=slot, NAME=str(slot), LOAN=loan)


def may_be_legal_function(u: Unit, action: Action) -> Identifier:
    def body() -> Block:
        tests = [
            *emit_trigger_tests(u, action),
            *emit_legality_tests(u, action, shape_env(u, action), FREE, late=False),
        ]
        return u.code.block("return TEST", TEST=u.code.bool_op(ast.And(), tests))

    return u.code.function(("possible", action), "possible", [F, ME, TRIGGER, FREE], body, action.span)


def is_legal_function(u: Unit, action: Action) -> Identifier:
    def body() -> Block:
        early = u.code.call(may_be_legal_function(u, action), F, ME, u.code.expr("this.trigger"), FREE)
        return u.code.block(
            "return TEST",
            TEST=u.code.bool_op(
                ast.And(), [early, *emit_legality_tests(u, action, shape_env(u, action), FREE, late=True)]
            ),
        )

    return u.code.function(("legal", action), "legal", [F, ME, THIS, FREE], body, action.span)


def emit_in_domain(u: Unit, parameter: Field, value: Expr, env: Env, *, may_be_unknown: bool = False) -> Expr:
    """Whether a value is in a parameter's list or range."""
    code, domain = u.code, parameter.domain
    tests = [code.expr("VALUE is not None", VALUE=value)] if may_be_unknown else []
    if domain and domain.items:
        tests.append(emit_contains(u, domain.items, value, parameter.type.known, env))
    for template, end in (("VALUE >= END", domain and domain.low), ("VALUE <= END", domain and domain.high)):
        if end:
            tests.append(code.expr(template, VALUE=value, END=u.term(end, env)))
    left_out = [code.expr("VALUE is None", VALUE=value)] if parameter.type.optional else []
    return code.bool_op(ast.Or(), [*left_out, code.bool_op(ast.And(), tests)])


def arguments_fit_function(u: Unit, action: Action) -> Identifier:
    """For a use whose arguments were good once, whether they are now."""
    code = u.code

    def body() -> Block:
        given = ((each, code.expr("this.SLOT", SLOT=u.layout.field(each))) for each in action.parameters)
        tests = [emit_in_domain(u, parameter, value, shape_env(u, action)) for parameter, value in given]
        return code.block("return TEST", TEST=code.bool_op(ast.And(), tests))

    return code.function(("fitting", action), "fitting", [F, ME, THIS], body, action.span)


def action_table(u: Unit, emitter: object) -> Identifier:
    """A table of one sort of function, by the key of its action."""
    assert callable(emitter)
    table: Identifier = u.memo(
        emitter,
        lambda: u.code.table(u.code.mapping({key: emitter(u, each) for key, each in u.ruleset.actions.items()})),
    )
    return table


def emit_if_still_legal(u: Unit, who: Identifier, use: Identifier, free: bool, is_able: Expr, taking: Block) -> Block:
    """For a choice that was made earlier. If it cannot be taken now, a note says so."""
    template = """
        if IS_ABLE and FITS[USE.key](f, WHO, USE) and IS_LEGAL[USE.key](f, WHO, USE, FREE): TAKING
        else: DROPPED(f, WHO, USE)
    """
    tables = {"FITS": action_table(u, arguments_fit_function), "IS_LEGAL": action_table(u, is_legal_function)}
    holes = {"WHO": who, "USE": use, "FREE": free, "DROPPED": announce.choice_dropped}
    return u.code.block(template, IS_ABLE=is_able, TAKING=taking, **tables, **holes)


def _emit_action_event(u: Unit, action: Action, edge: str) -> Block:
    return emit_event(u, events_of("action", action.names, edge), ME, THIS)


def _emit_unless_cancelled(u: Unit, before: Block, rest: Block) -> Block:
    """The referee can cancel an action at any prompt, even one for the dice of its cost."""
    test = u.code.expr("this.stage != CANCELLED", CANCELLED=CANCELLED)
    return before + u.code.when([test] if before or u.mode.hosted else [], rest)


def _emit_under_way(u: Unit, body: Block) -> Block:
    if u.mode.events or u.mode.hosted or u.memo("minds actions under way", lambda: _needs_actions_under_way(u)):
        template = """
            around = f.under_way
            if this not in around: f.under_way += (this,)
            BODY
            f.under_way = around
        """
        body = u.code.block(template, BODY=body)
    return u.emit_guarded(body)


def _needs_actions_under_way(u: Unit) -> bool:
    """`whenever` waits for the outermost action, `cause` is the innermost, and `next` skips them all."""
    lasts = (duration for status in u.ruleset.statuses.values() for duration in status.lasts)
    for part in (*u.ruleset.parts, *lasts):
        match part:
            case Resolve() | Offer(trigger=None) | Duration(skips_current=True, event=Event(sort="action")):
                return True
            case t.Operation(name="cause"):
                return True
    return False


def perform_function(u: Unit, action: Action) -> Identifier:
    """Declares, pays, and then waits or resolves. Costs and `waits` are read once, before anything is paid."""
    code, env = u.code, shape_env(u, action)

    def body() -> Block:
        reading: Block = []
        paying: Block = []
        splitting: Block = []
        tallies, amounts, affordable = u.emit_tally(u.tally_columns.actions[action.key]), [], []
        for cost in action.costs:
            amount = u.term(cost.whole or cost.amount, env)
            if cost.whole or not (isinstance(amount, ast.Constant) and amount.value == 0):
                name = code.fresh("cost")
                reading += code.block(
                    "NAME = 0 if free else AMOUNT", NAME=Identifier("whole") if cost.whole else name, AMOUNT=amount
                )
                splitting += emit_first_part(u, action, cost, name, env) if cost.whole else []
                payment, spent = (
                    emit_payment(u, cost, name, env, is_first=not paying),
                    u.emit_tally(u.tally_columns.spent[cost.pool.key], name),
                )
                # A hook on one payment can end the fight, and by then the whole cost has been announced.
                tallies += code.when([code.expr("NAME > 0", NAME=name)], spent) if paying else []
                paying += code.when([code.expr("NAME > 0", NAME=name)], payment if paying else spent + payment)
                amount = code.value(name)
                affordable.append(_emit_affordable(u, cost, env, amount))
            amounts.append(amount)
        outcome = _emit_resolution(u, action) if action.wait is None else _emit_wait(u, action)
        if action.wait and not action.owed:
            reading += code.block("waits = CONDITION", CONDITION=u.term(action.wait.condition, env, True))
        announcement = u.emit_announce(announce.paid, THIS, Identifier("offered"), *amounts, rule=action.span)
        paid = (
            emit_counter_updates(u, "action", action.names, 1)
            + announcement
            + tallies
            + _emit_unless_cancelled(
                u, paying + emit_after_time_change(u) + _emit_action_event(u, action, "is paid"), outcome
            )
        )
        declaring = _emit_action_event(u, action, "is declared")
        declaring += splitting if declaring else []
        if declaring and affordable:
            too_dear = code.expr("not AFFORDABLE", AFFORDABLE=code.bool_op(ast.And(), affordable))
            declaring += code.when(
                [too_dear], u.emit_rule_span(action.costs[0].span) + code.do(cancel_function(u, action), F, THIS)
            )
        declared = _emit_unless_cancelled(u, declaring, paid)
        return _emit_under_way(u, reading + splitting + emit_starting_stats(u, action) + declared)

    return code.function(("perform", action), "perform", [F, ME, THIS, FREE, "offered"], body, action.span)


def _emit_wait(u: Unit, action: Action) -> Block:
    code, wait = u.code, action.wait
    assert wait
    due = code.value(0)
    if wait.scope:
        due = code.expr(
            "f.STARTS + COUNT", STARTS=u.layout.starts(wait.scope), COUNT=u.term(wait.count, shape_env(u, action))
        )
    template = """
        if waits: this.due = DUE
        if this.stage == CANCELLED: pass
        elif waits:
            this.stage = WAITING
            this.serial = f.serial = f.serial + 1
            if len(f.waiting) > 50: CHECK_SIZE(f, len(f.waiting) + 1)
            NUMBER
            f.waiting += (this,)
            ANNOUNCE
        else:
            RESOLVE(f, this)
    """
    announcement = (
        u.emit_announce(announce.waits, THIS, rule=wait.span)
        + emit_after_time_change(u)
        + _emit_action_event(u, action, "waits")
    )
    return code.block(
        template,
        DUE=due,
        CANCELLED=CANCELLED,
        WAITING=WAITING,
        CHECK_SIZE=values.check_size,
        NUMBER=code.do(values.number_among_waiting, F, THIS) if u.layout.names_actions else [],
        ANNOUNCE=announcement,
        RESOLVE=resolve_function(u, action),
    )


def _emit_resolution(u: Unit, action: Action, before: Sequence[ast.stmt] = ()) -> Block:
    code = u.code
    effect = code.block("this.stage = STAGE", STAGE=RESOLVING) + u.emit_announce(
        announce.resolves, THIS, rule=action.span
    )
    effect += u.steps(action.steps, shape_env(u, action)) + code.block("this.stage = STAGE", STAGE=RESOLVED)
    return _emit_unless_cancelled(
        u, [*before, *_emit_action_event(u, action, "comes up")], effect + _emit_action_event(u, action, "resolves")
    )


def resolve_function(u: Unit, action: Action) -> Identifier:
    """Resolves an action that could wait."""

    def body() -> Block:
        if action.wait is None:
            return []
        template = """
            me = this.actor
            if this.stage == WAITING: f.waiting = ALL_BUT(f, f.waiting, this)
            this.stage = UNDER_WAY
        """
        start = u.code.block(template, WAITING=WAITING, UNDER_WAY=UNDER_WAY, ALL_BUT=values.all_but)
        start = (_emit_drop_if_over(u) if u.has_together else []) + start
        return start + _emit_under_way(u, _emit_resolution(u, action, emit_after_time_change(u)))

    return u.code.function(("resolve", action), "resolve", [F, THIS], body, action.span)


def _emit_drop_if_over(u: Unit) -> Block:
    """An action that another of those who act together has resolved or cancelled only stops waiting."""
    template = "if this in f.waiting:\n  f.waiting = ALL_BUT(f, f.waiting, this)\n  UPDATES"
    dropping = u.emit_if_together(template, ALL_BUT=values.all_but, UPDATES=emit_after_time_change(u))
    return u.code.block("if this.stage > WAITING:\n  DROPPING\n  return", WAITING=WAITING, DROPPING=dropping)


def cancel_function(u: Unit, action: Action) -> Identifier:
    def body() -> Block:
        template = """
            DROP
            me = this.actor
            this.stage = CANCELLED
            if this in f.waiting: f.waiting = ALL_BUT(f, f.waiting, this)
        """
        start = u.code.block(
            template, WAITING=WAITING, CANCELLED=CANCELLED, ALL_BUT=values.all_but, DROP=_emit_drop_if_over(u)
        )
        return (
            start
            + u.emit_announce(announce.cancelled, THIS)
            + emit_after_time_change(u)
            + _emit_action_event(u, action, "is cancelled")
        )

    return u.code.function(("cancel", action), "cancel", [F, THIS], body, action.span)
