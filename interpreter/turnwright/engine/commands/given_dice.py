"""Dice that an encounter or a `gm join` gives in place of a number."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.setup import Entrant, Located
from turnwright_dsl.limits import Limits
from turnwright_dsl.spelling import fold

_TERM = re.compile(
    r" ?([-+]) ?(?:([0-9]{0,15})d([0-9]{1,15}|%|f)(?:(kh|kl|k|dh|dl)([0-9]{0,15}))?|([0-9]{1,15}))(?![0-9a-z])"
)
# A stat block gives the average beside the dice.
_WITH_AVERAGE = re.compile(r"[0-9]+ ?\((.*)\)|(.*)\( ?[0-9]+ ?\)")
_FUDGE_DIE = range(-1, 2)


class _Throw(NamedTuple):
    sign: int
    dice: int
    faces: range
    kept: range  # places among the dice, from the lowest


@dataclass(frozen=True)
class GivenDice:
    text: str
    throws: tuple[_Throw, ...]
    bonus: int

    @property
    def least(self) -> int:
        return self._extreme(-1)

    @property
    def greatest(self) -> int:
        return self._extreme(1)

    def _extreme(self, way: int) -> int:
        return self.bonus + sum(sign * len(kept) * faces[-(sign == way)] for sign, _, faces, kept in self.throws)

    def roll(self, seed: int, whose: str, what: str) -> int:
        """Each value has luck of its own, so that no other die, given or in the rules, depends on it."""
        random, total = Random(f"{seed}/given/{fold(whose)}/{what}").random, self.bonus
        for sign, dice, faces, kept in self.throws:
            rolled = sorted(faces[int(random() * len(faces))] for _ in range(dice))
            total += sign * sum(rolled[kept.start : kept.stop])
        return total


def read_dice(given: Located[str], limits: Limits) -> GivenDice | None:
    """Such as `2d6 + 3`, `4d6kh3` or `7 (2d6)`. None for any other text."""
    text = re.sub("[−–]", "-", fold(given.value))
    if found := _WITH_AVERAGE.fullmatch(text):
        text = (found[1] or found[2] or "").strip()
    text, at, throws, bonus = text if text.startswith(("+", "-")) else f"+{text}", 0, [], 0
    while term := _TERM.match(text, at):
        at, sign = term.end(), int(f"{term[1]}1")
        if term[6]:
            bonus += sign * int(term[6])
        else:
            dice = int(term[2] or 1)
            faces = _FUDGE_DIE if term[3] == "f" else range(1, int(term[3].replace("%", "100")) + 1)
            throws.append(_Throw(sign, dice, faces, _kept(dice, term[4], int(term[5] or 1))))
    if at < len(text) or not throws:
        return None
    if (total := sum(each.dice for each in throws)) > limits.dice:
        raise CommandError(limits.exceeded("dice", f"this rolls {total:,} dice", given.span))
    if any(len(each.faces) > limits.list_size for each in throws):
        raise CommandError(limits.exceeded("list_size", "this die has too many sides", given.span))
    if not all(each.faces and each.kept for each in throws):
        raise CommandError.of("bad-dice", f"`{given.value}` has a die with no sides, or keeps no dice", given.span)
    return GivenDice(given.value, tuple(throws), bonus)


def _kept(dice: int, way: str | None, picked: int) -> range:
    every = range(dice)
    kept = dice if way is None else max(dice - picked, 0) if way in ("dh", "dl") else min(picked, dice)
    return every[:kept] if way in ("kl", "dh") else every[dice - kept :]


def places_present(entrants: Iterable[Entrant], seed: int, limits: Limits) -> list[int]:
    """The places of those who turn up, once every `count` that is dice has been rolled."""
    counts: dict[str, int] = {}
    places = []
    for place, entrant in enumerate(entrants):
        crowd = entrant.crowd
        if crowd and crowd.name not in counts:
            dice = read_dice(Located(crowd.dice), limits)
            assert dice  # It was read as dice when the crowd was made.
            counts[crowd.name] = dice.roll(seed, crowd.name, "how many")
        if crowd is None or crowd.number <= counts[crowd.name]:
            places.append(place)
    return places
