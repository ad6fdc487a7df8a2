"""Starting, lending and stopping the worker processes."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress

from turnwright.frontends.protocol.rpc import Json
from turnwright.frontends.web import worker as wire

_LONGEST_LINE = 2**30
_KEPT_READY, _MOST_IDLE = 2, 4
_SECONDS_TO_EXIT = 3


class LostWorkerError(Exception):
    pass


class Worker:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    async def answer(self, message: str, on_notification: Callable[[Json], Awaitable[None]]) -> str:
        """The response, which is empty if none is due."""
        self._input.write(wire.REQUEST + message.replace("\n", " ").encode() + b"\n")
        while (line := await self._output.readline()).endswith(b"\n"):
            if line.startswith(wire.RESPONSE):
                return line[1:-1].decode()
            await on_notification(json.loads(line[1:]))
        raise LostWorkerError

    def ask_to_stop(self) -> None:
        self._input.write(wire.CANCEL + b"\n")

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    async def end(self, *, at_once: bool) -> None:
        """A study's own processes go when it does."""
        self._input.close()
        if not at_once:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), _SECONDS_TO_EXIT)
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()


class Pool:
    """Starting a process takes longer than most calls do, so a few stand ready."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._everyone: set[Worker] = set()

    async def fill(self) -> None:
        while len(self._idle) < _KEPT_READY:
            self._idle.insert(0, await self._start())

    async def take(self) -> Worker:
        """The one that was used last, which is the likeliest to have the rules compiled."""
        while self._idle:
            if (worker := self._idle.pop()).is_running:
                return worker
            await self.end(worker)
        return await self._start()

    async def give_back(self, worker: Worker) -> None:
        self._idle.append(worker)
        if len(self._idle) > _MOST_IDLE:
            await self.end(self._idle.pop(0))

    async def end(self, worker: Worker, *, at_once: bool = True) -> None:
        await worker.end(at_once=at_once)
        self._everyone.discard(worker)

    async def close(self) -> None:
        await asyncio.gather(*(self.end(each, at_once=each in self._idle) for each in self._everyone))

    async def _start(self) -> Worker:
        # Without -P, it would import a Python file that came with somebody's rules.
        # Python clears up after a study that is killed, and without -W would complain of that in the terminal.
        command = sys.executable, "-P", "-W", "ignore:resource_tracker", "-m", wire.__name__
        worker = Worker(await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_LINE))
        self._everyone.add(worker)
        return worker
