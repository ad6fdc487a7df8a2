"""The order of the combatants as the fight stands: whose turn would come when, if nobody did anything more."""

from contextlib import suppress
from dataclasses import dataclass

from turnwright import events as e
from turnwright.combat.forecast import ForecastHost
from turnwright.combat.prompts import is_optional_turn
from turnwright.encounters.ruleset_checks import has_turns
from turnwright.engine.replay import Pause, Unanswered, reopen
from turnwright.engine.state.errors import FightOver, RuleError, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import ActionQuestion, Question
from turnwright.engine.state.setup import Located
from turnwright.records import Record

_MOST_TURNS = 100
_MOST_PICKS = 2_000  # with the optional turns that are declined
_DECLINED = ""  # in place of a turn's name


@dataclass(frozen=True)
class Order(Record):
    """Everyone in the fight, once, from the turn in progress on. The `guessed` follow the `settled`."""

    settled: tuple[str, ...]
    guessed: tuple[str, ...]


class _PassingHost(ForecastHost):
    """From the pause on, everyone passes."""

    def __init__(self, pause: Pause, *, resolve_waiting: bool) -> None:
        super().__init__(pause, None)
        self._resolve_waiting = resolve_waiting
        self._is_mid_action = (
            pause.fight.actor is not None and pause.question is not None and pause.question.kind != "turn"
        )

    def when_out_of_replies(self, fight: Fight, question: Question) -> Located[str] | None:
        fight.autopilot = {}
        if not self._resolve_waiting:
            fight.waiting = ()
        if self._is_mid_action and not fight.setting_up:  # A newcomer cannot be left half made.
            self._is_mid_action = False
            raise Unanswered(question)  # Drop the unfinished action, so that it fells nobody.
        if is_optional_turn(question):  # Passing leaves no trace, and yet this is their place.
            name = question.actor_name
            fight.log += e.Turn(clock={}, actor=name, turn=_DECLINED), e.TurnEnd(clock={}, actor=name)
        return Located("pass") if isinstance(question, ActionQuestion) and not question.required else None


class _OrderReader:
    """Reads the order from predicted events, and notes where it starts to depend on luck or a choice."""

    def __init__(self, pause: Pause) -> None:
        fight = pause.fight
        self._is_in_turn = pause.question is not None and pause.question.kind == "turn"
        self.placed = [who.name for who in fight.roster if who is fight.actor]
        self.unplaced = dict.fromkeys(who.name for who in fight.roster if who is not fight.actor)
        self.settled = len(self.placed)
        self.turns = 0
        self.has_fallen = False
        self._has_rolled = False
        self._is_guess = fight.setting_up and fight.actor is not None  # A newcomer's dice may decide their place.

    def read(self, event: e.Event) -> None:
        match event:
            case e.Turn():
                self._is_in_turn, self._has_rolled = True, False
                self.turns += event.turn != _DECLINED
                if event.actor in self.unplaced:
                    del self.unplaced[event.actor]
                    self.placed.append(event.actor)
                    self.settled += not self._is_guess
            case e.TurnEnd():
                self._is_in_turn = False
            case e.Roll() | e.Draw() | e.Answer():
                self._has_rolled = True
                self._is_guess |= not self._is_in_turn and event.depth is None
            case e.Action():  # Someone had to choose.
                self._is_guess = True
            case e.Leave() if event.who in self.unplaced:
                self.has_fallen = self._is_guess = True
            case e.Change() | e.Apply() | e.Remove() if event.who not in self.placed:
                self._is_guess |= self._has_rolled
            case e.End():
                self.has_fallen = True


def order(pause: Pause) -> Order:
    if pause.question is None:
        return Order((), ())
    if not has_turns(pause.fight.program.ruleset):
        return Order((), tuple(who.name for who in pause.fight.roster))
    reader = _play_passing(pause, resolve_waiting=True)
    names, settled = [*reader.placed, *reader.unplaced], reader.settled
    if reader.has_fallen and pause.fight.waiting:
        # Nobody loses their place to an action that has yet to land.
        spared = _play_passing(pause, resolve_waiting=False)
        names = list(dict.fromkeys([*names[:settled], *spared.placed, *spared.unplaced]))
    return Order(tuple(names[:settled]), tuple(names[settled:]))


def _play_passing(pause: Pause, *, resolve_waiting: bool) -> _OrderReader:
    host, reader = _PassingHost(pause, resolve_waiting=resolve_waiting), _OrderReader(pause)
    fight, position = reopen(pause.fight.program, host, pause.checkpoint)
    with suppress(FightOver, RuleError), locate_errors(fight.program.limits):
        while reader.unplaced and reader.turns < _MOST_TURNS and fight.entries < pause.fight.entries + _MOST_PICKS:
            try:
                with suppress(Unanswered):
                    position = position(fight)
            finally:
                for event in host.take_predicted_events(fight):
                    reader.read(event)
    return reader
