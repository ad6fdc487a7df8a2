"""Writing a side to a party file. The only file that is replaced is that party's own, and a copy of it is kept."""

import os.path
from contextlib import suppress
from pathlib import Path

from turnwright import Combat, CombatantState, CommandError, TurnwrightError
from turnwright.combat.party import summoned_in
from turnwright.combat.saves.files import backup_path
from turnwright.encounters.reading import read_encounter
from turnwright.files import write_file
from turnwright_dsl.files import copy_file, create_file, read_source
from turnwright_dsl.spelling import fold, in_words, listing

_SUFFIXES = (".yaml", ".yml")


def write_party(combat: Combat, path: Path, side: str) -> str:
    """With no side, it is that of the first combatant, since those who are included come first. Returns a note."""
    if path.suffix.lower() not in _SUFFIXES:
        advice = f"end the name in {listing(_SUFFIXES)}, and write any side after it"
        raise CommandError.of("unknown-format", f"`{path}` is not a name for a party file", help=advice)
    side = side or combat.state.combatants[0].side
    text, note = combat.party(side), party_note(combat, path, side)
    if not os.path.lexists(path):
        create_file(path, text)
        return f"{note}."
    if not _lists_only(combat, path, {fold(who.name) for who in _members(combat, side)}):
        message = f"`{path}` exists and is not a party file of the side {side}, so it is left as it is"
        raise CommandError.of("will-not-overwrite", message, help="choose another name, or move that file")
    copy_file(path, aside := backup_path(path))
    write_file(path, text)
    return f"{note}. What it held is kept in {aside}."


def party_note(combat: Combat, path: Path, side: str) -> str:
    summoned = summoned_in(combat.events)
    left_out = [who.name for who in _members(combat, side) if not who.present or who.name in summoned]
    aside = f", with {in_words(left_out)} only in a comment, as out of the fight or summoned" if left_out else ""
    return f"Wrote the side {side} to {path}{aside}"


def _members(combat: Combat, side: str) -> list[CombatantState]:
    return [who for who in combat.state.combatants if fold(who.side) == fold(side)]


def _lists_only(combat: Combat, path: Path, names: set[str]) -> bool:
    limits = combat.rules.limits
    with suppress(TurnwrightError):
        file = read_encounter(read_source(path, limits), limits)
        return not file.rules and all(fold(each.name.value) in names for each in file.combatants)
    return False
