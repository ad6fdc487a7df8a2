"""One random fight: playing it while watching for faults, and writing it out so that `run` repeats it."""

from dataclasses import dataclass, replace

from turnwright.authoring.exploits.replays import Exploit
from turnwright.combat.prompts import is_optional_turn
from turnwright.encounters.model import CombatantEntry, EncounterFile
from turnwright.encounters.ruleset_checks import has_turns
from turnwright.encounters.scripts import ScriptHost
from turnwright.encounters.writing import written_encounter
from turnwright.engine.commands.choices import legal_uses
from turnwright.engine.decisions.asking import RANDOM
from turnwright.engine.running import new_fight, outermost_clocks, play_out
from turnwright.engine.state.errors import FightOver, RuleError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import Mode
from turnwright.engine.state.questions import ActionQuestion, Question
from turnwright.engine.state.records import Combatant
from turnwright.engine.state.setup import Located, Setup, SharedStat
from turnwright.rules import Rules
from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.model.flow import Clock, Scope
from turnwright_dsl.source import Source

_USUAL_TURNS = 60
# With a handful of combatants, a clock that stands still for this many turns is taken to have stopped for good.
_ENDLESS_TURNS = 1_000


@dataclass(frozen=True)
class RandomFight:
    """It is played for `length` turns and waiting actions, and then until its outermost clock moves."""

    rules: Rules
    combatants: tuple[CombatantEntry, ...]
    seed: int
    length: int = _USUAL_TURNS
    turns: int = _USUAL_TURNS + _ENDLESS_TURNS
    shared_stats: tuple[SharedStat, ...] = ()

    def play(self, legal: set[str]) -> "Finding | None":
        """Adds the actions that were legal to `legal`. Raises a `CommandError` if the rules refuse the combatants."""
        host = _WatchingHost(self, legal)
        setup = Setup(
            entrants=self.combatants, stop_after=(Located("turns"), self.turns), shared_stats=self.shared_stats
        )
        fight = new_fight(self.rules.program(Mode(events=False)), host, setup, self.seed)
        try:
            play_out(fight)
        except RuleError as error:
            return Finding(error.diagnostics[0], replace(self, turns=fight.turns + 1))
        return Finding(self._never_ends(fight), self) if host.has_stalled(fight) else None

    def _never_ends(self, fight: Fight) -> Diagnostic:
        ruleset = self.rules.checked
        clocks: dict[str, Scope | Clock] = {block.clock.key: block.clock for block in ruleset.blocks if block.clock}
        clocks |= ruleset.scopes
        # Of several in a row, the one that has stalled is the last to have begun.
        outermost = [clocks[key] for key in outermost_clocks(ruleset)]
        begun = [each for each, value in zip(outermost, _clock_values(fight), strict=True) if value is not None]
        clock = (begun or outermost)[-1]
        passing = " when everyone passes" if all(each.script == () for each in self.combatants) else ""
        message = f"`{clock.name}` does not move on{passing}: it stood still for {_ENDLESS_TURNS:,} turns"
        advice = "make every turn use something up, even a turn with no action, or give the `turn` line `once`"
        return Diagnostic("never-ends", message, clock.span, advice)

    def to_yaml(self, rules_name: str) -> str:
        stop = (Located("turns"), self.turns) if has_turns(self.rules.checked) else None
        file = EncounterFile(
            Source("", ""), seed=self.seed, stop_after=stop, combatants=self.combatants, shared_stats=self.shared_stats
        )
        return written_encounter(file, self.rules.checked, rules_name)


@dataclass(frozen=True)
class Finding:
    """`fight` shows it, if any fight can."""

    diagnostic: Diagnostic
    fight: RandomFight | Exploit | None = None


def _clock_values(fight: Fight) -> tuple[object, ...]:
    program = fight.program
    return tuple(getattr(fight, program.layout.coordinates[key].value) for key in outermost_clocks(program.ruleset))


class _WatchingHost(ScriptHost):
    """Answers just as `run` would, and notes which actions are legal and when the outermost clock moves."""

    def __init__(self, random_fight: RandomFight, legal: set[str]) -> None:
        super().__init__(random_fight.combatants)
        self._legal = legal
        self._length = random_fight.length
        self._clock: tuple[object, ...] = ()
        self._moved_at = self._moves = 0

    def turn_started(self, fight: Fight, actor: Combatant) -> None:
        super().turn_started(fight, actor)
        self._watch_clock(fight)

    def _watch_clock(self, fight: Fight) -> None:
        clock = _clock_values(fight)
        if clock != self._clock or not clock:
            self._clock, self._moved_at = clock, fight.entries
            self._moves += 1
            # Rules that only make offers have no entries to count.
            if (fight.entries or self._moves) >= self._length:
                raise FightOver

    def has_stalled(self, fight: Fight) -> bool:
        is_unmoved = bool(self._clock) and _clock_values(fight) == self._clock
        return is_unmoved and fight.outcome != "finished" and fight.entries - self._moved_at >= _ENDLESS_TURNS

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        # Some rules only ever make offers, and an optional turn may never start.
        if not fight.turns or is_optional_turn(question):
            self._watch_clock(fight)
            if self.has_stalled(fight):
                raise FightOver
        # Only random tactics look at every action, so only with them would `run` meet a fault that looking finds.
        if isinstance(question, ActionQuestion) and question.actor.tactics == RANDOM:
            unseen, steps_left = tuple(key for key in question.actions if key not in self._legal), fight.steps_left
            self._legal.update(use.key for use in legal_uses(fight, replace(question, actions=unseen)))
            fight.steps_left = steps_left
        return super().answer(fight, question)
