"""Saying in plain words whether a difference is more than noise."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from turnwright.events import Plain
from turnwright.simulation.data import Change, ChangeOrTrend, ComparisonData, Measures, SweepData, Target, Trend
from turnwright.simulation.intervals import MIN_SAMPLE_SIZE
from turnwright.simulation.reports import caveats
from turnwright.simulation.reports.formatting import (
    Formatter,
    amount,
    interval,
    percent,
    points,
    points_at_most,
    signed,
    size,
)
from turnwright.simulation.reports.labels import label_phrase, labelled
from turnwright.simulation.variants import value_text
from turnwright_dsl.spelling import counted, in_words

_NO_EFFECT = "the tactics never used what was changed, or it made no difference to them."


class _Scale(NamedTuple):
    """How to write a measure, and a change of it."""

    level: Formatter
    change: Formatter
    unit: str

    def sized(self, change: Change) -> str:
        return f"{size(change.value, self.change)} {self.unit} ({interval(change, self.change)})"


_RATE = _Scale(percent, points, "percentage points")


def verdict(result: ComparisonData | SweepData) -> list[str]:
    if isinstance(result, ComparisonData):
        if failure := _total_failure(result):
            return [failure]
        cause = f"With {result.label}"
        findings: Iterable[str] = _comparison_findings(result, cause)
    else:
        cause, findings = f"At these values of {result.what}", _sweep_findings(result)
    summaries = labelled(result)
    fights = summaries[0][1].fights
    unused, unfinished = [*caveats.about_unused(result.unused)], [*caveats.about_unfinished(summaries)]
    # If no fight got anywhere, that is why nothing was used.
    has_played = any(each.failed < fights for _, each in summaries)
    if result.identical:
        same = f"{cause}, nothing that is measured changed in {counted(fights, 'fight')}"
        unused.append(f"{same}." if unused or not has_played else f"{same}: {_NO_EFFECT}")
        findings = []
    if fights < MIN_SAMPLE_SIZE:
        findings = [f"{cause}, it is too soon to tell: play at least {MIN_SAMPLE_SIZE} fights."]
    first = [*unused, *unfinished] if has_played else [*unfinished, *unused]
    aim = [_target_sentence(result.what, result.target)] if isinstance(result, SweepData) and result.target else []
    return [*aim, *first, *findings, caveats.about_tactics(summaries)]


def _total_failure(comparison: ComparisonData) -> str | None:
    broken = [label_phrase(label) for label, each in labelled(comparison) if 0 < each.failed == each.fights]
    if not broken:
        return None
    return f"Every fight failed {in_words(broken)}, so there is nothing to compare. Mend the error first."


def _target_sentence(what: str, target: Target) -> str:
    aim, nearest = f"For {target.side} to win {100 * target.wanted:g}%", value_text(target.nearest)
    rate = f"which gives {percent(target.rate.value)} ({interval(target.rate, percent)})"
    if target.value is not None:
        others = in_words(map(value_text, target.within_noise))
        return f"{aim}, use {what}={nearest}, {rate}." + (f" Within noise, {others} would do too." if others else "")
    reason = f"no value of {what} in this range gives that"
    if target.between:
        reason += f": the rate jumps past it between {in_words(map(value_text, target.between))}"
    return f"{aim}, {reason}. The nearest is {nearest}, {rate}."


def _rates(measures: Measures[ChangeOrTrend]) -> dict[str, ChangeOrTrend]:
    return {
        **{f"the win rate of {side}": each for side, each in measures.wins.items()},
        "the rate of draws": measures.draws,
        "the share of fights that are cut off": measures.cut_off,
        "the share of fights that fail": measures.failed,
    }


def _no_win_rate_moves(cause: str, changes: Iterable[Change]) -> str:
    widest = max(max(-change.low, change.high) for change in changes)
    return (
        f"{cause}, no win rate moves by more than noise. Any true change is likely under"
        f" {points_at_most(widest)} percentage points; more fights would narrow that."
    )


def _comparison_findings(comparison: ComparisonData, cause: str) -> Iterator[str]:
    difference = comparison.difference
    if not any(each.significant for each in difference.wins.values()):
        yield _no_win_rate_moves(cause, difference.wins.values())
    for what, change in _rates(difference).items():
        if change.significant:
            yield f"{cause}, {what} {_direction(change.value > 0)} by {_RATE.sized(change)}: more than noise."
    # The length is given in the main unit, unless it moved only in another.
    unit, change = max(difference.lengths.items(), key=lambda each: each[1].significant)
    name, bounds = comparison.base.lengths[unit].unit, interval(change, signed)
    if change.significant:
        longer = "longer" if change.value > 0 else "shorter"
        yield f"Fights are {size(change.value, signed)} {name} {longer} ({bounds}): more than noise."
    else:
        yield f"The change in the length of a fight is within noise ({bounds} {name})."


def _sweep_findings(sweep: SweepData) -> Iterator[str]:
    trends, slopes = sweep.trends, sweep.per_point
    if all(each.shape == "flat" for each in trends.wins.values()):
        yield _no_win_rate_moves(f"Between these values of {sweep.what}", (each.gap for each in trends.wins.values()))
    for what, trend in _rates(trends).items():
        if trend.shape != "flat":
            yield _trend_sentence(sweep, what, trend, _rates(slopes)[what] if slopes else None, _RATE)
    unit, trend = max(trends.lengths.items(), key=lambda each: each[1].shape != "flat")
    if trend.shape == "flat":
        yield "The length of a fight moves by no more than noise."
    else:
        scale = _Scale(amount, signed, sweep.summaries[0].lengths[unit].unit)
        yield _trend_sentence(
            sweep, f"the length of a fight in {scale.unit}", trend, slopes.lengths[unit] if slopes else None, scale
        )
    if groups := [in_words(map(value_text, each)) for each in sweep.identical_groups]:
        yield f"Every fight came out the same at {', and again at '.join(groups)}."


def _trend_sentence(sweep: SweepData, what: str, trend: Trend, slope: Change | None, scale: _Scale) -> str:
    growing = f"As {sweep.what} grows, {what}"
    way = _direction(slope is not None and slope.value > 0)
    match trend.shape:
        case "line" if slope:
            finding = f"For each point of {sweep.what}, {what} {way} by {scale.sized(slope)}"
        case "step" if trend.step:
            finding = f"{growing} {way} in one step, between {' and '.join(map(value_text, trend.step))}"
        case "curve":
            finding = f"{growing} {way}, by no steady amount"
        case "peak":
            finding = f"{growing} rises to a peak and then falls"
        case "dip":
            finding = f"{growing} dips and then rises again"
        case _:
            finding = f"From one value of {sweep.what} to another, {what} varies"
    highest = _extreme(trend.highest, scale.level(trend.most), trend.near_highest)
    lowest = _extreme(trend.lowest, scale.level(trend.least), trend.near_lowest)
    gap = scale.sized(trend.gap)
    return (
        f"{finding}: more than noise. It is highest at {sweep.what}={highest} and lowest at {lowest}, a gap of {gap}."
    )


def _extreme(value: Plain, figure: str, near: Sequence[Plain]) -> str:
    return f"{value_text(value)} ({figure}{f', within noise of {in_words(map(value_text, near))}' if near else ''})"


def _direction(is_up: bool) -> str:
    return "rises" if is_up else "falls"
