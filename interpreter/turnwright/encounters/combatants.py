"""From normalised combatants to entries: `count` expanded, and every name usable and different."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from turnwright.encounters.model import CombatantEntry
from turnwright.encounters.schema_checks import MOST_MISTAKES, combatant_schema_mistakes
from turnwright.encounters.tree import Node
from turnwright.engine.state.setup import Located
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold


def combatant_mistakes(
    combatants: list[tuple[Node, str]], limits: Limits, latecomers: Sequence[Node] = ()
) -> list[Diagnostic]:
    """Each combatant comes with the words that open its messages."""
    total = 0
    for combatant, _ in combatants:
        total += _count(combatant)
        if total > limits.combatants:
            span = combatant["count"].span or combatant.span
            raise TurnwrightError(limits.exceeded("combatants", "there are too many combatants", span))
    named = [*combatants, *((each, "") for each in latecomers if "count" not in (key.value for key, _ in each.pairs))]
    return [*islice(combatant_schema_mistakes(combatants), MOST_MISTAKES + 1), *_name_mistakes(named)]


def entries(combatants: list[Node]) -> tuple[CombatantEntry, ...]:
    """The entries of combatants that have no mistakes."""
    found = []
    for combatant in combatants:
        entry, count = _entry(combatant), _count(combatant)
        if count == 1:
            found.append(entry)
        else:
            name = entry.name
            found += [replace(entry, name=Located(f"{name.value} {n}", name.span)) for n in range(1, count + 1)]
    return tuple(found)


def located(node: Node) -> Located[Any]:
    return Located(tuple(item.value for item in node.items) if type(node.value) is list else node.value, node.span)


def located_items(node: Node) -> tuple[Located[Any], ...]:
    return tuple(map(located, node.items))


def located_pairs(node: Node) -> tuple[tuple[Located[str], Located[Any]], ...]:
    return tuple((located(key), located(value)) for key, value in node.pairs)


def _count(combatant: Node) -> int:
    count = combatant["count"].value
    return max(count, 1) if isinstance(count, int) else 1


def _name_mistakes(combatants: list[tuple[Node, str]]) -> list[Diagnostic]:
    mistakes = []
    # Names are split before their last word, so that a crowd shares one copy of a long name.
    taken: dict[tuple[str, ...], Node] = {}
    for combatant, where in combatants:
        name, count = combatant["name"], _count(combatant)
        if not name.is_single:
            continue
        form = fold(name.value)
        if form == REFEREE and count == 1:
            message = f"{where}a combatant cannot be called `{name.value}`, which starts the referee's commands"
            mistakes.append(Diagnostic("reserved-name", message, name.span, "choose another name"))
            continue
        forms = [(form, str(n)) for n in range(1, count + 1)] if count > 1 else [tuple(form.rsplit(" ", 1))]
        if clash := next((each for each in forms if each in taken), None):
            shown = f"{name.value} {clash[1]}" if count > 1 else name.value
            related = (Related(first, "first here"),) if (first := taken[clash].span) else ()
            advice = "give each a name of their own, or write one combatant with a `count`"
            message = f"{where}two combatants are called `{shown}`"
            mistakes.append(Diagnostic("repeated-name", message, name.span, advice, related))
        for each in forms:
            taken.setdefault(each, name)
    return mistakes


def _entry(combatant: Node) -> CombatantEntry:
    return CombatantEntry(
        name=located(combatant["name"]),
        side=combatant["side"].value,
        group=combatant["group"].value,
        stats=located_pairs(combatant["stats"]),
        statuses=located_items(combatant["statuses"]),
        script=_commands(combatant["script"]),
        reactions=_commands(combatant["reactions"]),
        rolls=located_items(combatant["rolls"]),
        answers=located_items(combatant["answers"]),
        tactics=located(combatant["tactics"]) if combatant["tactics"].is_single else None,
    )


def _commands(node: Node) -> tuple[tuple[Located[str], ...], ...] | None:
    if node.value is None:
        return None
    return tuple((located(entry),) if entry.is_single else located_items(entry) for entry in node.items)
