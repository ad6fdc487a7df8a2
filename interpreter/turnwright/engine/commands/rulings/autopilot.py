"""`gm auto`."""

from collections.abc import Iterable

from turnwright.engine.commands.rulings.reading import Ruling
from turnwright.engine.commands.words import Words, name_advice
from turnwright.engine.runtime.autopilot import END
from turnwright.engine.state.fight import Fight
from turnwright.engine.state.setup import Located, Setup
from turnwright_dsl.referee import REFEREE
from turnwright_dsl.spelling import fold

FORM = "gm auto SIDE|WHO|gm|end [off]"


def read(f: Fight, words: Words) -> Ruling:
    key = _take_name(words, (name for who in f.everyone for name in (who.side.name, who.name)))
    is_on = (words.take_one_of({"on": True, "off": False}) or [True])[0]

    def switch() -> None:
        members = {fold(who.name) for who in f.everyone if fold(who.side.name) == key}
        f.autopilot = {name: each for name, each in f.autopilot.items() if name not in members} | {key: is_on}

    return switch


def starting_settings(setup: Setup) -> dict[str, bool]:
    names = [name for each in setup.entrants for name in (each.side, each.name.value) if name]
    return {_take_name(Words(Located(name)), names, is_whole=True): True for name in setup.autopilot}


def _take_name(words: Words, names: Iterable[str], *, is_whole: bool = False) -> str:
    known = {fold(name): name for name in (*names, REFEREE, END)}
    typed, found = words.unread, words.take_one_of(known)
    if not found or (is_whole and words):
        advice = name_advice(typed, known.values())
        raise words.refusal("unknown-name", f"no side or combatant is called `{typed}`", advice)
    return fold(found[0])
