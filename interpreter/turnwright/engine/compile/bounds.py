"""Emitting what catches up with a change: values that their bounds now cut, and stats whose modifiers have moved."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from turnwright.engine.compile.code import Block
from turnwright.engine.compile.hooks import emit_event, events_of, has_listener
from turnwright.engine.compile.unit import F, Unit
from turnwright.engine.runtime import announce, values
from turnwright.engine.state.errors import RULE_FAULTS, UnlocatedError
from turnwright.engine.state.fight import ROSTERS
from turnwright.engine.state.layout import Identifier
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.reads import Cause, Read, is_same_cause
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.starting_order import in_dependency_order
from turnwright_dsl.model.steps import Event

WHO, VALUE, OLD = Identifier("who"), Identifier("value"), Identifier("old")
_STEPS_PER_HOLDER = 2
_ReadsByField = Mapping[Field, frozenset[Read]]


class _Dependents:
    """The values that can move without being written, each with what it is made from."""

    def __init__(self, u: Unit) -> None:
        self._u = u

    @cached_property
    def bounded(self) -> _ReadsByField:
        reads = {
            field: frozenset().union(*(self._u.reads.of(each, field.owner) for each in field.bounds))
            for field in self._u.ruleset.fields.values()
            if field.bounds
        }
        order = in_dependency_order(reads, lambda field: (each.cause for each in reads[field]))
        return {field: reads[field] for field in order}

    @cached_property
    def modified(self) -> _ReadsByField:
        """Only those whose changes something may be waiting for. The referee can time a status by any."""
        u = self._u
        return {
            field: u.reads.of(reading.body, reading.me)
            for key, field in u.ruleset.fields.items()
            if (reading := u.ruleset.formulas.get(key))
            and (has_listeners(u, field) or (u.mode.hosted and not u.reads.can_fail(reading.body)))
        }


def _dependents(u: Unit) -> _Dependents:
    found: _Dependents = u.memo("dependents", lambda: _Dependents(u))
    return found


def has_listeners(u: Unit, field: Field) -> bool:
    return has_listener(u, Event("field", field.key, "changes"))


def emit_clamp(u: Unit, field: Field, rising: bool = True) -> Block:
    """Holds `value` within the bounds of `who`."""
    return _emit_clamp_between(u, field, *_emit_ends(u, field, field.maximum if rising else None, field.minimum))


def _emit_ends(u: Unit, field: Field, *ends: t.Term | None) -> list[object]:
    return [end and u.term(end, u.env((field.owner, WHO))) for end in ends]


def _emit_clamp_between(u: Unit, field: Field, high: object, low: object) -> Block:
    code = u.code
    body: Block = []
    for template, limit in (("value > (limit := LIMIT)", high), ("value < (limit := LIMIT)", low)):
        if limit:
            body += code.when([code.expr(template, LIMIT=limit)], code.block("value = limit"))
    return code.when([code.expr("value is not None")], body) if field.type.optional else body


def clamp_functions(u: Unit) -> dict[str, Identifier]:
    """Each comes after those of the fields that its bounds are made from."""
    return {field.key: _clamp_function(u, field) for field in _dependents(u).bounded}


def restless_fields(u: Unit) -> set[Field]:
    """Those whose bounds a pile or the time moves, which each of those who act together applies for themselves."""
    return _following(u, [*piles(u), "moment"])[0] if u.has_together else set()


def piles(u: Unit) -> list[Field]:
    return [field for field in u.ruleset.fields.values() if field.is_pile]


def _clamp_function(u: Unit, field: Field) -> Identifier:
    """A bound that cannot be worked out for a holder who has left, such as a share of an empty side, does not apply."""

    def held_by(high: t.Term | None, low: t.Term | None) -> Block:
        clamp = _emit_clamp_between(u, field, *_emit_ends(u, field, high, low))
        template = "try: CLAMP\nexcept FAULTS:\n  if f.setting_up or who in f.present_holders(LEVEL): raise"
        return clamp and u.code.block(template, CLAMP=clamp, FAULTS=RULE_FAULTS, LEVEL=field.level)

    def body() -> Block:
        return held_by(field.maximum, None) + held_by(None, field.minimum) + u.code.block("return value")

    return u.code.function(("clamp", field), "clamp", [F, WHO, VALUE], body, field.span)


def emit_unless_setting_up(u: Unit, field: Field, body: Block) -> Block:
    """A starting value may draw from a list, before any rule can run."""
    return u.code.when([u.code.expr("not f.setting_up")], body) if field.type.item else body


def emit_hooks_around_store(u: Unit, field: Field, storing: Block) -> Block:
    """Runs the `changes` hooks once `who` has stored a value."""
    hooks = emit_unless_setting_up(u, field, _emit_change_hooks(u, field))
    if field not in _dependents(u).modified:
        return storing + hooks
    if not has_listeners(u, field):
        return storing
    # The update of dependents runs those of a modified stat, but passes over someone who has left.
    template = """
        has_left = not who.present
        if has_left: before = READING
        STORING
        if has_left and READING != before:
            old = before
            HOOKS
    """
    return u.code.block(template, READING=_emit_reading(u, field), STORING=storing, HOOKS=hooks)


def _emit_change_hooks(u: Unit, field: Field) -> Block:
    return emit_event(
        u, events_of("field", [field.key], "changes"), WHO if field.level == "combatant" else None, None, OLD
    )


def _change_hooks_function(u: Unit, field: Field) -> Identifier:
    return u.code.function(("change hooks", field), "change_hooks", [F, WHO, OLD], lambda: _emit_change_hooks(u, field))


def total_hooks_function(u: Unit, field: Field) -> Identifier:
    """Runs the `changes` hooks with `previous` equal to the value, which is given as it is stored."""
    if field not in _dependents(u).modified:
        return _change_hooks_function(u, field)

    def body() -> Block:
        # No reading is kept for someone who has left.
        reading = {"SEEN": u.layout.last_reading(field), "READING": _emit_reading(u, field)}
        previous = u.code.expr("who.SEEN if who.present else READING", **reading)
        return u.code.do(_change_hooks_function(u, field), F, WHO, previous)

    return u.code.function(("total hooks", field), "total_hooks", [F, WHO, OLD], body)


def _following(u: Unit, causes: Iterable[Cause]) -> tuple[set[Field], set[Read]]:
    """The fields whose bounds these may move, and the reads by which they reach any bound or modified stat."""
    found, moved = _dependents(u), list(causes)
    reads: set[Read] = set()
    affected: set[Field] = set()
    for cause in moved:
        for followers in (found.bounded, found.modified):
            for field, own_reads in followers.items():
                hits = {read for read in own_reads if is_same_cause(read.cause, cause)}
                reads |= hits
                if hits and followers is found.bounded and field not in affected:
                    affected.add(field)
                    moved.append(field)
    return affected, reads


def emit_update_dependents(u: Unit, causes: Iterable[Cause], who: object = None) -> Block:
    """With `who`, the causes are that combatant's alone."""
    found, (affected, reads) = _dependents(u), _following(u, causes)
    if not reads:
        return []
    bounded = tuple(field for field in found.bounded if field in affected)
    read = {each.cause for each in reads}
    modified = tuple(field for field, own in found.modified.items() if any(each.cause in read for each in own))
    is_own = who is not None and all(each.own for each in reads)
    return u.code.do(_update_function(u, bounded, modified, is_own), F, who if is_own else None)


def update_all_function(u: Unit) -> Identifier:
    found = _dependents(u)
    return _update_function(u, tuple(found.bounded), tuple(found.modified), is_own=False)


def _update_function(u: Unit, bounded: tuple[Field, ...], modified: tuple[Field, ...], is_own: bool) -> Identifier:
    """Every value is put right before any hook runs, so that no hook sees one that is out of its bounds."""
    code, reads = u.code, _dependents(u).bounded
    is_circular = any(each.cause in bounded[place:] for place, field in enumerate(bounded) for each in reads[field])

    def for_holders(field: Field, before: Block, lines: Block) -> Block:
        if is_own:
            return before + lines
        holders = code.expr(f"f.{ROSTERS[field.level]}" if field.level in ROSTERS else "(f,)")
        loop = code.block("for who in HOLDERS: LINES", HOLDERS=holders, LINES=lines)
        cost = u.emit_spend(code.expr("STEPS * len(HOLDERS)", STEPS=_STEPS_PER_HOLDER, HOLDERS=holders))
        return cost + (code.when([holders], before + loop) if before else loop)

    def cutting(field: Field) -> Block:
        shared: Block = []
        ends: list[object] = []
        for bound in (field.maximum, field.minimum):
            ends.append(bound and u.term(bound, u.env((field.owner, WHO))))
            if bound and field.owner and not (is_circular or t.mentions(bound, field.owner)):
                shared += code.block("NAME = END", NAME=(name := code.fresh("bound")), END=ends[-1])
                ends[-1] = name
        template = """
            value = old = who.SLOT
            CLAMP
            if value != old and (who, KEY) not in f.given_values:
                CHECK_NUMBER(f, value)
                WRITE
                RECORD
                f.whenevers_due = True
                moved.append((HOOKS, who, old))
        """
        with code.at(field.span):
            lines = code.block(
                template,
                SLOT=u.layout.field(field),
                CLAMP=_emit_clamp_between(u, field, *ends),
                KEY=field.key,
                CHECK_NUMBER=values.check_number,
                WRITE=emit_write(u, field, "limit"),
                RECORD=u.emit_if_together(
                    "f.together.record_cut(who, NAME, value - old)", NAME=str(u.layout.field(field))
                ),
                HOOKS=None if field in _dependents(u).modified else _change_hooks_function(u, field),
            )
            return for_holders(field, shared, lines)

    def comparing(field: Field) -> Block:
        template = """
            if (value := READING) != who.SEEN:
                moved.append((HOOKS, who, who.SEEN))
                who.SEEN = value
        """
        seen = u.layout.last_reading(field)
        return for_holders(
            field,
            [],
            code.block(template, READING=_emit_reading(u, field), SEEN=seen, HOOKS=_change_hooks_function(u, field)),
        )

    def body() -> Block:
        cuts = [line for field in bounded for line in cutting(field)]
        if is_circular:
            template = "while True:\n  SPEND\n  before = len(moved)\n  CUTS\n  if len(moved) == before: break"
            cuts = code.block(template, SPEND=u.emit_spend(_STEPS_PER_HOLDER * 10 * len(bounded)), CUTS=cuts)
        template = """
            moved = []
            CUTS
            COMPARISONS
            for hooks, who, old in moved:
                if hooks: hooks(f, who, old)
        """
        lines = code.block(template, CUTS=cuts, COMPARISONS=[line for field in modified for line in comparing(field)])
        return code.when([code.expr("who.present")], lines) if is_own else lines

    return code.function(("update", bounded, modified, is_own), "update_dependents", [F, WHO], body)


def emit_write(u: Unit, field: Field, cause: object) -> Block:
    """Puts `value` in the place of `old`, and announces it."""
    body = u.emit_journal_write(WHO, field) + u.code.block("who.SLOT = value", SLOT=u.layout.field(field))
    body += u.emit_clear_given(WHO, field) + u.emit_set_revealed(WHO, field, False)
    return body + ([] if field.hidden else u.emit_announce(announce.changed, WHO, field.name, OLD, VALUE, cause))


def _emit_reading(u: Unit, field: Field) -> object:
    reading = u.ruleset.formulas[field.key]
    assert field.owner
    call = t.Call(field.span, reading.type, reading, (t.local(field.owner, field.span),))
    env = u.env((field.owner, WHO))
    if has_listeners(u, field):
        return u.term(call, env)

    def body() -> Block:
        # It is read only for the referee's sake, so a number past the limit must not stop a fight that simulates well.
        template = "try: return VALUE\nexcept TOO_LARGE: return None"
        return u.code.block(template, VALUE=u.term(call, env), TOO_LARGE=UnlocatedError)

    return u.code.call(u.code.function(("reading", field), "reading", [F, WHO], body, field.span), F, WHO)


def record_readings_function(u: Unit) -> Identifier:
    """Remembers how some combatants' modified stats read now, as what a later change is measured from."""

    def body() -> Block:
        lines: Block = []
        for field in _dependents(u).modified:
            lines += u.code.block(
                "who.SEEN = READING", SEEN=u.layout.last_reading(field), READING=_emit_reading(u, field)
            )
        return u.code.block("for who in combatants: LINES", LINES=lines) if lines else []

    return u.code.function("record readings", "record_readings", [F, "combatants"], body)
