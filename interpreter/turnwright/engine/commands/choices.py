"""Listing the actions that someone may take. Nothing here changes the fight."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from copy import copy
from itertools import islice

from turnwright.engine.commands.actions import new_deed
from turnwright.engine.commands.fields import Allowed, allowed, bindings_of
from turnwright.engine.commands.words import Words, in_quotes, quoted
from turnwright.engine.entrants import Located
from turnwright.engine.faults import Fault
from turnwright.engine.questions import ActionQuestion
from turnwright.engine.runtime.values import show, spend
from turnwright.engine.state import Deed, Fight
from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Action, Field
from turnwright_dsl.model.types import Sort

# The smallest legal number is always looked for this far. Any further search shares a few more tries for the action.
_NUMBERS_TRIED, _SPARE_TRIES = 100, 1_000
_STEPS_PER_TRY = 5
# A number that is still legal this far above its smallest is taken to have no end.
_ENDLESS = 2**16


def legal_deeds(f: Fight, question: ActionQuestion) -> Iterator[Deed]:
    """Every legal use of each action, but of a range of numbers only the smallest."""
    for key in question.actions:
        action = f.program.ruleset.actions[key]
        deed = new_deed(f, action, question)
        if f.program.possible[key](f, question.actor, question.trigger, question.free):
            search = _Search(f, deed, question.free)
            yield from islice(search.completions(action.parameters), f.program.limits.list_size)


class _Search:
    """Goes through the arguments of one action, which it writes into the deed as it goes."""

    def __init__(self, f: Fight, deed: Deed, free: bool) -> None:
        self._f, self._deed, self._free = f, deed, free
        self._tries, self._spare = 0, _SPARE_TRIES

    def completions(self, missing: list[Field]) -> Iterator[Deed]:
        f, deed = self._f, self._deed
        spend(f, _STEPS_PER_TRY)
        self._tries += 1
        if not missing:
            if f.program.legal[deed.key](f, deed.actor, deed, self._free):
                yield copy(deed)
            return
        parameter, slot = missing[0], f.program.layout.field(missing[0])
        domain = allowed(f, parameter, bindings_of(deed))
        if parameter.type.optional:
            setattr(deed, slot, None)
            yield from self.completions(missing[1:])
        for item in dict.fromkeys(domain.items or ()):
            if item is not None:
                setattr(deed, slot, item)
                yield from self.completions(missing[1:])
        if domain.items is None:
            yield from self._smallest_numbers(domain, missing)

    def _smallest_numbers(self, domain: Allowed, missing: list[Field]) -> Iterator[Deed]:
        """For each choice of the later arguments that are not numbers, the smallest number that makes it legal."""
        (parameter, *later), program = missing, self._f.program
        picks = [program.layout.field(each) for each in later if not is_open_number(each)]
        low = domain.low or 0
        listed: set[tuple[object, ...]] = set()
        for number in range(low, low + _NUMBERS_TRIED if domain.high is None else domain.high + 1):
            is_spare, tries = bool(listed) or number >= low + _NUMBERS_TRIED, self._tries
            if (listed and parameter not in program.opening_numbers) or (is_spare and self._spare <= 0):
                break
            setattr(self._deed, program.layout.field(parameter), number)
            found = [(each, tuple(getattr(each, slot) for slot in picks)) for each in self.completions(later)]
            self._spare -= is_spare * (self._tries - tries)
            yield from (each for each, picked in found if picked not in listed)
            listed.update(picked for _, picked in found)


def is_open_number(parameter: Field) -> bool:
    return parameter.type.numeric and not (parameter.domain and parameter.domain.items)


def opening_numbers(action: Action, reads: Reads) -> Iterator[Field]:
    """The numbers which, raised, may allow a later argument that was not allowed, as a longer reach does."""
    for place, number in enumerate(action.parameters):
        picks = [each for each in action.parameters[place + 1 :] if not is_open_number(each)]
        if not (picks and is_open_number(number)):
            continue
        lists = [each.domain.items for each in picks if each.domain and each.domain.items]
        rules = [*(each.condition for each in action.requirements), *(each.amount for each in action.costs)]
        for term in (*lists, *rules):
            read = {each.cause for each in reads.of(term, None)}
            if number in read and (term in lists or not read.isdisjoint(picks)):
                yield number


def first_deed(f: Fight, question: ActionQuestion) -> Deed | None:
    """The first action with the first value of each parameter, legal or not. None if a parameter has none."""
    deed = new_deed(f, f.program.ruleset.actions[question.actions[0]], question)
    for parameter in deed.action.parameters:
        domain = allowed(f, parameter, bindings_of(deed))
        values = (None,) if parameter.type.optional else (domain.low or 0,) if domain.items is None else domain.items
        if not values:
            return None
        setattr(deed, f.program.layout.field(parameter), values[0])
    return deed


def highest_legal(f: Fight, deed: Deed, parameter: Field, free: bool) -> int | None:
    """How far a legal deed's number can be raised, taking it that what is too dear stays too dear."""
    slot, trial = f.program.layout.field(parameter), copy(deed)
    fitting, legal = f.program.fitting[deed.key], f.program.legal[deed.key]

    def is_refused(number: int) -> bool:
        setattr(trial, slot, number)
        try:
            return not (fitting(f, deed.actor, trial) and legal(f, deed.actor, trial, free))
        except (Fault, ZeroDivisionError):
            return True

    low: int = getattr(deed, slot)
    high = allowed(f, parameter, bindings_of(deed)).high
    top = low + _ENDLESS if high is None else high
    return low + bisect_left(range(low + 1, top), True, key=is_refused) if is_refused(top) else high


def command_for(f: Fight, deed: Deed) -> str:
    """The command that takes exactly this action."""
    values = [getattr(deed, f.program.layout.field(each)) for each in deed.action.parameters]
    while values and values[-1] is None:
        values.pop()
    words: list[str] = []
    for parameter, value in reversed([*zip(deed.action.parameters, values, strict=False)]):
        word = quoted(show(value), last=not words)
        runs_on = words and not is_open_number(parameter) and _runs_on(f, deed, parameter, [word, *words])
        words.insert(0, in_quotes(show(value)) if runs_on else word)
    return " ".join([deed.action.name, *words])


def _runs_on(f: Fight, deed: Deed, parameter: Field, words: list[str]) -> bool:
    """Whether the first word would be read with the next, as `Goblin` before `1` is where there is a Goblin 1."""
    known: Mapping[str, object] = f.by_name
    if parameter.type.sort is not Sort.COMBATANT:
        known = allowed(f, parameter, bindings_of(deed)).by_name()
    command = Words(Located(" ".join(words)))
    return bool(command.take_one_of(known)) and command.unread != " ".join(words[1:])
