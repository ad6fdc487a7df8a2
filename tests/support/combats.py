"""Combats for tests, and ways to compare them."""

import json
from functools import cache

import pytest

from turnwright import Combat, TurnwrightError, bundled, load_encounter, load_rules, parse_rules

every_ruleset = pytest.mark.parametrize("ruleset", bundled.rulesets())
sample = cache(load_encounter)
bundled_rules = cache(load_rules)

DUEL = """\
language 1
ruleset "Duel"
stat speed starts 1
pool life starts 20
pool focus starts 3, max 5
action strike(target in others) {
  costs focus: 1
  do {
    offer parry to target
    subtract 2d6 from target.life
  }
}
action gamble(n from 0) {
  do {
    subtract d6 from life
    set speed to 6 / n rounded down
  }
}
action meditate(n from 1 to 9) { costs focus: n }
action shout {
  do {
    ask word of me in ["stop", "go"]
    say "{word}"
  }
}
reaction parry to strike { costs focus: 1 }
status dazed {
  modify focus cost of strike by 2
  modify speed times 2
}
each round {
  for each combatant { add 1 to focus }
  turns main {
    turn normal once
    order by highest speed
  }
}
whenever life <= 0 { retire me }
whenever count(sides) <= 1 { finish }
tactics default { try strike(first(foes)) }
"""
duel_rules = cache(lambda: parse_rules(DUEL, name="duel.rules"))


def duel(seed=1, **options):
    return Combat(duel_rules(), [{"name": "Ann", "stats": {"speed": 2}}, {"name": "Ben"}], seed, **options)


def atb(**initiatives):
    people = [{"name": name, "stats": {"initiative": value}} for name, value in initiatives.items()]
    return Combat(bundled_rules("atb"), people, 1)


def in_a_new_process(text):
    """A save whose rules must be compiled from its own text, since no rules in use have just that text."""
    document = json.loads(text)
    document["rules"]["files"][-1]["text"] += "\n"
    return json.dumps(document)


def outlook(combat, prompts=4):
    """What a host can see now, and what tactics and the dice would bring next."""
    ahead = combat.fork()
    coming = [ahead.auto() for _ in range(prompts) if ahead.prompt]
    return combat.prompt, combat.state, combat.events, coming


def refusal(function, *arguments, **options):
    """The first diagnostic of a call that must fail."""
    with pytest.raises(TurnwrightError) as caught:
        function(*arguments, **options)
    return caught.value.diagnostics[0]


def place(rules, words):
    """The `file:line` of the first line of the rules' own file that has these words, comments aside."""
    source = rules.checked.layer.source
    lines = enumerate(source.text.splitlines(), 1)
    return next(f"{source.name}:{number}" for number, line in lines if words in line.partition("#")[0])


def said(combat, question="next"):
    return [each.text for each in combat.why(question).reasons]


def through_saves(combat, *commands):
    """Plays on, saving and loading at every prompt."""
    for command in commands:
        combat.do(command)
        combat = Combat.loads(combat.dumps())
    return combat


def who(combat, name):
    return next(each for each in combat.state.combatants if each.name == name)
