from turnwright.combat.history import History
from turnwright.engine.replay import Pause
from turnwright.events import Event, copy_of


class View:
    def __init__(self, history: History, pause: Pause, viewer: str | None) -> None:
        self._history = history

    @property
    def latest(self) -> list[Event]:
        history = self._history
        return [copy_of(each) for each in (history.past.top.events if history.past else history.opening)]
