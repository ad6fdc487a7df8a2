"""Holds many generated rule files to the model and to the laws. `make compare` runs it."""

import argparse
import gc
import os
import sys
import time
import traceback
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from model.comparing import difference
from model.generator import generate
from model.laws import LAWS, Case
from model.meddling import rulings_leave_a_sound_fight
from model.shrinking import shrunk

PROGRESS_EVERY = 250


def engine_agrees_with_model(case):
    return difference(case.rules, case.encounter, case.seed)


CHECKS = {"laws": LAWS, "model": [engine_agrees_with_model], "rulings": [rulings_leave_a_sound_fight]}


@dataclass
class Verdict:
    seed: int
    is_accepted: bool
    has_played: bool
    failures: dict  # the check that found each kind


def generated_case(seed):
    sample = generate(seed)
    return Case(sample.rules, sample.encounter, seed)


def failure(check, case):
    """The kind of failure and its report, or None."""
    try:
        report = check(case) if case.is_accepted else None
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} in {Path(place.filename).name}, {place.name}", traceback.format_exc(-6)
    if report is None:
        return None
    how, _, details = report.partition("\n")
    return f"{check.__name__}: {how}", details


def judge(checks, seed):
    case = generated_case(seed)
    failures = {found[0]: check for check in reversed(checks) if (found := failure(check, case))}
    try:
        return Verdict(seed, case.is_accepted, case.is_accepted and case.has_played, failures)
    except Exception:
        if not failures:
            raise
        return Verdict(seed, False, False, failures)


def shrunk_report(kind, check, seed):
    def fails(case):
        found = failure(check, case)
        return found is not None and found[0] == kind

    case = shrunk(generated_case(seed), fails)
    return f"==== {kind}: seed {seed}, shrunk\n{case.rules}\n{case.encounter}\n{failure(check, case)[1]}\n"


def collect_less_often():
    """Compiling makes a great many short-lived objects, and the collector would go through them again and again."""
    gc.set_threshold(50_000, 20, 100)


def main(arguments=None):
    options = parser().parse_args(arguments)
    checks = [check for name, some in CHECKS.items() if options.only in (None, name) for check in some]
    totals, seeds, finders, began = Counter(), defaultdict(list), {}, time.monotonic()

    def show_progress():
        counts = ", ".join(f"{totals[each]} {each}" for each in ("generated", "accepted", "played", "failed"))
        print(f"{counts} in {time.monotonic() - began:.0f} s", flush=True)

    with Pool(options.jobs, collect_less_often) as pool:
        # A generator whose files stop playing must not run for ever.
        tried = range(options.start, options.start + 2 * options.files + 10)
        for verdict in pool.imap(partial(judge, checks), tried, chunksize=4):
            totals.update(
                generated=1, accepted=verdict.is_accepted, played=verdict.has_played, failed=bool(verdict.failures)
            )
            finders |= verdict.failures
            for kind in verdict.failures:
                if kind not in seeds:
                    print(f"seed {verdict.seed}: {kind}", flush=True)
                seeds[kind].append(verdict.seed)
            if totals["played"] >= options.files or (seeds and options.stop_at_first):
                break
            if totals["generated"] % PROGRESS_EVERY == 0:
                show_progress()
    show_progress()
    for kind, found in seeds.items():
        print(f"{len(found):6} {kind}; seeds {' '.join(map(str, found[:20]))}", flush=True)
    with Pool(options.jobs, collect_less_often) as pool:
        for report in pool.starmap(shrunk_report, [(kind, finders[kind], found[0]) for kind, found in seeds.items()]):
            print(f"\n{report}")
    return 1 if seeds or totals["played"] < options.files else 0


def parser():
    parser = argparse.ArgumentParser(prog="python -m model.long_run", description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--files", type=int, default=20_000, help="how many files must be accepted, and play")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many processes")
    parser.add_argument("--only", choices=CHECKS)
    parser.add_argument("--stop-at-first", action="store_true", help="stop at the first file that fails")
    return parser


if __name__ == "__main__":
    sys.exit(main())
