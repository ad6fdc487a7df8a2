"""Emitting the coming and going of combatants."""

from turnwright.engine.compile.bounds import update_all_function
from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.fields import emit_after_write
from turnwright.engine.compile.hooks import emit_event, events_of
from turnwright.engine.compile.postponing import emit_end_turn
from turnwright.engine.compile.unit import ME, F, Unit
from turnwright.engine.runtime import announce, roster, timers
from turnwright.engine.state.layout import Identifier
from turnwright.engine.state.records import StatusCopy
from turnwright.engine.state.tally import SURVIVED, TIME_PRESENT
from turnwright_dsl.model.downed import lasting_bans, statuses_behind, wears_off
from turnwright_dsl.model.rules import Status, TotalBan


def _emit_spans(u: Unit, change: str) -> Block:
    """Close every span of time that `me` has open or, with a negative `change`, open them again."""
    now = u.code.expr(change)
    body = u.emit_tally(TIME_PRESENT, now)
    for key, place in u.tally_columns.time_under.items():
        held = u.code.expr("me.SLOT", SLOT=u.layout.held(u.ruleset.statuses[key]))
        body += u.code.when([held], u.emit_tally(place, now))
    return body


def _emit_is_down(u: Unit, ban: TotalBan) -> Expr:
    """A status that wears off, or whose copies were all given a duration, is only a stun."""
    is_down = u.term(ban.holds, u.env((ban.me, ME)))
    for status in statuses_behind(u.ruleset, u.reads, ban):
        slot = u.layout.held(status)
        if wears_off(u.ruleset, status):
            is_down = u.code.expr("not me.SLOT and DOWN", SLOT=slot, DOWN=is_down)
        else:
            template = "(not me.SLOT or False in map(IS_TIMED, me.SLOT)) and DOWN"
            is_down = u.code.expr(template, IS_TIMED=_is_timed, SLOT=slot, DOWN=is_down)
    return is_down


def _is_timed(held: StatusCopy) -> bool:
    return held.overridden


def close_tallies_function(u: Unit) -> Identifier:
    def body() -> Block:
        # A fight that failed may have values that never started.
        bans = lasting_bans(u.ruleset, u.reads) if u.mode.tallies else ()
        standing = [u.code.expr("f.outcome is None or not DOWN", DOWN=_emit_is_down(u, each)) for each in bans]
        lines = u.code.when(standing, u.emit_tally(SURVIVED)) + _emit_spans(u, "f.turns")
        return u.code.block("for me in f.roster: BODY", BODY=lines)

    return u.code.function("last tallies", "last_tallies", [F], body)


def retire_function(u: Unit) -> Identifier:
    code = u.code

    def body() -> Block:
        template = """
            if not me.present: return
            WITHDRAW(f, me)
            TIME_UP
            if me is f.actor: END_TURN
        """
        leaving = code.block(
            template, WITHDRAW=roster.remove_from_rosters, TIME_UP=_emit_spans(u, "f.turns"), END_TURN=emit_end_turn(u)
        ) + u.emit_spend(code.expr("len(f.everyone)"))
        leaving += u.emit_announce(announce.left, ME) + emit_after_write(u, "roster", None)
        leaving += emit_event(u, events_of("combatant", [""], "leaves"), ME)
        leaving += code.block("if me.present: return")  # A hook has revived them.
        if u.layout.lists_of_combatants:
            leaving += code.do(roster.remove_departed_from_lists, F)
        return leaving + code.block(
            "if f.timers: EXPIRE(f, ORPHANED(f, me))", EXPIRE=timers.expire, ORPHANED=timers.orphaned_by
        )

    return code.function("retire", "retire", [F, ME], body)


def revive_function(u: Unit) -> Identifier:
    code = u.code

    def body() -> Block:
        returning = code.do(roster.return_to_rosters, F, ME) + _emit_spans(u, "-f.turns")
        # As for a newcomer, each `whenever` that holds has just come true.
        for watch in u.ruleset.watches:
            if isinstance(watch.holder, Status) and watch.held:
                slots = {"HELD": u.layout.held(watch.holder), "SLOT": u.layout.field(watch.held)}
                returning += code.block("for this in me.HELD: this.SLOT = False", **slots)
            elif watch.me and not watch.holder:
                returning += code.block("me.SLOT = False", SLOT=u.layout.watch(watch))
        returning += u.emit_announce(announce.joined, ME, True) + code.do(on_join_function(u), F, ME)
        template = "if not me.present: LAPSE(f, me)\nif not me.present: RETURNING"
        lines = code.block(template, LAPSE=roster.remove_lapsed_statuses, RETURNING=returning)
        return u.emit_spend(code.expr("len(f.everyone)")) + u.emit_guarded(lines)

    return code.function("revive", "revive", [F, ME], body)


def on_join_function(u: Unit) -> Identifier:
    def body() -> Block:
        return u.code.do(update_all_function(u), F, None) + emit_event(u, events_of("combatant", [""], "joins"), ME)

    return u.code.function("joined", "joined", [F, ME], body)
