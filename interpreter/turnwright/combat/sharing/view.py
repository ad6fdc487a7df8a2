"""One moment of a fight, as one viewer may know it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from turnwright.combat.forecast import Forecast, forecast
from turnwright.combat.history import History, downwards
from turnwright.combat.prompts import Choice, Prompt, command_text, prompt_for
from turnwright.combat.sharing.hiding import has_secrets, hide_secrets, pause_for
from turnwright.combat.sharing.known_state import known_prompt, known_state
from turnwright.combat.sharing.permissions import refuse_if_plainly_illegal, require_asked, require_referee, unfinished
from turnwright.combat.sharing.sightings import known_events, sightings_newest_first
from turnwright.combat.sharing.stand_ins import guessed_forecast
from turnwright.combat.views import State, state_of
from turnwright.combat.why.explanation import Explanation, Reason
from turnwright.combat.why.questions import explain
from turnwright.combat.why.selections import Past, Selection, latest_selection
from turnwright.engine.replay import Pause
from turnwright.engine.state.errors import SecretRead
from turnwright.engine.state.questions import ActionQuestion
from turnwright.events import Event, copy_of
from turnwright_dsl.referee import REFEREE, is_ruling

Guard = Callable[[], AbstractContextManager[None]]


class View:
    """Get one from `Combat.view`. It stays as it is while the fight goes on."""

    def __init__(self, history: History, pause: Pause, viewer: str | None, guard: Guard) -> None:
        self._history, self._pause, self._guard = history, pause, guard
        self.viewer, self._sees_all = viewer, viewer == REFEREE

    @property
    def state(self) -> State:
        with self._guard():
            if self._sees_all:
                return state_of(self._pause.fight)
            ids = next(sightings_newest_first(self._history, self.viewer)).ids
            return known_state(state_of(self._pause.fight, self._known.fight), self.viewer, ids)

    @cached_property
    def prompt(self) -> Prompt | None:
        pause = self._pause
        if pause.question is None:
            return None
        with self._guard():
            return prompt_for(pause.fight, pause.question) if self._sees_all else known_prompt(pause, self.viewer)

    @property
    def events(self) -> list[Event]:
        return [copy_of(each) for events in reversed([*self._events_by_command()]) for each in events]

    @property
    def latest(self) -> list[Event]:
        """The events of the last command that stands or, with none, those of the opening."""
        return [*map(copy_of, next(self._events_by_command()))]

    def forecast(self, turns: int = 10, command: str | Choice | None = None) -> Forecast:
        pause, text = (self._pause, None) if command is None else (unfinished(self._pause), self._text(command))
        is_sealed = isinstance(pause.question, ActionQuestion) and pause.question.sealed
        with self._guard():
            if text is not None and not self._sees_all:
                require_asked(pause, self.viewer, text)
                refuse_if_plainly_illegal(pause, self.viewer, text)
            if self._sees_all or not (is_sealed or has_secrets(pause.fight)):
                return forecast(pause, turns, text)
            return guessed_forecast(pause, self.viewer, turns, text)

    def why(self, question: str | Choice = "next") -> Explanation:
        text = self._text(question)
        if is_ruling(text):
            require_referee(self._pause, self.viewer, "ask about a `gm` command")
        with self._guard(), suppress(SecretRead):
            past = Past(self._events_newest_first, self._latest_selection, self._known is not self._pause)
            return explain(past, self._known, text)
        return Explanation(text, (Reason("that depends on a secret"),))

    def _text(self, command: str | Choice) -> str:
        return command_text(command, self._pause.fight.program.limits)

    def _events_newest_first(self) -> Iterator[Event]:
        return chain.from_iterable(map(reversed, self._events_by_command()))

    def _events_by_command(self) -> Iterator[tuple[Event, ...]]:
        """From the latest back to the opening."""
        history = self._history
        if not self._sees_all:
            return (each.events for each in sightings_newest_first(history, self.viewer))
        return chain((each.events for each in downwards(history.past)), [history.opening])

    @cached_property
    def _known(self) -> Pause:
        known = self._pause if self._sees_all else pause_for(self._pause, self.viewer)
        if known is not self._pause:
            known.fight.rule = None
        return known

    def _latest_selection(self) -> tuple[Selection | None, bool]:
        selection, is_current = latest_selection(self._history, self._pause)
        if selection is None or (known := self._known) is self._pause:
            return selection, is_current
        actions = known.fight.program.ruleset.actions.values()
        if any(each.known_to and each.wait for each in actions) and not (is_current and known.fight.actor):
            return None, False  # What was picked may be a secret action.
        hide_secrets(selection.before, self.viewer)
        hide_secrets(selection.after, self.viewer)
        return replace(selection, events=known_events(selection.events, self.viewer)), is_current
