"""The fight's events, as lines of the timeline. No command or undo takes longer for coming late in the fight."""

from rich.text import Text

from turnwright import Event, events
from turnwright.rendering.text import TextTimeline, timeline_lines

_RECENT_EVENTS = 200


class EventLog:
    def __init__(self, width: int) -> None:
        self._width = width
        self.events: list[Event] = []
        self._roster: list[int] = []  # the places of the events that say who is in the fight, and on which side
        self._timeline = TextTimeline(width)

    def add(self, new_events: list[Event]) -> list[Text]:
        # The timeline puts starting rolls after the roster, which would part the last real die from the others.
        starts = (place for place, event in enumerate(new_events) if isinstance(event, events.Start))
        cut = next(starts, 0) if self.events else 0
        self.add_silently(new_events)
        return self._lines(new_events[:cut]) + self._lines(new_events[cut:])

    def add_silently(self, new_events: list[Event]) -> None:
        """Call `restart` afterwards."""
        for event in new_events:
            if isinstance(event, events.Start | events.Join | events.SideChange):
                self._roster.append(len(self.events))
            self.events.append(event)

    def remove(self, undone: list[Event]) -> None:
        """Call `restart` afterwards."""
        del self.events[len(self.events) - len(undone) :]
        while self._roster and self._roster[-1] >= len(self.events):
            self._roster.pop()

    def restart(self) -> list[Text]:
        """Start the timeline afresh, from the recent events and any earlier ones that changed the roster."""
        recent = max(len(self.events) - _RECENT_EVENTS, 0)
        told = self._roster_before(recent) + self.events[recent:]
        self._timeline = TextTimeline(self._width)
        return self._lines(told)

    def whole(self) -> list[Text]:
        return timeline_lines(self.events, self._width)

    def _roster_before(self, cut: int) -> list[Event]:
        return [self.events[place] for place in self._roster if place < cut]

    def _lines(self, new_events: list[Event]) -> list[Text]:
        return self._timeline.feed(new_events) + self._timeline.flush()
