"""What each action is worth to a side: how much it loses when the action is forbidden and it adapts.

This is restricted play, after Jaffe and others, "Evaluating Competitive Game Balance with Restricted Play" (2012).
"""

from collections.abc import Iterable
from typing import Literal, get_args

from turnwright.playtesting import figures
from turnwright.playtesting.data import ActionWorth, SideWorth, Use
from turnwright.simulation.adapting.arena import Part, Profile
from turnwright.simulation.adapting.improving import BRIEF, Improver
from turnwright_dsl.model.reached import steps_reached
from turnwright_dsl.model.rules import Action
from turnwright_dsl.model.steps import Store
from turnwright_dsl.model.terms import Operation

_SECOND_THOUGHTS = 2


def measure_worth(improver: Improver, part: Part, against: Literal["best", "given"]) -> tuple[SideWorth, Profile]:
    """Against whatever the others play in the improver's arena. It comes with the tactics that it was judged from."""
    side, trials = improver.side, improver.trials
    actions = trials.arena.picklable.rules.checked.actions
    best, without = _best_with_and_without(improver, improver.with_part(trials.arena.as_given, part))
    usual, *others = trials.measure([best, *without.values()], side, fights=trials.fewer_fights)
    standings, used = dict(zip(without, others, strict=True)), _actions_in([improver.own_part(best)])
    # A line that never came into play makes no use of its action.
    idle = {key for key, standing in standings.items() if not standing.score.squares}
    lesser_uses: dict[str, Use] = dict.fromkeys(
        _actions_in(map(improver.own_part, without.values())) - idle, "stand-in"
    )
    lesser_uses |= dict.fromkeys(_actions_in(improver.found) - idle, "sometimes")

    def worth(key: str) -> ActionWorth:
        if key not in without or key in idle:
            return ActionWorth(actions[key].name, lesser_uses.get(key, "never"), rivals=_rivals(improver, actions[key]))
        stand_ins = _actions_in([improver.own_part(without[key])]) - used - {*improver.last_resort_actions({key})}
        names = tuple(each.name for each in actions.values() if each.key in stand_ins)
        loss, rate = figures.gain(standings[key], -1), figures.win_rate(standings[key], side)
        return ActionWorth(actions[key].name, "used", loss, rate, names, _rivals(improver, actions[key]))

    def rank(each: ActionWorth) -> tuple[int, float]:
        return get_args(Use).index(each.use), -each.loss.value if each.loss else 0

    ranked = tuple(sorted(map(worth, improver.avoidable), key=rank))
    return SideWorth(side, against, figures.win_rate(usual, side), ranked), best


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
    """The other actions that the same members could take, and that change some value in the same way."""
    takers, actions = improver.vocabulary.takers, improver.trials.arena.picklable.rules.checked.actions
    others = (actions[key] for key in improver.actions if key != action.key and takers[key] >= takers[action.key])
    return tuple(
        each.name for each in others if each.is_reaction == action.is_reaction and _writes(each) & _writes(action)
    )


def _writes(action: Action) -> set[tuple[str, bool]]:
    """Each value with whether it is subtracted from, since healing is no rival to harm."""
    stores = (each for each in steps_reached(action) if isinstance(each, Store))
    return {(each.field.key, isinstance(each.value, Operation) and each.value.name == "-") for each in stores}


def _actions_in(parts: Iterable[Part]) -> set[str]:
    return {line.action for part in parts for lines in part for line in lines or () if line.action}
