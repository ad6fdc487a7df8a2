"""`gm targets`."""

from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.words import Words, items_in, name_advice
from turnwright.engine.runtime.targets import ANY_ACTION
from turnwright.engine.state.fight import Fight
from turnwright_dsl.spelling import fold, suggestion

FORM = "gm targets WHO [ACTION] [NAME, ...]|any"


def read(f: Fight, words: Words) -> Ruling:
    who, action = take_combatant(f, words), _take_action(f, words)
    names = None if words.take_one_of({"any": None}) else _take_names(f, words)

    def narrow() -> None:
        # To lift the limit on every action is to lift each one's too.
        is_lifted = names is None and action == ANY_ACTION
        own = {key: each for key, each in f.targets.get(who.name, {}).items() if key != action and not is_lifted}
        own |= {} if names is None else {action: names}
        f.targets = {name: each for name, each in (f.targets | {who.name: own}).items() if each}

    return narrow


def _take_action(f: Fight, words: Words) -> str:
    if fold(words.unread) == "any" or words.unread.startswith("["):
        return ANY_ACTION
    name, actions = words.take(), f.program.ruleset.actions
    if not words or fold(name) in f.by_name.keys() - actions.keys():
        raise _needs_list(words)
    if fold(name) not in actions:
        advice = suggestion(name, (each.name for each in actions.values()))
        raise words.refusal("unknown-name", f"these rules have no action called `{name}`", advice)
    return fold(name)


def _take_names(f: Fight, words: Words) -> list[str]:
    if not (words.unread.startswith("[") and words.unread.endswith("]")):
        raise _needs_list(words)
    names = [name.strip() for name in items_in(words.rest())]
    if unknown := next((name for name in names if fold(name) not in f.by_name), None):
        advice = name_advice(unknown, (each.name for each in f.roster))
        raise words.refusal("unknown-name", f"nobody in the fight is called `{unknown}`", advice)
    return list(dict.fromkeys(f.by_name[fold(name)].name for name in names))


def _needs_list(words: Words) -> Exception:
    advice = "write `[Ayla, Brom]`, or `[]` for nobody, or `any`"
    return words.refusal("illegal-command", "`gm targets` needs its names in brackets", advice)
