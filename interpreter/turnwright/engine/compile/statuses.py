"""Emitting the gaining and losing of statuses."""

import ast

from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.fields import emit_after_write, emit_value_checks
from turnwright.engine.compile.hooks import emit_event, events_of, listeners
from turnwright.engine.compile.unit import ME, THIS, Env, F, Unit
from turnwright.engine.decisions import together
from turnwright.engine.runtime import announce, timers, values
from turnwright.engine.state.layout import Identifier
from turnwright.engine.state.records import ResolvedDuration
from turnwright_dsl.model.rules import ActionOrStatus, Field, Status
from turnwright_dsl.model.starting_order import StartingOrder
from turnwright_dsl.model.steps import Duration


def emit_duration(u: Unit, duration: Duration, bearer: object, env: Env) -> Expr:
    """A duration that hangs on someone unknown hangs on the bearer."""
    code = u.code
    who = code.value(bearer if duration.of_bearer else None)
    if duration.whose:
        who = code.expr("WHOSE or BEARER", WHOSE=u.term(duration.whose, env), BEARER=bearer)
    count, text = u.term(duration.count, env), " ".join(duration.span.text.split())
    return code.call(ResolvedDuration, duration.event, who, count, duration.skips_current, text)


def emit_starting_stats(u: Unit, shape: ActionOrStatus) -> Block:
    """A stat may start from another that is declared after it."""
    body: Block = []
    for each in StartingOrder(shape.stats, u.reads).fields:
        body += _emit_first_value(u, each, u.term(each.starts, shape_env(u, shape))) if each.starts else []
    return body


def shape_env(u: Unit, shape: ActionOrStatus) -> Env:
    return u.env((shape.me, ME), (shape.this, THIS))


def _emit_first_value(u: Unit, field: Field, value: object) -> Block:
    """The first value of one of an action's or status's own fields."""
    checked = [] if isinstance(value, ast.Constant) else emit_value_checks(u, field)
    template = "value = VALUE\nCHECKED\nthis.SLOT = value" if checked else "this.SLOT = VALUE"
    return u.code.block(template, SLOT=u.layout.field(field), VALUE=value, CHECKED=checked)


def apply_function(u: Unit, status: Status) -> Identifier:
    code, names = u.code, [u.code.fresh() for _ in status.parameters]

    def body() -> Block:
        def is_pointless() -> Expr:
            return code.expr("not me.present or (given and IS_OVER(given))", IS_OVER=timers.is_already_over)

        template = """
            if IS_POINTLESS: return
            this = CLASS()
            this.bearer = me
            this.source = source or me
            this.gone = False
            this.overridden = given is not None
        """
        making = code.block(template, CLASS=u.layout.status_classes[status.key], IS_POINTLESS=is_pointless())
        for parameter, name in zip(status.parameters, names, strict=True):
            making += _emit_first_value(u, parameter, name)
        coming = emit_event(u, events_of("status", [status.key], "comes up"), ME, THIS)
        applied = emit_event(u, events_of("status", [status.key], "is applied"), ME, THIS)
        announcement = u.emit_announce(announce.applied, THIS, Identifier("given"))
        announcement += u.emit_tally(u.tally_columns.applied[status.key])
        env = shape_env(u, status)
        rest = (
            announcement + u.steps(status.steps, env) + applied
            if status.is_effect
            else _emit_add_copy(u, status, announcement, applied)
        )
        if coming:
            rest = code.when([code.expr("not (this.gone or IS_POINTLESS)", IS_POINTLESS=is_pointless())], rest)
        making += emit_starting_stats(u, status)
        has_hooks = any(hook.event.name == status.key and hook.event.sort == "status" for hook in u.ruleset.hooks)
        return making + (u.emit_guarded(coming + rest) if status.is_effect or has_hooks else coming + rest)

    return code.function(("apply", status), "apply", [F, ME, "source", "given", *names], body, status.span)


def _emit_add_copy(u: Unit, status: Status, announcement: Block, applied: Block) -> Block:
    code, slot = u.code, u.layout.held(status)
    counted = [
        emit_duration(u, each, ME, shape_env(u, status)) for each in status.lasts if not status.needs_no_timer(each)
    ]
    timing = code.block("if given: START(f, this, (given,))", START=timers.start_timers)
    if counted:
        timing = code.block("START(f, this, durations)", START=timers.start_timers)
    template = """
        if me.SLOT:
            CHECK_SIZE(f, len(me.SLOT) + 1)
            me.SLOT += (this,)
        else:
            me.SLOT = (this,)
            OPENING
    """
    gain = code.block(
        template, SLOT=slot, CHECK_SIZE=values.check_size, OPENING=_emit_time_under(u, status, "-f.turns")
    )
    gain += _emit_copy_count(u, status, 1) + u.emit_if_together("f.together.record_gain(this)")
    gain += timing + announcement + emit_after_write(u, status, code.value(ME))
    if status.stacking == "refresh":
        # Nothing runs between the two copies, so no bound or hook sees the bearer with neither.
        template = """
            old = me.SLOT[0] if me.SLOT else None
            is_first_removal = old and DETACH(f, old)
            GAIN
            if is_first_removal: REMOVED
        """
        removed = _emit_removed_event(u, status, Identifier("old"))
        gain = code.block(template, SLOT=slot, DETACH=detach_function(u, status), GAIN=gain, REMOVED=removed)
    gain += code.when([code.expr("me.present")], applied)
    if status.stacking == "ignore":
        gain = code.when([code.expr("not me.SLOT", SLOT=slot)], gain)
    if not counted and status.stacking != "extend":
        return gain
    gain = _emit_extend(u, status, gain) if status.stacking == "extend" else _emit_if_in_time(u, gain)
    return code.block("durations = (given,) if given else (*COUNTED,)", COUNTED=counted) + gain


def _emit_if_in_time(u: Unit, body: Block) -> Block:
    template = "if me.present and not any(map(IS_OVER, durations)): BODY"
    return u.code.block(template, IS_OVER=timers.is_already_over, BODY=body)


def _emit_extend(u: Unit, status: Status, gain: Block) -> Block:
    """Among those who act together, another's copy may yet run out, so it is extended once all have gone."""
    code, slot, names = u.code, u.layout.held(status), [F, ME, THIS, Identifier("given"), Identifier("durations")]
    name = code.fresh("extend")
    longer = code.block("EXTEND(f, me.SLOT[-1], durations)", EXTEND=timers.extend, SLOT=slot)
    if u.has_together:
        template = """
            if f.together: f.together.record_extension(me.SLOT[-1], this, LATER)
            if not f.together or f.together.is_own(me.SLOT[-1]): LONGER
        """
        longer = code.block(template, SLOT=slot, LATER=code.call(together.deferred, F, name, *names[1:]), LONGER=longer)
    body = code.block("if me.SLOT: LONGER\nelse: GAIN", SLOT=slot, LONGER=longer, GAIN=gain)
    code.define(name, names, _emit_if_in_time(u, body))
    return code.do(name, *names)


def _emit_time_under(u: Unit, status: Status, change: str) -> Block:
    """For someone who has left, the span is closed already."""
    return u.code.when(
        [u.code.expr("me.present")], u.emit_tally(u.tally_columns.time_under[status.key], u.code.expr(change))
    )


def _emit_copy_count(u: Unit, status: Status, change: int) -> Block:
    if status not in listeners(u).sought:
        return []
    return u.code.block("f.COPIES += CHANGE", COPIES=u.layout.copies(status), CHANGE=change)


def remove_function(u: Unit, status: Status) -> Identifier:
    code = u.code

    def body() -> Block:
        if status.is_effect:
            return code.block("this.gone = True")
        # A copy that is only coming up is not held yet, and is cancelled by being marked.
        template = """
            this.gone = True
            me = this.bearer
            if this not in me.SLOT: return
            is_first_removal = DETACH(f, this)
            AFTER_WRITE
            if is_first_removal: REMOVED
        """
        return code.block(
            template,
            SLOT=u.layout.held(status),
            DETACH=detach_function(u, status),
            AFTER_WRITE=emit_after_write(u, status, code.value(ME)),
            REMOVED=_emit_removed_event(u, status, THIS),
        )

    return code.function(("remove", status), "remove", [F, THIS], body, status.span)


def detach_function(u: Unit, status: Status) -> Identifier:
    """Takes a copy away and says so, but runs no rule. Returns whether that was news."""
    code = u.code

    def body() -> Block:
        template = """
            this.gone = True
            me = this.bearer
            copies = me.SLOT
            if len(copies) == 1:
                me.SLOT = ()
                CLOSING
            else:
                me.SLOT = ALL_BUT(f, copies, this)
            COUNTING
            is_first_removal = IS_NEWS
            if is_first_removal: ANNOUNCE
            return is_first_removal
        """
        return code.block(
            template,
            SLOT=u.layout.held(status),
            ALL_BUT=values.all_but,
            CLOSING=_emit_time_under(u, status, "f.turns"),
            COUNTING=_emit_copy_count(u, status, -1),
            IS_NEWS=code.expr(
                "not f.together or f.together.record_loss(this, copies.index(this))" if u.has_together else "True"
            ),
            ANNOUNCE=u.emit_announce(announce.removed, THIS, code.expr("len(copies) - 1")),
        )

    return code.function(("detach", status), "detach", [F, THIS], body, status.span)


def removal_hooks_function(u: Unit, status: Status) -> Identifier:
    def body() -> Block:
        return u.code.block("me = this.bearer") + _emit_removed_event(u, status, THIS)

    return u.code.function(("removal hooks", status), "removal_hooks", [F, THIS], body, status.span)


def _emit_removed_event(u: Unit, status: Status, copy: Identifier) -> Block:
    return emit_event(u, events_of("status", [status.key], "is removed"), ME, copy)
