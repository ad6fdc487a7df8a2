"""What may be typed next: legal commands, the referee's, and `play`'s own."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from turnwright import REFEREE_COMMANDS, Combat, CombatantState, quoted
from turnwright.combat.short_names import cancellable_names
from turnwright.frontends.table.commands import PLAY_COMMANDS, PREFIX, as_typed, play_command
from turnwright.rendering.board import choice_groups
from turnwright.rendering.reference.contents import topics
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold

# A latecomer's name is new, so no phrase leads through it.
_JOINING = re.compile(r"\s*gm\s+join\s+\S.*\s(?P<last>\S*)", re.IGNORECASE)
_AFTER_AMOUNT = re.compile(r"\s*gm\s+(damage|heal)\s+\S.*\s\d+\s+(?P<last>[^\s\d]\S*|)", re.IGNORECASE)
_IN_TARGETS = re.compile(r"\s*gm\s+targets\s[^\[]*\[([^\]]*,)?\s*(?P<last>[^,\]]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    """Part of a command. `then` lists what may follow it, and is called only once it has been typed."""

    text: str
    remark: str = ""
    then: Callable[[], Iterable["Phrase"]] = tuple


_AfterName = Callable[[CombatantState], Iterable[Phrase]]


def completions(combat: Combat, typed: str) -> Iterator[tuple[Phrase, int]]:
    """Each phrase that fits the end of the text, with how many characters it replaces."""
    if joining := _JOINING.fullmatch(typed):
        return _matching(_join_settings(combat), joining["last"])
    if amount := _AFTER_AMOUNT.fullmatch(typed):
        return _matching((Phrase(name) for who in combat.state.combatants[:1] for name in who.pools), amount["last"])
    if names := _IN_TARGETS.fullmatch(typed):
        return _matching(_people(combat, lambda _: ()), names["last"])
    return _matching(_first_phrases(combat, prefixed=typed.lstrip().startswith(PREFIX)), typed.lstrip())


def _matching(phrases: Iterable[Phrase], typed: str) -> Iterator[tuple[Phrase, int]]:
    for phrase in phrases:
        length = len(phrase.text)
        if fold(typed[:length]) == fold(phrase.text) and typed[length : length + 1] == " ":
            yield from _matching(phrase.then(), typed[length:].lstrip())
        elif length > len(typed) and fold(phrase.text[: len(typed)] + ".") == fold(typed + "."):
            yield phrase, len(typed)


def _first_phrases(combat: Combat, *, prefixed: bool) -> Iterator[Phrase]:
    yield from _commands(combat)
    following: dict[str, Callable[[], Iterable[Phrase]]] = {
        "auto": lambda: [Phrase("turn", "until someone else must answer")],
        "next": lambda: _commands(combat),
        "why": lambda: _questions(combat),
        "help": lambda: map(Phrase, [*topics(combat.rules.checked), REFEREE]),
        "show": lambda: (Phrase(who.name, who.side) for who in combat.state.combatants),
    }
    for word, (_, meaning) in PLAY_COMMANDS.items():
        yield Phrase(PREFIX + word if prefixed else as_typed(combat, word), meaning, following.get(word, tuple))


def _join_settings(combat: Combat) -> Iterator[Phrase]:
    """What `gm join` can say of a latecomer."""
    everyone = combat.state.combatants
    yield from (Phrase(f"side={quoted(side)}") for side in dict.fromkeys(who.side for who in everyone))
    groups = dict.fromkeys(who.group for who in everyone if who.group)
    yield from (Phrase(f"group={quoted(group)}") for group in groups)
    yield from (Phrase(f"{name}=") for who in everyone[:1] for name in who.stats | who.pools)


def _commands(combat: Combat) -> Iterator[Phrase]:
    if combat.prompt is None:
        return
    for group in choice_groups(combat.prompt):
        if group.is_action:
            arguments = [Phrase(" ".join(each.choice.words), each.cost) for each in group.variants]
            yield Phrase(group.name, group.cost, arguments.copy)
        elif not group.numbers:
            yield Phrase(_quoted_answer(combat, group.name))
    yield Phrase(REFEREE, "the referee's commands", lambda: _rulings(combat))


def _rulings(combat: Combat) -> Iterator[Phrase]:
    statuses = [Phrase(name, " ".join(values).upper()) for name, values in combat.rules.statuses.items()]
    state, turns = combat.state, combat.rules.checked.turn_names.values()
    sides = dict.fromkeys(who.side for who in state.combatants)
    following: dict[str, Callable[[], Iterable[Phrase]]] = {
        "damage": lambda: _people(combat, lambda _: ()),
        "heal": lambda: _people(combat, lambda _: ()),
        "note": lambda: _people(combat, lambda _: ()),
        "move": lambda: _people(combat, partial(_places, combat)),
        "give": lambda: _people(combat, lambda _: map(Phrase, turns)),
        "cancel": lambda: (Phrase(quoted(name, last=True)) for name in cancellable_names(combat)),
        "side": lambda: _people(combat, lambda who: (Phrase(quoted(it, last=True)) for it in sides if it != who.side)),
        "revive": lambda: _people(combat, lambda who: map(Phrase, who.pools), is_present=False),
        "auto": lambda: _pilots(combat, sides),
        "targets": lambda: _people(combat, lambda _: _reaches(combat)),
        "apply": lambda: _people(combat, lambda _: statuses),
        "remove": lambda: _people(combat, lambda who: (Phrase(quoted(name, last=True)) for name in who.statuses)),
        "set": lambda: _holders(combat),
        "leave": lambda: _people(combat, lambda _: ()),
    }
    for verb, form in REFEREE_COMMANDS.items():
        yield Phrase(verb, form, following.get(verb, tuple))


def _places(combat: Combat, who: CombatantState) -> Iterator[Phrase]:
    others = [each for each in _people(combat, lambda _: ()) if each.text != quoted(who.name, last=True)]
    yield from (Phrase(way, "", others.copy) for way in ("before", "after"))
    yield Phrase("back", "to where the rules put them")


def _pilots(combat: Combat, sides: Iterable[str]) -> Iterator[Phrase]:
    """What `gm auto` can switch."""
    remarks = dict.fromkeys(sides, "a side") | {who.name: who.side for who in combat.state.combatants if who.present}
    remarks |= {REFEREE: "the referee's own rolls and choices", "end": "turns with nothing left to choose"}
    return (Phrase(quoted(name, last=True), remark, [Phrase("off")].copy) for name, remark in remarks.items())


def _reaches(combat: Combat) -> Iterator[Phrase]:
    anyone = Phrase("any", "lifts the limit")
    yield anyone
    yield from (Phrase(name, "", [anyone].copy) for name in combat.rules.actions)


def _holders(combat: Combat) -> Iterator[Phrase]:
    """Whose values `gm set` can change. A group that has a member's name is reached through them."""
    state = combat.state
    yield from _people(combat, lambda who: map(Phrase, who.pools | who.stats | state.groups.get(who.name, {})))
    people = {who.name for who in state.combatants}
    for group, values in state.groups.items():
        if values and group not in people:
            yield Phrase(quoted(group, last=True), "a group", [*map(Phrase, values)].copy)


def _questions(combat: Combat) -> Iterator[Phrase]:
    yield Phrase("next", "what decided the order")
    yield from _people(combat, lambda who: map(Phrase, who.pools | who.stats | who.derived))
    yield from (phrase for phrase in _commands(combat) if phrase.then is not tuple and phrase.text != REFEREE)


def _people(combat: Combat, then: _AfterName, *, is_present: bool = True) -> Iterator[Phrase]:
    people = (who for who in combat.state.combatants if who.present == is_present)
    return (Phrase(quoted(who.name, last=True), who.side, partial(then, who)) for who in people)


def _quoted_answer(combat: Combat, answer: str) -> str:
    """An answer such as `/quit` must be quoted to reach the fight."""
    return f'"{answer}"' if play_command(combat, answer) else answer
