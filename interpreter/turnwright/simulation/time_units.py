"""The units in which a fight's length is measured: each scope, an outermost clock, and turns."""

from typing import NamedTuple

from turnwright.engine.running import outermost_clocks
from turnwright.engine.state.layout import Layout
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.types import Sort
from turnwright_dsl.spelling import plural_of

_TURN = "turn"
# Sums of fractions grow without bound, so an exact clock is read in this many parts.
_PARTS_OF_EXACT = 100


class TimeUnit(NamedTuple):
    """`slot` is the fight's attribute that holds its length so far. Lengths are tallied in whole `parts` of one."""

    key: str
    name: str
    slot: str
    parts: int = 1

    @property
    def plural(self) -> str:
        return plural_of(self.name)


def time_units(ruleset: Ruleset, layout: Layout) -> list[TimeUnit]:
    """The first is the one that people at the table would use: the outermost that can go on for ever."""
    outermost, scopes = outermost_clocks(ruleset), ruleset.scopes
    clocks = [block.clock for block in ruleset.blocks if block.clock and block.clock.value.type.numeric]
    found = [TimeUnit(key, scope.name, layout.starts(key)) for key, scope in scopes.items()]
    exact = {each.key for each in clocks if each.value.type.sort is Sort.FRACTION}
    found += [
        TimeUnit(each.key, each.name, layout.coordinates[each.key].value, _PARTS_OF_EXACT if each.key in exact else 1)
        for each in clocks
        if each.key in outermost
    ]
    found = list(dict.fromkeys([*found, TimeUnit(_TURN, _TURN, layout.starts(_TURN))]))

    def rank(each: TimeUnit) -> tuple[bool, bool, bool]:
        scope = scopes.get(each.key)
        return each.key not in outermost, bool(scope and scope.items), bool(scope and scope.condition)

    return sorted(found, key=rank)
