"""The journal's record of the statuses that those who act together have applied, extended and removed."""

from collections.abc import Callable
from typing import NamedTuple

from turnwright.engine.state.records import Combatant, StatusCopy


def _is_alike(one: StatusCopy, other: StatusCopy) -> bool:
    return one.bearer is other.bearer and one.status is other.status


class Extension(NamedTuple):
    """A copy that lengthens another once all have gone. With no `owner`, it is a ruling's."""

    held: StatusCopy
    owner: Combatant | None
    apply: Callable[[], None]


class StatusJournal:
    owner: Combatant | None
    writes_through: bool

    def __init__(self) -> None:
        self.gained: list[StatusCopy] = []  # the copies that have yet to arrive
        self.lost: dict[StatusCopy, None] = {}
        self.extensions: list[Extension] = []
        self._gained: dict[StatusCopy, None] = {}
        self._lost: list[tuple[StatusCopy, int]] = []

    def record_gain(self, held: StatusCopy) -> None:
        if self.writes_through:
            self._supersede(held)
        else:
            self._gained[held] = None

    def record_loss(self, held: StatusCopy, index: int) -> bool:
        """Returns whether it is news: an earlier combatant may have removed the same copy."""
        if self.writes_through:
            self._supersede(held)
        if held in self._gained:
            del self._gained[held]
        elif not self.writes_through:
            self._lost.append((held, index))
        return held not in self.lost

    def _supersede(self, held: StatusCopy) -> None:
        """A ruling gives or takes the one copy of a status, so a copy that the owner removed does not come back."""
        if held.status.has_one_copy:
            self._lost = [each for each in self._lost if not _is_alike(each[0], held)]

    def is_own(self, held: StatusCopy) -> bool:
        """Whether what becomes of a copy is for the owner alone to decide."""
        return self.writes_through or held.bearer is self.owner or held in self._gained

    def record_extension(self, held: StatusCopy, newcomer: StatusCopy, later: Callable[[], None]) -> None:
        """Another's copy is lengthened once all have gone. A ruling's extension outlasts an earlier removal."""
        if not self.is_own(held) or (self.writes_through and held in self.lost):
            self.extensions.append(Extension(newcomer, None if self.writes_through else self.owner, later))
        elif self.writes_through and held in self._gained:
            del self._gained[held]
            self._supersede(held)

    def drop_extensions(self, held: StatusCopy) -> None:
        """The referee removes a copy, with all that they have seen added to it."""
        self.extensions = [
            each for each in self.extensions if not (_is_alike(each.held, held) and each.owner in (None, self.owner))
        ]

    def keep_statuses(self) -> tuple[list[StatusCopy], list[tuple[StatusCopy, int]]]:
        """Returns the copies that the owner gained and lost, for the caller to undo."""
        gained, lost = [*self._gained], self._lost
        self.gained += gained
        self.lost |= dict.fromkeys(held for held, _ in lost)
        self._gained, self._lost = {}, []
        return gained, lost
