"""Fights whose odds can be worked out by hand, and statistics made the slow way, from `run`'s events."""

import os
import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache

import pytest

from turnwright import TurnwrightError, parse_encounter, parse_rules
from turnwright.engine.running import play_out
from turnwright.engine.state.program import Mode

# Ann shoots first. Each shot hits with a chance of `aim` in 10, and one hit ends the fight.
SHOOTOUT = """\
language 1
ruleset "Shootout"
option rounds: 100, from 1 to 100
option bonus: 0, from 0 to 3
option unread: on or off
stat aim from 0 to 10
pool shots starts 1, resets when round starts
each round {
  turns main {
    turn normal once
    order by listed
  }
}
action shoot(target in foes) {
  costs shots: 1
  do { if d10 <= aim + bonus { retire target } }
}
whenever count(sides) <= 1 { finish }
when round ends and round = rounds { finish }
tactics default { try shoot(first(foes)) }
tactics peaceful { try shoot(first(foes)) when no }
"""
PAIR = """\
rules: shootout.rules
seed: 1
combatants:
  - {name: Ann, side: law, stats: {aim: 5}}
  - {name: Bob, side: gang, stats: {aim: 5}}
"""


@cache
def shootout(more_rules="", encounter=PAIR, limits=None, **options):
    rules = parse_rules(SHOOTOUT + more_rules, options, name="shootout.rules", limits=limits)
    return parse_encounter(encounter, rules=rules)


def die(prompt, state):
    """Tactics that take their worker down."""
    os._exit(1)


def hold_fire(prompt, state):
    return "pass"


def events_of(encounter, seed):
    events = []
    with suppress(TurnwrightError):
        events.extend(encounter.run(seed))
    return events


class _WatchedLog(list):
    """Notes who holds what as each turn starts. Events cannot tell that of those who act `together`."""

    def __init__(self, fight, totals):
        self._fight, self._totals = fight, totals

    def append(self, event):
        super().append(event)
        if event.event == "turn" and not event.resumed:
            program = self._fight.program
            statuses = [each for each in program.ruleset.statuses.values() if not each.is_effect]
            for who in self._fight.roster:
                held = (each.name for each in statuses if getattr(who, program.layout.held(each)))
                self._totals[who.name].update([("present", ""), *(("time_under", each) for each in held)])


def assert_matches_run(encounter, summary):
    """Every figure of a summary is what the fights of `run` add up to, on the same seeds."""
    totals, winners, turns = defaultdict(Counter), Counter(), Counter()
    for seed in range(summary.first_seed, summary.first_seed + summary.fights):
        fight = encounter.fight(Mode(), seed)
        events = fight.log = _WatchedLog(fight, totals)
        with suppress(TurnwrightError):
            play_out(fight)
        _count(events, totals)
        winners[getattr(events[-1], "winner", None)] += 1
        turns[sum(event.event == "turn" and not event.resumed for event in events)] += 1
    assert summary.wins == {side: winners[side] for side in summary.wins}
    assert summary.draws + summary.cut_off + summary.failed == winners[None]
    assert summary.lengths["turns"].counts == turns
    assert summary.combatants.keys() == totals.keys()
    # No event names the payer of a `pay` step or from a secret pool, so then the declared costs are only a floor.
    has_other_payments = re.search(r"\bpay(ing)? |\bpool .*known to", encounter.rules.checked.layer.source.text)
    for name, found in summary.combatants.items():
        own = +totals[name]
        assert found.turns == pytest.approx(own["turns", ""] / summary.fights), name
        # No event says who is down but still in the order, so where that can be, the presence is only a ceiling.
        shortfall = own["survived", ""] / own["joined", ""] - found.survival.value
        assert shortfall == pytest.approx(0) or (shortfall > 0 and encounter.rules.checked.total_bans), name
        for measure in ("actions", "spent", "applied", "time_under"):
            whole = own["present", ""] if measure == "time_under" else summary.fights
            expected = {what: total / whole for (sort, what), total in own.items() if sort == measure}
            if measure == "spent" and has_other_payments:
                assert all(found.spent[pool] >= amount for pool, amount in expected.items()), (name, measure)
            else:
                assert getattr(found, measure) == pytest.approx(expected), (name, measure)


def _count(events, totals):
    present = set()
    for event in events:
        match event.event:
            case "start" | "join":
                for name in event.sides if event.event == "start" else [event.who]:
                    present.add(name)
                    totals[name]["joined", ""] += not getattr(event, "revived", False)
            case "leave":
                present.remove(event.who)
            case "turn" if not event.resumed:
                totals[event.actor]["turns", ""] += 1
            case "action":
                totals[event.actor]["actions", event.action] += 1
                totals[event.actor].update({("spent", pool): amount for pool, amount in event.cost.items()})
            case "apply":
                totals[event.who]["applied", event.status] += 1
    for name in present:
        totals[name]["survived", ""] += 1
