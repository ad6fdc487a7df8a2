"""Taking out of a copy of a fight all that a viewer may not know.

A rule that reads what was taken out raises `SecretRead`. So whatever can be worked out on the copy gives nothing away.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from turnwright.combat.sharing.sightings import may_know
from turnwright.engine import replay
from turnwright.engine.runtime.announce import held_by
from turnwright.engine.runtime.secrets import audience, who_know_action, who_know_outcome, who_know_value
from turnwright.engine.state.errors import SecretRead
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import ActionQuestion, Question, ValueQuestion
from turnwright.engine.state.records import ActionUse, Combatant, Side
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Counter, Field
from turnwright_dsl.model.terms import Term
from turnwright_dsl.spelling import fold

UNTOLD = ValueQuestion("choice", None, "", "the fight is waiting for an answer", {})


class HiddenSlot(NamedTuple):
    """`field` is None for a count that the engine keeps."""

    holder: Any
    slot: str
    field: Field | None = None


def has_secrets(fight: Fight) -> bool:
    """It rests on the rules and the encounter, and never on what anyone has secretly done."""
    return bool(fight.secret_stats) or rules_keep_secrets(fight)


def rules_keep_secrets(fight: Fight) -> bool:
    return bool(fight.program.secrets) or any(each.known_to for each in fight.program.ruleset.actions.values())


def pause_for(pause: replay.Pause, viewer: str | None) -> replay.Pause:
    """The same moment, with a fight and a question that hold no secret from the viewer."""
    if not has_secrets(pause.fight):
        return pause
    pause = replay.resume(pause.fight.program, pause.checkpoint)
    fight, question = pause.fight, pause.question and _known_question(pause.fight, pause.question, viewer)
    if question is UNTOLD or _known_uses(fight, fight.under_way, viewer) != fight.under_way:
        fight.rule = None
    hide_secrets(fight, viewer)
    return replace(pause, question=question)


def hide_secrets(fight: Fight, viewer: str | None) -> None:
    drop_secret_actions(fight, viewer)
    hidden = hidden_slots(fight, viewer)
    # A roll-off's total may have a secret in it.
    hidden += [HiddenSlot(each, "standing_rolls") for each in {each.holder for each in hidden} & {*fight.everyone}]
    names, guarded = {each.slot for each in hidden}, {}
    for kind in {type(each.holder) for each in hidden}:
        guarded[kind] = _guarded(kind, names)
    for holder, slot, _ in hidden:
        delattr(holder, slot)
        holder.__class__ = guarded.get(type(holder), type(holder))


def _guarded(kind: type, hidden: set[str]) -> type:
    def missing(_: object, name: str) -> None:
        raise SecretRead.of("not-allowed", "that depends on a secret") if name in hidden else AttributeError(name)

    return type(kind.__name__, (kind,), {"__slots__": (), "__getattr__": missing})


def drop_secret_actions(fight: Fight, viewer: str | None) -> None:
    fight.waiting, fight.under_way = (_known_uses(fight, each, viewer) for each in (fight.waiting, fight.under_way))
    fight.batch = tuple(entry for entry in fight.batch if entry[2] is None or entry[2] in fight.waiting)
    fight.given_turns = tuple(each._replace(rule="") for each in fight.given_turns)


def _known_uses(fight: Fight, uses: Iterable[ActionUse], viewer: str | None) -> tuple[ActionUse, ...]:
    return tuple(use for use in uses if may_know(viewer, who_know_action(fight, use)))


def hidden_slots(fight: Fight, viewer: str | None) -> list[HiddenSlot]:
    """The viewer's secrets, in the order in which they start, and then all that the engine has worked out from them."""
    program, layout = fight.program, fight.program.layout
    values = [
        HiddenSlot(holder, layout.field(field), field)
        for field in program.starting_order.bounded_after
        for holder in fight.holders(field.level)
        if not may_know(viewer, who_know_value(fight, field, holder))
    ]
    arrivals = (HiddenSlot(who, slot) for who, _, field in values if field and (slot := layout.arrival(field)))
    counts = (
        HiddenSlot(holder, slot)
        for counter in program.ruleset.counters
        for holder in fight.holders(counter.level)
        if _counts_secrets(fight, counter, holder, viewer)
        for slot in layout.counter(counter)
    )
    return [*values, *arrivals, *counts, *_stats_made_from(fight, values)]


def _counts_secrets(fight: Fight, counter: Counter, holder: object, viewer: str | None) -> bool:
    ruleset = fight.program.ruleset
    is_team = isinstance(holder, Side)
    doers = (
        [holder]
        if isinstance(holder, Combatant)
        else [who for who in fight.everyone if not is_team or getattr(who, counter.level) is holder]
    )
    if counter.sort == "spent":
        pool = ruleset.fields[counter.name]
        payers = doers if pool.level == "combatant" else fight.holders(pool.level)
        return not all(may_know(viewer, who_know_value(fight, pool, each)) for each in payers)
    counted = (each for each in ruleset.actions.values() if counter.sort == "action" and counter.name in each.names)
    audiences = {each.known_to for each in counted if each.known_to}
    return any(viewer not in audience(fight, who, known_to) for known_to in audiences for who in doers)


def _stats_made_from(fight: Fight, secrets: list[HiddenSlot]) -> Iterator[HiddenSlot]:
    """An action's or a status's own stats are in no event, so one that starts from a secret is one too."""
    fields, reads = {each.field for each in secrets}, Reads()
    uses = [(use, use.action) for use in dict.fromkeys((*fight.waiting, *fight.under_way))]
    copies = [(held, held.status) for who in fight.everyone for held in held_by(fight, who)]
    for holder, shape in (*uses, *copies) if fields else ():
        for stat in shape.stats:
            slot = fight.program.layout.field(stat)
            if stat.starts and reads_any(reads, stat.starts, fields) and hasattr(holder, slot):
                yield HiddenSlot(holder, slot, stat)


def reads_any(reads: Reads, term: Term, fields: set[Field | None]) -> bool:
    return any(each.cause in fields for each in reads.of(term, None))


def _known_question(fight: Fight, question: Question, viewer: str | None) -> Question:
    """Where the rules keep secrets, to be asked at all can give one away, as when a trap is ready to spring."""
    is_secret = rules_keep_secrets(fight) or not may_know(viewer, who_know_outcome(fight, question.actor))
    if question.actor_name != viewer and question.kind != "turn" and is_secret:
        return UNTOLD
    if isinstance(question, ValueQuestion):
        pile = fight.program.ruleset.fields.get(fold(question.name)) if question.kind == "draw" else None
        holders = fight.holders(pile.level) if pile else ()
        is_open = all(may_know(viewer, who_know_value(fight, pile, each)) for each in holders)
        return question if is_open and question.actor_name == viewer else replace(question, options={})
    assert isinstance(question, ActionQuestion)
    if question.trigger and not may_know(viewer, who_know_action(fight, question.trigger)):
        return replace(question, trigger=_blank(question.trigger))
    return question


def _blank(use: ActionUse) -> ActionUse:
    """An action of which nothing can be read but its sort, which decides what may answer it."""
    kind = type(use)
    blank: ActionUse = _guarded(kind, {*kind.__slots__, "actor", "trigger", "stage"})()
    return blank
