from collections.abc import Iterator
from contextlib import contextmanager

from turnwright.engine.replay import Pause


def require_referee(pause: Pause, by: str | None, deed: str) -> None:
    pass


@contextmanager
def on_behalf_of(pause: Pause, by: str | None, command: str | None) -> Iterator[None]:
    yield
