"""From normalised combatants to entries: `count` expanded, and every name usable and different."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from turnwright.encounters.model import CombatantEntry
from turnwright.encounters.schema_checks import MOST_MISTAKES, combatant_schema_mistakes
from turnwright.encounters.tree import Node, Pairs
from turnwright.engine.commands.given_dice import read_dice
from turnwright.engine.state.setup import Crowd, Located
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold


def completed(combatant: Node, limits: Limits) -> Node:
    """With a `name` if `from` supplies it, and with a `count` of dice as the most that it can be."""
    if not combatant.pairs:
        return combatant
    pairs = Pairs((key, _most(value, limits) if key.value == "count" else value) for key, value in combatant.pairs)
    if combatant["name"].value is None and combatant["from"].is_single:
        pairs.append((Node("name"), combatant["from"]))
    return Node(pairs, combatant.span)


def _most(count: Node, limits: Limits) -> Node:
    dice = read_dice(located(count), limits) if isinstance(count.value, str) else None
    if dice is None:
        return count
    if dice.least < 1:
        message = f"`count` must be at least 1, and `{dice.text}` can come to {dice.least}"
        raise TurnwrightError.of("out-of-range", message, count.span, "write it like `count: 1d4+1`")
    return Node(dice.greatest, count.span, dice=dice.text)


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
    against_schema = islice(combatant_schema_mistakes(combatants), MOST_MISTAKES + 1)
    return [*against_schema, *_name_mistakes(named), *_id_mistakes(combatants)]


def entries(combatants: list[Node]) -> tuple[CombatantEntry, ...]:
    """The entries of combatants that have no mistakes."""
    found = []
    for combatant in combatants:
        entry, count, dice = _entry(combatant), _count(combatant), combatant["count"].dice
        found += [entry] if count == 1 else [_member(entry, number, dice) for number in range(1, count + 1)]
    return tuple(found)


def _member(entry: CombatantEntry, number: int, dice: str | None) -> CombatantEntry:
    return replace(
        entry,
        name=Located(f"{entry.name.value} {number}", entry.name.span),
        id=entry.id and Located(f"{entry.id.value}-{number}", entry.id.span),
        crowd=Crowd(entry.name.value, dice, number) if dice else None,
    )


def located(node: Node) -> Located[Any]:
    return Located(tuple(item.value for item in node.items) if type(node.value) is list else node.value, node.span)


def located_if_given(node: Node) -> Located[Any] | None:
    return located(node) if node.is_single else None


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


def _id_mistakes(combatants: list[tuple[Node, str]]) -> Iterator[Diagnostic]:
    taken: dict[str, Node] = {}
    for combatant, where in combatants:
        given, count = combatant["id"], _count(combatant)
        if not given.is_single:
            continue
        ids = [f"{given.value}-{number}" for number in range(1, count + 1)] if count > 1 else [given.value]
        if clash := next((each for each in ids if each in taken), None):
            related = (Related(first, "first here"),) if (first := taken[clash].span) else ()
            message = f"{where}two combatants have the id `{clash}`"
            yield Diagnostic("repeated-id", message, given.span, "give each an id of their own", related)
        taken |= dict.fromkeys(ids, given)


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
        tactics=located_if_given(combatant["tactics"]),
        id=located_if_given(combatant["id"]),
        secret=located_items(combatant["secret"]),
        kind=located_if_given(combatant["from"]),
    )


def _commands(node: Node) -> tuple[tuple[Located[str], ...], ...] | None:
    if node.value is None:
        return None
    return tuple((located(entry),) if entry.is_single else located_items(entry) for entry in node.items)
