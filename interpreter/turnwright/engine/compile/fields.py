"""Emitting writes to stats and pools, and what must follow a write: clamping to bounds, and `whenever`."""

from turnwright.engine.compile.code import Block, Expr
from turnwright.engine.compile.hooks import events_of, fire
from turnwright.engine.compile.unit import ME, F, Unit
from turnwright.engine.layout import Identifier
from turnwright.engine.runtime import announce, endings, values
from turnwright_dsl.model.reads import Cause, Read
from turnwright_dsl.model.rules import Field, Watch
from turnwright_dsl.model.types import Sort

_WHO, _VALUE, _OLD = Identifier("who"), Identifier("value"), Identifier("old")
_HOLDERS = {"combatant": "f.roster", "side": "f.sides", "fight": "(f,)"}
_STEPS_PER_SETTLING = 20
_LARGEST_SMALL_NUMBER = 2**30 - 1  # Python compares these much faster, so the true limit is tested only beyond them


def _bounded_fields(u: Unit) -> dict[Field, frozenset[Read]]:
    def gather() -> dict[Field, frozenset[Read]]:
        bounds = {
            field: [each for each in (field.minimum, field.maximum) if each] for field in u.ruleset.fields.values()
        }
        return {
            field: frozenset().union(*(u.reads.of(each, field.owner) for each in terms))
            for field, terms in bounds.items()
            if terms
        }

    found: dict[Field, frozenset[Read]] = u.memo("bounded", gather)
    return found


def _watched(u: Unit) -> dict[Watch, frozenset[Read]]:
    found: dict[Watch, frozenset[Read]] = u.memo(
        "watched", lambda: {watch: u.reads.of(watch.condition, watch.me) for watch in u.ruleset.watches}
    )
    return found


def starter(u: Unit, field: Field) -> Identifier:
    def body() -> Block:
        return u.code.block("return VALUE", VALUE=u.term(field.starts, u.scope((field.owner, _WHO))))

    return u.code.function(("start", field), "start", [F, _WHO], body, field.span)


def _clamping(u: Unit, field: Field, rising: bool = True) -> Block:
    code, scope = u.code, u.scope((field.owner, _WHO))
    body: Block = []
    for template, limit in (
        ("value > (limit := LIMIT)", rising and field.maximum),
        ("value < (limit := LIMIT)", field.minimum),
    ):
        if limit:
            body += code.when([code.expr(template, LIMIT=u.term(limit, scope))], code.block("value = limit"))
    return code.when([code.expr("value is not None")], body) if field.type.optional else body


def clamper(u: Unit, field: Field) -> Identifier:
    return u.code.function(
        ("clamp", field),
        "clamp",
        [F, _WHO, _VALUE],
        lambda: _clamping(u, field) + u.code.block("return value"),
        field.span,
    )


def setter(u: Unit, field: Field, rising: bool = True) -> Identifier:
    """Without `rising` it is for values below the present one, which no upper bound need be read for."""
    code, slot = u.code, u.layout.field(field)

    def body() -> Block:
        changed = code.block("who.SLOT = value", SLOT=slot)
        arriving: Block = []
        if arrival := u.layout.arrival(field):
            # Being put on the value that one has is arriving too, and goes to the back of its queue.
            arriving = code.block("if cause != 'limit': who.ARRIVAL = f.serial = f.serial + 1", ARRIVAL=arrival)
        if not field.hidden:
            changed += u.announce(announce.changed, _WHO, field.name, _OLD, _VALUE, Identifier("cause"))
        own = field.level == "combatant"
        changed += after_write(u, field, code.value(_WHO) if own else None)
        changed += fire(u, events_of("field", [field.key], "changes"), _WHO if own else None, None, _OLD)
        template = "old = who.SLOT\nif value != old: CHANGED" if len(changed) > 1 else "CHANGED"
        return (
            _clamping(u, field, rising)
            + in_range(u, field, rising)
            + arriving
            + code.block(template, SLOT=slot, CHANGED=changed)
        )

    # It has no span of its own, so that a fault is laid at the step that stores.
    return code.function(("set", field, rising), "store", [F, _WHO, _VALUE, "cause"], body)


def in_range(u: Unit, field: Field, rising: bool = True) -> Block:
    """Holds `value` to what a save can hold: numbers within the limit, and unknown only where it is declared."""
    if field.type.item and field.type.item.sort in (Sort.WHOLE, Sort.MIXED, Sort.LIST):
        return u.code.do(values.all_bounded, F, _VALUE)
    if field.type.sort is not Sort.WHOLE:
        return [] if field.type.optional else u.code.block("if value is None: LOST()", LOST=values.lost)
    limit = min(u.ruleset.limits.number, _LARGEST_SMALL_NUMBER)
    beyond = u.code.expr("value > HIGH or value < LOW" if rising else "value < LOW", LOW=-limit, HIGH=limit)
    known = [u.code.expr("value is not None")] if field.type.optional else []
    return u.code.when([*known, beyond], u.code.do(values.bounded, F, _VALUE))


def store(u: Unit, field: Field, owner: object, value: Expr, cause: str) -> Block:
    if field.level not in ("action", "status"):
        rising = cause != "cost" or Read("moment") in _bounded_fields(u).get(field, ())
        return u.code.do(setter(u, field, rising), F, owner, value, cause)
    body = u.code.block("value = VALUE", VALUE=value) + in_range(u, field)
    if any(field in status.parameters for status in u.ruleset.statuses.values()):
        body += u.announce(announce.status_changes, owner, field, _VALUE)
    return (
        body + u.code.block("OWNER.SLOT = value", OWNER=owner, SLOT=u.layout.field(field)) + after_write(u, field, None)
    )


def after_write(u: Unit, cause: Cause, who: Expr | None) -> Block:
    """What follows a change to something, of one combatant if `who` is given."""
    code = u.code
    body: Block = []
    for field, reads in _bounded_fields(u).items():
        if Read(cause) in reads or (Read(cause, own=True) in reads and who is None):
            body += _reclamp_all(u, field)
        elif Read(cause, own=True) in reads:
            body += code.do(
                setter(u, field), F, who, code.expr("WHO.SLOT", WHO=who, SLOT=u.layout.field(field)), "limit"
            )
    for watch, reads in _watched(u).items():
        if not any(read.cause is cause or _same_field(read.cause, cause) for read in reads):
            continue
        # A value that lasts only until the next step must not make the condition fail.
        if who and watch.me and all(read.own for read in reads) and not u.reads.can_fail(watch.condition):
            # It is about this combatant alone, so the others need no look unless its answer has changed.
            test = code.expr(
                "HOLDS != WHO.SLOT", HOLDS=u.term(watch.condition, {watch.me: who}), WHO=who, SLOT=u.layout.watch(watch)
            )
            body += code.when([test], code.block("f.unsettled = True"))
        else:
            body += code.block("f.unsettled = True")
    return body


def _same_field(first: Cause, second: Cause) -> bool:
    """Each action of a kind has its own copy of the kind's stats."""
    return (
        isinstance(first, Field)
        and isinstance(second, Field)
        and (first.level, first.key) == (second.level, second.key)
    )


def _reclamp_all(u: Unit, field: Field) -> Block:
    code, each = u.code, u.code.fresh()
    holders = code.expr(_HOLDERS[field.level])
    loop = code.block(
        "for EACH in HOLDERS: SET(f, EACH, EACH.SLOT, 'limit')",
        EACH=each,
        HOLDERS=holders,
        SET=setter(u, field),
        SLOT=u.layout.field(field),
    )
    return u.spend(code.expr("4 * len(HOLDERS)", HOLDERS=holders)) + loop


def settling(u: Unit) -> Block:
    """What ends each run from one safe point to the next."""
    every = (*_bounded_fields(u).values(), *_watched(u).values())
    if any(Read("moment") in reads for reads in every):
        return u.code.block("f.unsettled = True\nSETTLE(f)", SETTLE=settler(u))
    return u.code.block("if f.unsettled: SETTLE(f)", SETTLE=settler(u))


def settler(u: Unit) -> Identifier:
    """Runs every `whenever` that has become true: all those about combatants, and only then those about the fight."""
    code = u.code

    def watching(watch: Watch) -> Block:
        template = """
            if not HOLDS:
                WHO.SLOT = False
            elif not WHO.SLOT:
                WHO.SLOT = f.unsettled = True
                STEPS
        """
        scope = u.scope((watch.me, ME))
        with code.at(watch.span):
            holds, steps = u.term(watch.condition, scope), u.guarded(u.steps(watch.steps, scope))
            body = code.block(template, HOLDS=holds, WHO=ME if watch.me else F, SLOT=u.layout.watch(watch), STEPS=steps)
            if watch.me is None:
                return body + code.block("if f.unsettled: continue")
            return u.spend(code.expr("len(f.roster)")) + code.block(
                "for me in f.roster:\n  if me.present: BODY", BODY=body
            )

    def body() -> Block:
        template = """
            if f.together: return
            while f.unsettled:
                f.unsettled = False
                CLAMPS
                OF_COMBATANTS
                if f.unsettled: continue
                OF_THE_FIGHT
            if not f.roster: NOBODY_LEFT(f)
        """
        moving = (field for field, reads in _bounded_fields(u).items() if Read("moment") in reads)
        return code.block(
            template,
            CLAMPS=u.spend(_STEPS_PER_SETTLING) + [line for field in moving for line in _reclamp_all(u, field)],
            OF_COMBATANTS=[line for watch in u.ruleset.watches if watch.me for line in watching(watch)],
            OF_THE_FIGHT=[line for watch in u.ruleset.watches if not watch.me for line in watching(watch)],
            NOBODY_LEFT=endings.nobody_left,
        )

    return code.function("settle", "settle", [F], body)
