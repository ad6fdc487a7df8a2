"""A process that carries out requests for the server, one at a time, so that no rule can hold the server up.

It reads a request or `CANCEL` from each line. It writes a line for each notification, and then one for the response.
"""

import gc
import os
import signal
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from time import sleep
from typing import IO, Any

import turnwright
from turnwright.frontends.protocol.rpc import ErrorCode, Json, RpcError, notification, respond
from turnwright.frontends.workbench.methods import workbench_methods

CANCEL = b"!"
REQUEST, NOTIFICATION, RESPONSE = b">", b"*", b"<"  # Each starts a line. A response may be empty.
# Checking makes many objects that stay alive, and the garbage collector would visit them over and over.
_GC_THRESHOLD = 50_000
_SECONDS_TO_FINISH = 2


def cancelled() -> RpcError:
    return RpcError(ErrorCode.CANCELLED, "the request was cancelled")


class _Worker:
    def __init__(self, output: IO[bytes]) -> None:
        self._output = output
        self._methods = workbench_methods(self._notify)
        self._requests = SimpleQueue[tuple[bytes, Event] | None]()
        self._stop = Event()

    def read(self, lines: IO[bytes]) -> None:
        stop = Event()
        for line in lines:
            if line.startswith(CANCEL):
                stop.set()
            else:
                self._requests.put((line.removeprefix(REQUEST), stop := Event()))
        # The server has gone, or wants no more. An idle worker first closes its autosaves.
        stop.set()
        self._requests.put(None)
        sleep(_SECONDS_TO_FINISH)
        os._exit(0)

    def work(self) -> None:
        for line, self._stop in iter(self._requests.get, None):  # noqa: B020
            self._write(RESPONSE, respond(line, self._dispatch) or "")
        self._methods.finish()

    def _dispatch(self, method: str, params: Json | list[Any]) -> Any:
        try:
            if not self._stop.is_set():
                return self._methods(method, params)
        except KeyboardInterrupt:
            pass
        raise cancelled()

    def _notify(self, method: str, params: Json) -> None:
        if self._stop.is_set():
            self._stop.clear()  # A study does a little more work, to report what it has so far.
            raise KeyboardInterrupt
        self._write(NOTIFICATION, notification(method, params))

    def _write(self, sign: bytes, text: str) -> None:
        with suppress(OSError):  # The end of the input follows.
            self._output.write(sign + text.encode() + b"\n")
            self._output.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server.
    gc.set_threshold(_GC_THRESHOLD)
    # A stray `print` must not spoil the stream, and a forked child must not wait for the lock on standard input.
    lines, output = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    worker = _Worker(output)
    Thread(target=worker.read, args=(lines,), daemon=True).start()
    turnwright.check_rules("language 1")  # The grammar is loaded before the first edit comes.
    worker.work()
    os._exit(0)  # The reading thread still holds its file.


if __name__ == "__main__":
    main()
