"""Trying profiles against one another on shared seeds, across the workers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from random import Random

from turnwright.simulation.adapting.arena import Arena, Mix, Profile, Standing
from turnwright.simulation.parallel import Workers

USUAL_FIGHTS = 2_000
_FIGHTS_IN_A_TASK = 250
_PROFILES_IN_A_TASK = 24
_SEED_RANGE = 10**13  # above the seeds of any study, too


@dataclass
class Trials:
    """`fights` is how many measure a result, and the size of every other trial goes with it.

    The search takes its seeds from below `_SEED_RANGE` and measuring from above, so no result rests on a seed that
    the search has seen. Every sum is of whole numbers, so none depends on how the work is shared.
    """

    arena: Arena
    workers: Workers
    seed: int
    fights: int = USUAL_FIGHTS
    on_progress: Callable[[int], object] | None = None  # given the fights played so far
    played: int = 0
    work: int = 0  # in turns, which unlike time is the same on every machine
    random: Random = field(init=False)

    def __post_init__(self) -> None:
        self.random = Random(f"{self.seed}/adapting")
        self._next_seed = self._first_seed = int.from_bytes(sha256(f"{self.seed}/trials".encode()).digest()[:4])

    @property
    def fewer_fights(self) -> int:
        """For the figures of which a report has many."""
        return (self.fights + 1) // 2

    def face(self, mix: Mix) -> None:
        """From now on, a side that a profile leaves open plays by this mix."""
        self.arena = replace(self.arena, mix=mix)

    def scaled(self, fights: int) -> int:
        return max(4, fights * self.fights // USUAL_FIGHTS)

    def fresh_seeds(self, count: int) -> range:
        self._next_seed += count
        return range(self._next_seed - count, self._next_seed)

    def race(self, profiles: Sequence[Profile], side: str, fights: int) -> list[Standing]:
        """On fresh seeds, of which `fights` is the usual number."""
        return self._play(self.arena, profiles, side, self.fresh_seeds(self.scaled(fights)), is_race=True)

    def sample(self, profiles: Sequence[Profile], fights: int) -> list[Standing]:
        """The same, but each profile plays every fight."""
        return self._play(self.arena, profiles, "", self.fresh_seeds(self.scaled(fights)), is_race=False)

    def measure(
        self, profiles: Sequence[Profile], side: str, *, arena: Arena | None = None, fights: int | None = None
    ) -> list[Standing]:
        seeds = range(_SEED_RANGE + self._first_seed, _SEED_RANGE + self._first_seed + (fights or self.fights))
        return self._play(arena or self.arena, profiles, side, seeds, is_race=False)

    def _play(
        self, arena: Arena, profiles: Sequence[Profile], side: str, seeds: range, is_race: bool
    ) -> list[Standing]:
        first, *rest = profiles
        groups = [rest[at : at + _PROFILES_IN_A_TASK] for at in range(0, len(rest) or 1, _PROFILES_IN_A_TASK)]
        size = max(_FIGHTS_IN_A_TASK // (len(groups[0]) + 1), 1)
        runs = range(0, len(seeds), size)
        tasks = (
            partial(arena.play, [first, *group], side, seeds[at : at + size], is_race=is_race)
            for group in groups
            for at in runs
        )
        totals: dict[int, list[Standing]] = {}
        for number, standings in enumerate(self.workers.results(tasks)):
            so_far = totals.get(group := number // len(runs))
            totals[group] = [*map(Standing.plus, so_far, standings)] if so_far else standings
            self.played += sum(each.fights for each in standings)
            self.work += sum(each.work for each in standings)
            if self.on_progress:
                self.on_progress(self.played)
        return [totals[0][0], *(each for group in totals.values() for each in group[1:])]
