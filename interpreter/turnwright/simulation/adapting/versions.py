"""Letting every side adapt to each version of an encounter, before a study judges the versions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from turnwright.combat.encounter import Encounter
from turnwright.simulation.adapting.arena import Arena
from turnwright.simulation.adapting.countering import Exchange, counter_in_turn
from turnwright.simulation.adapting.improving import BRISK, KNOWN_ONLY, Improver
from turnwright.simulation.adapting.trials import USUAL_FIGHTS, Trials
from turnwright.simulation.adapting.writing import found_rules, playing_by
from turnwright.simulation.data import Adaptation
from turnwright.simulation.parallel import Workers


@dataclass
class Adapter:
    """Each version is searched alone, and then tries what the others found.

    So equal versions get equal tactics, and a lucky find in one is less often taken for a difference in the rules.
    """

    seed: int
    fights: int
    status: Callable[[str], object] | None
    _searched: dict[str | None, tuple[list[Improver], Exchange]] = field(default_factory=dict)

    def adapt(
        self, labelled: Sequence[tuple[str | None, Encounter]], workers: Workers
    ) -> list[tuple[Encounter, Adaptation]]:
        for label, encounter in labelled:
            if label not in self._searched:
                self._searched[label] = self._search(label, encounter, workers)
        return [self._with_all_finds(label, workers) for label, _ in labelled]

    def _search(self, label: str | None, encounter: Encounter, workers: Workers) -> tuple[list[Improver], Exchange]:
        trials = Trials(Arena.of(encounter), workers, self.seed, min(self.fights, USUAL_FIGHTS))
        if status := self.status:
            trials.on_progress = lambda played: status(f"Adapting to {label or 'the rules'}: {played:,} fights")
        improvers = [Improver(trials, side) for side in encounter.file.sides]
        return improvers, counter_in_turn(improvers, [[each.fair_start] for each in improvers], BRISK)

    def _with_all_finds(self, label: str | None, workers: Workers) -> tuple[Encounter, Adaptation]:
        improvers, exchange = self._searched[label]
        trials, everyone = improvers[0].trials, [each for others, _ in self._searched.values() for each in others]
        if len(self._searched) > 1:
            again = replace(trials, workers=workers, seed=self.seed + 1)
            informed = [each.informed_by(everyone, again) for each in improvers]
            if (later := counter_in_turn(informed, exchange.mix, KNOWN_ONLY)).counters:
                is_open = (exchange.settling, later.settling) == ("unsettled", "settled")
                exchange = later._replace(settling="unsettled") if is_open else later
        found = found_rules(trials.arena, exchange.mix)
        return playing_by(trials.arena.encounter, found), Adaptation(exchange.settling, found)
