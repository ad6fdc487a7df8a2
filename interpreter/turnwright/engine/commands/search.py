"""Searching the arguments of one action for those that are legal. Nothing here changes the fight."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import chain
from math import isqrt
from typing import Any

from turnwright.engine.commands.actions import new_use
from turnwright.engine.commands.fields import bindings_of
from turnwright.engine.commands.interval_arithmetic import ANYTHING, Interval, IntervalEvaluator
from turnwright.engine.commands.refusals import paid_earlier
from turnwright.engine.runtime.values import spend
from turnwright.engine.state.errors import RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import ActionQuestion
from turnwright.engine.state.records import ActionUse
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Cost, Field
from turnwright_dsl.model.types import WHOLE

# Legal uses, with None wherever the search gave up on some arguments.
SearchResults = Iterator[ActionUse | None]
# The values that each number still to be chosen may have, in the order of trying.
Ranges = Mapping[Field, range]
_STEPS_PER_TRY = 5
_NARROW = 8  # numbers that are quicker to try than to reason about
# The search for one set of numbers gives up once it has used both of these.
_NUMBER_TRIES, _NUMBER_STEPS = 100, 10_000


def is_open_number(parameter: Field) -> bool:
    return parameter.type.numeric and not (parameter.domain and parameter.domain.items)


class ArgumentSearch:
    """Lists are gone through, and ranges of numbers are halved until interval arithmetic rules a half out.

    If it is `forgiving`, arguments with which a rule fails are given up on. Otherwise the fault is raised.
    """

    def __init__(self, f: Fight, question: ActionQuestion, key: str, *, forgiving: bool = False) -> None:
        self._f, self._question, self._free, self._forgiving = f, question, question.free, forgiving
        self.action = f.program.ruleset.actions[key]
        self._use = new_use(f, self.action, question)
        self._bindings = bindings_of(self._use)
        self._misses = 0  # since the last find
        self.most_misses = _NUMBER_TRIES + f.program.limits.list_size
        self._firsts: dict[object, ActionUse | None] = {}
        self._ordered: Callable[[Sequence[Any]], Iterator[Any]] = iter

    def results(self, ordered: Callable[[Sequence[Any]], Iterator[Any]] = iter) -> SearchResults:
        """Each legal choice from the parameters' lists, with the smallest numbers that make it legal."""
        self._ordered, self._misses = ordered, 0
        return self._guarded(self._if_possible())

    def first_in(self, use: ActionUse, ranges: Ranges) -> ActionUse | None:
        """The use with the first legal numbers in these ranges, if any are found. Those that fail are not legal."""
        slot = self._f.program.layout.field
        # The answer is often the same for every target in a crowd.
        case = (*ranges.items(), *(getattr(use, slot(each)) for each in self._deciding if each not in ranges))
        if case not in self._firsts:
            self._start_from(use)
            forgiving, self._forgiving = self._forgiving, True
            self._firsts[case] = next(filter(None, self._first_numbers(ranges)), None)
            self._forgiving = forgiving
        if (first := self._firsts[case]) is None:
            return None
        found = copy(use)
        for number in ranges:
            setattr(found, slot(number), getattr(first, slot(number)))
        return found

    @cached_property
    def _deciding(self) -> list[Field]:
        """The parameters whose values can have a bearing on what the others may be."""
        action, inputs = self.action, self._f.program.inputs
        domains = {each: each.domain.terms if each.domain else () for each in action.parameters}
        terms = [*(each.condition for each in action.requirements), *chain(*domains.values())]
        terms += [term for cost in action.costs for term in (cost.amount, cost.borrowing) if term]
        read = {key for term in terms for key in inputs[term][1]}
        return [each for each in domains if each.key in read or any(inputs[term][1] for term in domains[each])]

    def ranges_for(self, use: ActionUse, numbers: Sequence[Field]) -> Ranges:
        """What these numbers may be, with the use's other arguments as they are."""
        self._start_from(use)
        ranges: dict[Field, range] = {}
        for number in numbers:
            ranges[number] = self._range_of(number, ranges)
        return ranges

    def _start_from(self, use: ActionUse) -> None:
        for parameter in self.action.parameters:
            self._set(parameter, getattr(use, self._f.program.layout.field(parameter)))

    def _range_of(self, number: Field, ranges: Ranges) -> range:
        """All that a number's domain can allow. One with no end goes up to the limit `number`."""
        f, evaluator, domain = self._f, self._evaluator(ranges), number.domain

        def interval(end: t.Term | None, default: int) -> Interval:
            if end and not evaluator.is_determined(end, self._bindings):
                return evaluator.interval(end, self._bindings)
            value = f.program.read(f, end, self._bindings) if end else default
            return Interval(value, value)

        most = f.program.limits.number
        low, high = (domain.low, domain.high) if domain else (None, None)
        return range(int(max(interval(low, 0).low, -most)), int(min(interval(high, most).high, most)) + 1)

    def _guarded(self, results: SearchResults) -> SearchResults:
        try:
            yield from results
        except Exception:
            if not self._forgiving or self._f.steps_left < 0:
                raise
            with suppress(RuleError), locate_errors(self._f.program.limits):
                raise
            self._misses += 1
            yield None

    def _if_possible(self) -> SearchResults:
        f, question = self._f, self._question
        if f.program.may_be_legal[self.action.key](f, question.actor, question.trigger, self._free):
            yield from self._completions(self.action.parameters, {})

    def _completions(self, missing: Sequence[Field], ranges: Ranges) -> SearchResults:
        """Numbers are left as ranges until everything else is chosen."""
        if not missing:
            yield from self._first_numbers(ranges)
            return
        spend(self._f, _STEPS_PER_TRY)
        if self._misses and self._is_ruled_out(ranges, missing):
            self._misses += 1
            return
        parameter, *later = missing
        values: list[Any] = [None] if parameter.type.optional else []
        if is_open_number(parameter):
            values.append(self._range_of(parameter, ranges))
        elif (items := self._items(parameter, ranges)) is not None:
            values += [each for each in dict.fromkeys(items) if each is not None]
        else:
            yield from self._number_by_number(missing, ranges)
            return
        for value in self._ordered(values):
            if self._has_too_many_misses():
                yield None
                return
            self._set(parameter, value)
            yield from self._guarded(
                self._completions(later, {**ranges, parameter: value} if isinstance(value, range) else ranges)
            )

    def _has_too_many_misses(self) -> bool:
        return self._misses > self.most_misses

    def _has_tried_enough(self, tries: int, steps_before: int) -> bool:
        return tries > _NUMBER_TRIES and steps_before - self._f.steps_left > _NUMBER_STEPS

    def _items(self, parameter: Field, ranges: Ranges) -> Sequence[Any] | None:
        """Its list, without any `where` that needs the numbers. None if the rest of the list needs them too."""
        assert parameter.domain
        items, evaluator = parameter.domain.items, self._evaluator(ranges)
        while items and not evaluator.is_determined(items, self._bindings):
            items = items.items if isinstance(items, t.Query) and items.way == "where" else None
        return self._f.program.read(self._f, items, self._bindings) if items else None

    def _number_by_number(self, missing: Sequence[Field], ranges: Ranges) -> SearchResults:
        """For a list that is made from a number."""
        (number, values), *rest = ranges.items()
        slots = [self._f.program.layout.field(each) for each in missing if not is_open_number(each)]
        seen, is_out = set(), self._ruling_out(number, ranges, missing)
        steps_before, numbers = (
            self._f.steps_left,
            _unless_ruled_out(values, is_out) if self._ordered is iter else self._ordered(values),
        )
        for tries, value in enumerate(numbers):
            if self._has_too_many_misses() or self._has_tried_enough(tries, steps_before):
                yield None
                return
            if value is not None:
                self._set(number, value)
                for use in self._guarded(self._completions(missing, dict(rest))):
                    if (chosen := use and tuple(getattr(use, slot) for slot in slots)) not in seen:
                        seen.add(chosen)
                        yield use

    def _first_numbers(self, ranges: Ranges) -> SearchResults:
        steps_before = self._f.steps_left
        for tries, is_whole in enumerate(self._settings(ranges)):
            self._misses += 1
            for use in self._guarded(self._if_legal()) if is_whole else ():
                yield use
                if use:
                    self._misses = 0
                    return
            if self._has_tried_enough(tries, steps_before):
                yield None
                return

    def _settings(self, ranges: Ranges) -> Iterator[bool]:
        """Writes the numbers into the use in every way that may be legal. False marks work that wrote none."""
        if not ranges:
            yield True
            return
        (number, values), *rest = ranges.items()
        for value in _unless_ruled_out(values, self._ruling_out(number, ranges)):
            if value is None:
                yield False
            else:
                self._set(number, value)
                yield from self._settings(dict(rest))

    def _if_legal(self) -> SearchResults:
        f, use = self._f, self._use
        spend(f, _STEPS_PER_TRY)
        fits = not any(map(is_open_number, self.action.parameters)) or f.program.arguments_fit[use.key](
            f, use.actor, use
        )
        if fits and f.program.is_legal[use.key](f, use.actor, use, self._free):
            yield copy(use)

    def _set(self, parameter: Field, value: object) -> None:
        setattr(self._use, self._f.program.layout.field(parameter), value)

    def _evaluator(self, ranges: Ranges, missing: Sequence[Field] = ()) -> IntervalEvaluator:
        unchosen = {each.key: Interval(*sorted((values[0], values[-1]))) for each, values in ranges.items() if values}
        unchosen = {each.key: ANYTHING for each in (*missing, *ranges)} | unchosen
        evaluator = IntervalEvaluator(self._f, self._use, unchosen)
        for each in missing:
            if each.domain and each.type == WHOLE:
                unchosen[each.key] = evaluator.extent(each.domain, self._bindings)
        return evaluator

    def _ruling_out(self, number: Field, ranges: Ranges, missing: Sequence[Field] = ()) -> Callable[[range], bool]:
        return lambda part: self._is_ruled_out({**ranges, number: part}, missing)

    def _is_ruled_out(self, ranges: Ranges, missing: Sequence[Field]) -> bool:
        """Whether the rules surely refuse the use, whatever is chosen for the rest."""
        action = self.action
        spend(self._f, _STEPS_PER_TRY)
        if not all(ranges.values()):
            return True
        evaluator = self._evaluator(ranges, missing)
        given = [each for each in action.parameters if each not in missing]
        return (
            any(evaluator.interval(each.condition, self._bindings).high <= 0 for each in action.requirements)
            or (not self._free and any(self._is_unaffordable(each, evaluator) for each in action.costs))
            or any(self._is_outside(each, evaluator, ranges.get(each)) for each in given)
        )

    def _is_unaffordable(self, cost: Cost, evaluator: IntervalEvaluator) -> bool:
        f, bindings = self._f, self._bindings
        holder = evaluator.value(cost.owner, bindings) if cost.owner else f
        means = getattr(holder, f.program.layout.field(cost.pool)) - paid_earlier(f, holder, cost)
        loan = evaluator.interval(cost.borrowing, bindings).high if cost.borrowing else 0
        return bool(evaluator.interval(cost.amount, bindings).low > max(means + loan, 0))

    def _is_outside(self, parameter: Field, evaluator: IntervalEvaluator, values: range | None) -> bool:
        """Whether an argument is surely outside a domain that the numbers before it decide."""
        domain, bindings = parameter.domain, self._bindings
        value = getattr(self._use, self._f.program.layout.field(parameter))
        if domain is None or (values is None and value is None):
            return False
        items = domain.items
        while isinstance(items, t.Query) and items.way == "where" and not evaluator.is_determined(items, bindings):
            if evaluator.interval(items.body, {**bindings, items.variable: value}).high <= 0:
                return True
            items = items.items
        low, high = sorted((values[0], values[-1])) if values else (value, value)
        return bool(
            (domain.low and high < evaluator.interval(domain.low, bindings).low)
            or (domain.high and low > evaluator.interval(domain.high, bindings).high)
        )


def _unless_ruled_out(values: range, is_out: Callable[[range], bool]) -> Iterator[int | None]:
    """The numbers in order, with one None in place of each stretch that is ruled out."""
    yield from values[:1]
    waiting = [values[1:]]
    while waiting:
        part = waiting.pop()
        if not part[_NARROW:]:  # In a browser, a range may be too long for `len`.
            yield from part
        elif is_out(part):
            yield None
        else:
            # Halving the number of digits gets from a range with no end to the numbers in use in a few steps.
            start = min(values[0], values[-1]) - 1
            near, far = sorted((part[0] - start, part[-1] - start))
            middle = part.index(start + isqrt(near * far))
            waiting += [part[max(middle, 1) :], part[: max(middle, 1)]]
