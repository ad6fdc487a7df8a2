"""Writing out a part of a name, wherever a line expects one. Scripts and saves hold only whole names."""

import re
from collections.abc import Iterable
from dataclasses import replace

from turnwright.combat.combat import Combat
from turnwright.combat.views import State
from turnwright.combat.why.questions import subject_of
from turnwright.engine.commands.actions import PASSES
from turnwright.engine.commands.referee import REFEREE_COMMANDS
from turnwright.engine.commands.rulings.cancelling import cancellable
from turnwright.engine.commands.rulings.moving import WAYS
from turnwright.engine.commands.words import Words, names_with, quoted
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.setup import Located
from turnwright_dsl.model.types import Sort, Type
from turnwright_dsl.referee import REFEREE, is_ruling
from turnwright_dsl.spelling import fold, listing

_LONGEST_PART = 6  # in words
_UNTIL_WHOSE = re.compile(r"""(.*\buntil\s+)([^"“”]+?)(['’]s\s[^"“”']*)""", re.IGNORECASE)  # outside any quotes


def whole_command(combat: Combat, line: str) -> str:
    prompt, (word, rest) = combat.prompt, _split(line, 1)
    if prompt is None or any(fold(each.command) == fold(line) for each in prompt.choices):
        return line
    if is_ruling(line):
        verb, about = _split(rest, 1)
        return line if fold(verb) == "join" else _joined(word, verb, *_whole_ruling(combat, fold(verb), about))
    if prompt.kind not in ("turn", "reaction"):
        offered = {each.command for each in prompt.choices}
        state = combat.state
        names = (*(each.name for each in state.combatants), *state.groups, *(each.name for each in state.waiting))
        name = _only(line, _fitting(line, [name for name in dict.fromkeys(names) if name in offered], state))
        return name or _unless_meant_as_ruling(line)
    action = combat.rules.checked.actions.get(fold(word))
    if action is None:
        return _unless_meant_as_ruling(line)
    said = word
    for place, parameter in enumerate(action.parameters):
        if parameter.type.sort is Sort.COMBATANT:
            argument, rest = _name_at_start(combat, rest)
        elif parameter.type.sort in (Sort.ACTION, Sort.GROUP):
            legal = (each.parameters[place].value for each in prompt.choices if each.action == action.name)
            argument, rest = _argument_at_start(combat.state, parameter.type, set(map(str, legal)), rest)
        else:
            argument, rest = _split(rest, 1)
        said = _joined(said, argument)
    return _joined(said, rest)


def _unless_meant_as_ruling(line: str) -> str:
    if (verb := fold(_split(line, 1)[0])) in REFEREE_COMMANDS:
        message = f"`{verb}` is one of the referee's commands, so write `{REFEREE} {line}`"
        raise CommandError.of("illegal-command", message, help=f"its form is `{REFEREE_COMMANDS[verb]}`")
    return line


def _whole_ruling(combat: Combat, verb: str, about: str) -> tuple[str, ...]:
    state = combat.state
    if verb == "cancel":
        names = cancellable_names(combat)
        is_whole = fold(Words(Located(about)).rest()) in map(fold, names)
        name = None if is_whole else _only(about, _fitting(about, names, state))
        return (quoted(name, last=True) if name else about,)
    if verb == "revive":
        # It is those who have left that a part of a name most likely means.
        state = replace(state, combatants=tuple(replace(who, present=not who.present) for who in state.combatants))
    who, rest = _name_at_start(combat, about, state, WAYS if verb == "move" else ())
    if who and verb == "move":
        way, other = _split(rest, 1)
        return who, way, *_name_at_start(combat, other)
    if verb in ("apply", "note") and (until := _UNTIL_WHOSE.fullmatch(rest)):
        is_whole = any(fold(each.name) == fold(until[2]) for each in state.combatants)
        rest = rest if is_whole else until[1] + (whole_name(state, until[2]) or until[2]) + until[3]
    return who, rest


def cancellable_names(combat: Combat) -> list[str]:
    """What `gm cancel` calls each action that it can cancel."""
    return list(cancellable(combat._current.pause.fight))


def whole_question(combat: Combat, question: str) -> str:
    """What follows `why`."""
    rules = combat.rules.checked
    if subject := subject_of(question, rules.actions):
        return _joined("is", *_name_at_start(combat, subject), "next")
    if fold(question.rstrip("?")) in ("next", *rules.fields, *rules.formulas):
        return question
    if fold(_split(question, 1)[0]) in (REFEREE, *PASSES, *rules.actions):
        return whole_command(combat, question)
    state, words = combat.state, fold(question).split()
    waiting = [each.name for each in state.waiting if fold(each.action) in words]
    is_whole = any(fold(each.name) == fold(question) for each in state.waiting)
    if not is_whole and (name := _only(question, _fitting(question, waiting, state))):
        return name
    return _joined(*_name_at_start(combat, question))


def whole_name(state: State, part: str) -> str | None:
    """Those who have left count only if it fits nobody else."""
    present = names_with(part, (who.name for who in state.combatants if who.present))
    return _only(part, present or names_with(part, (who.name for who in state.combatants)))


def _name_at_start(combat: Combat, text: str, state: State | None = None, stops: Iterable[str] = ()) -> tuple[str, str]:
    """The name as a command must write it, and the rest. If the text starts with no name, it is all the rest."""
    state, rules, words = state or combat.state, combat.rules.checked, text.split()
    everyone = [who.name for who in state.combatants]
    exact = {
        fold(name) + ending: name for name in ("fight", *state.groups, *state.sides, *everyone) for ending in ("", "'s")
    }
    reader = Words(Located(text))
    if reader.take_one_of(exact):
        rest = reader.unread
        return text.removesuffix(rest).strip(), rest
    # In `gm set jin pa 5`, the stat is no start of `Park`.
    terms = {*rules.fields, *rules.formulas, *rules.statuses, *stops}
    most = next((place for place, word in enumerate(words) if place and fold(word) in terms), len(words))
    for count in range(min(most, _LONGEST_PART), 0, -1):
        part, rest = _split(text, count)
        if name := whole_name(state, part):
            could_run_on = any(other.startswith(f"{fold(name)} ") for other in exact)
            return quoted(name, last=not (rest and could_run_on)), rest
    return "", text


def _argument_at_start(state: State, type_: Type, legal: set[str], text: str) -> tuple[str, str]:
    """The same for a waiting action or a group. One that is not `legal` counts only if the words fit no other."""
    waiting = [each.name for each in state.waiting if fold(each.action) in type_.members]
    names = waiting if type_.sort is Sort.ACTION else list(state.groups)
    for count in range(min(len(text.split()), _LONGEST_PART), 0, -1):
        part, rest = _split(text, count)
        exact = [name for name in names if fold(name) == fold(Words(Located(part)).rest())]
        fitting = exact or _fitting(part, names, state)
        if name := _only(part, [each for each in fitting if each in legal] or fitting):
            return quoted(name, last=not rest), rest
    return "", text


def _fitting(part: str, names: list[str], state: State) -> list[str]:
    """The first `Ann's bolt` has no number, so `bolt 1` tells it from the others."""
    firsts = {each.name for each in state.waiting if each.name.endswith(each.action)}
    numbered = {f"{name} 1" if name in firsts else name: name for name in names}
    return [numbered[each] for each in names_with(part, numbered)]


def _only(part: str, names: list[str]) -> str | None:
    if len(names) > 1:
        raise CommandError.of("unknown-name", f"`{part}` could be {listing(names)}", help="type more of the name")
    return names[0] if names else None


def _split(text: str, count: int) -> tuple[str, str]:
    """The first words as they were typed, and the rest."""
    reader = Words(Located(text))
    for _ in range(count):
        reader.take()
    return text.removesuffix(reader.unread).strip(), reader.unread


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
