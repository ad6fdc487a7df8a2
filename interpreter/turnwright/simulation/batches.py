"""Playing a batch of seeds. This is what a worker runs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import EncounterFile
from turnwright.encounters.ruleset_checks import can_summon
from turnwright.engine.commands.lineup import line_up, tactics_key
from turnwright.engine.decisions.asking import RANDOM
from turnwright.engine.running import new_fight, play_out
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import Mode
from turnwright.engine.state.tally import TallyColumns, TallyTable
from turnwright.simulation.data import Replay
from turnwright.simulation.pickling import PicklableRules
from turnwright.simulation.tactics import Chooser, ChooserHost
from turnwright.simulation.tallies import CUT_OFF, DRAW, FAILED, STOPPED, WIN, FightResult, Tally, Totals, paired_sums
from turnwright.simulation.time_units import time_units
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.spelling import fold

_OUTCOMES = {"finished": DRAW, "stopped": STOPPED, "cut_off": CUT_OFF, None: FAILED}
_DURATION = re.compile(r"\b(for|until)\b", re.IGNORECASE)
_LONGEST_EXACT = 100_000


@dataclass(frozen=True)
class Variant:
    """One encounter of a study, in a form that can be sent to a worker. `label` tells it from any others."""

    picklable: PicklableRules
    file: EncounterFile
    choosers: Mapping[str, Chooser]
    label: str | None = None

    @property
    def encounter(self) -> Encounter:
        return Encounter(self.picklable.rules, self.file)

    def labelled_error(self, error: TurnwrightError) -> TurnwrightError:
        """The error, saying which variant cannot be set up."""
        start = f"with {self.label}, " if self.label else ""
        return TurnwrightError(*(replace(each, message=start + each.message) for each in error.diagnostics))


def play_batch(variants: Sequence[Variant], seeds: range) -> Totals:
    simulators = [Simulator(variant) for variant in variants]
    tallies, results = zip(*(simulator.tally(seeds) for simulator in simulators), strict=True)
    units = [[each.key for each in simulator.time_units] for simulator in simulators]
    return Totals(len(seeds), tallies, paired_sums(results, units) if len(simulators) > 1 else {})


class Simulator:
    """Plays one encounter over and over."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        encounter = variant.encounter
        self._setup = encounter.setup
        is_hosted = _needs_host(variant)
        in_play = None if is_hosted else _tactics_in_play(encounter)
        self._program = encounter.rules.program(Mode(events=False, hosted=is_hosted, tallies=True, tactics=in_play))
        self.time_units = time_units(self._program.ruleset, self._program.layout)
        self._lineup = line_up(self._program, self._setup.entrants, self._setup.shared_stats)
        self._tallies = TallyTable(TallyColumns(self._program.ruleset))

    def play(self, seed: int) -> tuple[Fight, TurnwrightError | None]:
        """The fight as it ended, and the error that ended it, if one did."""
        program, variant = self._program, self._variant
        host = ChooserHost(variant.file, variant.choosers, program.limits) if program.mode.hosted else Host()
        fight = new_fight(program, host, self._setup, seed)
        fight.lineup, fight.tallies = self._lineup, self._tallies
        try:
            play_out(fight)
        except TurnwrightError as error:
            return fight, error
        finally:
            program.close_tallies(fight)
        return fight, None

    def tally(self, seeds: range) -> tuple[Tally, list[FightResult]]:
        readers = [(attrgetter(each.slot), each.parts) for each in self.time_units]
        results: list[FightResult] = []
        firsts: dict[str, Replay] = {}
        joined: Counter[tuple[str, str]] = Counter()
        listed = 0 if self._lineup.has_crowds else len(self._setup.entrants)  # Those who are in every fight.
        for seed in seeds:
            fight, error = self.play(seed)
            # A value that is refused only on some dice would leave a comparison with just the fights that suit it.
            if error and self._variant.label and fight.setting_up and error.diagnostics[0].code == "bad-value":
                raise self._variant.labelled_error(error)
            for who in fight.everyone[listed:]:
                joined[who.name, who.side.name] += 1
            outcome = (WIN, fight.winner.name) if fight.winner else (_OUTCOMES[fight.outcome], "")
            results.append(FightResult(outcome, tuple([round((read(fight) or 0) * parts) for read, parts in readers])))
            if outcome[0] not in firsts:
                firsts[outcome[0]] = Replay(seed, fight.note, error.diagnostics if error else ())
        lengths = Counter((number, _rounded(each)) for result in results for number, each in enumerate(result.lengths))
        longest = max(zip((each.lengths for each in results), seeds, strict=True), key=lambda pair: pair[0])
        outcomes = Counter(each.outcome for each in results)
        return Tally(outcomes, lengths, dict(self._tallies), firsts, longest, joined), results


def _needs_host(variant: Variant) -> bool:
    """Whether more than the ruleset's tactics and the seed have a say."""
    file = variant.file
    return bool(variant.choosers or file.referee_rolls or file.referee_answers or times_a_status(file)) or any(
        each.script is not None
        or any((each.reactions, each.answers, each.rolls))
        or (each.tactics and fold(each.tactics.value) == RANDOM)
        for each in file.everyone
    )


def _tactics_in_play(encounter: Encounter) -> frozenset[str]:
    ruleset = encounter.rules.checked
    chosen = [each.tactics for each in encounter.file.combatants] + [None] * can_summon(ruleset)
    return frozenset(tactics_key(ruleset, each) for each in chosen)


def times_a_status(file: EncounterFile) -> bool:
    """Only with a host can a status be timed by any event."""
    return any(_DURATION.search(status.value) for each in file.combatants for status in each.statuses)


def _rounded(length: int) -> int:
    """A huge reading of a clock keeps four figures, so that the distribution cannot grow with the number of fights."""
    return length if abs(length) <= _LONGEST_EXACT else round(length, 4 - len(str(abs(length))))
