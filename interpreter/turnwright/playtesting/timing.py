"""What going first, or one more turn, is worth. A house rule hands out those turns, so any ruleset can be measured."""

from dataclasses import replace

from turnwright.encounters.ruleset_checks import has_turns
from turnwright.engine.state.setup import Located
from turnwright.playtesting import figures
from turnwright.playtesting.data import SideTiming
from turnwright.simulation.adapting.arena import Standing
from turnwright.simulation.adapting.trials import Trials
from turnwright.simulation.adapting.writing import FreeNames, with_house_rule
from turnwright.simulation.pickling import PicklableRules
from turnwright_dsl.diagnostics import TurnwrightError

# Going first is a turn at the start, paid back by losing the next. Whatever the rules charge for a turn, they still do.
_HOUSE_RULE = """
stat {early} starts no
stat {extra} starts no

when fight starts {{
  give turn to combatants where it.{early}
  give turn to random(combatants where it.{extra})
}}

when my turn comes up and {early} and count(turns this fight) > 0 {{
  set {early} to no
  cancel turn
}}
"""


def measure_timing(trials: Trials) -> tuple[SideTiming, ...]:
    """With the sides playing as the arena says. Empty if the rules give no turns, or fail with these."""
    arena, rules = trials.arena, trials.arena.picklable.rules
    names = FreeNames(rules.checked)
    early, extra = names("goes first of all"), names("has one more turn")
    if not has_turns(rules.checked):
        return ()
    try:
        picklable = PicklableRules(with_house_rule(rules, "the timing", _HOUSE_RULE.format(early=early, extra=extra)))
    except TurnwrightError:
        return ()

    def measure(side: str, stat: str) -> Standing:
        favoured = {name for role in arena.roles if role.side == side for name in role.members}
        entries = tuple(
            replace(each, stats=(*each.stats, (Located(stat), Located("yes")))) if each.name.value in favoured else each
            for each in arena.file.combatants
        )
        changed = replace(arena, picklable=picklable, file=replace(arena.file, combatants=entries))
        return trials.measure([arena.as_given], side, arena=changed, fights=trials.fewer_fights)[0]

    [usual], found = trials.measure([arena.as_given], "", fights=trials.fewer_fights), []
    for side in arena.file.sides:
        first, more = measure(side, early), measure(side, extra)
        if (
            max(first.failed + first.cut_off, more.failed + more.cut_off)
            > usual.failed + usual.cut_off + usual.fights // 10
        ):
            return ()
        changes = (figures.difference(usual, each, side) for each in (first, more))
        found.append(SideTiming(side, figures.win_rate(usual, side), *changes))
    return tuple(found)
