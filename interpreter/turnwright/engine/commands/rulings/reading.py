"""What the readers of rulings share. A reader checks its words, changes nothing, and returns what carries them out."""

from collections.abc import Callable

from turnwright.engine.commands.words import Words, name_advice
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant

Ruling = Callable[[], None]


def take_combatant(f: Fight, words: Words) -> Combatant:
    found = words.take_one_of(f.by_name)
    if not found:
        advice = name_advice(words.peek(), (each.name for each in f.roster))
        raise words.refusal("unknown-name", f"nobody in the fight is called `{words.peek()}`", advice)
    if not found[0].present:
        raise words.refusal("illegal-command", f"{found[0].name} is no longer in the fight")
    return found[0]
