"""What a worker does for web/src/pyodide/worker.ts: answer the protocol's lines, or another worker's tasks."""

import pickle
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import partial
from importlib import import_module
from typing import Any, Protocol

from turnwright.frontends.protocol.methods import Methods
from turnwright.frontends.protocol.rpc import Json, notification, respond
from turnwright.simulation.parallel import MACHINE, Machine

_ffi = import_module("pyodide.ffi")  # It exists only in Pyodide, so type checkers are not shown it.
# Each worker takes seconds to start its own Python, so less work than this is sooner done alone.
_WORTH_SHARING_SECONDS = 8.0


class Host(Protocol):
    """The JavaScript side."""

    cores: int
    workbench: bool

    def send(self, line: str) -> None: ...

    def share(self, task: Any, workers: int) -> Any:
        """A promise of what `do_task` gives in one of so many other workers."""

    def drop(self) -> None:
        """Forget the tasks that no worker has begun."""


class Server:
    def __init__(self, host: Host) -> None:
        self._host = host
        if host.workbench:
            from turnwright.frontends.workbench.methods import workbench_methods  # Other programs start sooner without.

            self._methods = workbench_methods(self._notify)
        else:
            self._methods = Methods(notify=self._notify)

    def answer(self, line: str) -> None:
        # Without shared memory, Python can wait for another worker only if the browser can suspend WebAssembly.
        new_pool = partial(_Siblings, self._host) if _ffi.can_run_sync() else None
        MACHINE.set(Machine(self._host.cores, new_pool, _WORTH_SHARING_SECONDS))
        if response := respond(line.encode(), self._methods):
            self._host.send(response)

    def _notify(self, method: str, params: Json) -> None:
        self._host.send(notification(method, params))


def do_task(task: Any) -> Any:
    outcome: tuple[object, Exception | None]
    try:
        outcome = pickle.loads(task.to_bytes())(), None
    except Exception as error:
        outcome = None, error
    return _ffi.to_js(pickle.dumps(outcome))


class _Siblings(Executor):
    def __init__(self, host: Host, count: int) -> None:
        self._host, self._count = host, count

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        task = pickle.dumps(partial(function, *arguments, **keywords))
        return _Promised(self._host.share(_ffi.to_js(task), self._count))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._host.drop()


class _Promised(Future[Any]):
    """There is no thread to settle it, so it waits for its promise when it is asked."""

    def __init__(self, promise: Any) -> None:
        super().__init__()
        self._promise = promise

    def result(self, timeout: float | None = None) -> Any:
        outcome = _ffi.run_sync(self._promise)
        if outcome is None:
            raise BrokenExecutor
        value, error = pickle.loads(outcome.to_bytes())
        if error:
            raise error
        return value
