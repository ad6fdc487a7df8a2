"""Letting every side adapt to each version of an encounter, before a study judges the versions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from turnwright.combat.encounter import Encounter
from turnwright.simulation.adapting.answering import Exchange, answer_in_turn
from turnwright.simulation.adapting.arena import Arena
from turnwright.simulation.adapting.improving import BRISK, KNOWN_ONLY, Improver
from turnwright.simulation.adapting.trials import USUAL_FIGHTS, Trials
from turnwright.simulation.adapting.writing import found_tactics, playing_by
from turnwright.simulation.data import Adaptation
from turnwright.simulation.parallel import Workers


@dataclass
class Adapter:
    """Each version is searched alone, and then tries what the others found.

    So equal versions get equal tactics, and a lucky find in one is not taken for a difference in the rules.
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
                trials = Trials(Arena.of(encounter), workers, self.seed, min(self.fights, USUAL_FIGHTS))
                self._watch(trials, label)
                improvers = [Improver(trials, side) for side in encounter.file.sides]
                start = trials.arena.as_given
                for improver in improvers:
                    start = improver.spelt_out(start) if improver.unfair_lines else start
                self._searched[label] = improvers, answer_in_turn(improvers, start, BRISK)
        return [self._with_all_finds(label, workers) for label, _ in labelled]

    def _watch(self, trials: Trials, label: str | None) -> None:
        if status := self.status:
            trials.on_progress = lambda played: status(
                f"Adapting to {label or 'the rules as given'}: {played:,} fights"
            )

    def _with_all_finds(self, label: str | None, workers: Workers) -> tuple[Encounter, Adaptation]:
        improvers, exchange = self._searched[label]
        arena = improvers[0].trials.arena
        trials = replace(improvers[0].trials, workers=workers)
        everyone = [each for others, _ in self._searched.values() for each in others]
        informed = [each.informed_by(everyone, trials) for each in improvers]
        if len(self._searched) > 1 and (again := answer_in_turn(informed, exchange.profile, KNOWN_ONLY)).answers:
            is_open = again.settling == "settled" and exchange.settling == "unsettled"
            exchange = again._replace(settling="unsettled") if is_open else again
        tactics = found_tactics(arena, exchange.profile)
        return playing_by(arena.encounter, tactics), Adaptation(exchange.settling, tactics)
