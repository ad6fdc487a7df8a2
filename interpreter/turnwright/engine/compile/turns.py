"""Emitting a `turns` block: select an entry, run it, and select again until none is eligible."""

import ast
from collections.abc import Callable

from turnwright.engine.compile import actions, payments, postponing, tactics
from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.fields import emit_after_time_change, emit_run_whenevers, emit_settle_after_time_change
from turnwright.engine.compile.hooks import emit_event, events_of, has_listener, listeners
from turnwright.engine.compile.positions import Continuation, Positions
from turnwright.engine.compile.selection import (
    emit_advance_together,
    emit_clock_value,
    emit_lost_turns,
    emit_scan_cost,
    emit_selection,
    emit_use_once,
    runs_slot,
)
from turnwright.engine.compile.unit import ME, F, Unit
from turnwright.engine.decisions import asking, selection, together
from turnwright.engine.runtime import announce, endings
from turnwright.engine.state.fight import CLOSED, CLOSING, OPEN
from turnwright.engine.state.layout import Identifier
from turnwright.engine.state.tally import TURNS
from turnwright_dsl.model import flow as m
from turnwright_dsl.model.rules import Action
from turnwright_dsl.model.steps import Event


def turns_function(u: Unit, positions: Positions, block: m.Turns, path: str, continuation: Continuation) -> Identifier:
    """With a host there is a safe point before each selection and each command. Without, the block is one loop."""
    code, select = u.code, positions.name(f"{path}: selecting")
    leave = _emit_hide_clock(u, block) + positions.emit_continue(continuation)
    again = code.block("return NEXT", NEXT=select) if u.mode.hosted else code.block("continue")
    # A turn renews the budget of steps, so a scan is paid for only when no turn comes of it.
    if_no_turn = emit_scan_cost(u, block) + emit_run_whenevers(u) + _emit_hide_clock(u, block) + again
    body = emit_advance_together(u, block)
    closing = [code.expr("f.closing <= DEPTH and not f.together", DEPTH=continuation.depth)]
    body += code.when(closing, _emit_end_postponed(u, block, []) + leave) if positions.closable else []
    losing = emit_lost_turns(u, block)
    nobody_is_next = emit_scan_cost(u, block) + _emit_end_postponed(u, block, again)
    nobody_is_next += (losing + emit_run_whenevers(u) if losing else []) + leave
    body += code.block("f.clock_entry = None") if u.mode.hosted and block.clock else []
    body += _emit_next_entry(u, block, nobody_is_next, emit_run_whenevers(u) + again)
    body += _emit_show_clock(u, block, closing if positions.closable else [], if_no_turn, continuation)
    body += _emit_waiting_action(u, block, if_no_turn) + _emit_turn_start(u, block, if_no_turn)
    ending = _emit_turn_end(u, block, postponing.emit_end_or_postpone(u, block, _emit_ending(u, block)))
    if u.mode.hosted:
        command = positions.name(f"{path}: in a turn")
        positions.define(f"{path}: selecting", body + code.block("return NEXT", NEXT=command))
        positions.define(f"{path}: in a turn", _emit_hosted_command(u, command) + ending + again)
    else:
        body += _emit_tactics_loop(u) + ending
        positions.define(f"{path}: selecting", code.block("while True: BODY", BODY=body))
    if not block.lines:
        return select
    afresh = code.block("f.following = []") if u.mode.hosted else []
    starting = code.block("f.RUNS += 1\nreturn NEXT", RUNS=runs_slot(u, block), NEXT=select)
    return positions.define(path, afresh + starting)


def _emit_hide_clock(u: Unit, block: m.Turns) -> Block:
    """Between entries the clock does not show, though rules can still read its last value."""
    return _emit_clock_phase(u, block, CLOSED)


def _emit_clock_phase(u: Unit, block: m.Turns, phase: int) -> Block:
    if block.clock is None or not (u.mode.hosted or u.mode.events):
        return []
    return u.code.block("f.SLOT = PHASE", SLOT=u.layout.coordinates[block.clock.key].phase, PHASE=phase)


def _emit_turn_phase(u: Unit, phase: int) -> Block:
    """With no host, only a duration that counts turns reads it."""
    read = u.mode.hosted or any(event.sort == "turn" for event in listeners(u).timed)
    return u.code.block("f.turn_phase = PHASE", PHASE=phase) if read else []


def _emit_next_entry(u: Unit, block: m.Turns, if_none: Block, if_interrupted: Block) -> Block:
    code = u.code
    template = """
        if (f.given_turns or f.batch) and (entry := NEXT_QUEUED(f)):
            line, me, this = entry
        else:
            SELECTING
        if f.entries >= f.entry_limit: TOO_MANY
        f.entries += 1
    """
    return code.block(
        template,
        NEXT_QUEUED=selection.next_queued,
        SELECTING=u.emit_rule_span(block.span) + emit_selection(u, block, if_none, if_interrupted),
        TOO_MANY=_emit_fight_end(u, endings.too_many_turns),
    )


def _emit_show_clock(
    u: Unit, block: m.Turns, closing: list[Expr], if_no_turn: Block, continuation: Continuation
) -> Block:
    if block.clock is None:
        return []
    code, key = u.code, block.clock.key
    slot, change = u.layout.coordinates[key].value, Event("scope", key, "changes")
    body = code.block("clock = VALUE", VALUE=emit_clock_value(u, block, block.clock))
    if continuation.depth < 0:
        stop = _emit_fight_end(u, endings.stop)
        body += code.block("if f.stop_key == KEY and clock > f.stop_count: STOP", KEY=key, STOP=stop)
    showing = code.block("f.SLOT = clock", SLOT=slot) + _emit_clock_phase(u, block, OPEN) + emit_after_time_change(u)
    if not (u.mode.hosted or has_listener(u, change)):
        return body + showing
    template = """
        before = f.SLOT or 0
        SHOWING
        if clock != before:
            HOOKS
    """
    hooks = emit_event(u, [change], previous=Identifier("before"))
    if has_listener(u, change):
        is_gone = code.expr("this not in f.waiting if this else not me.present")
        hooks += emit_run_whenevers(u) + code.when([code.bool_op(ast.Or(), [is_gone, *closing])], if_no_turn)
    return body + code.block(template, SLOT=slot, SHOWING=showing, HOOKS=hooks)


def _emit_fight_end(u: Unit, ending: object) -> Block:
    """What has been done together is put together first."""
    return u.emit_if_together("END(f)", END=together.end) + u.code.do(ending, F)


def _emit_waiting_action(u: Unit, block: m.Turns, if_no_turn: Block) -> Block:
    if all(line.actions is None for line in block.lines):
        return []
    table = actions.action_table(u, actions.resolve_function)
    body = u.code.block("f.steps_left = STEPS\nTABLE[this.key](f, this)", STEPS=u.ruleset.limits.steps, TABLE=table)
    return u.code.when([u.code.expr("this is not None")], body + if_no_turn)


def _emit_by_turn_name(u: Unit, emit: Callable[[tuple[str, ...]], Block]) -> Block:
    """Code for the turn in progress, which differs only for the names that some rule mentions."""
    code, found = u.code, listeners(u)
    events = (*found.hooks, *found.standing, *found.timed)
    mentioned = {each.name for each in events if each.sort == "turn"}
    mentioned |= {each.name for each in u.ruleset.counters if each.sort == "turn"}
    named = [name for name in u.ruleset.turn_names if u.mode.hosted or name in mentioned]
    body = emit((named.pop(), "") if len(named) == len(u.ruleset.turn_names) else ("",))
    for name in named:
        body = code.block("if f.turn_name == NAME: OWN\nelse: OTHER", NAME=name, OWN=emit((name, "")), OTHER=body)
    return body


def _emit_pick_turn(u: Unit, block: m.Turns) -> Block:
    code = u.code
    body = u.emit_rule_span(block.span)
    for number, line in enumerate(block.lines):
        if line.actions is None:
            own = code.block("f.turn_name = NAME", NAME=line.key) + u.emit_rule_span(line.span)
            own += emit_use_once(u, block, line) if line.once else []
            body += code.when([code.expr("line == NUMBER", NUMBER=number)], own)
    body += code.block("f.actor = me\nf.turn_over = False")
    return body + code.block("f.commands = 0" if u.mode.hosted else "commands = 0")


def _emit_opening(u: Unit, *resumed: bool) -> tuple[Block, Block]:
    """What opens a turn or the rest of one, and what then tells of it."""
    counts = dict.fromkeys([*([] if resumed else [u.layout.starts("turn")]), u.layout.fresh_starts("turn")])
    opening = [line for slot in counts for line in u.code.block("f.SLOT += 1", SLOT=slot)]
    opening += u.code.block("f.steps_left = STEPS", STEPS=u.ruleset.limits.steps) + _emit_turn_phase(u, OPEN)
    telling = u.emit_announce(announce.turn_started, ME, *resumed) + emit_after_time_change(u)
    return opening, telling


def _emit_turn_start(u: Unit, block: m.Turns, if_no_turn: Block) -> Block:
    code, (opening, telling) = u.code, _emit_opening(u)
    to_host = code.block("f.host.turn_started(f, me)") if u.mode.hosted else []
    cited = u.code.block("cited = f.rule") if u.mode.events else []

    def starting(names: tuple[str, ...]) -> Block:
        coming = emit_settle_after_time_change(u, emit_event(u, events_of("turn", names, "comes up"), ME))
        lost = code.block("f.actor = None") + emit_after_time_change(u) + if_no_turn
        lost = postponing.emit_give_back_once(u, block) + lost
        start = cited + coming + code.when([code.expr("f.turn_over")], lost) if coming else list(cited)
        start += _emit_opening_choice(u, block, lost) + opening
        start += payments.emit_counter_updates(u, "turn", names, 1) + (code.block("f.rule = cited") if cited else [])
        start += u.emit_tally(TURNS) + to_host + telling
        return start + emit_event(u, events_of("turn", names, "starts"), ME)

    start = _emit_by_turn_name(u, starting) + emit_run_whenevers(u) + _emit_opening_action(u, block)
    resume = [line for part in (to_host, *_emit_opening(u, True), emit_run_whenevers(u)) for line in part]
    return _emit_pick_turn(u, block) + postponing.emit_start_or_resume(u, start, resume)


def _emit_opening_choice(u: Unit, block: m.Turns, if_declined: Block) -> Block:
    """An optional turn starts only if its owner has an action for it. They choose with that turn's fresh counts."""
    optional = frozenset(number for number, line in enumerate(block.lines) if line.is_optional)
    if not optional:
        return []
    template = """
        opening = None
        if line in OPTIONAL:
            f.STARTS += 1
            f.steps_left = STEPS
            opening = CHOICE
            f.STARTS -= 1
            if opening is None: DECLINED
    """
    table = tactics.tactics_table(u, turn_actions(u), False)
    choice = u.code.expr("TACTICS[me.tactics](f, me, None)", TACTICS=table)
    if u.mode.hosted or u.memo("tactics can fail", lambda: tactics.can_fail(u, turn_actions(u))):
        choice = u.code.call(asking.ask_optional_turn, F, ME, table)
    holes = {"STARTS": u.layout.fresh_starts("turn"), "STEPS": u.ruleset.limits.steps}
    return u.code.block(template, OPTIONAL=optional, CHOICE=choice, DECLINED=if_declined, **holes)


def _emit_opening_action(u: Unit, block: m.Turns) -> Block:
    if not any(line.is_optional for line in block.lines):
        return []
    opening = Identifier("opening")
    taking = u.code.block(
        "TABLE[opening.key](f, me, opening, False, False)", TABLE=actions.action_table(u, actions.perform_function)
    )
    body = actions.emit_if_still_legal(
        u, ME, opening, False, u.code.expr("not f.turn_over"), taking + emit_run_whenevers(u)
    )
    return u.code.when([u.code.expr("opening")], body)


def _emit_hosted_command(u: Unit, command: Identifier) -> Block:
    # The referee's command is answered with True: the turn goes on, and there is no action to take.
    template = """
        me = f.actor
        if not f.turn_over and (use := ASK(f, me, TACTICS)):
            if use is not True:
                f.commands += 1
                if f.commands > MOST: ENDLESS(f, me, use.key)
                TABLE[use.key](f, me, use, False, False)
            WHENEVERS
            return COMMAND
    """
    return u.code.block(
        template,
        ASK=asking.ask_turn,
        TACTICS=tactics.tactics_table(u, turn_actions(u), False),
        MOST=u.ruleset.limits.commands_per_turn,
        ENDLESS=endings.endless_turn,
        TABLE=actions.action_table(u, actions.perform_function),
        WHENEVERS=emit_run_whenevers(u),
        COMMAND=command,
    )


def _emit_tactics_loop(u: Unit) -> Block:
    code = u.code

    def emit_command(key: object, perform: object, use: Identifier) -> Block:
        template = """
            commands += 1
            if commands > MOST: ENDLESS(f, me, KEY)
            PERFORM(f, me, USE, False, False)
            WHENEVERS
            continue
        """
        holes = {"MOST": u.ruleset.limits.commands_per_turn, "ENDLESS": endings.endless_turn}
        return code.block(template, KEY=key, PERFORM=perform, USE=use, WHENEVERS=emit_run_whenevers(u), **holes)

    def emit_take(action: Action, use: Identifier) -> Block:
        return emit_command(action.key, actions.perform_function(u, action), use)

    if u.mode.open_tactics:
        perform = code.expr("TABLE[use.key]", TABLE=actions.action_table(u, actions.perform_function))
        return code.block(
            "while not f.turn_over and (use := TACTICS[me.tactics](f, me, None)): COMMAND",
            TACTICS=tactics.tactics_table(u, turn_actions(u), False),
            COMMAND=emit_command(code.expr("use.key"), perform, Identifier("use")),
        )
    context = tactics.ChoiceContext(code.value(ME), turn_actions(u), False, code.value(None))
    return code.block(
        "while not f.turn_over:\n  LINES\n  break", LINES=tactics.emit_inline_tactics(u, context, emit_take)
    )


def turn_actions(u: Unit) -> tuple[str, ...]:
    return tuple(key for key, action in u.ruleset.actions.items() if not action.is_reaction)


def _emit_ending(u: Unit, block: m.Turns) -> Block:
    holders = {field: u.code.expr(payments.HOLDERS[field.level]) for field in u.ruleset.fields.values()}
    body = [line for field, holder in holders.items() for line in u.emit_clear_given(holder, field)]
    body += u.emit_announce(announce.turn_ended, ME, rule=block.span)
    return body + _emit_by_turn_name(u, lambda names: emit_event(u, events_of("turn", names, "ends"), ME))


def _emit_end_postponed(u: Unit, block: m.Turns, if_any: Block) -> Block:
    if not (u.ruleset.postpones_turns and block.lines):
        return []
    opening, telling = _emit_opening(u, True)
    ending = _emit_turn_end(u, block, _emit_ending(u, block), tells_host=False)
    return postponing.emit_end_postponed(u, _emit_pick_turn(u, block) + opening + telling + ending, if_any)


def _emit_turn_end(u: Unit, block: m.Turns, ending: Block, *, tells_host: bool = True) -> Block:
    code = u.code
    body = _emit_turn_phase(u, CLOSING)
    body += code.block("f.host.turn_ended(f, me)") if u.mode.hosted and tells_host else []
    body += ending + emit_run_whenevers(u)
    template = """
        f.actor = None
        OVER
        if f.stop_key == 'turns' and f.turns >= f.stop_count: STOP
    """
    over = _emit_turn_phase(u, CLOSED) + emit_settle_after_time_change(u)
    return body + code.block(template, OVER=over, STOP=_emit_fight_end(u, endings.stop)) + _emit_hide_clock(u, block)
