"""A fight in which someone tries an action that is never legal, so that `run` gives the rules' reason."""

from contextlib import suppress
from dataclasses import replace

from turnwright.authoring.random_fights.fight import RandomFight
from turnwright.encounters.scripts import ScriptHost
from turnwright.engine.commands.actions import new_use
from turnwright.engine.commands.choices import command_for
from turnwright.engine.commands.fields import allowed_values, bindings_of
from turnwright.engine.running import new_fight, play_out
from turnwright.engine.state.errors import FightOver, RuleError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.program import Mode
from turnwright.engine.state.questions import ActionQuestion, Question
from turnwright.engine.state.setup import Located, Setup
from turnwright_dsl.model.rules import Action


def fight_that_tries(action: Action, random_fight: RandomFight) -> RandomFight | None:
    """Everyone passes, but for the first to have a turn. None for a reaction, which nobody can try unless offered."""
    if action.is_reaction:
        return None
    passing = tuple(replace(each, script=(), tactics=None) for each in random_fight.combatants)
    host = _FirstTurnHost(replace(random_fight, combatants=passing), action.key)
    program = random_fight.rules.program(Mode(events=False))
    with suppress(RuleError):
        play_out(
            new_fight(program, host, Setup(entrants=passing, shared_stats=random_fight.shared_stats), random_fight.seed)
        )
    return host.attempt


class _FirstTurnHost(ScriptHost):
    def __init__(self, random_fight: RandomFight, action_key: str) -> None:
        super().__init__(random_fight.combatants)
        self._random_fight = random_fight
        self._action = random_fight.rules.checked.actions[action_key]
        self.attempt: RandomFight | None = None

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        if not isinstance(question, ActionQuestion) or question.kind != "turn":
            return super().answer(fight, question)
        action, use = self._action, new_use(fight, self._action, question)
        for parameter in action.parameters:
            setattr(use, fight.program.layout.field(parameter), None)
        for parameter in action.parameters:
            domain = allowed_values(fight, parameter, bindings_of(use))
            simplest = (domain.low or 0) if domain.items is None else next(iter(domain.items), None)
            setattr(use, fight.program.layout.field(parameter), simplest)
            if simplest is None:
                break
        script = ((Located(command_for(fight, use)),),)
        combatants = (
            replace(each, script=script) if each.name.value == question.actor_name else each
            for each in self._random_fight.combatants
        )
        self.attempt = replace(self._random_fight, combatants=tuple(combatants), turns=fight.turns)
        raise FightOver
