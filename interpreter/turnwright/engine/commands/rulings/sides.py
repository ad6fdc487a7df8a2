"""`gm side`."""

from functools import partial

from turnwright.engine.commands.lineup import carry_out_postponed, start_values
from turnwright.engine.commands.objections import is_next_ruling
from turnwright.engine.commands.rulings.reading import Ruling, take_combatant
from turnwright.engine.commands.words import Words, in_quotes, names_with
from turnwright.engine.runtime import announce
from turnwright.engine.runtime.roster import rebuild_rosters, side_called
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.records import Combatant
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import closest, fold, listing

FORM = "gm side WHO SIDE"


def read(f: Fight, words: Words) -> Ruling:
    who, typed = take_combatant(f, words), words.unread
    name = " ".join(words.rest().split())
    if not name:
        raise words.refusal("illegal-command", "which side?", f"write `{FORM}`")
    if fold(name) not in f.sides_by_name:
        _check_new_side(f, words, name, is_quoted=fold(typed) != fold(name))
    elif f.sides_by_name[fold(name)] is who.side and is_next_ruling(f):
        words.object("illegal-command", f"{who.name} is on the side `{who.side.name}` already")
    return partial(_change_side, f, who, name)


def _check_new_side(f: Fight, words: Words, name: str, *, is_quoted: bool) -> None:
    """A slip of the finger must not start a side."""
    if fold(name) in (REFEREE, "fight"):
        raise words.refusal("illegal-command", f"`{name}` cannot be a side's name")
    if len(f.sides_by_name) >= f.program.limits.combatants:
        raise CommandError(f.program.limits.exceeded("combatants", "there are too many sides", words.command.span))
    sides, friend = [each.name for each in f.sides_by_name.values()], f.by_name.get(fold(name))
    near = [friend.side.name] if friend else names_with(name, sides) or [*filter(None, [closest(name, sides)])]
    if not is_quoted and (near or " " in name):
        advice = f"did you mean {listing(near)}? To" if near else "to"
        advice += f" start a side of that name, write `{in_quotes(name)}`"
        words.object("unknown-name", f"there is no side called `{name}`", advice)


def _change_side(f: Fight, who: Combatant, name: str) -> None:
    old, is_new = who.side, fold(name) not in f.sides_by_name
    who.side = side_called(f, name)
    rebuild_rosters(f)
    if is_new:
        start_values(f, lambda field: [who.side] if field.level == "side" else [])
    announce.side_changed(f, who, old)
    f.program.update_dependents(f, None)
    carry_out_postponed(f)
