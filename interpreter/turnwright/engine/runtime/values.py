"""The built-in functions that take more than one Python expression, and how values are shown."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NoReturn, TypeVar

from turnwright.engine.state.errors import BECAME_UNKNOWN, UnlocatedError, too_deep
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import ActionUse, Combatant, Side, StatusCopy
from turnwright.events import Plain
from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.spelling import fold, show_number

Items = tuple[Any, ...]
_Number = TypeVar("_Number", int, Fraction)
_LAST = float("inf")
# Each change of an exact stat can add a few digits to its denominator, so that may reach this power of the limit.
_POWER_OF_FINEST = 100
_ROUND_IT = "round it somewhere, or count in smaller units"


def plain(value: object) -> Plain:
    """A value as events and views hold it."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return show(value)


def show(value: object) -> str:
    """A value as a person would write it."""
    match value:
        case str():
            return value
        case None:
            return "unknown"
        case bool():
            return "yes" if value else "no"
        case int():
            return str(value)
        case Fraction() | float():
            return show_number(value)
        case Combatant() | Side():
            return value.name
        case ActionUse():
            return f"{value.actor.name}'s {value.action.name}" + (
                f" {value.number}" if hasattr(value, "number") else ""
            )
        case StatusCopy():
            return value.status.name
        case tuple():
            return ", ".join(map(show, value)) or "nothing"
    return str(value)


def raise_over_budget(f: Fight) -> NoReturn:
    limits = f.program.limits
    if f.depth > limits.hook_depth:
        raise UnlocatedError(too_deep(limits))
    advice = "look for a loop that nothing ends, or one that never reaches anybody's turn"
    raise UnlocatedError(limits.exceeded("steps", "this rule seems to go on for ever", help=advice))


def spend(f: Fight, steps: int) -> None:
    f.steps_left -= steps
    if f.steps_left < 0:
        raise_over_budget(f)


def check_number(f: Fight, number: _Number) -> _Number:
    limits = f.program.limits
    if abs(number.numerator) > limits.number * number.denominator:
        raise UnlocatedError(limits.exceeded("number", "this makes a number that is too large"))
    if number.denominator.bit_length() > _POWER_OF_FINEST * limits.number.bit_length():
        raise UnlocatedError(limits.exceeded("number", "this makes a fraction that is too fine", help=_ROUND_IT))
    return number


def check_numbers(f: Fight, items: Items | None) -> None:
    for item in metered(f, items or ()):
        if type(item) is int:
            check_number(f, item)
        elif type(item) is tuple:
            check_numbers(f, item)


def check_size(f: Fight, size: int) -> None:
    """Pay for a list or text before making it."""
    if size > f.program.limits.list_size:
        raise UnlocatedError(f.program.limits.exceeded("list_size", "this makes a list or text that is too long"))
    spend(f, max(size, 0))


def metered(f: Fight, items: Items) -> Items:
    spend(f, len(items))
    return items


def raise_unknown() -> NoReturn:
    raise UnlocatedError(BECAME_UNKNOWN)


def raise_no_row(table: str, subject: object) -> NoReturn:
    message = f"the table `{table}` has no row for `{show(subject)}`"
    raise UnlocatedError(Diagnostic("no-row", message, help="widen a row, or add one for `otherwise`"))


def text(f: Fight, *parts: object) -> str:
    check_size(f, sum(_shown_length(f, part) for part in parts))
    return "".join(map(show, parts))


def _shown_length(f: Fight, value: object) -> int:
    """Roughly how long a value is when shown, found without showing it."""
    if isinstance(value, tuple):
        return sum(_shown_length(f, item) for item in metered(f, value))
    return len(show(check_number(f, value) if isinstance(value, int) else value))


def comparable(value: object) -> object:
    return fold(show(value)) if isinstance(value, str | Combatant | Side) else value


def same_text(first: object, second: object) -> bool:
    """Text matches whatever its case, and matches a combatant or side of that name."""
    if isinstance(first, str) or isinstance(second, str):
        return first == second or comparable(first) == comparable(second)
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same_text, first, second))
    return first == second


def position(f: Fight, items: Items, wanted: object) -> int | None:
    """An exact match comes before one in another case, and is several times quicker to find."""
    if wanted in metered(f, items):
        return items.index(wanted) + 1
    return next((number for number, item in enumerate(items, 1) if same_text(item, wanted)), None)


def as_listed(f: Fight, items: Items, value: object) -> object:
    """A text as the list spells it, if the list has it."""
    number = position(f, items, value)
    return items[number - 1] if number else value


def whole_numbers(f: Fight, low: int, high: int) -> Items:
    check_size(f, high - low + 1)
    return tuple(range(low, high + 1))


def concatenate(f: Fight, first: Items, second: Items) -> Items:
    check_size(f, len(first) + len(second))
    return first + second


def without(f: Fight, items: Items, unwanted: Items) -> Items:
    """Takes out one copy of each unwanted item."""
    for each in unwanted:
        if number := position(f, items, each):
            items = items[: number - 1] + items[number:]
    return items


def with_item(f: Fight, items: Items, number: int, *new: object) -> Items:
    """The list with that item replaced or, if no new one is given, taken out."""
    return (*metered(f, items)[: number - 1], *new, *items[number:])


def starting_with(f: Fight, items: Items, first: object) -> Items:
    before = (position(f, items, first) or 1) - 1
    return items[before:] + items[:before]


def repeated(f: Fight, items: Items, counts: Items) -> Items:
    check_size(f, sum(max(count, 0) for count in counts))
    return tuple(item for item, count in zip(items, counts, strict=True) for _ in range(count))


def in_order(items: Items, keys: Items) -> Items:
    pairs = sorted(zip(items, keys, strict=True), key=lambda pair: _LAST if pair[1] is None else pair[1])
    return tuple(item for item, _ in pairs)


def combine(f: Fight, *lists: Items) -> Items:
    check_size(f, prod(map(len, lists)))
    return tuple(text(f, *parts) for parts in product(*lists))


def known_items(f: Fight, items: Items) -> Iterable[Any]:
    return [item for item in metered(f, items) if item is not None]


def multiplied(f: Fight, factors: Items) -> Any:
    result = 1
    for factor in factors:
        result = check_number(f, result * factor)
    return result


def as_combatant(value: object) -> Combatant | None:
    return value if isinstance(value, Combatant) else None


def has_left(value: object) -> bool:
    return isinstance(value, Combatant) and not value.present


def without_departed(value: Any) -> Any:
    """A list without those who have left the fight. Any other value stays as it is."""
    return tuple([without_departed(item) for item in value if not has_left(item)]) if type(value) is tuple else value


def foes_of(f: Fight, side: Side) -> tuple[Combatant, ...]:
    spend(f, len(f.roster))
    if len(f.sides) == 2 and side.members:
        side.foes = f.sides[f.sides[0] is side].members
    else:
        side.foes = tuple([each for each in f.roster if each.side is not side])
    return side.foes


def all_but(f: Fight, group: tuple[Combatant, ...], who: Combatant) -> tuple[Combatant, ...]:
    return tuple([each for each in metered(f, group) if each is not who])


def waiting_of(f: Fight, actions: frozenset[str], actor: Combatant | None) -> tuple[ActionUse, ...]:
    return tuple([each for each in metered(f, f.waiting) if each.key in actions and actor in (None, each.actor)])


def cause(f: Fight) -> ActionUse | None:
    """The innermost action under way, unless a ruling has interrupted it or its own stats are still starting."""
    for use in f.under_way[f.interrupted_actions :][-1:]:
        if all(hasattr(use, f.program.layout.field(each)) for each in use.action.stats if each.starts):
            return use
    return None


def fallen(f: Fight) -> tuple[Combatant, ...]:
    spend(f, len(f.everyone))
    return tuple([each for each in f.everyone if not each.present])


def number_among_waiting(f: Fight, use: ActionUse) -> None:
    """A second `Ann's bolt` is `Ann's bolt 2` for as long as it lasts, so that a command can name it."""
    taken = {getattr(each, "number", 1) for each in waiting_of(f, frozenset([use.key]), use.actor)}
    if taken:
        use.number = max(taken) + 1


def strongest(copies: tuple[StatusCopy, ...], strength: str) -> tuple[StatusCopy, ...]:
    """The copy with the highest first value, the newest among equals."""
    return (max(reversed(copies), key=lambda held: getattr(held, strength)),) if copies else ()
