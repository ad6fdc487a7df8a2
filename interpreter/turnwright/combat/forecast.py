"""Looking ahead on a copy of a fight, with dice of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

from turnwright import events as e
from turnwright.combat.prompts import is_optional_turn
from turnwright.engine.replay import Pause, ReplayHost, reopen
from turnwright.engine.state.errors import CommandError, FightOver, RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import Question
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.setup import Located
from turnwright.records import Record
from turnwright_dsl.limits import Limits

ASSUMPTION = "This assumes that everyone follows their tactics, with dice that are not the fight's own."


@dataclass(frozen=True)
class ForecastTurn(Record):
    """A turn, with the rules' name for its sort. Or else a waiting `action` comes up, and `turn` is its name too.

    If it is `resumed`, it is the rest of a turn that was postponed.
    """

    actor: str
    turn: str
    clock: dict[str, e.Plain]
    action: str | None = None
    resumed: bool = False


@dataclass(frozen=True)
class Forecast(Record):
    """What comes after the turn in progress. `note` says what is assumed, and why the list is short, if it is."""

    turns: tuple[ForecastTurn, ...]
    note: str


class ForecastHost(ReplayHost):
    """Replays the known answers. It then changes the dice, gives `command` if any, and leaves the rest to tactics."""

    def __init__(self, pause: Pause, command: str | None) -> None:
        # A sealed choice is not known until it is revealed, so tactics stand in for it.
        masked = tuple(
            None if place in pause.sealed_replies else each for place, each in enumerate(pause.checkpoint.replies)
        )
        replies = masked if command is None else (*masked, command)
        self._known = min(pause.sealed_replies, default=len(masked))
        super().__init__(replies, new=len(replies) - self._known)
        self._unread: int | None = None  # the index of the next predicted event, once the known answers are used up

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        if self._unread is None and self.used == self._known and (question.kind != "draw" or fight.real_dice):
            self._unread = len(fight.log)
            change_dice(fight)
        return super().answer(fight, question)

    def when_out_of_replies(self, fight: Fight, question: Question) -> Located[str] | None:
        return None

    def take_predicted_events(self, fight: Fight) -> list[e.Event]:
        """The events since the last call, apart from those that have really happened."""
        if self._unread is None:
            return []
        events, self._unread = fight.log[self._unread :], len(fight.log)
        return events


def change_dice(fight: Fight) -> None:
    """The new seed does not depend on the real one, so forecasts cannot reveal it."""
    fight.randomness = Randomness(-2 if fight.randomness.seed == -1 else -1)
    fight.random, fight.referee_rolls = fight.randomness.next, ()
    for who in fight.everyone:
        who.rolls = ()


def check_turns(turns: int, limits: Limits) -> None:
    if type(turns) is not int or turns < 0:
        raise CommandError.of("bad-value", "the number of turns to forecast must be a whole number, 0 or more")
    if turns > limits.turns:
        raise CommandError(limits.exceeded("turns", "that is too far to forecast"))


def forecast(pause: Pause, turns: int, command: str | None) -> Forecast:
    program = pause.fight.program
    check_turns(turns, program.limits)
    if pause.question is None:
        return Forecast((), "The fight is over.")
    host = ForecastHost(pause, command)
    fight, position = reopen(program, host, pause.checkpoint)
    ending = ""
    coming: list[ForecastTurn] = []
    try:
        with locate_errors(program.limits):
            while len(coming) < turns or host.used < len(host.replies):
                try:
                    position = position(fight)
                finally:
                    # The optional turn that is on offer counts as the one in progress.
                    is_on_offer = is_optional_turn(pause.question) and fight.entries == pause.fight.entries
                    found = _turns_in(host.take_predicted_events(fight))
                    coming += (each for each in found if each.action or not is_on_offer)
    except FightOver:
        how = "goes on with no more turns until a limit cuts it off" if fight.outcome == "cut_off" else "ends there"
        ending = f" On that showing, the fight {how}."
    except RuleError as error:
        cause = error.diagnostics[0]
        ending = f" It stops where a rule would fail: {cause.message}" + (f" ({cause.span})." if cause.span else ".")
    return Forecast(tuple(coming[:turns]), ASSUMPTION + (ending if len(coming) <= turns else ""))


def _turns_in(events: list[e.Event]) -> Iterator[ForecastTurn]:
    for event in events:
        if isinstance(event, e.Turn):
            yield ForecastTurn(event.actor, event.turn, event.clock, resumed=bool(event.resumed))
        elif isinstance(event, e.Resolve) and event.id is not None:
            yield ForecastTurn(event.actor, event.action, event.clock, event.action)
