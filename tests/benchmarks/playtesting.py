"""How fast the playtester is. Run by hand: python tests/benchmarks/playtesting.py"""

import sys
import tracemalloc
from gc import collect
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from measuring import timed
from speed import SKIRMISH, by_hand

from turnwright import load_encounter, playtest
from turnwright.simulation.adapting.arena import Arena
from turnwright.simulation.adapting.trials import Trials
from turnwright.simulation.parallel import Workers

MOST_FOR_A_SIDE, MOST_FOR_ALL, MOST_RATIO, MOST_GROWTH = 300_000, 1_500_000, 3, 1.5


def in_baseline_fights(name, side, most):
    """The baseline is timed all through the playtest, so that a busy spell slows both alike."""
    samples, statuses = [], iter(range(10**9))

    def sample(_):
        if next(statuses) % 10 == 0:
            samples.append(timed(by_hand, 100, len(samples)))

    seconds = timed(playtest, SKIRMISH, side, seed=1, jobs=1, status=sample) - sum(samples)
    fights = seconds / (sum(samples) / len(samples) / 100)
    print(f"{name:12} {seconds:.0f} s, as long as {fights:,.0f} hard-coded fights   (target: at most {most:,})")
    return fights <= most


def a_fight_in_the_search(arena):
    given = tuple(map(arena.given_lines, range(len(arena.roles))))
    ratios = [
        timed(arena.play, [given], "heroes", range(seed, seed + 1000), is_race=True) / timed(by_hand, 1000, seed)
        for seed in range(9)
    ]
    print(f"one fight    {median(ratios):.2f}x the hard-coded one   (target: at most {MOST_RATIO}x)")
    return median(ratios) <= MOST_RATIO


def memory(arena):
    def held(fights):
        trials, sizes = Trials(arena, Workers(), 1, fights), []

        def measure(played):
            if played == fights:
                collect()
                sizes.append(tracemalloc.get_traced_memory()[0])

        trials.on_progress = measure
        collect()
        tracemalloc.start()
        trials.measure([arena.as_given], "heroes")
        tracemalloc.stop()
        return sizes[0]

    few, many = held(500), held(5000)
    figures = f"{few / 1000:.0f} kB held after 500 fights, {many / 1000:.0f} kB after 5,000"
    print(f"memory       {figures}   (target: at most {MOST_GROWTH}x)")
    return many <= MOST_GROWTH * few


def main():
    arena = Arena.of(load_encounter(SKIRMISH))
    met = [a_fight_in_the_search(arena), memory(arena)]
    met += [
        in_baseline_fights("one side", "heroes", MOST_FOR_A_SIDE),
        in_baseline_fights("the report", None, MOST_FOR_ALL),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
