"""Turning a tally's sums into a summary's means and rates."""

from collections import Counter
from collections.abc import Mapping

from turnwright.engine.runtime.values import plain
from turnwright.engine.state.tally import SURVIVED, TIME_PRESENT, TURNS, TallyColumns
from turnwright.simulation import intervals
from turnwright.simulation.batches import Variant
from turnwright.simulation.data import CombatantSummary, Length, Replay
from turnwright.simulation.results import Summary
from turnwright.simulation.tactics import describe_tactics
from turnwright.simulation.tallies import CUT_OFF, DRAW, FAILED, STOPPED, WIN, Tally
from turnwright.simulation.time_units import TimeUnit, time_units
from turnwright_dsl.model.rules import Named
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import fold


def summarise(variant: Variant, tally: Tally, *, seed: int, first_seed: int, interrupted: bool) -> Summary:
    encounter = variant.encounter
    ruleset, outcomes, fights = encounter.rules.checked, tally.outcomes, tally.outcomes.total()
    columns, units = TallyColumns(ruleset), time_units(ruleset, encounter.rules.layout)
    lengths = sorted(tally.lengths.items())
    replays = {"longest": Replay(tally.longest[1])}
    for kind in (STOPPED, DRAW, CUT_OFF, FAILED):
        if kind in tally.firsts:
            replays[DRAW if kind == STOPPED else kind] = tally.firsts[kind]
    # Someone of one name may be summoned by either side.
    sides_of = Counter(name for name, _ in tally.counts)
    # The last of a rolled `count` may first turn up late, and is still shown in the encounter's order.
    places = {each.name.value: place for place, each in enumerate(encounter.file.combatants)}
    counts = dict(sorted(tally.counts.items(), key=lambda pair: places.get(pair[0][0], len(places))))
    # A script's `gm side` can start a side in which nobody was counted.
    winners = [side for kind, side in outcomes if kind == WIN]
    return Summary(
        title=encounter.file.title or encounter.file.source.name,
        rules=ruleset.title,
        options={name: plain(value) for name, value in encounter.rules.options.items()},
        seed=seed,
        first_seed=first_seed,
        fights=fights,
        interrupted=interrupted,
        wins={side: outcomes[WIN, side] for side in [*(side for _, side in counts), *winners]},
        draws=outcomes[DRAW, ""] + outcomes[STOPPED, ""],
        stopped=outcomes[STOPPED, ""],
        cut_off=outcomes[CUT_OFF, ""],
        failed=outcomes[FAILED, ""],
        lengths={
            fold(each.plural): _length(each, {at: n for (which, at), n in lengths if which == number})
            for number, each in enumerate(units)
        },
        combatants={
            name if sides_of[name] == 1 else f"{name} ({side})": _combatant(
                ruleset, columns, side, row, fights, tally.joined.get((name, side), fights)
            )
            for (name, side), row in counts.items()
        },
        replays=replays,
        tactics=describe_tactics(ruleset, variant.file, variant.choosers, sides_of),
    )


def _length(unit: TimeUnit, counts: dict[int, int]) -> Length:
    if unit.parts == 1:
        return Length(unit.plural, counts)
    rounded: Counter[int] = Counter()
    for parts, fights in counts.items():
        rounded[(parts + unit.parts // 2) // unit.parts] += fights
    return Length(unit.plural, dict(rounded), {parts / unit.parts: fights for parts, fights in counts.items()})


def _combatant(
    ruleset: Ruleset, columns: TallyColumns, side: str, row: list[int], fights: int, joined: int
) -> CombatantSummary:
    def means(places: Mapping[str, int], named: Mapping[str, Named], divisor: int) -> dict[str, float]:
        return {named[key].name: row[place] / divisor for key, place in places.items() if row[place]}

    return CombatantSummary(
        side=side,
        survival=intervals.rate(row[SURVIVED], joined),
        turns=row[TURNS] / fights,
        actions=means(columns.actions, ruleset.actions, fights),
        spent=means(columns.spent, ruleset.fields, fights),
        applied=means(columns.applied, ruleset.statuses, fights),
        time_under=means(columns.time_under, ruleset.statuses, row[TIME_PRESENT]),
        fights=joined,
    )
