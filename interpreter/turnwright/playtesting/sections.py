"""The sections of a playtest's text and HTML reports."""

from collections.abc import Iterator

from turnwright.playtesting.data import ActionWorth, BestPlay, ExploitReport, Improvement, PlaytestData, SideWorth
from turnwright.playtesting.findings import described, failing_odds, findings, summary
from turnwright.simulation.data import Change
from turnwright.simulation.reports.formatting import interval, percent, points, whole_percent
from turnwright.simulation.reports.parts import Bar, Column, ReportPart, ReportTable, Section, Verbatim
from turnwright.simulation.reports.sections import tactics_parts
from turnwright_dsl.spelling import counted, in_words, listing

_INTERVAL = "99% interval"
_LESSER_USES = {
    "sometimes": "Not in these tactics, but in others that were found",
    "stand-in": "Only when something better is forbidden",
    "never": "Of no use that was found",
}
_AGAINST = {"best": "the best tactics of the others", "given": "the given tactics of the others"}


def playtest_sections(data: PlaytestData) -> list[Section]:
    sentences: list[ReportPart] = [part for each in summary(data) for part in (each, "")]
    sections = [
        Section(f"Playtest of {data.title}", sentences[:-1]),
        *(_exploit(each) for each in data.exploits or ()),
        Section("Fights that fail", [Verbatim(odds.error or "")] if (odds := failing_odds(data)) else []),
        Section("Better tactics, against the given ones", [*_improvements(data.improvements)]),
        Section("When the sides counter one another", [*_best_play(data, data.best_play)] if data.best_play else []),
        Section("What each action is worth", [*_worth(data)]),
        Section("What timing is worth", [*_timing(data)]),
        Section("How this was measured", [*_method(data)]),
        Section("To go on", [], [*_next_commands(data)]),
    ]
    return [each for each in sections if each.all_parts or each is sections[0]]


def _next_commands(data: PlaytestData) -> Iterator[ReportPart]:
    if data.found.tactics:
        yield "`--write` saves an encounter that plays by the latest tactics found."
    if any(each.code == "one-sided" for each in findings(data)):
        yield "`simulate` with `--adapt`, `--sweep` and `--target` finds the value that evens the odds."


def _exploit(exploit: ExploitReport) -> Section:
    how = "To see it, save this as `exploit.yaml`, and give that to `turnwright run`:"
    return Section(
        f"Exploit: {in_words(exploit.actions)}", [*_loop(exploit)], [how, Verbatim(exploit.encounter.rstrip())]
    )


def _loop(exploit: ExploitReport) -> Iterator[ReportPart]:
    if exploit.opening:
        yield from ("First:", Verbatim("\n".join(exploit.opening)))
    yield from ("Again and again:", Verbatim("\n".join(exploit.sequence)))
    yield from ("The rules behind it:", Verbatim("\n".join(f"{it.file}:{it.line}  {it.text}" for it in exploit.rules)))


def _change_columns(heading: str, changes: list[Change]) -> list[Column]:
    return [
        Column(heading, [points(each.value) + ("" if each.significant else " (unsure)") for each in changes]),
        Column(_INTERVAL, [interval(each, points) for each in changes]),
    ]


def _improvements(found: tuple[Improvement, ...]) -> Iterator[ReportPart]:
    if not any(each.after.value or each.before.value for each in found):
        return
    yield ReportTable(
        Column("", [each.side for each in found], "left"),
        Column("wins as given", [percent(each.before.value) for each in found]),
        Column("at its best", [percent(each.after.value) if each.tactics else "no gain" for each in found]),
        Column("change", [points(each.gain.value) if each.tactics else "" for each in found]),
        Column(_INTERVAL, [interval(each.gain, points) if each.tactics else "" for each in found]),
        Column("", [Bar(each.after, number) for number, each in enumerate(found)], "left"),
    )
    if tactics := [tactics for each in found for tactics in each.tactics]:
        yield "These suit the foes' given tactics, and may fail against others. Lines that earn nothing are dropped."
        yield from tactics_parts(tactics)


def _best_play(data: PlaytestData, best: BestPlay) -> Iterator[ReportPart]:
    is_as_above = best.tactics == tuple(tactics for each in data.improvements for tactics in each.tactics)
    is_mixed = any(each.share < 1 for each in best.tactics)
    which = (
        ("this mix of tactics" if is_mixed else "these tactics")
        if not is_as_above
        else "the tactics above"
        if best.tactics
        else "the given tactics"
    )
    if best.settling == "unsettled":
        yield "The sides were still finding counters when the search ended. More fights may settle it."
    else:
        yield f"No side found a counter to {which}."
    yield f"With {which}, {described(best.odds)}. A fight takes about {counted(round(best.odds.turns), 'turn')}."
    if is_mixed:
        yield "They go round in a circle: each has a counter that beats it, so a side does best to mix them."
    if not is_as_above:
        yield from (*tactics_parts(best.tactics), "Anyone else plays as given.")


def _worth(data: PlaytestData) -> Iterator[ReportPart]:
    if data.worth:
        yield "An action is worth the points of win rate that a side loses when it is forbidden, and the side adapts."
    for worth in data.worth:
        yield from ("", *_side_worth(worth))
    if data.never_legal:
        yield from ("", f"Nobody was seen to be able to take {listing(data.never_legal, 'and')}.")


def _side_worth(worth: SideWorth) -> Iterator[ReportPart]:
    opening = f"Against {_AGAINST[worth.against]}, {whole_percent(worth.win_rate.value)} of fights go to {worth.side}"
    yield opening + (", with this counter, which the search above had missed:" if worth.counter else ".")
    yield from tactics_parts(worth.counter)
    if used := [each for each in worth.actions if each.use == "used"]:
        yield ReportTable(
            Column("", [each.action for each in used], "left"),
            Column("wins without it", [percent(each.without.value) for each in used if each.without]),
            *_change_columns("worth", [each.loss for each in used if each.loss]),
            *(
                [Column("taken instead", [", ".join(each.stand_ins) for each in used], "left")]
                if any(map(_has_stand_in, used))
                else []
            ),
        )
    for use, words in _LESSER_USES.items():
        if names := [each.action for each in worth.actions if each.use == use]:
            yield f"{words}: {', '.join(f'`{each}`' for each in names)}."


def _has_stand_in(worth: ActionWorth) -> bool:
    return bool(worth.stand_ins)


def _timing(data: PlaytestData) -> Iterator[ReportPart]:
    if data.timing and not data.timing.sides:
        yield "It cannot be measured, since no turns can be handed out as a fight starts under these rules."
    elif data.timing:
        sides = data.timing.sides
        yield f"With the {data.timing.under} tactics, in points of win rate:"
        yield ReportTable(
            Column("", [each.side for each in sides], "left"),
            Column("wins", [percent(each.win_rate.value) for each in sides]),
            *_change_columns("if all go first", [each.going_first for each in sides]),
            *_change_columns("one more turn", [each.one_more_turn for each in sides]),
        )
        yield "To go first, a whole side acts before anyone else. One more turn is one member's, at the start."


def _method(data: PlaytestData) -> Iterator[ReportPart]:
    yield f"{data.rules}, seed {data.seed}: {counted(data.played, 'fight')} in all."
    fewer = "" if data.side else ", or half as many for actions and timing"
    fewer = ", or fewer after the interruption" if data.interrupted else fewer
    yield f"Each figure is from {counted(data.fights, 'fight')} that the search never saw{fewer}."
    if data.worth or data.timing:
        yield "So one rate may differ by a few points between tables. A change marked unsure may be chance alone."
    if data.had_scripts:
        yield "The encounter's scripts, answers and fixed rolls were left aside."
    every = [data.as_given, data.best_play and data.best_play.odds]
    if any(odds and odds.unfinished.value for odds in every):
        yield f"A fight that had not ended after {data.most_turns:,} turns counts as nobody's win."
    yield "A search can miss things: it shows what a player can do, and never that nothing more can be done."
