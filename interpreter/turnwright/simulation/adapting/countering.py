"""Letting the sides counter one another, until none can do better.

A side that counters only the others' latest tactics finds tricks that beat nothing else. So all the tactics found so
far play one another, each side's best mix of them is worked out, and the next counter is to those mixes. This is the
double oracle of McMahan, Gordon and Blum (2003).
"""

from collections.abc import Callable, Sequence
from itertools import cycle, islice, product
from statistics import mode
from typing import NamedTuple

from turnwright.simulation.adapting.arena import Mix, Part, Profile
from turnwright.simulation.adapting.improving import BRIEF, Effort, Improver
from turnwright.simulation.data import Settling

_MOST_COUNTERS = 6  # for each side
_MOST_WORK = 18  # for each side, in multiples of the work of measuring the encounter as given
_MOST_PAIRINGS = 36
_PAIRING_FIGHTS, _CHECKED_FIGHTS = 300, 600
# A counter must gain this share of the fights, and be this many standard errors from nothing.
_LEAST_GAIN, _CERTAINTY = 0.04, 2.3
_SMALL_REGRET = 0.08  # about the noise between two pairings
_ROUNDS_OF_SOLVING, _SLOTS = 400, 10
# For each side, the place of one of its parts among those found.
_Pairing = tuple[int, ...]


class Exchange(NamedTuple):
    settling: Settling
    mix: Mix
    counters: int


def counter_in_turn(
    improvers: Sequence[Improver],
    parts: Sequence[Sequence[Part]],
    effort: Effort,
    on_turn: Callable[[str], object] = lambda _: None,
) -> Exchange:
    """`parts` are those that each side starts with, the best last. The trials are left facing the last mix."""
    trials, table = improvers[0].trials, _Table(improvers, parts)
    most_work = trials.work + _MOST_WORK * len(improvers) * trials.fights * trials.arena.usual_work
    counters = content = 0  # the second counts the sides in a row that have no counter
    mix = table.best_mix()
    for number, improver in islice(cycle(enumerate(improvers)), _MOST_COUNTERS * len(improvers)):
        if content == len(improvers) or trials.work > most_work:
            break
        on_turn(improver.side)
        trials.face(mix)
        if counter := _counter(improver, mix[number], effort):
            table.add(number, counter)
            mix, counters, content = table.best_mix(), counters + 1, 0
        else:
            content += 1
    is_mixed = any(len(set(each)) > 1 for each in mix)
    for number, improver in enumerate(improvers):
        trials.face(mix)
        pruned = {
            it: it if it in parts[number] else _pruned(improver, it, is_mixed) for it in dict.fromkeys(mix[number])
        }
        mix = (*mix[:number], tuple(map(pruned.__getitem__, mix[number])), *mix[number + 1 :])
    trials.face(mix)
    return Exchange("unsettled" if content < len(improvers) else "circle" if is_mixed else "settled", mix, counters)


def _counter(improver: Improver, parts: Sequence[Part], effort: Effort) -> Part | None:
    """One that is clearly better than each of the parts that the side now mixes."""
    present = [
        improver.with_part(improver.trials.arena.as_given, each) for each in dict.fromkeys([mode(parts), *parts])
    ]
    better = improver.improve(present[0], effort)
    if better in (present if improver.is_partly_random else map(improver.spelt_out, present)):
        return None
    for profile in present:
        _, standing = improver.trials.race([profile, better], improver.side, _CHECKED_FIGHTS)
        if (
            standing.breaks
            or standing.wins.certainty < _CERTAINTY
            or standing.wins.total < _LEAST_GAIN * standing.fights
        ):
            return None
    return improver.own_part(better)


def _pruned(improver: Improver, part: Part, is_mixed: bool) -> Part:
    """Against the best mix every part does equally well, so there only a line that never comes into play can go."""
    profile = improver.with_part(improver.trials.arena.as_given, part)
    return improver.own_part(improver.pruned(profile, BRIEF, only_idle=is_mixed))


class _Table:
    """How often each side wins, in each pairing of the parts found."""

    def __init__(self, improvers: Sequence[Improver], parts: Sequence[Sequence[Part]]) -> None:
        self._improvers, self._parts = improvers, [list(dict.fromkeys(each)) for each in parts]
        self._rates: dict[_Pairing, list[float]] = {}
        self._kept = max(1, int(_MOST_PAIRINGS ** (1 / len(improvers)) + 0.01))

    def add(self, side: int, part: Part) -> None:
        self._parts[side].append(part)

    def _profile(self, pairing: _Pairing) -> Profile:
        profile = self._improvers[0].trials.arena.as_given
        for improver, parts, place in zip(self._improvers, self._parts, pairing, strict=True):
            profile = improver.with_part(profile, parts[place])
        return profile

    def best_mix(self) -> Mix:
        """One part for each side, if no side would gain much by leaving it."""
        places = [range(len(each))[-self._kept :] for each in self._parts]
        self._measure([each for each in product(*places) if each not in self._rates])
        steady = min(reversed([*product(*places)]), key=lambda each: self._regret(each, places))
        slots = [[each] for each in steady] if self._regret(steady, places) <= _SMALL_REGRET else self._solved(places)
        if sum(len(set(each)) > 1 for each in slots) == 1:  # Against one way of playing, one counter is enough.
            slots = [[mode(each)] for each in slots]
        return tuple(tuple(parts[place] for place in own) for parts, own in zip(self._parts, slots, strict=True))

    def _measure(self, pairings: list[_Pairing]) -> None:
        trials = self._improvers[0].trials
        trials.face(())
        standings = trials.sample([*map(self._profile, pairings)], _PAIRING_FIGHTS) if pairings else []
        for pairing, standing in zip(pairings, standings, strict=True):
            # Each side gets a share of the draws, since fictitious play may never settle if they are nobody's.
            drawn = standing.winners[None] / len(self._improvers)
            self._rates[pairing] = [(standing.winners[each.side] + drawn) / standing.fights for each in self._improvers]

    def _switched(self, pairing: _Pairing, side: int, place: int) -> float:
        return self._rates[(*pairing[:side], place, *pairing[side + 1 :])][side]

    def _regret(self, pairing: _Pairing, places: list[range]) -> float:
        """The most that any side would gain by changing alone."""
        gains = (
            self._switched(pairing, side, place) - self._rates[pairing][side]
            for side, own in enumerate(places)
            for place in own
        )
        return max(gains)

    def _solved(self, places: list[range]) -> list[list[int]]:
        """By fictitious play: each side keeps countering all that the others have played, and mixes its counters."""
        pairing = tuple(each[-1] for each in places)
        totals = [dict.fromkeys(reversed(each), 0.0) for each in places]
        played: list[list[int]] = [[] for _ in places]
        for _ in range(_ROUNDS_OF_SOLVING):
            for side, own in enumerate(totals):
                for place in own:
                    own[place] += self._switched(pairing, side, place)
                played[side].append(max(own, key=own.__getitem__))
                pairing = (*pairing[:side], played[side][-1], *pairing[side + 1 :])
        step = _ROUNDS_OF_SOLVING // _SLOTS
        return [sorted(each)[step // 2 :: step] for each in played]
