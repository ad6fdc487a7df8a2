"""What each action is worth to a side: how much it loses when the action is forbidden and it adapts.

This is restricted play, after Jaffe and others, "Evaluating Competitive Game Balance with Restricted Play" (2012).
"""

from collections.abc import Iterable
from typing import Literal

from turnwright.playtesting import figures
from turnwright.playtesting.data import ActionWorth, SideWorth
from turnwright.simulation.adapting.arena import Part, Profile
from turnwright.simulation.adapting.improving import BRIEF, Improver
from turnwright.simulation.adapting.phrases import steps_reached
from turnwright_dsl.model.rules import Action
from turnwright_dsl.model.steps import Store

_SECOND_THOUGHTS = 2


def measure_worth(improver: Improver, part: Part, against: Literal["best", "given"]) -> SideWorth:
    """Against whatever the others play in the improver's arena."""
    side, trials = improver.side, improver.trials
    actions = trials.arena.picklable.rules.checked.actions
    best, without = _best_with_and_without(improver, improver.with_part(trials.arena.as_given, part))
    usual, *others = trials.measure([best, *without.values()], side, fights=trials.fewer_fights)
    standings, used = dict(zip(without, others, strict=True)), _actions_in([improver.own_part(best)])
    # A line that never came into play makes no use of its action.
    idle = {key for key, standing in standings.items() if not standing.score.squares}
    ever_used = _actions_in([*improver.found, *map(improver.own_part, without.values())]) - idle

    def worth(key: str) -> ActionWorth:
        if key not in without or key in idle:
            return ActionWorth(actions[key].name, "sometimes" if key in ever_used else "never")
        stand_ins = _actions_in([improver.own_part(without[key])]) - used - {*improver.last_resort_actions({key})}
        names = tuple(each.name for each in actions.values() if each.key in stand_ins)
        loss, rate = figures.gain(standings[key], -1), figures.win_rate(standings[key], side)
        return ActionWorth(actions[key].name, "used", loss, rate, names, _rivals(improver, actions[key]))

    def rank(each: ActionWorth) -> tuple[bool, bool, float]:
        return each.use == "never", each.use == "sometimes", -each.loss.value if each.loss else 0

    return SideWorth(side, against, figures.win_rate(usual, side), (*sorted(map(worth, improver.avoidable), key=rank),))


def _best_with_and_without(improver: Improver, profile: Profile) -> tuple[Profile, dict[str, Profile]]:
    """If a side does better without an action, that was its best all along, and the others are judged from there."""
    best, changes = improver.spelt_out(profile), 0
    without: dict[str, Profile] = {}
    while untried := [key for key in improver.avoidable if key in _actions_in([improver.own_part(best)]) - {*without}]:
        rival = improver.improve(best, BRIEF, untried[:1])
        without[untried[0]] = rival
        if changes < _SECOND_THOUGHTS and improver.beats(rival, best, BRIEF):
            best, changes, without = rival, changes + 1, {}
    return best, without


def _rivals(improver: Improver, action: Action) -> tuple[str, ...]:
    """The other actions that the same members could take, and that change some of the same values."""
    takers, actions = improver.vocabulary.takers, improver.trials.arena.picklable.rules.checked.actions
    others = (actions[key] for key in improver.actions if key != action.key and takers[key] >= takers[action.key])
    return tuple(
        each.name for each in others if each.is_reaction == action.is_reaction and _writes(each) & _writes(action)
    )


def _writes(action: Action) -> set[str]:
    return {each.field.key for each in steps_reached(action) if isinstance(each, Store)}


def _actions_in(parts: Iterable[Part]) -> set[str]:
    return {line.action for part in parts for lines in part for line in lines or () if line.action}
