"""Sharing batches of fights among processes, and gathering their totals in order."""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import islice
from threading import Thread
from time import perf_counter
from typing import TypeVar

from turnwright.simulation.batches import Simulator, Variant, play_batch
from turnwright.simulation.tallies import Totals
from turnwright_dsl.diagnostics import TurnwrightError

# A batch is long enough to be worth sending, and short enough for Ctrl-C and the progress bar.
_BATCH_SECONDS = 0.2
_LARGEST_BATCH = 2_000
# Starting workers takes about this long, so less work than this is sooner done here.
_WORTH_SHARING_SECONDS = 1.0
_BATCHES_AHEAD = 3
_MOST_ON_WINDOWS = 61
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Machine:
    """Where work can be shared. `new_pool` takes a number of workers, and is None if there can be none."""

    cores: int
    new_pool: Callable[[int], Executor] | None
    worth_sharing_seconds: float = _WORTH_SHARING_SECONDS


# A browser has no processes, so its front end sets this to offer workers of its own.
MACHINE: ContextVar[Machine | None] = ContextVar("machine", default=None)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _machine() -> Machine:
    return MACHINE.get() or Machine(cores(), None if sys.platform == "emscripten" else _process_pool)


def _worker_count(jobs: int | None, executor: Executor | None) -> int:
    machine = _machine()
    return (jobs or machine.cores) if executor or machine.new_pool else 1


class _SeedQueue:
    """Hands out the seeds in order, in runs that are sized by how long earlier ones took."""

    def __init__(self, seeds: range) -> None:
        self.remaining = seeds
        self.seconds_each = 0.0
        self._size = 1

    def take(self, workers: int = 1) -> range:
        # Batches shrink towards the end, so that the workers finish together.
        size = max(1, min(self._size, max(len(self.remaining) // workers, self._size // 4)))
        batch, self.remaining = self.remaining[:size], self.remaining[size:]
        return batch

    def record_time(self, totals: Totals, seconds: float) -> Totals:
        self.seconds_each = seconds / totals.fights
        fitting = int(_BATCH_SECONDS / self.seconds_each) if seconds else _LARGEST_BATCH
        self._size = max(1, min(fitting, 8 * self._size, _LARGEST_BATCH))
        return totals


def _timed_batch(variants: Sequence[Variant], seeds: range) -> tuple[Totals, float]:
    started = perf_counter()
    return play_batch(variants, seeds), perf_counter() - started


def play_batches(
    variants: Sequence[Variant], seeds: range, jobs: int | None, executor: Executor | None
) -> Generator[Totals, None, None]:
    """Every seed is played exactly once and handed on in order, or else there is an error."""
    queue, workers = _SeedQueue(seeds), _worker_count(jobs, executor)
    if executor:
        yield from _play_on_executor(variants, queue, executor, workers)
        return
    if jobs is None and any(variant.choosers for variant in variants):
        workers = 1  # A host's function may keep notes, or be impossible to send.
    for variant in variants:
        Simulator(variant)  # This compiles the rules, which must not be mistaken for the time that a fight takes.
    while queue.remaining:
        yield queue.record_time(*_timed_batch(variants, queue.take()))
        worth_sharing = queue.seconds_each * len(queue.remaining) > _machine().worth_sharing_seconds
        if workers > 1 and queue.remaining and (jobs or worth_sharing):
            _check_picklable(variants)
            workers = min(workers, len(queue.remaining))
            with _open_pool(workers) as pool:
                yield from _play_on_executor(variants, queue, pool, workers)


def _play_on_executor(
    variants: Sequence[Variant], queue: _SeedQueue, executor: Executor, workers: int
) -> Iterator[Totals]:
    def batches() -> Iterator[Callable[[], tuple[Totals, float]]]:
        while queue.remaining:
            yield partial(_timed_batch, variants, queue.take(workers))

    with closing(Workers(executor, workers).results(batches())) as results:
        for totals, seconds in results:
            yield queue.record_time(totals, seconds)


class Workers:
    """Does lists of tasks, here or in other processes, and gives their results in order."""

    def __init__(self, executor: Executor | None = None, count: int = 1) -> None:
        self._executor, self._ahead = executor, _BATCHES_AHEAD * count

    def results(self, tasks: Iterable[Callable[[], _Result]]) -> Generator[_Result, None, None]:
        if self._executor is None:
            yield from (task() for task in tasks)
            return
        pending, futures = deque[Future[_Result]](), map(self._executor.submit, tasks)
        try:
            pending += islice(futures, self._ahead)
            while pending:
                yield pending[0].result()
                pending.popleft()
                pending += islice(futures, 1)
        except (BrokenExecutor, CancelledError) as error:
            raise lost_worker(error) from error
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def open_workers(jobs: int | None, executor: Executor | None) -> Iterator[Workers]:
    count = _worker_count(jobs, executor)
    if executor or count == 1:
        yield Workers(executor, count)
    else:
        with _open_pool(count) as pool:
            yield Workers(pool, count)


def lost_worker(cause: BaseException) -> TurnwrightError:
    message = f"a worker stopped before its fights were done, so nothing is reported ({type(cause).__name__})"
    return TurnwrightError.of("lost-worker", message, None, "run it again; if memory was short, with fewer `--jobs`")


def _check_picklable(variants: Sequence[Variant]) -> None:
    try:
        pickle.dumps(variants)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        advice = "define the function at the top level of a module, or use `jobs=1`"
        raise TurnwrightError.of(
            "bad-tactics", f"these tactics cannot be sent to workers: {error}", None, advice
        ) from None


@contextmanager
def _open_pool(workers: int) -> Iterator[Executor]:
    new_pool = _machine().new_pool
    assert new_pool
    pool = new_pool(workers)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _process_pool(workers: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor  # Slow to import, and a short run has no use for it.

    count = min(workers, _MOST_ON_WINDOWS) if os.name == "nt" else workers
    return ProcessPoolExecutor(count, initializer=_start_worker)


def _start_worker() -> None:
    """Ctrl-C is for the parent to act on. If the parent is killed outright, the worker goes too."""
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()
