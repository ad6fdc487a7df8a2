"""Measuring what a side's found tactics gain, and which one line gains the most."""

from collections.abc import Iterator

from turnwright.playtesting import figures
from turnwright.playtesting.data import Improvement, KeyLine
from turnwright.simulation.adapting.arena import Profile
from turnwright.simulation.adapting.edits import Edit, Insert, Replace
from turnwright.simulation.adapting.improving import Improver
from turnwright.simulation.adapting.lines import Line
from turnwright.simulation.adapting.writing import found_rules, unmixed

_PICKING_FIGHTS = 300


def measure_improvement(improver: Improver, best: Profile) -> Improvement:
    """A gain that does not hold on fresh seeds is not claimed."""
    trials, side, arena = improver.trials, improver.side, improver.trials.arena
    key = _key_edit(improver, best)
    before, after, *alone = trials.measure([arena.as_given, best, *key[1:]], side)
    rate, gain, secret_lines = figures.win_rate(before, side), figures.gain(after), (*map(str, improver.unfair_lines),)
    if not ((gain.significant and gain.value > 0) or secret_lines):
        return Improvement(side, rate, rate, figures.gain(before), ())
    key_line = None
    if key and alone[0].wins.total > 0:
        line, is_added = key[0], key[0] in (line for lines in improver.own_part(best) for line in lines or ())
        tried = {each.action for each in improver.given if each.action}
        is_new = line.action and tried and line.action not in tried
        key_line = KeyLine(str(line), is_added, line.name if is_new else None, figures.win_rate(alone[0], side))
    tactics = found_rules(arena, unmixed(arena, best)).tactics
    return Improvement(side, rate, figures.win_rate(after, side), gain, tactics, key_line, secret_lines)


def _key_edit(improver: Improver, best: Profile) -> tuple[Line, Profile] | tuple[()]:
    """The line, and the given tactics with only that changed."""
    start = improver.spelt_out(improver.trials.arena.as_given)
    singles = {line: edit(start) for line, edit in _single_edits(improver, start, best)}
    if not singles or improver.is_partly_random:
        return ()
    _, *standings = improver.trials.race([start, *singles.values()], improver.side, _PICKING_FIGHTS)
    totals = (float("-inf") if each.breaks else each.score.total for each in standings)
    return max(zip(singles.items(), totals, strict=True), key=lambda each: each[1])[0]


def _single_edits(improver: Improver, start: Profile, best: Profile) -> Iterator[tuple[Line, Edit]]:
    everyone = tuple(improver.roles)
    for role in everyone:
        old, new = start[role] or (), best[role] or ()
        yield from ((line, Edit(everyone, Replace(line, None))) for line in old if line not in new)
        yield from ((line, Edit(everyone, Insert(line))) for line in new if line not in old)
