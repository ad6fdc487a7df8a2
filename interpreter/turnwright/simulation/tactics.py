"""Tactics chosen by a host program: a name from the ruleset, `random`, or a function of its own."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from turnwright.encounters.model import CombatantEntry, EncounterFile
from turnwright.encounters.scripts import ScriptHost
from turnwright.engine.commands.lineup import tactics_key
from turnwright.engine.decisions.asking import RANDOM
from turnwright.engine.state.errors import RuleError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import Question
from turnwright.engine.state.setup import Located
from turnwright.simulation.variants import members
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.spelling import fold

if TYPE_CHECKING:
    from turnwright.combat.prompts import Choice, Prompt
    from turnwright.combat.views import State

# It answers with a command or a choice, or with None to leave this prompt to the encounter's own tactics.
Chooser: TypeAlias = Callable[["Prompt", "State"], "str | Choice | None"]
# For everyone, or by the name of a combatant, a crowd or a side.
Tactics: TypeAlias = str | Chooser | Mapping[str, str | Chooser]


def assign_tactics(file: EncounterFile, tactics: Tactics | None) -> tuple[EncounterFile, dict[str, Chooser]]:
    """The encounter with any named tactics written in, and the functions by combatant. The narrowest name wins."""
    if tactics is None:
        return file, {}
    chosen: dict[str, str | Chooser]
    if isinstance(tactics, Mapping):
        groups = {who: members(file, who) for who in tactics}
        widest_first = sorted(groups, key=lambda who: (-len(groups[who]), fold(who) == fold(groups[who][0])))
        chosen = {name: tactics[who] for who in widest_first for name in groups[who]}
    else:
        chosen = {entry.name.value: tactics for entry in file.combatants}
    entries = tuple(
        replace(entry, tactics=Located(name)) if isinstance(name := chosen.get(entry.name.value), str) else entry
        for entry in file.combatants
    )
    return replace(file, combatants=entries), {name: each for name, each in chosen.items() if not isinstance(each, str)}


def describe_tactics(
    ruleset: Ruleset, file: EncounterFile, choosers: Mapping[str, Chooser], everyone: Iterable[str]
) -> dict[str, str]:
    """What plays each combatant's turns: the name of some tactics, or else a few words."""
    listed = {entry.name.value: entry for entry in file.everyone}

    def player(entry: CombatantEntry) -> str:
        key = tactics_key(ruleset, entry.tactics)
        if chooser := choosers.get(entry.name.value):
            return f"the function `{getattr(chooser, '__name__', type(chooser).__name__)}`"
        if entry.script is not None:
            return "scripted play"
        if key in ruleset.tactics:
            return ruleset.tactics[key].name
        return RANDOM if key == RANDOM else "play with no tactics, which passes whenever it can"

    return {name: player(listed.get(name) or CombatantEntry(name=Located(name))) for name in everyone}


def is_tactics_name(player: str) -> bool:
    return " " not in player


class ChooserHost(ScriptHost):
    """Asks a combatant's function whatever the scripts leave open. Dice and draws stay with the seed."""

    def __init__(self, file: EncounterFile, choosers: Mapping[str, Chooser], limits: Limits) -> None:
        super().__init__(file.everyone, file.referee_answers)
        self._choosers = choosers
        self._most = limits.commands_per_turn
        self._answered: Counter[str] = Counter()
        self._since: object = None  # the turn or, in rules that give none, the round

    def answer(self, fight: Fight, question: Question) -> Located[str] | None:
        scripted, chooser = super().answer(fight, question), self._choosers.get(question.actor_name)
        if scripted is not None or chooser is None or question.kind in ("roll", "draw"):
            return scripted
        from turnwright.combat.prompts import prompt_for  # Only a host's own tactics need these.
        from turnwright.combat.views import state_of

        if self._since != (now := (fight.turns, fight.idle_since)):
            self._since, self._answered = now, Counter()
        self._answered[question.actor_name] += 1
        if self._answered[question.actor_name] > self._most:
            what = f"the function that plays {question.actor_name} never ends the turn"
            raise RuleError(fight.program.limits.exceeded("commands_per_turn", what))
        chosen = chooser(prompt_for(fight, question), state_of(fight))
        return None if chosen is None else Located(str(chosen))
