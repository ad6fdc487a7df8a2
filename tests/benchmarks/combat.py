"""The CPU time in which a combat answers, undoes, saves and loads. Run by hand: python tests/benchmarks/combat.py"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from measuring import crowd, next_command, people, played, timed

from turnwright import Autosave, Combat, load_rules, parse_encounter
from turnwright.engine.state.program import START, Mode

RULES = load_rules("atb")
SIZES = (10, 100, 1000)
LOAD_AFRESH = """
import sys, time
start = time.process_time()
from turnwright import Combat
imported = time.process_time()
Combat.load(sys.argv[1]).prompt
print(time.process_time() - imported, imported - start)
"""


def medians(combats, folder):
    """Of `do`, `undo` and `record` for each combat. They take it in turns, so that a busy spell slows all alike."""
    combats = [each.fork() for each in combats]
    autosaves = [Autosave(each, Path(folder, f"{number}.json")) for number, each in enumerate(combats)]
    times = [([], [], []) for _ in combats]
    for _ in range(300):
        for combat, (doing, undoing, _) in zip(combats, times, strict=True):
            doing.append(timed(combat.do, next_command(combat)))
            undoing.append(timed(combat.undo))
            combat.redo()
    # Apart from those, since waiting for the disk empties the processor's caches.
    for _ in range(100):
        for combat, autosave, (_, _, recording) in zip(combats, autosaves, times, strict=True):
            played(combat, 1)
            recording.append(timed(autosave.record))
    return [[median(each) for each in three] for three in times]


def per_turn(sizes, turns=100):
    """A fight that plays itself, timed from the end of its first turn, so that setting it up is no part of it."""
    encounters = [parse_encounter(json.dumps({"combatants": people(size)}), rules=RULES) for size in sizes]

    def once(encounter):
        fight = encounter.fight(Mode(), 1)
        position = play_until(1, fight, fight.program.positions[START])
        return timed(play_until, 1 + turns, fight, position) / turns

    return [*map(median, zip(*([*map(once, encounters)] for _ in range(3)), strict=True))]


def play_until(turns, fight, position):
    while fight.turns < turns:
        position = position(fight)
    return position


def per_prompt(sizes):
    combats = [crowd(RULES, size) for size in sizes]
    return [*map(median, zip(*([timed(each.auto) for each in combats] for _ in range(40)), strict=True))]


def with_a_view(commands):
    """Half of the crowd is on autopilot, and keeps its Initiative from the other half."""
    entries = [each | ({"secret": ["initiative"]} if each["side"] == "side 1" else {}) for each in people(8)]
    combat = Combat(RULES, entries, seed=1, autopilot=["side 1"])
    for _ in range(commands):
        answer_and_look(combat, next_command(combat))
    return combat


def answer_and_look(combat, command):
    name = combat.prompt.actor
    combat.do(command, by=name)
    view = combat.view(name)
    return view.state, view.prompt, view.latest


def per_view(combats, runs=5, commands=100):
    """The best of several means. Each run goes on from the same two moments, and the two take it in turns."""

    def run():
        forks = [each.fork() for each in combats]
        times = ([timed(answer_and_look, each, next_command(each)) for each in forks] for _ in range(commands))
        return [*map(mean, zip(*times, strict=True))]

    return [*map(min, zip(*(run() for _ in range(runs)), strict=True))]


def best(function, subjects, runs=9):
    """The least time for each subject. They take it in turns."""
    return [*map(min, zip(*([timed(function, each) for each in subjects] for _ in range(runs)), strict=True))]


def main(folder):
    early, late = per_view([with_a_view(50), with_a_view(5000)])
    figures = f"{early * 1e3:.2f} ms at command 50, {late * 1e3:.2f} ms at 5,000, {late / early:.2f}x"
    print(f"view     {figures}, with autopilot and a secret   (target: no growth)")

    combats = [played(crowd(RULES, 8), commands) for commands in (500, 5000)]
    for name, function, subjects in (
        ("dumps", Combat.dumps, combats),
        ("loads", Combat.loads, [*map(Combat.dumps, combats)]),
    ):
        short, long = best(function, subjects)
        print(
            f"{name:9}{short:.3f} s for 500 commands, {long:.3f} s for 5,000, {long / short:.1f}x   (target: about 10x)"
        )

    early, late = medians([played(crowd(RULES, 8), 50), combats[1]], folder)
    targets = "under 1 ms, at most 2x", "under 1 ms, at most 2x", "no growth"
    for name, first, last, target in zip(("do", "undo", "autosave"), early, late, targets, strict=True):
        figures = f"{first * 1e3:.3f} ms at command 50, {last * 1e3:.3f} ms at 5,000, {last / first:.2f}x"
        print(f"{name:9}{figures}   (target: {target})")

    path = Path(folder, "500.json")
    text = played(crowd(RULES, 8), 500).dumps()
    path.write_text(text, "utf-8")
    known = median(timed(Combat.loads, text) for _ in range(9))
    # Under another file name, the same rules are new to this process.
    new = median(timed(Combat.loads, text.replace('"atb.rules"', f'"atb {n}.rules"')) for n in range(5))
    print(f"load     500 commands, {len(text) // 1000} kB: {known:.3f} s   (target: under 0.2 s)")
    print(f"         {new:.3f} s when its rules must first be checked and compiled")
    runs = [subprocess.check_output([sys.executable, "-c", LOAD_AFRESH, path], text=True).split() for _ in range(5)]
    load, imports = (median(map(float, column)) for column in zip(*runs, strict=True))
    print(f"         {load:.3f} s as the first act of a new process, after {imports:.3f} s of imports")

    for name, measure in (("turn", per_turn), ("auto", per_prompt)):
        times = dict(zip(SIZES, measure(SIZES), strict=True))
        for size, time in times.items():
            growth = f", {time / times[size // 10]:.1f}x   (target: at most 10x)" if size > 10 else ""
            print(f"{name:9}{size:>5,} combatants: {time * 1e3:.2f} ms{growth}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(scratch)
