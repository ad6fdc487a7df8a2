"""The sections, tables and columns of the text and HTML reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from turnwright.simulation import intervals
from turnwright.simulation.data import (
    Change,
    CombatantSummary,
    ComparisonData,
    FoundTactics,
    Length,
    ResultData,
    SummaryData,
    SweepData,
)
from turnwright.simulation.intervals import Estimate
from turnwright.simulation.reports import caveats
from turnwright.simulation.reports.formatting import Formatter, amount, interval, percent, points, signed, whole_percent
from turnwright.simulation.reports.labels import AS_GIVEN, Labelled, label_phrase, labelled
from turnwright.simulation.reports.parts import (
    Alignment,
    Bar,
    Column,
    Histogram,
    LineChart,
    ReportPart,
    ReportTable,
    Section,
    Verbatim,
)
from turnwright.simulation.reports.verdicts import verdict
from turnwright.simulation.variants import value_text
from turnwright_dsl.spelling import counted, fold, in_words

_MOST_BINS = 16
_PERCENTILES = {"least": 0, "10%": 10, "median": 50, "90%": 90, "most": 100}
_INTERVAL = "95% interval"
_SIMULTANEOUS = "The intervals of these changes are widened so that all of them hold at once, 95 times in 100."
_REPLAY_TITLES = {
    "longest": "The longest fight",
    "draw": "A draw",
    "cut_off": "A fight that was cut off",
    "failed": "A fight that failed",
}


def report_sections(result: ResultData) -> list[Section]:
    """The first section is the report's title."""
    summaries = labelled(result)
    first = summaries[0][1]
    if isinstance(result, ComparisonData):
        body = [_verdict(result), Section("Difference", [_difference(result), _SIMULTANEOUS])]
        body += [_lengths(summaries), _compared_combatants(result)]
    elif isinstance(result, SweepData):
        body = [_verdict(result), _sweep_outcomes(result)]
    else:
        body = [
            Section(
                "Outcomes", [_outcomes(first), *caveats.about_unfinished(summaries), caveats.about_tactics(summaries)]
            ),
            _lengths(summaries),
            _combatants(first),
        ]
    sections = [_title(first, len(summaries)), *body, _unfinished(summaries)]
    sections.append(_adaptations(summaries) if first.adapted else _replays(result, summaries))
    return [each for each in sections if each.all_parts]


def _verdict(result: ComparisonData | SweepData) -> Section:
    sentences = verdict(result)
    return Section("Verdict", [*sentences], ["`--adapt` does that."] if caveats.ADAPT in sentences[-1] else [])


def _title(summary: SummaryData, encounters: int) -> Section:
    each = " each way" if encounters == 2 else " at each value" if encounters > 2 else ""
    parts: list[ReportPart] = [f"{summary.rules}: {counted(summary.fights, 'fight')}{each}, seed {summary.seed}."]
    if summary.interrupted:
        parts.append(f"Interrupted: these are the first {counted(summary.fights, 'fight')} of those asked for.")
    return Section(summary.title, parts)


def _rate_columns(heading: str, rates: Sequence[Estimate]) -> list[Column]:
    return [
        Column(heading, [percent(each.value) for each in rates]),
        Column(_INTERVAL, [interval(each, percent) for each in rates]),
    ]


def _outcomes(summary: SummaryData) -> ReportTable:
    fights = {f"won by {side}": wins for side, wins in summary.wins.items()}
    fights |= {name: getattr(summary, field) for name, field in _no_winner_fields([summary]).items()}
    rates = [intervals.rate(each, summary.fights) for each in fights.values()]
    bars = [Bar(rate, number if number < len(summary.wins) else None) for number, rate in enumerate(rates)]
    return ReportTable(
        Column("", list(fights), "left"),
        Column("fights", [f"{each:,}" for each in fights.values()]),
        *_rate_columns("rate", rates),
        Column("", bars, "left"),
    )


def _has_turns(summaries: Sequence[SummaryData]) -> bool:
    """Some rules only make offers, and then the figures for turns are left out."""
    return any(any(each.lengths["turns"].counts) for each in summaries)


def _shown_units(units: Iterable[str], summaries: Sequence[SummaryData]) -> list[str]:
    return [unit for unit in units if unit != "turns" or _has_turns(summaries)]


def _lengths(summaries: Labelled) -> Section:
    main = next(unit for unit in summaries[0][1].lengths if all(unit in each.lengths for _, each in summaries))
    units = dict.fromkeys([main, "turns"] if _has_turns([each for _, each in summaries]) else [main])
    rows = [(label, each.lengths[unit]) for unit in units for label, each in summaries]
    table = ReportTable(
        Column("", [f"{length.unit} {label}".strip() for label, length in rows], "left"),
        Column("mean", [amount(length.mean.value) for _, length in rows]),
        Column(_INTERVAL, [interval(length.mean, amount) for _, length in rows]),
        *(Column(name, [f"{length.percentile(at):,}" for _, length in rows]) for name, at in _PERCENTILES.items()),
    )
    lengths = [(label, each.lengths[main]) for label, each in summaries]
    varies = len({each for _, length in lengths for each in length.counts}) > 1
    return Section("Length of a fight", [table, _histogram(lengths)] if varies else [table])


def _histogram(lengths: Sequence[tuple[str, Length]]) -> Histogram:
    """The longest hundredth of the fights shares the last bin, so that a few stalemates do not flatten the rest."""
    low, high, most = (
        pick(each.percentile(at) for _, each in lengths) for pick, at in ((min, 0), (max, 99), (max, 100))
    )
    width = (high - low) // _MOST_BINS + 1
    starts = range(low, high + 1, width)
    bins = [f"{start:,}" if width == 1 else f"{start:,}–{start + width - 1:,}" for start in starts]
    bins += [f"{starts[-1] + width:,}+"] if most >= starts[-1] + width else []

    def shares(length: Length) -> list[float]:
        fights = [0] * len(bins)
        for each, count in length.counts.items():
            fights[min((each - low) // width, len(bins) - 1)] += count
        return [each / sum(fights) for each in fights]

    return Histogram(lengths[0][1].unit, bins, [(label, shares(length)) for label, length in lengths])


def _listed(means: Mapping[str, float], write: Callable[[float], str]) -> str:
    """No-break spaces keep each name with its number."""
    return ", ".join(f"{name}\xa0{write(mean)}" for name, mean in sorted(means.items(), key=lambda pair: -pair[1]))


def _combatants(summary: SummaryData) -> Section:
    sides, everyone = list(summary.wins), summary.combatants.values()
    names = Column("", list(summary.combatants), "left")
    joined = Column("in fights", [percent(each.fights / summary.fights) for each in everyone])
    turns = Column("turns", [amount(each.turns) for each in everyone])
    survival = ReportTable(
        names,
        Column("side", [each.side for each in everyone], "left"),
        *([joined] if any(each.fights < summary.fights for each in everyone) else []),
        *([turns] if _has_turns([summary]) else []),
        Column("survives", [percent(each.survival.value) for each in everyone]),
        Column("", [Bar(each.survival, sides.index(each.side)) for each in everyone], "left"),
    )
    activity = ReportTable(
        names,
        Column("actions", [_listed(each.actions, amount) for each in everyone], "left"),
        Column("spent", [_listed(each.spent, amount) for each in everyone], "left"),
        Column("time under statuses", [_listed(each.time_under, percent) for each in everyone], "left"),
    )
    has_activity = any(any(row[1:]) for row in activity.rows)
    return Section("Combatants, in an average fight", [survival, activity] if has_activity else [survival])


def _compared_combatants(comparison: ComparisonData) -> Section:
    base, other = comparison.base.combatants, comparison.other.combatants
    names, has_turns = [name for name in base if name in other], _has_turns([comparison.base, comparison.other])

    def both_ways(heading: str, cell: Callable[[CombatantSummary], str], align: Alignment = "right") -> list[Column]:
        return [
            Column(f"{heading} {AS_GIVEN}", [cell(base[name]) for name in names], align),
            Column(comparison.label, [cell(other[name]) for name in names], align),
        ]

    survival = ReportTable(
        Column("", names, "left"),
        *(both_ways("turns", lambda each: amount(each.turns)) if has_turns else []),
        *both_ways("survives", lambda each: percent(each.survival.value)),
    )
    activity = ReportTable(
        Column("", names, "left"),
        *both_ways("actions", lambda each: _listed(each.actions, amount), "left"),
    )
    return Section("Combatants, in an average fight", [survival, activity] if names else [])


def _win_rate(summary: SummaryData, side: str) -> Estimate:
    return intervals.rate(summary.wins.get(side, 0), summary.fights)


def _no_winner_fields(summaries: Sequence[SummaryData]) -> dict[str, str]:
    """The fields that count fights with no winner, by heading. Those cut off or failed show only if there are any."""
    fields = {"drawn": "draws", "cut off": "cut_off", "failed": "failed"}
    return {name: at for name, at in fields.items() if at == "draws" or any(getattr(each, at) for each in summaries)}


def _why_not_significant(summary: SummaryData) -> str:
    return "noise" if summary.fights >= intervals.MIN_SAMPLE_SIZE else "too few"


class _DifferenceRow(NamedTuple):
    name: str
    figures: list[str]  # as given, and with the change
    change: Change
    write: Formatter


def _difference(comparison: ComparisonData) -> ReportTable:
    both, difference = (comparison.base, comparison.other), comparison.difference
    rows = []
    for side, change in difference.wins.items():
        rates = [percent(_win_rate(each, side).value) for each in both]
        rows.append(_DifferenceRow(f"won by {side}", rates, change, points))
    for name, field in _no_winner_fields(both).items():
        rates = [percent(getattr(each, field) / each.fights) for each in both]
        rows.append(_DifferenceRow(name, rates, getattr(difference, field), points))
    for unit in _shown_units(difference.lengths, both):
        means = [amount(each.lengths[unit].mean.value) for each in both]
        rows.append(_DifferenceRow(both[0].lengths[unit].unit, means, difference.lengths[unit], signed))
    return ReportTable(
        Column("", [row.name for row in rows], "left"),
        Column(AS_GIVEN, [row.figures[0] for row in rows]),
        Column(comparison.label, [row.figures[1] for row in rows]),
        Column("change", [row.write(row.change.value) for row in rows]),
        Column(_INTERVAL, [interval(row.change, row.write) for row in rows]),
        Column("", ["real" if row.change.significant else _why_not_significant(both[0]) for row in rows], "left"),
    )


def _sweep_outcomes(sweep: SweepData) -> Section:
    steps, summaries = [value_text(value) for value in sweep.values], sweep.summaries
    win_rates = {side: [_win_rate(each, side) for each in summaries] for side in sweep.trends.wins}
    positions = [value for value in sweep.values if isinstance(value, int | float)] if sweep.per_point else None

    def change_text(change: Change) -> str:
        return points(change.value) + ("" if change.significant else f" ({_why_not_significant(summaries[0])})")

    parts: list[ReportPart] = [LineChart(sweep.what, steps, positions, win_rates)]
    for number, (side, rates) in enumerate(win_rates.items()):
        if any(rate.value for rate in rates):
            changes = [change_text(each.wins[side]) if each else "" for each in sweep.differences]
            table = ReportTable(
                Column(sweep.what, steps),
                *_rate_columns(f"won by {side}", rates),
                Column(f"change from {steps[0]}", changes, "left"),
                Column("", [Bar(rate, number) for rate in rates], "left"),
            )
            parts.append(table)
    columns = [Column(sweep.what, steps)]
    for name, field in _no_winner_fields(summaries).items():
        columns.append(Column(name, [percent(getattr(each, field) / each.fights) for each in summaries]))
    for unit in _shown_units(sweep.trends.lengths, summaries):
        lengths = [each.lengths[unit] for each in summaries]
        columns.append(Column(f"mean {lengths[0].unit}", [amount(each.mean.value) for each in lengths]))
    return Section("Outcomes", [*parts, ReportTable(*columns)])


def _adaptations(summaries: Labelled) -> Section:
    parts: list[ReportPart] = []
    for label, summary in summaries:
        found = summary.adapted.found.tactics if summary.adapted else ()
        parts += ["As given:" if label == AS_GIVEN else f"With {label}:"] if label else []
        parts += tactics_parts(found) or ["No side found better tactics than those that it was given."]
    return Section("The tactics that the sides found", parts)


def tactics_parts(found: Sequence[FoundTactics]) -> list[ReportPart]:
    """Each as a rule file would declare it, with comments on what is new."""
    parts: list[ReportPart] = []
    for each in found:
        lines = [f"  {line}" + ("  # new" if line in each.added else "") for line in each.lines]
        lines += [f"  # dropped: {line}" for line in each.dropped]
        who = in_words(each.members) + (f", in {whole_percent(each.share)} of fights" if each.share < 1 else "")
        parts.append(Verbatim("\n".join([f"# For {who}", f"tactics {each.name} {{", *lines, "}"])))
    return parts


def _unfinished(summaries: Labelled) -> Section:
    parts: list[ReportPart] = []
    shown = set()
    for label, summary in summaries:
        which = f" ({label})" if label else ""
        if replay := summary.replays.get("cut_off"):
            parts.append(f"{counted(summary.cut_off, 'fight')} did not end{which}. In the first, {replay.note}.")
        if replay := summary.replays.get("failed"):
            parts.append(f"{counted(summary.failed, 'fight')} failed{which}, and counted only as far as the error.")
            errors = "\n\n".join(map(str, replay.errors))
            parts += [] if errors in shown else [Verbatim(errors)]
            shown.add(errors)
    return Section("Fights with no result", parts)


def _replays(result: ResultData, summaries: Labelled) -> Section:
    """A sweep would have too many, so it shows the first of each kind, and the longest of all."""
    found = [(kind, label, each) for kind in _REPLAY_TITLES for label, each in summaries if kind in each.replays]
    if isinstance(result, SweepData):
        found.sort(key=lambda each: -each[2].length.percentile(100) if each[0] == "longest" else 0)
        found = [next(each for each in found if each[0] == kind) for kind in dict.fromkeys(each[0] for each in found)]
    parts: list[ReportPart] = []
    for kind, label, summary in found:
        which = f", {label_phrase(label)}" if label else ""
        if isinstance(result, SweepData) and fold(result.what) not in map(fold, summary.options):
            which += " written into the encounter"
        command = summary.run_command or "turnwright run ENCOUNTER"
        parts += [f"{_REPLAY_TITLES[kind]}{which}:", Verbatim(f"{command} --seed {summary.replays[kind].seed}")]
    return Section("To see one again", [], parts)
