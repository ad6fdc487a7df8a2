"""Checking an encounter against its ruleset, without playing a turn."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from turnwright.encounters.model import SHARED_KEYS, EncounterFile
from turnwright.encounters.schema_checks import place_of
from turnwright.engine.commands.actions import PASSES
from turnwright.engine.commands.fields import has_fixed_domain, read_value, stat_named, with_dice_read
from turnwright.engine.commands.lineup import line_up, secret_key, set_up, tactics_key
from turnwright.engine.commands.statuses import status_named
from turnwright.engine.commands.words import Words
from turnwright.engine.running import outermost_clocks, stop_key
from turnwright.engine.runtime.roster import add_combatant
from turnwright.engine.state.errors import CommandError, FightOver, locate_errors
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.setup import FIGHT, Located
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.model.rules import Action, Field
from turnwright_dsl.model.ruleset import Ruleset
from turnwright_dsl.model.steps import Summon
from turnwright_dsl.model.types import Sort
from turnwright_dsl.referee import is_ruling
from turnwright_dsl.spelling import fold, listing, suggestion
from turnwright_dsl.syntax import nodes as n
from turnwright_dsl.trees import descendants


def all_mistakes(fight: Fight, file: EncounterFile) -> list[Diagnostic]:
    """`fight` must be a new one, and cannot be played afterwards."""
    ruleset = fight.program.ruleset
    found = list(mistakes_at_load(ruleset, file))
    refused = {each.span for each in found}
    misplaced = {each.span for each in found if each.code == "unknown-name"}
    found += [each for each in _bad_commands(ruleset, file) if each.span not in refused]
    for status in dict.fromkeys(status for entry in file.combatants for status in entry.statuses):
        found += _mistakes_from(partial(status_named, fight, Words(status)))
    for tactics in dict.fromkeys(entry.tactics for entry in file.combatants):
        found += _mistakes_from(partial(tactics_key, ruleset, tactics))
    # Unknown tactics or secrets would stop the setting up before it came to the values. A whole crowd is checked.
    fight.entrants = tuple(replace(each, tactics=None, secret=(), crowd=None) for each in fight.entrants)
    try:
        with locate_errors(ruleset.limits), suppress(FightOver):
            fight.lineup = line_up(fight.program, fight.entrants, file.shared_stats)  # This keeps their places.
            set_up(fight)
    except TurnwrightError as error:
        found += [each for each in error.diagnostics if each.span is None or each.span not in misplaced]
        if not fight.everyone:
            found += _bad_numbers(fight, file)
    return sorted(dict.fromkeys(found), key=place_of)


def _mistakes_from(check: Callable[[], object]) -> tuple[Diagnostic, ...]:
    try:
        check()
    except CommandError as error:
        return error.diagnostics
    return ()


def _bad_numbers(fight: Fight, file: EncounterFile) -> Iterator[Diagnostic]:
    """For when nobody could be set up: the numbers that are wrong whatever the other values are."""
    seen = set()
    for entry in file.combatants:
        who = add_combatant(fight, entry.name.value, entry.name.value, entry.name.value)
        for name, given in entry.stats:
            field = fight.program.ruleset.fields.get(fold(name.value))
            is_number = field and field.level == "combatant" and field.type.numeric
            if field and is_number and has_fixed_domain(field) and given.span not in seen:
                seen.add(given.span)
                yield from _mistakes_from(partial(_read_number, fight, field, who, given))


def _read_number(fight: Fight, field: Field, who: object, given: Located[object]) -> None:
    read_value(fight, field, who, with_dice_read(field, given, fight.program.limits))


def has_turns(ruleset: Ruleset) -> bool:
    """Some rules only make offers and resolve them."""
    return any(line.actions is None for block in ruleset.blocks for line in block.lines)


def can_summon(ruleset: Ruleset) -> bool:
    return any(isinstance(part, Summon) for part in ruleset.parts)


def check_stop_after(ruleset: Ruleset, clock: Located[str]) -> None:
    if stop_key(ruleset, clock) == "turns" and not has_turns(ruleset):
        clocks = outermost_clocks(ruleset).values()
        advice = f"choose {listing(clocks)}" if clocks else None
        raise CommandError.of("unknown-name", "these rules give nobody `turns` to count", clock.span, advice)


def mistakes_at_load(ruleset: Ruleset, file: EncounterFile) -> Iterator[Diagnostic]:
    """The mistakes that are refused as a file is loaded, since playing it would pass over them in silence."""
    if file.stop_after:
        yield from _mistakes_from(partial(check_stop_after, ruleset, file.stop_after[0]))
    yield from _hidden_stats(ruleset, file)
    yield from _never_asked(ruleset, file)
    yield from _bad_shared_stats(ruleset, file)
    for secret in dict.fromkeys(name for entry in file.combatants for name in entry.secret):
        yield from _mistakes_from(partial(secret_key, ruleset, secret))


def without_templates(ruleset: Ruleset, file: EncounterFile) -> EncounterFile:
    """A key such as `groups` is only a place for anchors if it holds one, and nothing there is a value of its level."""
    fields = (ruleset.fields.get(fold(each.name.value)) for each in file.shared_stats)
    meant = {
        each.level for each, field in zip(file.shared_stats, fields, strict=True) if field and field.level == each.level
    }
    kept = (each for each in file.shared_stats if each.level in meant or each.level not in file.maybe_templates)
    return replace(file, shared_stats=tuple(kept))


def _bad_shared_stats(ruleset: Ruleset, file: EncounterFile) -> Iterator[Diagnostic]:
    for entry in file.combatants:
        for name, _ in entry.stats:
            if (field := ruleset.fields.get(fold(name.value))) and field.level != "combatant":
                [fault] = _mistakes_from(partial(stat_named, ruleset, name, "combatant"))
                yield replace(fault, help=f"give it under `{SHARED_KEYS[field.level]}:`, at the left margin")
    if not file.shared_stats:
        return
    groups = [each.group or each.name.value for each in file.combatants]
    holders = {"side": file.sides, "group": groups, FIGHT: [FIGHT]}
    known = {level: set(map(fold, names)) for level, names in holders.items()}
    for level, holder, name, _ in file.shared_stats:
        if fold(holder.value) not in known[level]:
            message = f"this encounter has no {level} called `{holder.value}`"
            yield Diagnostic("unknown-name", message, holder.span, suggestion(holder.value, holders[level]))
        yield from _mistakes_from(partial(stat_named, ruleset, name, level))


def _hidden_stats(ruleset: Ruleset, file: EncounterFile) -> Iterator[Diagnostic]:
    own = (name for entry in file.combatants for name, _ in entry.stats)
    for name in dict.fromkeys((*own, *(each.name for each in file.shared_stats))):
        field = ruleset.fields.get(fold(name.value))
        if field and field.hidden:
            message = f"`{field.name}` is the rules' own bookkeeping, and cannot be given"
            yield Diagnostic("not-stored", message, name.span, "leave it out", (Related(field.span, "it is `hidden`"),))


def _never_asked(ruleset: Ruleset, file: EncounterFile) -> Iterator[Diagnostic]:
    def first_of(key: str) -> Located[str] | None:
        return next((each for each in _commands(file, key) if fold(each.value) not in PASSES), None)

    if not has_turns(ruleset) and (command := first_of("script")):
        message = "these rules give nobody a turn, so a `script` is never followed"
        yield Diagnostic("never-asked", message, command.span, "the answers to offers go under `reactions`")
    nodes = (each for item in ruleset.items for each in descendants(item, n.Node))
    if (command := first_of("reactions")) and not any(isinstance(each, n.Offer) for each in nodes):
        message = "these rules never offer a reaction, so `reactions` is never followed"
        yield Diagnostic("never-asked", message, command.span, "the commands for turns go under `script`")


def _commands(file: EncounterFile, key: str) -> list[Located[str]]:
    """Those under `script` or `reactions`. The members of a crowd share theirs, which need reading only once."""
    scripts = {id(script): script for entry in file.everyone if (script := getattr(entry, key))}
    return list(dict.fromkeys(command for script in scripts.values() for turn in script for command in turn))


def _bad_commands(ruleset: Ruleset, file: EncounterFile) -> Iterator[Diagnostic]:
    known = [*(each.name for each in ruleset.actions.values()), PASSES[0]]
    script, reactions = _commands(file, "script"), _commands(file, "reactions")
    names = {fold(entry.name.value): entry.name.value for entry in file.combatants}
    # Any of the referee's commands may be bringing in someone new.
    answers = (*file.referee_answers, *(answer for entry in file.everyone for answer in entry.answers))
    has_rulings = any(is_ruling(each.value) for each in (*script, *reactions, *answers))
    is_everyone_listed = not (has_rulings or can_summon(ruleset))
    for position, command in enumerate((*script, *reactions)):
        words = Words(command)
        name = words.take()
        if (action := ruleset.actions.get(fold(name))) is None:
            if fold(name) not in PASSES and not is_ruling(command.value):
                message = f"these rules have no action called `{name}`"
                yield Diagnostic("unknown-name", message, command.span, suggestion(name, known))
        elif action.is_reaction and position < len(script) and has_turns(ruleset):
            message = f"`{action.name}` is a reaction, which cannot be taken as a turn's action"
            yield Diagnostic("never-asked", message, command.span, "move it to `reactions`")
        elif is_everyone_listed and (unknown := _unknown_combatant(action, words, names)):
            message = f"nobody in this encounter is called `{unknown}`"
            yield Diagnostic("unknown-name", message, command.span, suggestion(unknown, names.values()))


def _unknown_combatant(action: Action, words: Words, names: Mapping[str, str]) -> str | None:
    """The first word that should name a combatant and does not, as far as it is certain which those are."""
    for parameter in action.parameters:
        if parameter.type.numeric:
            words.take()
        elif parameter.type.sort is not Sort.COMBATANT or fold(words.peek()) in ("", "unknown"):
            break
        elif not words.take_one_of(names):
            return words.rest() if parameter is action.parameters[-1] else words.take()
    return None
