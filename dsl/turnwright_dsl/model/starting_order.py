"""The order in which stored values start and reset, and in which their bounds first apply."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from turnwright_dsl.model.reads import Reads
from turnwright_dsl.model.rules import Field, Hook
from turnwright_dsl.model.terms import Term

_MOST_PASSES = 8


class StartingOrder:
    """`fields` are in order of declaration, except that each follows those that its start reads, and their bounds.

    `bounded_after` has, for each, the fields whose bounds can apply once it has started. A bound may be made from a
    value that starts from the bounded one, and then it waits for that.
    """

    def __init__(self, fields: Iterable[Field], reads: Reads) -> None:
        self._places, self._reads = {field: place for place, field in enumerate(fields)}, reads
        self._all_needs = {field: self._fields_read(reads, _for_start(field)) for field in self._places}
        self._for_bounds = {field: self._fields_read(reads, field.bounds) for field in self._places}
        # A modifier can close a cycle, and then the start does not wait for what that modifier reads.
        unmodified = Reads(with_modifiers=False)
        self._for_start: dict[Field, list[Field]] = {}
        for field, needs in self._all_needs.items():
            plain = self._fields_read(unmodified, _for_start(field))
            self._for_start[field] = [each for each in needs if each in plain or field not in self._dependencies(each)]
        self.has_cycles = self._for_start != self._all_needs
        self._in_progress: set[Field] = set()
        self._bounds_seen: set[Field] = set()
        self.bounded_after: dict[Field, list[Field]] = {}
        for field in self._places:
            self._start(field)
        self.fields = list(self.bounded_after)
        self._place_bounds()

    def is_independent(self, field: Field) -> bool:
        """Whether its start and its range read no other field."""
        return not self._for_start[field]

    def fields_needed_by(self, terms: Iterable[Term]) -> frozenset[str]:
        """The keys of the fields that must have started before these terms can be read."""
        return frozenset(
            each.key for read in self._fields_read(self._reads, terms) for each in self._dependencies(read)
        )

    @cached_property
    def made_from(self) -> dict[str, frozenset[str]]:
        """For each field's key, that key and those of all that go into its start."""
        needs = {each: self._fields_read(self._reads, [each.starts] if each.starts else []) for each in self._places}
        return {field.key: frozenset(each.key for each in (field, *_reachable(field, needs))) for field in needs}

    def _dependencies(self, field: Field) -> set[Field]:
        return _reachable(field, self._all_needs)

    def _fields_read(self, reads: Reads, terms: Iterable[Term]) -> list[Field]:
        return _fields_among((each.cause for term in terms for each in reads.of(term, None)), self._places)

    def _start(self, field: Field) -> None:
        if field not in self.bounded_after and field not in self._in_progress:
            self._in_progress.add(field)
            for other in self._for_start[field]:
                self._start_with_bounds(other)
            self._in_progress.remove(field)
            self.bounded_after[field] = []

    def _start_with_bounds(self, field: Field) -> None:
        self._start(field)
        if field not in self._bounds_seen:
            self._bounds_seen.add(field)
            for other in self._for_bounds[field]:
                if self._in_progress.isdisjoint(_reachable(other, self._for_start)):
                    self._start_with_bounds(other)

    def _place_bounds(self) -> None:
        """Each applies once all that it is made from has started, and after the bounds of those."""
        positions = {field: position for position, field in enumerate(self.fields)}
        needs = {field: _reachable(field, self._for_bounds) for field in self.fields if field.bounds}
        cycles: dict[frozenset[Field], list[Field]] = {}
        for field in sorted(needs, key=lambda each: len(needs[each])):
            cycles.setdefault(frozenset(needs[field]), []).append(field)
        for needed, cycle in cycles.items():
            # Where bounds are made from one another, each pass carries a change one link further.
            passes = min(len(cycle), _MOST_PASSES)
            self.bounded_after[max(needed, key=positions.__getitem__)] += cycle * passes
            if any(each.is_pile for each in needed):
                self.bounded_after[self.fields[-1]] += cycle * passes  # A later start may have drawn from it.


def in_resetting_order(resets: Mapping[Field, list[Hook]], fields: Iterable[Field]) -> list[Hook]:
    """A value resets after those that its start and its bounds are made from."""
    reads, fields = Reads(), list(fields)

    def needs(field: Field) -> Iterator[object]:
        terms = [*field.bounds, *([field.starts] if field.starts and field in resets else [])]
        return (read.cause for term in terms for read in reads.of(term, None))

    ordered = in_dependency_order([*resets, *(each for each in fields if each not in resets)], needs)
    return [hook for field in ordered for hook in resets.get(field, ())]


def in_dependency_order(fields: Iterable[Field], needs: Callable[[Field], Iterable[object]]) -> list[Field]:
    """The fields in the order given, except that each follows the ones that it needs."""
    places = {field: place for place, field in enumerate(fields)}
    ordered: list[Field] = []
    seen: set[Field] = set()

    def visit(field: Field) -> None:
        if field not in seen:
            seen.add(field)
            for other in _fields_among(needs(field), places):
                visit(other)
            ordered.append(field)

    for field in places:
        visit(field)
    return ordered


def _fields_among(causes: Iterable[object], places: Mapping[Field, int]) -> list[Field]:
    return sorted({each for each in causes if isinstance(each, Field) and each in places}, key=places.__getitem__)


def _for_start(field: Field) -> list[Term]:
    return [*([field.starts] if field.starts else []), *(field.domain.terms if field.domain else [])]


def _reachable(field: Field, links: Mapping[Field, list[Field]]) -> set[Field]:
    found, waiting = {field}, [field]
    while waiting:
        fresh = set(links[waiting.pop()]) - found
        found |= fresh
        waiting += fresh
    return found
