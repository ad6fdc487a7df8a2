"""A playtest from start to finish."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from statistics import mode

from turnwright.combat.encounter import Encounter, load_encounter
from turnwright.engine.runtime.values import plain
from turnwright.playtesting import figures
from turnwright.playtesting.data import BestPlay, SideWorth, Timing
from turnwright.playtesting.exploits import exploits_of, rules_name, without_repeats
from turnwright.playtesting.improvements import measure_improvement
from turnwright.playtesting.results import Playtest
from turnwright.playtesting.timing import measure_timing
from turnwright.playtesting.worth import measure_worth
from turnwright.rules import FileName
from turnwright.simulation.adapting.arena import Arena, Mix, Part, Profile, Standing
from turnwright.simulation.adapting.countering import counter_in_turn
from turnwright.simulation.adapting.improving import BRISK, THOROUGH, Improver
from turnwright.simulation.adapting.trials import USUAL_FIGHTS, Trials
from turnwright.simulation.adapting.writing import found_rules, unmixed
from turnwright.simulation.parallel import Workers, open_workers
from turnwright.simulation.studies import SimulationInterrupted, check_counts
from turnwright.simulation.variants import side_named

# Of the search for exploits, for each of the fights that measure a result.
_PROMPTS, _PROMPTS_FOR_ONE_SIDE = 30, 5
_FEWEST_PROMPTS = 3_000
_FEWEST_WINS = 0.05  # for there to be any to lose
_EVEN_ENOUGH, _NOTABLE = 0.9, 0.05
_HURRIED_FIGHTS = 200


def playtest(
    encounter: Encounter | FileName,
    side: str | None = None,
    *,
    fights: int = USUAL_FIGHTS,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    status: Callable[[str], object] | None = None,
) -> Playtest:
    """Find what a clever player would do. The result depends on the seed alone, however the work is shared out."""
    check_counts(fights, jobs)
    loaded = encounter if isinstance(encounter, Encounter) else load_encounter(encounter)
    loaded.check()
    chosen, arena = side and side_named(loaded.file, side), Arena.of(loaded)
    with open_workers(jobs, executor) as workers:
        session = _Session(loaded, Trials(arena, workers, loaded.seed_or(seed), fights), chosen or None, status)
        try:
            session.run()
        except KeyboardInterrupt:
            raise SimulationInterrupted(session.interrupted()) from None
    return replace(session.report, played=session.trials.played)


class _Session:
    """`report` grows as each part is done, so that there is always one to give."""

    def __init__(self, given: Encounter, trials: Trials, side: str | None, status: Callable[[str], object] | None):
        self.trials, self._arena, self._status = trials, trials.arena, status or (lambda _: None)
        self._sides = [side] if side else self._arena.file.sides
        self._improvers = [Improver(trials, each, self._note_gain) for each in self._sides]
        self._doing = self._best_so_far = ""
        self._unmeasured: tuple[Improver, Profile] | None = None
        self._bests: dict[str, Profile] = {}
        trials.on_progress = lambda played: self._status(f"{self._doing}: {played:,} fights{self._best_so_far}")
        self.report = Playtest(
            title=given.file.title or given.file.source.name,
            rules=given.rules.title,
            options={name: plain(value) for name, value in given.rules.options.items()},
            seed=trials.seed,
            side=side,
            fights=trials.fights,
            had_scripts=given.file != self._arena.file,
            most_turns=self._arena.most_turns,
            given=given,
        )

    def _begin(self, doing: str) -> None:
        self._doing, self._best_so_far = doing, ""
        self._status(doing)

    def _note_gain(self, improver: Improver, profile: Profile, win_rate: float) -> None:
        newest = next((line for lines in improver.own_part(profile) for line in lines or ()), None)
        self._best_so_far = f"; best so far about {win_rate:.0%}" + (f", opening with `{newest}`" if newest else "")
        if improver.side not in self._bests:
            self._unmeasured = improver, profile

    def run(self) -> None:
        arena, trials = self._arena, self.trials
        self._begin("Playing as given")
        [as_given] = trials.measure([arena.as_given], self._sides[0])
        self.report = replace(self.report, as_given=figures.odds(as_given, arena.file.sides))
        self._find_exploits()
        for improver in self._improvers:
            self._begin(f"Improving {improver.side}")
            self._measure_improvement(improver, improver.improve(arena.as_given, THOROUGH))
        if self.report.side or not any(each.after.value for each in self.report.improvements):
            return
        mix, standing = self._let_them_counter()
        self._measure_worth(mix, standing)
        self._begin("Measuring timing")
        is_even = _FEWEST_WINS <= max(standing.winners[each] for each in self._sides) / standing.fights <= _EVEN_ENOUGH
        trials.face(mix if is_even else ())
        self.report = replace(self.report, timing=Timing("best" if is_even else "given", measure_timing(trials)))

    def _find_exploits(self) -> None:
        self._begin("Looking for exploits")
        trials, name = self.trials, rules_name(self._arena.picklable.rules)
        prompts = max(_FEWEST_PROMPTS, trials.fights * (_PROMPTS_FOR_ONE_SIDE if self.report.side else _PROMPTS))
        tasks = [partial(exploits_of, self._arena, side, trials.seed, prompts, name) for side in self._sides]
        found = [each for exploits in trials.workers.results(tasks) for each in exploits]
        self.report = replace(self.report, exploits=without_repeats(found))

    def _measure_improvement(self, improver: Improver, best: Profile) -> None:
        improvement = measure_improvement(improver, best)
        self._bests[improver.side], self._unmeasured = best if improvement.tactics else self._arena.as_given, None
        latest = found_rules(self._arena, unmixed(self._arena, self._all_bests()))
        self.report = replace(self.report, improvements=(*self.report.improvements, improvement), found=latest)

    def _all_bests(self) -> Profile:
        profile = self._arena.as_given
        for improver in (each for each in self._improvers if each.side in self._bests):
            profile = improver.with_part(profile, improver.own_part(self._bests[improver.side]))
        return profile

    def _let_them_counter(self) -> tuple[Mix, Standing]:
        parts = [[each.fair_start, each.own_part(self._bests[each.side])] for each in self._improvers]
        exchange = counter_in_turn(self._improvers, parts, BRISK, lambda side: self._begin(f"Countering for {side}"))
        [standing] = self.trials.measure([self._arena.as_given], "")
        is_as_before = exchange.mix == unmixed(self._arena, self._all_bests())
        found = self.report.found if is_as_before else found_rules(self._arena, exchange.mix, "best")
        best = BestPlay(exchange.settling, figures.odds(standing, self._sides), found.tactics, exchange.counters)
        self.report = replace(self.report, best_play=best, found=found)
        return exchange.mix, standing

    def _measure_worth(self, mix: Mix, standing: Standing) -> None:
        for number, (improver, improvement) in enumerate(zip(self._improvers, self.report.improvements, strict=True)):
            self._begin(f"Forbidding each action to {improver.side}")
            if standing.winners[improver.side] >= _FEWEST_WINS * standing.fights:
                self.trials.face(mix)
                part = self._searched_again(improver, mode(mix[number]))
                worth = self._with_any_counter(*measure_worth(improver, part, "best"))
            elif improvement.after.value >= _FEWEST_WINS:
                self.trials.face(())
                worth, _ = measure_worth(improver, improver.own_part(self._bests[improver.side]), "given")
            else:
                continue
            self.report = replace(self.report, worth=(*self.report.worth, worth))
        seen = {key for each in self._improvers for key in each.actions}
        unseen = (each.name for each in self._arena.picklable.rules.checked.actions.values() if each.key not in seen)
        self.report = replace(self.report, never_legal=tuple(unseen))

    def _searched_again(self, improver: Improver, part: Part) -> Part:
        """No action may be called useless against tactics that it was never tried against."""
        if self.report.best_play and self.report.best_play.settling != "unsettled":
            return part
        return improver.own_part(improver.improve(improver.with_part(self._arena.as_given, part), BRISK))

    def _with_any_counter(self, worth: SideWorth, profile: Profile) -> SideWorth:
        """Forbidding an action can lead the search to better tactics than any that it had."""
        best = self.report.best_play
        assert best
        bar = best.odds.wins[worth.side].high + _NOTABLE
        if any(rate and rate.low > bar for rate in (worth.win_rate, *(each.without for each in worth.actions))):
            self.report = replace(self.report, best_play=replace(best, settling="unsettled"))
        if worth.win_rate.low <= bar:
            return worth
        return replace(worth, counter=found_rules(self._arena, unmixed(self._arena, profile), "counter of").tactics)

    def interrupted(self) -> Playtest:
        """The best lines so far are measured in haste, in this process."""
        trials = self.trials
        if self._unmeasured:
            trials.workers, trials.on_progress, trials.fights = Workers(), None, min(trials.fights, _HURRIED_FIGHTS)
            self._measure_improvement(*self._unmeasured)
        return replace(self.report, played=trials.played, interrupted=True)
