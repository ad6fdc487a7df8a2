"""The built-in `random` tactics. They can make any legal move, and leave the dice alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import prod
from random import Random
from typing import TypeVar

from turnwright.engine.commands import choices
from turnwright.engine.commands.fields import allowed_values, bindings_of
from turnwright.engine.commands.search import ArgumentSearch, is_open_number
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import ActionQuestion
from turnwright.engine.state.records import ActionUse

_Option = TypeVar("_Option")
_MOST_LISTED = 1_000  # combinations of several arguments
# Of a range with no end, most picks are among the first few numbers, and each doubling of that is a quarter as likely.
_USUAL_NUMBERS, _CHANCE_OF_DOUBLING = 20, 0.25


def _generator(f: Fight, purpose: str = "") -> Random:
    return Random(f"{f.randomness.seed}/whim {f.random_choices}{purpose}")


def random_choice(f: Fight, options: Sequence[_Option]) -> _Option:
    f.random_choices += 1
    return options[int(_generator(f).random() * len(options))]


def random_number(f: Fight, low: int, high: int | None) -> int:
    f.random_choices += 1
    return _number(f, _generator(f), low, high)


def _number(f: Fight, generator: Random, low: int, high: int | None) -> int:
    share = generator.random()
    if high is not None:
        return low + int(share * (high - low + 1))
    width = _USUAL_NUMBERS
    while generator.random() < _CHANCE_OF_DOUBLING:
        width *= 2
    return min(low + int(share * width), f.program.limits.number)


def random_use(f: Fight, question: ActionQuestion) -> ActionUse | None:
    """Picks evenly among the legal actions and passing, then among that action's arguments."""
    options: list[Sequence[ActionUse | None]] = [] if question.required else [[None]]
    options += filter(None, (_uses(f, question, key) for key in question.actions))
    use = random_choice(f, random_choice(f, options)) if options else choices.forced_use(f, question)
    return use and _with_random_numbers(f, ArgumentSearch(f, question, use.key), use)


def _uses(f: Fight, question: ActionQuestion, key: str) -> list[ActionUse]:
    """Every legal use of an action or, where there may be too many to list, one found in a random order."""
    search, uses = ArgumentSearch(f, question, key), []
    if not _has_too_many_uses(f, question, key):
        results = list(choices.uses_in_order(f, search))
        uses = list(filter(None, results))
        if len(uses) == len(results):
            return uses
    found = next(filter(None, search.results(partial(_shuffled, f, _generator(f, f" {key}")))), None)
    return [found] if found else uses


def _has_too_many_uses(f: Fight, question: ActionQuestion, key: str) -> bool:
    """Judged by the lengths of the lists as they are for one legal use."""
    lists = [each for each in f.program.ruleset.actions[key].parameters if not is_open_number(each)]
    if len(lists) < 2:
        return False
    for use in ArgumentSearch(f, question, key).results():
        return (
            not use or prod(len(allowed_values(f, each, bindings_of(use)).items or ()) for each in lists) > _MOST_LISTED
        )
    return False


def _shuffled(f: Fight, generator: Random, options: Sequence[_Option]) -> Iterator[_Option]:
    """A shuffle that does only as much work as is asked for."""
    moved: dict[int, int] = {}
    is_endless = isinstance(options, range) and options.stop > f.program.limits.number
    count = options.stop - options.start if isinstance(options, range) else len(options)  # `len` may have 32 bits.
    for place in range(count):
        other = min(_number(f, generator, place, None if is_endless else count - 1), count - 1)
        yield options[moved.get(other, other)]
        moved[other] = moved.get(place, place)


def _with_random_numbers(f: Fight, search: ArgumentSearch, use: ActionUse) -> ActionUse:
    """Each number in turn moves to the first legal one from a random place between its least and its greatest."""
    slots = {each: f.program.layout.field(each) for each in use.action.parameters if is_open_number(each)}
    numbers = [each for each, slot in slots.items() if getattr(use, slot) is not None]
    for place, number in enumerate(numbers):
        own, *later = search.ranges_for(use, numbers[place:]).items()
        least = search.first_in(use, dict([own, *later])) or use
        high = choices.highest_legal(f, search, least, number, dict(later))
        start = _number(f, _generator(f, f" number {place}"), getattr(least, slots[number]), high)
        use = search.first_in(least, {number: range(start, own[1].stop), **dict(later)}) or least
    return use
