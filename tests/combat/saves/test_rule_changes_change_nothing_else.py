"""Under every bundled sample: rules that say the same play the same, and history works across a change."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from support.combats import every_ruleset, outlook, sample
from turnwright import Combat, parse_rules, render

# Each is numbered or placed before all that the ruleset had.
UNUSED = """
# Nothing reads these.
stat spare_part starts 3, hidden
status spare_status { lasts until my turn ends }
whenever spare_part > 99 { say "never" }
whenever count(combatants) > 9999 { say "never" }
"""


@cache
def reworded(ruleset):
    rules = sample(ruleset).rules
    text = [*rules.sources.values()][-1]
    end = text.index("\n", text.index("\nruleset ") + 1)
    return parse_rules(text[:end] + UNUSED + text[end:], rules.options, name="reworded.rules")


def started(ruleset, seed, real_dice, has_autopilot):
    side = sample(ruleset).start(seed).state.combatants[-1].side
    return sample(ruleset).start(seed, real_dice=real_dice, autopilot=[side] * has_autopilot)


def answer(combat, random):
    choices = combat.prompt.choices
    return random.choice(choices).command if choices and random.random() < 0.5 else None


def given(combat, command):
    return [replace(each, rule=None) for each in (combat.do(command) if command else combat.auto())]


@every_ruleset
@pytest.mark.parametrize(("real_dice", "has_autopilot"), [(False, False), (True, False), (False, True), (True, True)])
def test_rules_that_say_the_same_give_the_same_events(ruleset, real_dice, has_autopilot):
    """The rules change back and forth at prompts that the seed picks."""
    random = Random(f"{ruleset} {real_dice} {has_autopilot}")
    plain = started(ruleset, random.randrange(1000), real_dice, has_autopilot)
    changed, others = plain.fork(), [plain.rules, reworded(ruleset)]
    for _ in range(30):
        if plain.prompt is None:
            break
        if random.random() < 0.3:
            others.reverse()
            changed.change_rules(others[0])
        assert changed.prompt.choices == plain.prompt.choices
        command = answer(plain, random)
        expected = given(plain, command)
        assert [each for each in given(changed, command) if not is_of_a_change(each)] == expected


def is_of_a_change(event):
    """One that is given among the starting rolls is carried out after them."""
    return event.event == "ruling"


@every_ruleset
def test_undo_redo_and_saves_work_across_a_change(ruleset):
    random = Random(ruleset)
    combat = started(ruleset, 1, random.random() < 0.5, has_autopilot=False)
    others, moments = [combat.rules, reworded(ruleset)], []
    while combat.prompt and len(moments) < 8:
        moments.append((combat.rules.sources, outlook(combat, 1), combat.why()))
        if random.random() < 0.3:
            others.reverse()
            combat.change_rules(others[0])
        else:
            given(combat, answer(combat, random))
    last = combat.rules.sources, outlook(combat, 1), combat.why()
    assert render(combat.events)
    for moment in reversed(moments):
        combat = Combat.loads(combat.dumps()) if random.random() < 0.3 else combat
        combat.undo()
        assert (combat.rules.sources, outlook(combat, 1), combat.why()) == moment
    for moment in [*moments[1:], last]:
        combat.redo()
        assert (combat.rules.sources, outlook(combat, 1), combat.why()) == moment
