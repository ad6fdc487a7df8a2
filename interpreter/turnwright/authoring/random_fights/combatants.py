"""Combatants for a ruleset that comes with none: those of its sample encounter, or ones made up to fit it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

from turnwright import bundled
from turnwright.combat.encounter import Encounter, load_encounter
from turnwright.encounters.model import CombatantEntry, as_scalar
from turnwright.engine.commands.words import quoted
from turnwright.engine.running import blank_fight
from turnwright.engine.runtime.values import show
from turnwright.engine.state.errors import locate_errors
from turnwright.engine.state.fight import Host
from turnwright.engine.state.program import Mode
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.setup import Located, Scalar
from turnwright.rules import Rules
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.model import terms as t
from turnwright_dsl.model.rules import Field
from turnwright_dsl.model.types import Sort
from turnwright_dsl.trees import descendants

_NAMES = ("Ash", "Birch", "Cedar", "Dogwood", "Elm")
_SIDES = ("east", "west")
# How far above its least value a number may be, in one fight. Narrow spreads bring ties, and wide ones extremes.
_SPREADS = (2, 6, 6, 12, 12, 45)
_OPTIONAL_STATS = 0.4
_WITH_STATUS = 0.3
_IN_A_GROUP = 0.6
_PARTS = (1, 1, 2, 3)  # what an exact number is counted in: ones, halves or thirds
_CONSTANT_TERMS = (t.Constant, t.Operation)


def is_playable(rules: Rules) -> bool:
    """Rules with no flow are a part, for other files to extend."""
    return bool(rules.checked.blocks or rules.checked.scopes)


def sample_for(rules: Rules) -> Encounter | None:
    """The nearest encounter that fits these rules: the one named after their file, or after a file that they extend."""
    for path in _sample_paths(rules):
        with suppress(TurnwrightError):
            encounter = load_encounter(path, rules=rules)
            encounter.check()
            return encounter
    return None


def _sample_paths(rules: Rules) -> Iterator[Path]:
    for layer in reversed(rules.checked.layer.lineage()):
        if layer.path:
            is_bundled = layer.path.resolve() in map(Path.resolve, bundled.rulesets().values())
            path = bundled.examples().get(layer.path.stem) if is_bundled else layer.path.with_suffix(".yaml")
            if path and path.is_file():
                yield path


class CombatantGenerator:
    """Makes up combatants. The rules may still refuse one, since a stat's range can depend on other stats."""

    def __init__(self, rules: Rules, random: Random) -> None:
        self.rules = rules
        self._ruleset = rules.checked
        self._random = random
        self._fight = blank_fight(rules.program(Mode(events=False)), Host(), Randomness(0))

    def minimal_teams(self, size: int) -> tuple[CombatantEntry, ...]:
        """So many a side, with only the stats that must be given."""
        required = [field for field in self._ruleset.fields.values() if field.starts is None]
        return tuple(self._entry(number, required, _SPREADS[1]) for number in range(size * len(_SIDES)))

    def random_lineup(self) -> tuple[CombatantEntry, ...]:
        random, spread = self._random, self._random.choice(_SPREADS)
        stats = [each for each in self._ruleset.fields.values() if each.level == "combatant"]
        given = [
            each
            for each in stats
            if each.starts is None or (each.keyword == "stat" and not each.hidden and random.random() < _OPTIONAL_STATS)
        ]
        entries = tuple(self._entry(number, given, spread) for number in range(random.randint(2, len(_NAMES))))
        return tuple(map(self._with_random_group, entries)) if self._ruleset.has_groups else entries

    def _with_random_group(self, entry: CombatantEntry) -> CombatantEntry:
        return replace(entry, group=f"{entry.side} band") if self._random.random() < _IN_A_GROUP else entry

    def with_random_status(self, entry: CombatantEntry) -> CombatantEntry:
        """Perhaps with one more status, such as a referee might give."""
        statuses = [each for each in self._ruleset.statuses.values() if not each.is_effect]
        if not statuses or self._random.random() >= _WITH_STATUS:
            return entry
        status = self._random.choice(statuses)
        values = [self._value(each, _SPREADS[0]) for each in status.parameters]
        if None in values:
            return entry
        text = " ".join([status.name, *(quoted(show(value), last=False) for value in values)])
        return replace(entry, statuses=(*entry.statuses, Located(text)))

    def _entry(self, number: int, fields: list[Field], spread: int) -> CombatantEntry:
        values = ((field.name, self._value(field, spread)) for field in fields)
        stats = tuple((Located(name), Located(value)) for name, value in values if value is not None)
        return CombatantEntry(name=Located(_NAMES[number]), side=_SIDES[number % len(_SIDES)], stats=stats)

    def _value(self, field: Field, spread: int) -> Scalar | None:
        """None where there is no telling what the rules would take."""
        domain = field.domain
        if field.type.item:
            return None
        if domain and domain.items:
            items = self._fixed(domain.items)
            return as_scalar(self._random.choice(items)) if isinstance(items, tuple) and items else None
        if field.type.numeric:
            low, high = (self._fixed(domain.low), self._fixed(domain.high)) if domain else (None, None)
            least = low if isinstance(low, int) else 1
            most = max(least, high) if isinstance(high, int) else least + spread
            parts = self._random.choice(_PARTS) if field.type.sort is Sort.FRACTION else 1
            return as_scalar(Fraction(self._random.randint(least * parts, most * parts), parts))
        return self._random.random() < 0.5 if field.type.sort is Sort.TRUTH else None

    def _fixed(self, term: t.Term | None) -> object:
        """The value of a term that reads nothing from the fight."""
        if term is None or not all(isinstance(each, _CONSTANT_TERMS) for each in descendants(term, t.Term)):
            return None
        with suppress(TurnwrightError), locate_errors(self._ruleset.limits):
            return self._fight.program.read(self._fight, term, {})
        return None
