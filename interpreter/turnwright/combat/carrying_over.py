"""Which values and statuses outlast a fight, as far as the rules alone can tell."""

from collections.abc import Iterable, Iterator

from turnwright_dsl.model import steps as s
from turnwright_dsl.model.reads import Cause, Reads, has_chance
from turnwright_dsl.model.rules import Field, Hook, Status, Watch
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.terms import Part, Term
from turnwright_dsl.trees import children, descendants


class CarryingOver:
    """`vital` values decide who falls, and always carry over. `fleeting` ones belong to one fight's timing."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._reads = Reads()
        self.vital = {each for _, root in ruleset.roots for each in self._deciding_a_fall(root)}
        self.fleeting = self._timing(ruleset) - self.vital
        written = {part.field for part in ruleset.parts if isinstance(part, s.Store)}
        written |= {cost.pool for action in ruleset.actions.values() for cost in action.costs}
        self._add_derived([each for each in ruleset.fields.values() if each not in written | self.vital])
        unprompted = _with_effects((*ruleset.flow, *ruleset.hooks, *ruleset.watches))
        self._ending = {key for part in unprompted if isinstance(part, s.Remove) for key in part.held.type.members}

    def lasts(self, status: Status) -> bool:
        """Whether it stays until somebody does something about it."""
        return not status.lasts and status.key not in self._ending

    def _timing(self, ruleset: Ruleset) -> set[Field]:
        """What is reset, dealt, or changed by the mere passing of time, and what gives a place in the order."""
        timed = [each for each in ruleset.hooks if each.holder is None and _marks_time(each)]
        found = {part.field for part in _with_effects((*ruleset.flow, *timed)) if isinstance(part, s.Store | s.Reset)}
        found |= {each for each in ruleset.fields.values() if each.is_pile}
        found |= {each for each in self._fields_read(ruleset.flow) if each.starts and has_chance(each.starts)}
        moved = {part.field for part in ruleset.parts if isinstance(part, s.Store) and part.field.keyword == "stat"}
        return found | (moved & self._fields_read(ruleset.blocks))

    def _add_derived(self, unwritten: list[Field]) -> None:
        """A value that is only worked out from a fleeting one, or from who else is there, is worked out again."""
        causes = {each: self._causes([each.starts]) for each in unwritten if each.starts}
        passing: set[Cause] = {"roster", "moment", *self.fleeting}
        while more := {each for each, read in causes.items() if each not in passing and read & passing}:
            passing |= more
            self.fleeting |= more

    def _deciding_a_fall(self, root: Part) -> Iterator[Field]:
        for part in descendants(root, Part):
            is_test = isinstance(part, Watch | Hook | s.Branch | s.Loop)
            if is_test and any(isinstance(each, s.Retire) for each in descendants(part, Part)):
                yield from self._fields_read(children(part, Term))

    def _fields_read(self, parts: Iterable[Part]) -> set[Field]:
        return {each for each in self._causes(parts) if isinstance(each, Field)}

    def _causes(self, parts: Iterable[Part]) -> set[Cause]:
        found: set[Cause] = set()
        for part in parts:
            if isinstance(part, Term):
                found.update(each.cause for each in self._reads.of(part, None))
            else:
                found |= self._causes(children(part, Part))
        return found


def _marks_time(hook: Hook) -> bool:
    return hook.event.sort in ("scope", "turn") or hook.event.edge == "joins"


def _with_effects(roots: Iterable[Part]) -> Iterator[Part]:
    """All that is in these parts, and in the effects that they apply."""
    waiting, seen = list(roots), set()
    while waiting:
        for part in descendants(waiting.pop(), Part):
            yield part
            if isinstance(part, s.Apply) and part.status not in seen:
                seen.add(part.status)
                waiting += part.status.steps
