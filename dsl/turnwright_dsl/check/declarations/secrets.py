"""Checking `reveal`, and finding the rolls, draws and answers that go into a secret."""

from collections.abc import Iterable
from dataclasses import replace

from turnwright_dsl.check.declarations.changes import is_item, takes_status_from
from turnwright_dsl.check.declarations.subjects import at_place, for_subjects
from turnwright_dsl.check.expressions.places import secret_named
from turnwright_dsl.check.names.context import Context
from turnwright_dsl.check.report import Mistake
from turnwright_dsl.model import steps as s
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.reads import has_chance
from turnwright_dsl.model.rules import AUDIENCES, Field, Status
from turnwright_dsl.model.types import Sort
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants


def check_reveal(node: n.Reveal, cx: Context) -> list[s.Step]:
    if isinstance(node.subject, n.Binary) and node.subject.sign == "to":
        advice = f"write `reveal {node.subject.left.span.text}`"
        raise Mistake("wrong-arguments", "`reveal` shows a secret to everyone", node.subject.span, advice)
    field, subject = secret_named(node.subject, cx)
    if field:
        return at_place(field, subject, cx, lambda holder: s.RevealValue(node.span, field, holder))
    assert subject
    return for_subjects(subject, Sort.ACTION, lambda action: s.RevealAction(node.span, action))


def with_secret_sources(steps: list[s.Step]) -> list[s.Step]:
    """Marks each value that a later step puts into a secret, or that decides whether one does."""
    audiences: dict[t.Variable, str] = {}
    marked: list[s.Step] = []
    for step in reversed(steps):
        known_to = audiences.get(step.variable) if isinstance(step, s.Bind | s.Ask) else _audience(step)
        if known_to is None:
            marked.append(step)
            continue
        for source, word in _sources(step, known_to):
            for variable in (each.variable for each in descendants(source, t.Part) if isinstance(each, t.Local)):
                audiences[variable] = min(word, audiences.get(variable, word), key=AUDIENCES.index)
        if isinstance(step, s.Branch) and has_chance(step.condition):
            outcome = s.Bind(step.span, t.Variable("", step.condition.type), step.condition, known_to)
            marked += [replace(step, condition=t.local(outcome.variable, step.span)), outcome]
        elif isinstance(step, s.Loop) and has_chance(step.items):
            items = s.Bind(step.span, t.Variable("", step.items.type), step.items, known_to)
            marked += [replace(step, items=t.local(items.variable, step.span)), items]
        else:
            marked.append(replace(step, known_to=known_to) if isinstance(step, s.Bind | s.Ask | s.Repeat) else step)
    return marked[::-1]


def _sources(step: s.Step, known_to: str) -> list[tuple[t.Part, str]]:
    if isinstance(step, s.Summon):
        return [(value, each.known_to) for each, value in zip(step.fields, step.values, strict=True) if each.known_to]
    return [(step, known_to)]


def effect_audience(effect: Status, cx: Context) -> str | None:
    """The narrowest among the secrets that it can write. Its steps may not be checked yet, so their text is read."""
    effects, audiences = [effect.key], []
    for key in effects:
        definition = cx.symbols.statuses[key]
        steps = (step for clause, _ in definition.clauses if isinstance(clause, n.Do) for step in clause.steps)
        for each in (part for step in steps for part in descendants(step, n.Step)):
            cx.report.count_work(0.1, each.span)
            if isinstance(each, n.Apply) and each.name.key in cx.symbols.statuses and each.name.key not in effects:
                effects.append(each.name.key)
            audiences += [field.known_to for field in _fields_written(each, cx) if field]
    return _narrowest(audiences)


def _fields_written(step: n.Step, cx: Context) -> list[Field | None]:
    match step:
        case n.Set() | n.Add() | n.Subtract() | n.Pay() | n.Reset():
            return [_field_at(step.place, cx)]
        case n.Remove() if not takes_status_from(step, cx):
            return [_field_at(step.bearer or step.status, cx)]
        case n.Summon():
            return [_field_at(each.name, cx) for each in step.assignments or ()]
        case n.PayFor():
            return [each.model.paid_in_parts for each in cx.symbols.actions.values()]
    return []


def _field_at(place: n.Expr, cx: Context) -> Field | None:
    """What is only read, to find the owner or the item, is not written to."""
    whole = place.arguments[0] if is_item(place) else place
    name = whole.name if isinstance(whole, n.Member) else whole
    return cx.ruleset.fields.get(name.key) if isinstance(name, n.Name) else None


def _narrowest(audiences: Iterable[str | None]) -> str | None:
    return min(filter(None, audiences), key=AUDIENCES.index, default=None)


def _audience(step: s.Step) -> str | None:
    """The narrowest among the secrets that a step can write."""
    parts = list(descendants(step, s.Step))
    fields = [each.field for each in parts if isinstance(each, s.Store | s.Reset)]
    fields += [field for each in parts if isinstance(each, s.Summon) for field in each.fields]
    fields += [each.cost.pool for each in parts if isinstance(each, s.Pay)]
    effects = [each.status.known_to for each in parts if isinstance(each, s.Apply)]
    return _narrowest([*(each.known_to for each in fields), *effects])
