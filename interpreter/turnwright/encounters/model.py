"""What an encounter file says, before it is matched to a ruleset."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from turnwright.engine.commands.given_dice import places_present
from turnwright.engine.runtime.values import show
from turnwright.engine.state.setup import Entrant, Located, Scalar, SharedStat
from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source
from turnwright_dsl.spelling import fold, in_decimals

_FINEST_SIMPLE = 10_000
SHARED_KEYS = {"side": "sides", "group": "groups", "fight": "fight"}  # where a file gives each level's values


@dataclass(frozen=True, kw_only=True)
class CombatantEntry(Entrant):
    """One combatant. `script` and `reactions` hold the commands for each turn or offer, or None if not given."""

    script: tuple[tuple[Located[str], ...], ...] | None = None
    reactions: tuple[tuple[Located[str], ...], ...] | None = None
    answers: tuple[Located[str], ...] = ()
    kind: Located[str] | None = None  # its `from`


class BestiaryFile(NamedTuple):
    """Its text, which cannot be understood without the rules, and the place that names it."""

    path: Path
    source: Source
    named: Located[str]


@dataclass(frozen=True)
class EncounterFile:
    source: Source
    title: str | None = None
    rules: Located[str] | None = None
    options: tuple[tuple[Located[str], Located[Scalar]], ...] = ()
    seed: int | None = None
    stop_after: tuple[Located[str], int] | None = None
    combatants: tuple[CombatantEntry, ...] = ()
    referee_rolls: tuple[Located[int], ...] = ()
    referee_answers: tuple[Located[str], ...] = ()
    latecomers: tuple[CombatantEntry, ...] = ()  # only their scripts, rolls and answers
    shared_stats: tuple[SharedStat, ...] = ()
    maybe_templates: tuple[str, ...] = ()  # the levels of those that stand under an anchor
    has_includes: bool = False
    bestiary_files: tuple[BestiaryFile, ...] = ()
    bestiary: Mapping[str, object] = field(default_factory=dict, hash=False)  # as a fight keeps it, once it is read
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def everyone(self) -> tuple[CombatantEntry, ...]:
        return self.combatants + self.latecomers

    @property
    def sides(self) -> list[str]:
        """In the order in which they are first named, and as they are first spelt."""
        spellings: dict[str, str] = {}
        for side in (each.side or each.name.value for each in self.combatants):
            spellings.setdefault(fold(side), side)
        return list(spellings.values())


def unscripted(file: EncounterFile) -> EncounterFile:
    """With everything left to tactics and the seed."""
    entries = tuple(replace(each, script=None, reactions=None, rolls=(), answers=()) for each in file.combatants)
    return replace(file, combatants=entries, referee_rolls=(), referee_answers=(), latecomers=())


def as_rolled(entries: tuple[CombatantEntry, ...], seed: int, limits: Limits) -> tuple[CombatantEntry, ...]:
    """Those who turn up with this seed, as if each had been listed. Their stats' dice give what they did before."""
    return tuple(replace(entries[place], crowd=None) for place in places_present(entries, seed, limits))


def as_scalar(value: object) -> Scalar:
    """A value as an encounter would give it."""
    if isinstance(value, float) and isfinite(value):
        value = fraction_of(value)
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else in_decimals(value)
    return value if isinstance(value, int) else str(value) if isinstance(value, float) else show(value)


def fraction_of(number: float) -> Fraction:
    """The simple fraction that a float is the nearest to, or else its digits as they stand."""
    simple = Fraction(number).limit_denominator(_FINEST_SIMPLE)
    return simple if float(simple) == number else Fraction(repr(number))
