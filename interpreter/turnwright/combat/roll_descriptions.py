"""What a roll is for, in words that a player knows."""

from turnwright.engine.runtime.announce import target_of
from turnwright.engine.state.fight import Fight
from turnwright_dsl.model import steps as s
from turnwright_dsl.model.flow import RollOff
from turnwright_dsl.model.rules import Action, Field, Hook
from turnwright_dsl.model.terms import Part
from turnwright_dsl.source import Span
from turnwright_dsl.trees import descendants


def roll_purpose(fight: Fight, roller: str) -> tuple[str | None, str]:
    """The name of the value that is rolled, and words such as `for attack on Wolf (damage)`, if there are any."""
    ruleset = fight.program.ruleset
    for field in (*ruleset.fields.values(), *(each for shape in ruleset.actions_and_statuses for each in shape.stats)):
        if field.span == fight.rule:
            return field.name, f"for {field.name}{_whose_start(fight, field)}"
    # For each holder, the innermost step. The actions of one kind share its lines, so `under_way` tells them apart.
    found = {
        holder: (root, part)
        for holder, root in ruleset.roots
        for part in descendants(root, Part)
        if isinstance(part, s.Step | RollOff) and _covers(part.span, fight.rule)
    }
    if not found:
        return None, ""
    holder, (root, part) = next(iter(found.items()))
    if isinstance(part, RollOff):
        return "tie", "to break a tie"
    result = _result(part)
    if holder is None:
        return result or None, f"for {result}" if result else _hook_event(root)
    actions = {each.name for each in found if isinstance(each, Action)}
    cause = _current_action(fight, actions, roller) or holder.name
    return result or None, f"for {cause}" + (f" ({result})" if result and result != holder.name else "")


def _whose_start(fight: Fight, field: Field) -> str:
    """The referee rolls for each group or side in turn, so the one that is meant is the first with no value yet."""
    if field.level not in ("group", "side") or fight.starting != field.key or field.type.optional:
        return ""
    slot = fight.program.layout.field(field)
    return next((f" of {each.name}" for each in fight.holders(field.level) if getattr(each, slot) is None), "")


def _covers(outer: Span, inner: Span | None) -> bool:
    return inner is not None and inner.source is outer.source and outer.start <= inner.start < outer.end


def _result(step: Part) -> str:
    """What the step calls the value that it works out."""
    match step:
        case s.Bind() if step.variable.name.casefold() != "roll":
            return step.variable.name
        case s.Store() | s.Reset():
            return step.field.name
        case s.Pay():
            return step.cost.pool.name
        case s.Apply():
            return step.status.name
    return ""


def _hook_event(root: Part) -> str:
    if not isinstance(root, Hook):
        return ""
    event = root.event
    return f"as the {event.name if event.name not in ('', '*') else event.sort} {event.edge}"


def _current_action(fight: Fight, actions: set[str], roller: str) -> str | None:
    for use in reversed(fight.under_way):
        if use.action.name in actions:
            whose, target = "" if use.actor.name == roller else f"{use.actor.name}'s ", target_of(fight, use)
            return whose + use.action.name + (f" on {target}" if target else "")
    return None
