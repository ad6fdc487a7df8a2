"""Telling a client how far a long call has come."""

from time import monotonic

from turnwright.frontends.protocol.rpc import Json, Notify

_SECONDS_BETWEEN = 0.1


class Progress:
    """For one call. Of what comes faster than anyone could read, only the first and the end are sent."""

    def __init__(self, notify: Notify | None) -> None:
        self._notify = notify
        self._due = 0.0

    @property
    def callbacks(self) -> Json:
        """The keywords that `simulate`, `compare` and `sweep` take."""
        return {"progress": self.fights, "status": self.stage}

    def fights(self, done: int, total: int) -> None:
        self._send(done, total, None)

    def stage(self, stage: str) -> None:
        self._send(0, None, stage)

    def _send(self, done: int, total: int | None, stage: str | None) -> None:
        if self._notify and (done == total or monotonic() >= self._due):
            self._due = monotonic() + _SECONDS_BETWEEN
            self._notify("progress", {"done": done, "total": total, "stage": stage})
