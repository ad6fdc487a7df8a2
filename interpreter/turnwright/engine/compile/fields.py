"""Emitting writes to stats and pools, and the `whenever` rules that may follow them."""

from collections.abc import Sequence

from turnwright.engine.compile import bounds
from turnwright.engine.compile.bounds import VALUE, WHO
from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.queries import emit_held_copies
from turnwright.engine.compile.unit import ME, THIS, F, Unit
from turnwright.engine.runtime import announce, endings, values
from turnwright.engine.state.layout import Identifier
from turnwright_dsl.model.reads import Cause, Read, is_same_cause
from turnwright_dsl.model.rules import ActionOrStatus, Field, Status, Watch
from turnwright_dsl.model.types import Sort

_STEPS_PER_WHENEVER_PASS = 20
_LARGEST_SMALL_NUMBER = 2**30 - 1  # Python compares these much faster, so the true limit is tested only beyond them


def _whenever_reads(u: Unit) -> dict[Watch, frozenset[Read]]:
    def reads(watch: Watch) -> frozenset[Read]:
        """One in an action or a status is also looked at when a copy arrives."""
        arrivals = [Read(watch.holder if isinstance(watch.holder, Status) else "moment")] if watch.holder else []
        return u.reads.of(watch.condition, watch.me).union(arrivals)

    found: dict[Watch, frozenset[Read]] = u.memo("watched", lambda: {each: reads(each) for each in u.ruleset.watches})
    return found


def start_function(u: Unit, field: Field) -> Identifier:
    def body() -> Block:
        value = u.term(field.starts, u.env((field.owner, WHO)))
        if not field.known_to:
            return u.code.block("return VALUE", VALUE=value)
        return u.emit_secretly(field.known_to, u.code.block("value = VALUE", VALUE=value)) + u.code.block(
            "return value"
        )

    return u.code.function(("start", field), "start", [F, WHO], body, field.span)


def store_function(u: Unit, field: Field, *, is_payment: bool = False, updates_dependents: bool = True) -> Identifier:
    """Without `updates_dependents`, the caller sees to the bounds that it moves."""
    code, slot = u.code, u.layout.field(field)

    def body() -> Block:
        arriving: Block = []
        if arrival := u.layout.arrival(field):
            # Being put on the value that one has is arriving too, and goes to the back of its queue.
            arriving = code.block("who.ARRIVAL = f.serial = f.serial + 1", ARRIVAL=arrival)
        who = code.value(WHO) if field.level == "combatant" else None
        # A payment has just been counted as spent, and its action as taken.
        causes: Sequence[Cause] = (field, "moment") if is_payment else (field,)
        following = _emit_mark_whenevers(u, field, who)
        following += bounds.emit_update_dependents(u, causes, who) if updates_dependents else []
        storing = bounds.emit_write(u, field, Identifier("cause")) + bounds.emit_unless_setting_up(u, field, following)
        changed = bounds.emit_hooks_around_store(u, field, storing)
        template = "old = who.SLOT\nif value != old: CHANGED" if len(changed) > 1 else "CHANGED"
        checked = bounds.emit_clamp(u, field, not is_payment) + emit_value_checks(u, field, not is_payment)
        if u.has_together and not field.is_pile:
            wanted = "wanted" if field.type.numeric else "value"
            recording = u.emit_if_together(
                f"f.together.record_step(who, NAME, FIELD, {wanted}, value)", NAME=str(slot), FIELD=field
            )
            checked = code.block("wanted = value") + checked + recording
        # Even the same value is a new secret, or everyone would know that it had not changed.
        checked += u.emit_set_revealed(WHO, field, False)
        return checked + arriving + code.block(template, SLOT=slot, CHANGED=changed)

    # It has no span of its own, so that a fault is laid at the step that stores.
    return code.function(("set", field, is_payment, updates_dependents), "store", [F, WHO, VALUE, "cause"], body)


def emit_value_checks(u: Unit, field: Field, rising: bool = True) -> Block:
    """Holds `value` to what can be stored: nobody who has left in a list, numbers within the limit, and no unknown."""
    if field.type.item:
        body = (
            u.code.block("value = WITHOUT_DEPARTED(value)", WITHOUT_DEPARTED=values.without_departed)
            if field.type.lists_combatants
            else []
        )
        if field.type.item.sort in (Sort.WHOLE, Sort.MIXED, Sort.LIST):
            return body + u.code.do(values.check_numbers, F, VALUE)
        return body + (
            []
            if field.type.optional
            else u.code.block("if value is None: RAISE_UNKNOWN()", RAISE_UNKNOWN=values.raise_unknown)
        )
    if not field.type.numeric:
        return (
            []
            if field.type.optional
            else u.code.block("if value is None: RAISE_UNKNOWN()", RAISE_UNKNOWN=values.raise_unknown)
        )
    limit = min(u.ruleset.limits.number, _LARGEST_SMALL_NUMBER)
    beyond = u.code.expr("value > HIGH or value < LOW" if rising else "value < LOW", LOW=-limit, HIGH=limit)
    known = [u.code.expr("value is not None")] if field.type.optional else []
    tests = [*known, beyond] if field.type.sort is Sort.WHOLE else known
    return u.code.when(tests, u.code.do(values.check_number, F, VALUE))


def emit_store(
    u: Unit, field: Field, owner: object, value: Expr, cause: str, *, updates_dependents: bool = True
) -> Block:
    if field.level not in ("action", "status"):
        return u.code.do(
            store_function(u, field, is_payment=cause == "cost", updates_dependents=updates_dependents),
            F,
            owner,
            value,
            cause,
        )
    body = u.code.block("value = VALUE", VALUE=value) + emit_value_checks(u, field)
    if any(field in status.parameters for status in u.ruleset.statuses.values()):
        body += u.emit_announce(
            announce.status_changes,
            owner,
            field,
            u.code.expr("OWNER.SLOT", OWNER=owner, SLOT=u.layout.field(field)),
            VALUE,
        )
    ruling = "if f.together.writes_through: f.together.record_ruling(OWNER, NAME, FIELD, value, value)"
    body += u.emit_if_together(ruling, OWNER=owner, NAME=str(u.layout.field(field)), FIELD=field)
    body += u.emit_journal_write(owner, field) + u.code.block(
        "OWNER.SLOT = value", OWNER=owner, SLOT=u.layout.field(field)
    )
    return body + emit_after_write(u, field, None)


def emit_after_write(u: Unit, cause: Cause, who: Expr | None) -> Block:
    """What follows a change to something, of one combatant if `who` is given."""
    return _emit_mark_whenevers(u, cause, who) + bounds.emit_update_dependents(u, [cause], who)


def emit_after_time_change(u: Unit) -> Block:
    """What follows a change of the clock, the turn, a count or the waiting actions."""
    return bounds.emit_update_dependents(u, ["moment"])


def _emit_mark_whenevers(u: Unit, cause: Cause, who: Expr | None) -> Block:
    code = u.code
    body: Block = []
    for watch, reads in _whenever_reads(u).items():
        if not any(is_same_cause(read.cause, cause) for read in reads):
            continue
        # A value that lasts only until the next step must not make the condition fail.
        if who and watch.me and all(read.own for read in reads) and not u.reads.can_fail(watch.condition):
            # It is about this combatant alone, so the others need no look unless its answer has changed.
            test = code.expr(
                "HOLDS != WHO.SLOT", HOLDS=u.term(watch.condition, {watch.me: who}), WHO=who, SLOT=u.layout.watch(watch)
            )
            body += code.when([test], code.block("f.whenevers_due = True"))
        else:
            body += code.block("f.whenevers_due = True")
    return body


def _whenevers_read_time(u: Unit) -> bool:
    """Whether a `whenever` can turn true with nothing written."""
    return any(Read("moment") in reads for reads in _whenever_reads(u).values())


def emit_settle_after_time_change(u: Unit, hooks: Block | None = None) -> Block:
    """Bounds, then any hooks, and then the `whenever` rules, if any of these can have something to say."""
    body = emit_after_time_change(u) + (hooks or [])
    return body + emit_run_whenevers(u) if body or _whenevers_read_time(u) else []


def emit_run_whenevers(u: Unit) -> Block:
    """What ends each run from one safe point to the next."""
    if _whenevers_read_time(u):
        return u.code.block("f.whenevers_due = True\nRUN_WHENEVERS(f)", RUN_WHENEVERS=whenevers_function(u))
    return u.code.block("if f.whenevers_due: RUN_WHENEVERS(f)", RUN_WHENEVERS=whenevers_function(u))


def _emit_for_each_copy(u: Unit, holder: ActionOrStatus, body: Block) -> Block:
    """Runs the body with `this` and `me`, for each waiting use of an action, or each copy of a status that acts."""
    code = u.code
    if isinstance(holder, Status):
        template = "for me in f.roster:\n  for this in COPIES:\n    if me.present and not this.gone: BODY"
        copies = emit_held_copies(u, "acting", holder, code.value(ME))
        return u.emit_spend(code.expr("len(f.roster)")) + code.block(template, COPIES=copies, BODY=body)
    template = "for this in f.waiting:\n  me = this.actor\n  if this.key == KEY and IS_WAITING: BODY"
    loop = code.block(template, KEY=holder.key, IS_WAITING=u.emit_is_waiting(THIS), BODY=body)
    return u.emit_spend(code.expr("len(f.waiting)")) + loop


def whenevers_function(u: Unit) -> Identifier:
    """Runs every `whenever` that has become true: all those about combatants, and only then those about the fight."""
    code = u.code

    def watching(watch: Watch) -> Block:
        template = """
            if not HOLDS:
                WHO.SLOT = False
            elif not WHO.SLOT:
                WHO.SLOT = f.whenevers_due = True
                STEPS
        """
        env = u.env((watch.me, ME), (watch.holder.this if watch.holder else None, THIS))
        with code.at(watch.span):
            holds, steps = u.term(watch.condition, env), u.emit_guarded(u.steps(watch.steps, env))
            if watch.holder and watch.held:
                body = code.block(template, HOLDS=holds, WHO=THIS, SLOT=u.layout.field(watch.held), STEPS=steps)
                return _emit_for_each_copy(u, watch.holder, body)
            body = code.block(template, HOLDS=holds, WHO=ME if watch.me else F, SLOT=u.layout.watch(watch), STEPS=steps)
            if watch.me is None:
                return body + code.block("if f.whenevers_due: continue")
            return u.emit_spend(code.expr("len(f.roster)")) + code.block(
                "for me in f.roster:\n  if me.present: BODY", BODY=body
            )

    def body() -> Block:
        template = """
            if f.together: return
            while f.whenevers_due:
                f.whenevers_due = False
                SPEND
                OF_COMBATANTS
                if f.whenevers_due: continue
                OF_THE_FIGHT
            if not f.roster: NOBODY_LEFT(f)
        """
        return code.block(
            template,
            SPEND=u.emit_spend(_STEPS_PER_WHENEVER_PASS),
            OF_COMBATANTS=[line for watch in u.ruleset.watches if watch.me for line in watching(watch)],
            OF_THE_FIGHT=[line for watch in u.ruleset.watches if not watch.me for line in watching(watch)],
            NOBODY_LEFT=endings.nobody_left,
        )

    return code.function("run whenevers", "run_whenevers", [F], body)
