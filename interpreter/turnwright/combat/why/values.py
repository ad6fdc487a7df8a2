"""Why a stat, pool or formula has its value."""

from collections.abc import Iterator, Mapping
from itertools import islice

from turnwright import events as e
from turnwright.combat.why.breakdown import breakdown
from turnwright.combat.why.explanation import Reason, citing, possessive, show_briefly, value_line
from turnwright.combat.why.selections import Past
from turnwright.engine.commands.words import Words
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant, Side
from turnwright.engine.state.setup import Located
from turnwright_dsl.model.rules import Field, Formula
from turnwright_dsl.spelling import fold, suggestion

_MOST_CHANGES = 3
_CAUSES = {
    "rule": "by a rule",
    "cost": "to pay a cost",
    "limit": "to keep within its bounds",
    "reset": "when it was reset",
    "referee": "by the referee",
    "together": "as the total of what was done at the same moment",
}
Holder = Combatant | Side | Fight


def why_value(past: Past, fight: Fight, question: str) -> list[Reason]:
    """Answers `[WHO] NAME`. Nothing, if the question is not of that form."""
    ruleset, words = fight.program.ruleset, Words(Located(question))
    holders: dict[str, Holder] = {"fight": fight, **fight.groups_by_name, **fight.sides_by_name, **fight.by_name}
    named = words.take_one_of({**{f"{name}'s": each for name, each in holders.items()}, **holders})
    name = words.rest()
    formula, field = ruleset.formulas.get(fold(name)), ruleset.fields.get(fold(name))
    if formula is None and field is None:
        if not named or fold(question.split()[0]) in ruleset.actions:
            return []
        known = [each.name for each in (*ruleset.fields.values(), *ruleset.formulas.values())]
        message = f"these rules have no stat, pool or formula called `{name}`" if name else "which of its values?"
        raise words.refusal("unknown-name", message, suggestion(name, known))
    if fight.setting_up:
        return [Reason("the starting values are still being rolled")]
    level = field.level if field else "combatant" if formula and formula.me else "fight"
    holder = _holder(fight, named[0] if named else fight.actor, level)
    if holder is None:
        raise words.refusal("unknown-name", f"whose `{name}`?", f"put the name of a {level} before it")
    found = list(_derived(fight, formula, holder)) if formula else []
    if field and not formula:
        value = getattr(holder, fight.program.layout.field(field))
        found.append(citing(value_line(fight, holder, field.name, value), field.span))
    return [*found, *(_changes(past, field, holder) if field else ())]


def _holder(fight: Fight, named: Holder | None, level: str) -> Holder | None:
    if level == "fight":
        return fight
    if isinstance(named, Combatant):
        return named if level == "combatant" else named.side if level == "side" else named.group
    # A side and a group may have the same name.
    teams: dict[str, Mapping[str, Side]] = {"side": fight.sides_by_name, "group": fight.groups_by_name}
    return teams.get(level, {}).get(fold(named.name)) if isinstance(named, Side) else None


def _derived(fight: Fight, formula: Formula, holder: Holder) -> Iterator[Reason]:
    if formula.parameters or formula.this:
        name = possessive(holder, formula.name)
        yield citing(f"{name} has no one value: it depends on what a rule gives it", formula.span)
    else:
        bindings = {formula.me: holder} if formula.me else {}
        value = fight.program.read(fight, formula.body, bindings)
        yield citing(value_line(fight, holder, formula.name, value), formula.span)
        yield from breakdown(fight, formula.body, bindings, 1, formula)


def _changes(past: Past, field: Field, holder: Holder) -> Iterator[Reason]:
    """The latest changes to a stored value, newest first. A hidden one's are not logged."""
    subject = None if isinstance(holder, Fight) else holder.name, field.name
    changes = (
        each for each in past.events_newest_first() if isinstance(each, e.Change) and (each.who, each.field) == subject
    )
    latest = list(islice(changes, _MOST_CHANGES))
    for place, event in enumerate(latest):
        text = f"it went from {show_briefly(event.old)} to {show_briefly(event.new)} {_CAUSES[event.cause]}"
        yield Reason(f"before that, {text}" if place else text, event.rule, 1)
    if not (latest or field.hidden or past.lacks_secrets):
        yield Reason("what is stored has not changed since the start", None, 1)
