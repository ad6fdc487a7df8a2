"""The three questions that simulation answers: what happens, what a change does, and what a value is worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from turnwright.combat.encounter import Encounter, load_encounter, under_rules
from turnwright.engine.runtime.values import plain, show
from turnwright.engine.state.amounts import is_number
from turnwright.rules import FileName, Rules
from turnwright.simulation.batches import Variant
from turnwright.simulation.data import Adaptation, Unused
from turnwright.simulation.intervals import Estimate
from turnwright.simulation.parallel import open_workers, play_batches
from turnwright.simulation.pickling import PicklableRules
from turnwright.simulation.results import Comparison, Result, Summary, Sweep
from turnwright.simulation.significance import PairedTests
from turnwright.simulation.summaries import summarise
from turnwright.simulation.tactics import Tactics, assign_tactics
from turnwright.simulation.tallies import Totals
from turnwright.simulation.targets import find_target, values_between
from turnwright.simulation.time_units import time_units
from turnwright.simulation.trends import find_trend
from turnwright.simulation.unused import find_unused
from turnwright.simulation.variants import (
    MOST_VALUES,
    default_values,
    read_swept,
    setting_text,
    side_named,
    swept_encounter,
    swept_encounters,
)
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.spelling import fold

if TYPE_CHECKING:
    from turnwright.simulation.adapting.versions import Adapter

DEFAULT_FIGHTS = 1000
MOST_FIGHTS = 10**12
_Result = TypeVar("_Result", bound=Result)
_HURRIED_FIGHTS = 100  # for a report, after a search was interrupted
_Summaries = tuple[Summary, ...]
_Labelled = Sequence[tuple[str | None, Encounter]]


class SimulationOptions(TypedDict, total=False):
    """The keywords that `simulate`, `compare` and `sweep` share."""

    seed: int | None  # by default the encounter's, or else a fresh one
    jobs: int | None  # by default every core; with an executor, how many workers it has
    executor: Executor | None
    tactics: Tactics | None
    progress: Callable[[int, int], object] | None  # given the fights done so far, and the fights wanted
    adapt: bool  # whether every side first adapts its tactics to each version
    status: Callable[[str], object] | None  # given a line on what the adapting is doing


class SimulationInterrupted(KeyboardInterrupt):
    """Ctrl-C during a simulation. `result` covers the fights that were done by then."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result


def simulate(
    encounter: Encounter | FileName, fights: int = DEFAULT_FIGHTS, **keywords: Unpack[SimulationOptions]
) -> Summary:
    """Play an encounter many times. The result depends on the seed alone, however the work is shared out."""
    base = _loaded(encounter)
    return _Study(base, fights, **keywords).run([(None, base)], (), _only_summary)


def compare(
    encounter: Encounter | FileName,
    other: Encounter | FileName | Rules | Mapping[str, object],
    fights: int = DEFAULT_FIGHTS,
    *,
    label: str | None = None,
    **keywords: Unpack[SimulationOptions],
) -> Comparison:
    """Play an encounter and, on the same seeds, another: or the same one under other rules, or with other options."""
    base = _loaded(encounter)
    if isinstance(other, Mapping):
        other = replace(base, rules=base.rules.with_options(other))
    elif isinstance(other, Rules):
        other = under_rules(_with_options_of(base, other), base.file)
    changed = _loaded(other)
    name = label or _label(base, changed)

    def conclude(summaries: _Summaries, tests: PairedTests, unused: tuple[Unused, ...]) -> Comparison:
        first, second = summaries
        return Comparison(name, first, second, tests.difference(0, 1), unused, len(tests.identical_groups()) == 1)

    return _Study(base, fights, **keywords).run([(None, base), (name, changed)], (), conclude)


def sweep(
    encounter: Encounter | FileName,
    what: str,
    values: Iterable[object] | None = None,
    fights: int = DEFAULT_FIGHTS,
    *,
    target: tuple[str, float] | None = None,
    **keywords: Unpack[SimulationOptions],
) -> Sweep:
    """Play the same seeds at each value of `what`: an option, `WHO.STAT`, or a stat alone for everyone.

    With a `target`, which is a side and a win rate, also find the value that gives it, even one between those listed.
    """
    base = _loaded(encounter)
    if isinstance(values, str):
        raise TurnwrightError.of("bad-value", "`values` must be a list of values, and not one text")
    tried = default_values(base, what) if values is None else [*islice(values, MOST_VALUES + 1)]
    tried = [read_swept(base, what, each) for each in tried]
    study = _Study(base, fights, **keywords)
    return _sweep_for(study, what, tried, *target) if target else _sweep(study, what, tried)


def _sweep_for(study: "_Study", what: str, tried: list[object], side_name: str, wanted: float) -> Sweep:
    side, numbers = side_named(study.base.file, side_name), [each for each in tried if is_number(each)]
    if not isinstance(wanted, int | float) or not 0 <= wanted <= 1:
        raise TurnwrightError.of("bad-value", "a target's win rate must be from 0 to 1, which is 100%")
    if len(numbers) < len(tried):
        raise TurnwrightError.of("bad-sweep", "a target needs a sweep of numbers", None, f"write `{what}=1..9`, say")

    def rates_in(values: list[Any], result: Sweep) -> dict[Any, Estimate]:
        return {value: each.win_rates[side] for value, each in zip(values, result.summaries, strict=True)}

    def rate_at(value: int) -> float | None:
        try:
            (changed := swept_encounter(study.base, what, value)).check()
        except TurnwrightError:
            return None
        return study.run([(setting_text(what, value), changed)], (), _only_summary).win_rates[side].value

    result = _sweep(study, what, numbers)
    rates = {value: rate.value for value, rate in rates_in(numbers, result).items()}
    if len(numbers) < MOST_VALUES:
        try:
            between = values_between(rates, wanted, rate_at)[len(numbers) - MOST_VALUES :]
        except SimulationInterrupted:
            raise SimulationInterrupted(result) from None
        if between:
            numbers = sorted({*rates, *between})
            result = _sweep(study, what, numbers)
    return replace(result, target=find_target(side, wanted, rates_in(numbers, result)))


def _sweep(study: "_Study", what: str, tried: Sequence[object]) -> Sweep:
    encounters = swept_encounters(study.base, what, tried)
    shown = tuple(plain(tuple(each) if isinstance(each, list) else each) for each in tried)
    numbers = [Fraction(each) for each in tried if isinstance(each, int | Fraction) and not isinstance(each, bool)]

    def conclude(summaries: _Summaries, tests: PairedTests, unused: tuple[Unused, ...]) -> Sweep:
        return Sweep(
            what=what,
            values=shown,
            summaries=summaries,
            differences=(None, *(tests.difference(0, each) for each in range(1, len(shown)))),
            per_point=tests.for_each_measure(tests.slope) if tests.has_scale else None,
            trends=tests.for_each_measure(lambda measure: find_trend(tests, measure, shown)),
            unused=unused,
            identical_groups=tuple(
                tuple(shown[each] for each in group) for group in tests.identical_groups() if len(group) > 1
            ),
        )

    labelled = [(setting_text(what, value), each) for value, each in zip(shown, encounters, strict=True)]
    return study.run(labelled, numbers if len(numbers) == len(shown) else (), conclude)


def _only_summary(summaries: _Summaries, _tests: PairedTests, _unused: tuple[Unused, ...]) -> Summary:
    return summaries[0]


def _loaded(encounter: Encounter | FileName) -> Encounter:
    return encounter if isinstance(encounter, Encounter) else load_encounter(encounter)


def _with_options_of(encounter: Encounter, rules: Rules) -> Rules:
    """The rules with the encounter's options, unless they have their own, so that only the rules differ."""
    if rules.checked.layer is encounter.rules.checked.layer:
        return rules
    unchosen = {key for key, each in rules.checked.options.items() if each.value == each.default}
    written = {fold(name.value) for name, _ in encounter.file.options}
    carried = {
        key: each.value
        for key, each in encounter.rules.checked.options.items()
        if key in unchosen and (key in written or each.value != each.default)
    }
    return rules.with_options(carried) if carried else rules


def _label(base: Encounter, other: Encounter) -> str:
    ours, theirs = base.rules.checked.layer.source, other.rules.checked.layer.source
    names = base.file.source.name, other.file.source.name
    # The same text in another folder may name other files.
    is_elsewhere = names[0] != names[1] and (other.file.has_includes or other.file.bestiary_files)
    parts = [names[1]] if is_elsewhere or other.file.source.text != base.file.source.text else []
    parts += [theirs.name] if ours.text != theirs.text else []
    options = base.rules.options
    parts += [
        f"{name}={show(value)}" for name, value in other.rules.options.items() if options.get(name, value) != value
    ]
    return ", ".join(parts) or theirs.name


def check_counts(fights: int, jobs: int | None) -> None:
    for name, number in (("fights", fights), ("jobs", 1 if jobs is None else jobs)):
        if not isinstance(number, int) or not 1 <= number <= MOST_FIGHTS:
            raise TurnwrightError.of("bad-value", f"`{name}` must be a whole number from 1 to {MOST_FIGHTS:,}")


@dataclass
class _Study:
    """Plays versions of an encounter, always on the same seeds."""

    base: Encounter
    fights: int
    seed: int | None = None
    jobs: int | None = None
    executor: Executor | None = None
    tactics: Tactics | None = None
    progress: Callable[[int, int], object] | None = None
    adapt: bool = False
    status: Callable[[str], object] | None = None

    def __post_init__(self) -> None:
        check_counts(self.fights, self.jobs)
        self._seed = self.base.seed_or(self.seed)
        self._is_interrupted = False

    @cached_property
    def _adapter(self) -> "Adapter":
        from turnwright.simulation.adapting.versions import Adapter  # A plain study starts sooner without it.

        return Adapter(self._seed, self.fights, self.status)

    def _variants(self, labelled: _Labelled) -> tuple[list[Variant], list[Adaptation | None]]:
        picklable = {each.rules: PicklableRules(each.rules) for _, each in labelled}
        variants = [
            Variant(picklable[it.rules], *assign_tactics(it.file, self.tactics), label) for label, it in labelled
        ]
        for variant in variants:
            try:
                variant.encounter.check()
            except TurnwrightError as error:
                raise variant.labelled_error(error) from None
        if not self.adapt:
            return variants, [None] * len(variants)
        if any(each.choosers for each in variants):
            raise TurnwrightError.of(
                "bad-tactics", "tactics that are a function cannot adapt", None, "give their names"
            )
        try:
            with open_workers(self.jobs, self.executor) as workers:
                adapted = self._adapter.adapt([(each.label, each.encounter) for each in variants], workers)
        except KeyboardInterrupt:
            # All play as given, since one that had adapted would seem to have better rules than the rest.
            self.fights, self.jobs, self.executor = min(self.fights, _HURRIED_FIGHTS), 1, None
            self._is_interrupted = True
            return variants, [None] * len(variants)
        labels = (each.label for each in variants)
        variants = [
            Variant(PicklableRules(it.rules), it.file, {}, label)
            for (it, _), label in zip(adapted, labels, strict=True)
        ]
        return variants, [adaptation for _, adaptation in adapted]

    def run(
        self,
        labelled: _Labelled,
        positions: Sequence[Fraction],
        conclude: Callable[[_Summaries, PairedTests, tuple[Unused, ...]], _Result],
    ) -> _Result:
        variants, adaptations = self._variants(labelled)
        encounters, fights = [each.encounter for each in variants], self.fights
        # Runs with neighbouring seeds must not share fights, so each starts far from the others.
        first = int.from_bytes(sha256(str(self._seed).encode()).digest()) % MOST_FIGHTS

        def result(totals: Totals) -> _Result:
            interrupted, rules = self._is_interrupted or totals.fights < fights, encounters[0].rules
            summaries = tuple(
                replace(
                    summarise(variant, tally, seed=self._seed, first_seed=first, interrupted=interrupted), adapted=it
                )
                for variant, tally, it in zip(variants, totals.tallies, adaptations, strict=True)
            )
            tests = PairedTests(summaries, totals.paired, time_units(rules.checked, rules.layout), positions)
            unused = find_unused(encounters, summaries) if len(encounters) > 1 else ()
            found = {fold(each.name) for it in adaptations if it for each in it.found.tactics}
            return conclude(summaries, tests, tuple(each for each in unused if fold(each.name) not in found))

        gathered: Totals | None = None
        try:
            with closing(play_batches(variants, range(first, first + fights), self.jobs, self.executor)) as batches:
                for totals in batches:
                    gathered = gathered.merged(totals) if gathered else totals
                    if self.progress:
                        self.progress(gathered.fights, fights)
        except KeyboardInterrupt:
            if gathered is None:
                raise
            raise SimulationInterrupted(result(gathered)) from None
        assert gathered
        if self._is_interrupted:
            raise SimulationInterrupted(result(gathered))
        return result(gathered)
