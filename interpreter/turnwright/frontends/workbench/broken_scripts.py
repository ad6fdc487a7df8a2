"""Playing on by tactics from where an edit to the rules has made an encounter's script illegal."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from turnwright import CommandError, Diagnostic, Encounter, Event, Span, TurnwrightError
from turnwright.encounters.model import unscripted
from turnwright.encounters.scripts import ScriptHost


@dataclass(frozen=True)
class Played:
    """`refusal` is why the scripts were given up, if they were. `problems` are errors, or else warnings."""

    events: list[Event]
    problems: tuple[Diagnostic, ...]
    refusal: Diagnostic | None = None


def play_on(encounter: Encounter, seed: int) -> Played:
    """As `run` plays it, for as long as that can."""
    plain = Encounter(encounter.rules, unscripted(encounter.file))
    played, error = _play(encounter, seed)
    if not isinstance(error, CommandError) or plain.file == encounter.file:
        return played
    refusal = error.diagnostics[0]
    # A fixed roll that no longer fits its dice is no command, and leaves only a fight with nothing fixed.
    for fallback in (_GivingUp(encounter.rules, encounter.file, refusal), plain):
        again, error = _play(fallback, seed)
        if not isinstance(error, CommandError):
            return Played(again.events, error.diagnostics if error else (), refusal)
    return played


def _play(encounter: Encounter, seed: int) -> tuple[Played, TurnwrightError | None]:
    events, warnings = list[Event](), list(encounter.warnings)
    try:
        events += encounter.run(seed, warn=warnings.append)
    except TurnwrightError as error:
        return Played(events, error.diagnostics), error
    return Played(events, tuple(warnings)), None


@dataclass(frozen=True)
class _GivingUp(Encounter):
    refusal: Diagnostic

    def fight(self, mode: Any, seed: int) -> Any:
        fight = super().fight(mode, seed)
        fight.host = _GivingUpHost(self)
        return fight


class _GivingUpHost(ScriptHost):
    """Follows the scripts up to the command that was refused. From there, everyone's are left aside."""

    def __init__(self, encounter: _GivingUp) -> None:
        super().__init__(encounter.file.everyone, encounter.file.referee_answers)
        self._refused = encounter.refusal.span
        self._has_given_up = False

    def turn_ended(self, fight: Any, actor: Any) -> None:
        try:
            super().turn_ended(fight, actor)
        except CommandError:
            self._has_given_up = True

    def answer(self, fight: Any, question: Any) -> Any:
        if not self._has_given_up:
            with suppress(CommandError):
                command = super().answer(fight, question)
                if not (self._has_given_up or (command and self._is_refused(command.span))):
                    return command
        self._has_given_up = True
        return None

    def _is_refused(self, span: Span | None) -> bool:
        refused = self._refused
        return bool(span and refused and span.source is refused.source and span.start <= refused.start < span.end)
