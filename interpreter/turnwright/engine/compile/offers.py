"""Emitting offers."""

import ast

from turnwright.engine.compile import actions
from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.fields import emit_run_whenevers
from turnwright.engine.compile.tactics import ChoiceContext, can_fail, emit_inline_tactics, tactics_table
from turnwright.engine.compile.unit import Env, F, Unit
from turnwright.engine.decisions import asking
from turnwright.engine.runtime.going_round import GoingRound
from turnwright.engine.state.layout import Identifier
from turnwright.engine.state.records import CANCELLED
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.reads import has_chance


def _only_item(items: t.Term) -> t.Term | None:
    match items:
        case t.Operation(name="list" | "listed_if_known", operands=(item,)):
            return item
    return None


def emit_offer(u: Unit, step: s.Offer, env: Env) -> Block:
    """An offer that no tactics would take is left out, but finding who is asked may roll dice or fail."""
    code = u.code
    tries = [line for each in u.tactics.values() for line in each.tries if line.action.key in step.actions]
    looks_first = u.mode.hosted or can_fail(u, step.actions)
    if looks_first or step.required or (tries and not u.mode.open_tactics):
        return _emit_asking(u, step, env, len(tries), looks_first)
    matters = has_chance(step.takers) or u.reads.can_fail(step.takers)
    untaken = code.block("NAME = TAKERS", NAME=code.fresh(), TAKERS=u.term(step.takers, env)) if matters else []
    if not u.mode.open_tactics:
        return untaken
    is_tried = code.bool_op(ast.Or(), [code.expr("KEY in f.host.actions_tried", KEY=key) for key in step.actions])
    offering = _emit_asking(u, step, env, 1, looks_first)
    return code.block("if IS_TRIED: ASKING\nelse: UNTAKEN", IS_TRIED=is_tried, ASKING=offering, UNTAKEN=untaken)


def _emit_asking(u: Unit, step: s.Offer, env: Env, wanted: int, looks_first: bool) -> Block:
    """`wanted` is how many lines of tactics try one of the actions."""
    code, asks = u.code, looks_first or step.required
    who, use = code.fresh("who"), code.fresh("use")
    trigger, going_round = (
        u.term(step.trigger, env),
        code.fresh("round") if step.repeatedly or step.until_all_pass else None,
    )
    only = _only_item(step.takers) if wanted <= 1 and not (step.sealed or going_round) else None
    able = [code.expr("WHO.present", WHO=who)]
    if step.trigger and not step.is_after_cancel:
        able.append(code.expr("TRIGGER.stage != CANCELLED", TRIGGER=trigger, CANCELLED=CANCELLED))

    def emit_take(performer: object, chosen: Identifier) -> Block:
        # With no action around it, this one is the outermost, and `whenever` has its say before the next.
        body = code.do(performer, F, who, chosen, step.free, True)
        body += code.when([code.expr("not f.under_way")], emit_run_whenevers(u)) if step.trigger is None else []
        if going_round:
            return body + code.block("ROUND.is_taken = True\ncontinue", ROUND=going_round)
        return body if only else body + code.block("break" if step.until_taken and not step.sealed else "continue")

    def for_each_taker(tests: list[Expr], body: Block) -> Block:
        if only:
            known = code.expr("(WHO := TAKER) is not None", WHO=who, TAKER=u.term(only, env))
            return code.when([known, *able, *tests], body)
        takers = u.term(step.takers, env)
        if going_round:
            order = code.call(GoingRound, takers, step.repeatedly, step.until_all_pass, step.until_taken)
            takers = code.expr("(ROUND := ORDER)", ROUND=going_round, ORDER=order)
        return code.block("for WHO in TAKERS: BODY", WHO=who, TAKERS=takers, BODY=code.when([*able, *tests], body))

    if not (asks or step.sealed or u.mode.open_tactics) and u.code.has_room:
        context = ChoiceContext(
            code.value(who),
            step.actions,
            step.free,
            trigger,
            step.trigger.type.members if step.trigger else frozenset(),
        )
        lines = emit_inline_tactics(
            u, context, lambda action, chosen: emit_take(actions.perform_function(u, action), chosen)
        )
        return for_each_taker([], lines)
    table = tactics_table(u, step.actions, step.free)
    choice = code.expr("TACTICS[WHO.tactics](f, WHO, TRIGGER)", TACTICS=table, WHO=who, TRIGGER=trigger)
    if asks:
        flags = step.free, step.required, step.sealed
        asked = code.call(asking.ask_reaction, F, who, trigger, table, step.actions, *flags)
        # With no host, the legal choices need listing only when tactics have named none.
        choice = asked if looks_first else code.bool_op(ast.Or(), [choice, asked])
    chosen = [code.expr("(USE := CHOICE)", USE=use, CHOICE=choice)]
    performer = code.expr("TABLE[USE.key]", TABLE=actions.action_table(u, actions.perform_function), USE=use)
    taken = emit_take(performer, use)
    if not step.sealed:
        return for_each_taker(chosen, taken)
    sealed = code.fresh("sealed")
    choosing = for_each_taker(chosen, code.block("SEALED.append((WHO, USE))", SEALED=sealed, WHO=who, USE=use))
    if u.mode.hosted:
        choosing = code.block("f.host.sealed_offer_started()\nCHOOSING\nf.host.sealed_offer_ended()", CHOOSING=choosing)
    return code.block(
        "SEALED = []\nCHOOSING\nfor WHO, USE in SEALED: TAKING",
        SEALED=sealed,
        WHO=who,
        USE=use,
        CHOOSING=choosing,
        # All chose at once, so an earlier choice that cancels the trigger does not stop a later one.
        TAKING=actions.emit_if_still_legal(u, who, use, step.free, able[0], taken),
    )
