"""What each action is worth to a side: how much it loses when the action is forbidden and it adapts.

This is restricted play, after Jaffe and others, "Evaluating Competitive Game Balance with Restricted Play" (2012).
"""

from collections.abc import Iterable
from typing import Literal

from turnwright.playtesting import figures
from turnwright.playtesting.data import ActionWorth, SideWorth
from turnwright.simulation.adapting.arena import Profile
from turnwright.simulation.adapting.improving import BRIEF, Improver
from turnwright.simulation.adapting.lines import Lines
from turnwright_dsl.model.steps import Offer


def measure_worth(improver: Improver, profile: Profile, against: Literal["best", "given"]) -> SideWorth:
    side, ruleset = improver.side, improver.trials.arena.picklable.rules.checked
    profile = improver.spelt_out(profile)
    # Nobody can be forbidden the only thing that they must choose.
    offers = (each for each in ruleset.parts if isinstance(each, Offer) and each.required)
    unavoidable = {each.actions[0] for each in offers if len(each.actions) == 1}
    used = _actions_in(improver.own_part(profile))
    keys = [key for key in improver.actions if key not in unavoidable]
    without = {key: improver.improve(profile, BRIEF, {key}) for key in keys if key in used}
    usual, *others = improver.trials.measure([profile, *without.values()], side)
    standings = dict(zip(without, others, strict=True))
    ever_used = _actions_in(
        lines for part in (*improver.found, *map(improver.own_part, without.values())) for lines in part
    )

    def worth(key: str) -> ActionWorth:
        name = ruleset.actions[key].name
        if key not in without:
            return ActionWorth(name, "sometimes" if key in ever_used else "never")
        stand_ins = _actions_in(improver.own_part(without[key])) - used - set(improver.last_resort_actions({key}))
        names = tuple(each.name for key, each in ruleset.actions.items() if key in stand_ins)
        return ActionWorth(
            name, "used", figures.gain(standings[key], -1), figures.win_rate(standings[key], side), names
        )

    ranked = sorted(map(worth, keys), key=lambda each: -each.loss.value if each.loss else 2 + (each.use == "never"))
    return SideWorth(side, against, figures.win_rate(usual, side), tuple(ranked))


def _actions_in(part: Iterable[Lines | None]) -> set[str]:
    return {line.action for lines in part for line in lines or () if line.action}
