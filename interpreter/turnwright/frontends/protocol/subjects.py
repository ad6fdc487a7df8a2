"""What methods are made of, and how a front end adds its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from turnwright.frontends.protocol.session import Session


class Subject:
    """Each public method of a subclass is a verb. One object serves a client for as long as they are there."""

    def __init__(self, session: Session) -> None:
        self._session = session


@dataclass(frozen=True)
class Extension:
    """Some subjects by name, and the shipped schema that has their methods. It may refer to protocol.json."""

    schema: str
    subjects: Mapping[str, Callable[[Session], Subject]]
