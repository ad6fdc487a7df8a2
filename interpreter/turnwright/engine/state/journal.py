"""What those who act `together` have done, kept apart so that each sees the fight as it stood before any of them."""

from collections.abc import Callable

from turnwright.engine.state.records import ActionUse, Combatant, Side
from turnwright.engine.state.status_journal import StatusJournal
from turnwright.engine.state.value_journal import ValueJournal


class Journal(ValueJournal, StatusJournal):
    """The owner's changes are made for real, and are taken back when the next one's entries begin."""

    def __init__(self, owner: Combatant | None, waiting: tuple[ActionUse, ...]) -> None:
        ValueJournal.__init__(self)
        StatusJournal.__init__(self)
        self.owner = owner
        self.writes_through = False  # whether what happens now holds for everyone at once
        self.has_ruling = False  # whether the referee has ruled since the owner began
        self.waiting: list[ActionUse] = []
        self.waiting_before = waiting
        self.postponed: list[Callable[[], None]] = []
        self.winners: list[Side | None] | None = None  # those that `finish` named, once a rule has said it

    def postpones(self, step: Callable[[], None]) -> bool:
        if not self.writes_through:
            self.postponed.append(step)
        return not self.writes_through
