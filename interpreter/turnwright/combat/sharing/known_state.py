"""The state and the prompt, as a viewer may know them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from turnwright.combat.prompts import Choice, Prompt, prompt_for, prompt_without_choices
from turnwright.combat.sharing.hiding import UNTOLD, pause_for
from turnwright.combat.sharing.hoping import hopeful
from turnwright.combat.sharing.sightings import may_know
from turnwright.combat.views import CombatantState, KnownTo, State, read_only
from turnwright.engine.commands.actions import read_action
from turnwright.engine.replay import Pause
from turnwright.engine.state.errors import RuleError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.questions import ActionQuestion
from turnwright.engine.state.setup import Located
from turnwright.events import Plain


def known_state(state: State, viewer: str | None, ids: Mapping[int, int]) -> State:
    """`ids` are the viewer's own for the waiting actions."""

    def kept(values: dict[str, Plain], secrets: KnownTo) -> dict[str, Plain]:
        return {name: each for name, each in values.items() if may_know(viewer, secrets.get(name))}

    def combatant(who: CombatantState) -> CombatantState:
        return replace(who, stats=kept(who.stats, who.known_to), pools=kept(who.pools, who.known_to))

    shared, waiting = state.known_to, (each for each in state.waiting if may_know(viewer, each.known_to))
    return replace(
        state,
        combatants=tuple(map(combatant, state.combatants)),
        groups={name: kept(values, shared.groups.get(name, {})) for name, values in state.groups.items()},
        sides={name: kept(values, shared.sides.get(name, {})) for name, values in state.sides.items()},
        fight=kept(state.fight, shared.fight),
        # One who joins a side after it has begun a secret action saw no event of that.
        waiting=tuple(replace(each, id=ids.get(each.id, -place)) for place, each in enumerate(waiting, 1)),
    )


def known_prompt(pause: Pause, viewer: str | None) -> Prompt | None:
    """Only whoever is asked has the choices."""
    known = pause_for(pause, viewer)
    fight, question = known.fight, known.question
    if question is None:
        return None
    if question is UNTOLD:
        return Prompt(question.actor_name, question.kind, UNTOLD.text.capitalize(), ())
    if question.actor_name != viewer:
        return replace(prompt_without_choices(fight, question), rule=None)
    if known is pause or not isinstance(question, ActionQuestion):
        return replace(prompt_for(fight, question), rule=None)
    exact, fight.program = fight.program, hopeful(fight.program)
    prompt, fight.program = prompt_for(fight, question), exact
    choices = (replace(each, uncertain=not _is_certain(fight, question, each)) for each in prompt.choices)
    return replace(prompt, choices=tuple(choices), rule=None)


def _is_certain(fight: Fight, question: ActionQuestion, choice: Choice) -> bool:
    with suppress(RuleError), read_only(fight):
        read_action(fight, question, Located(choice.command))
        return True
    return False
