"""One tab's socket. Calls about its combats go in order to a process of its own, and the rest run side by side."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from turnwright import TurnwrightError
from turnwright.frontends.protocol.rpc import ErrorCode, Json, RpcError, error_response, respond
from turnwright.frontends.web.worker import cancelled
from turnwright.frontends.web.workers import LostWorkerError, Pool, Worker
from turnwright.frontends.workbench.methods import workbench_methods

_WITH_HANDLES = ("combat.", "table.", "rules.load", "rules.close")
_LONG = (
    "study.",
    "encounter.simulate",
    "encounter.compare",
    "encounter.sweep",
    "encounter.playtest",
    "preview.tests",
    "rules.test",
)
_MOST_AT_ONCE = 4  # of one tab's quick calls, and of its long ones
# How many seconds a cancelled call has before it is killed. A quick one may yet finish and spare a new process its
# start, and a study reports what it has so far.
_QUICK_GRACE, _LONG_GRACE = 1.5, 10
_PATIENCE = 30  # seconds, for a quick call
# One thread for every tab, so that nothing comes between a file's check and its writing.
_DISK = ThreadPoolExecutor(1)


@dataclass(eq=False)
class _Call:
    text: str
    request: Json  # empty for a batch, or for what is no request
    cancellation: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def method(self) -> str:
        return str(self.request.get("method"))

    @property
    def params(self) -> Json:
        return _as_object(self.request.get("params"))

    @property
    def needs_handles(self) -> bool:
        rules = self.params.get("rules"), _as_object(self.params.get("other")).get("rules")
        return (
            not self.request
            or self.method.startswith(_WITH_HANDLES)
            or any(isinstance(it, int | float) for it in rules)
        )

    def failure(self, error: RpcError) -> str:
        return error_response(self.request.get("id"), error) if "id" in self.request or not self.request else ""


def _too_slow() -> RpcError:
    message = f"the rules were still running after {_PATIENCE} seconds, and were stopped"
    error = TurnwrightError.of("too-slow", message, None, "look for a rule that repeats a great many times")
    return RpcError.from_mistakes(ErrorCode.RULE_FAILED, error)


def _as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


class Connection:
    def __init__(self, pool: Pool, send: Callable[[str], Awaitable[None]]) -> None:
        self._pool, self._send = pool, send
        self._calls: dict[asyncio.Task[None], _Call] = {}
        self._own: Worker | None = None
        self._in_order = asyncio.Lock()
        self._quick, self._long = asyncio.Semaphore(_MOST_AT_ONCE), asyncio.Semaphore(_MOST_AT_ONCE)
        self._on_disk = workbench_methods()

    def receive(self, text: str) -> None:
        try:
            call = _Call(text, _as_object(json.loads(text)))
        except (ValueError, RecursionError):
            call = _Call(text, {})  # A worker says what is wrong with it.
        if call.method == "cancel" and "id" not in call.request:
            for each in self._calls.values():
                if "id" in each.request and each.request["id"] == call.params.get("id"):
                    each.cancellation.set()
            return
        self._calls[task := asyncio.create_task(self._carry_out(call))] = call
        task.add_done_callback(self._calls.pop)

    async def close(self) -> None:
        for task in self._calls:
            task.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)
        if self._own:
            await self._pool.end(self._own, at_once=False)

    async def _carry_out(self, call: _Call) -> None:
        try:
            if call.method.startswith("folder."):
                response = await asyncio.wrap_future(_DISK.submit(respond, call.text.encode(), self._on_disk))
            else:
                response = await (self._in_own_worker(call) if call.needs_handles else self._in_any_worker(call))
        except LostWorkerError:
            error = TurnwrightError.of(
                "lost-worker", "the process that ran the rules was stopped", None, "reload the page"
            )
            response = call.failure(RpcError.from_mistakes(ErrorCode.RULE_FAILED, error))
        if response:
            await self._send(response)

    async def _in_own_worker(self, call: _Call) -> str:
        """It is never killed for a cancellation, since the tab's combats would go with it."""
        async with self._in_order:
            if call.cancellation.is_set():
                return call.failure(cancelled())
            if self._own is None:
                self._own = await self._pool.take()
                await self._pool.fill()
            # Another process would give out the same handles again, so a lost one is not replaced.
            if not self._own.is_running:
                raise LostWorkerError
            return await self._answer(self._own, call, None)

    async def _in_any_worker(self, call: _Call) -> str:
        is_long = call.method.startswith(_LONG)
        async with self._long if is_long else self._quick:
            if call.cancellation.is_set():
                return call.failure(cancelled())
            worker, response = await self._pool.take(), None
            try:
                async with asyncio.timeout(None if is_long else _PATIENCE):
                    response = await self._answer(worker, call, _LONG_GRACE if is_long else _QUICK_GRACE)
            except TimeoutError:
                return call.failure(cancelled() if call.cancellation.is_set() else _too_slow())
            finally:
                await (self._pool.end(worker) if response is None else self._pool.give_back(worker))
            return response

    async def _answer(self, worker: Worker, call: _Call, grace: float | None) -> str:
        async def pass_on(notification: Json) -> None:
            if "id" in call.request:
                notification["params"]["id"] = call.request["id"]
            await self._send(json.dumps(notification))

        answer = asyncio.create_task(worker.answer(call.text, pass_on))
        cancellation = asyncio.create_task(call.cancellation.wait())
        try:
            await asyncio.wait([answer, cancellation], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                worker.ask_to_stop()
            return await asyncio.wait_for(answer, grace)
        finally:
            answer.cancel()
            cancellation.cancel()
