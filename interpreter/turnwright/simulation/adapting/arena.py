"""Playing an encounter with any lines in place of its tactics, for the outcomes alone. This is what a worker runs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import sqrt
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import EncounterFile, unscripted
from turnwright.engine.commands.lineup import line_up, tactics_key
from turnwright.engine.decisions.asking import RANDOM
from turnwright.engine.running import new_fight, play_out
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import DEFAULT_TACTICS, Mode
from turnwright.engine.state.setup import Lineup
from turnwright.rules import Rules
from turnwright.simulation.adapting.lines import LineBook, Lines, check_restatable, lines_of
from turnwright.simulation.batches import times_a_status
from turnwright.simulation.pickling import PicklableRules
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.spelling import fold

# The lines of each role, or None where it plays as the arena says. A part has those of one side's roles.
Profile = tuple[Lines | None, ...]
Part = Profile
# For each side, some parts that it is equally likely to play in a fight. One may be there several times.
Mix = tuple[tuple[Part, ...], ...]
# A score ranks wins first. Its smaller parts tell a near miss from a rout, so that fewer fights show what helps.
_WIN, _FOES_FELLED, _FRIENDS_LEFT = 100, 30, 20
_TIMED_FIGHTS, _FEWEST_TURNS, _TIMES_THE_LONGEST = 20, 200, 5
_TURNS_TO_SET_UP = 10
_BOOKS: "WeakKeyDictionary[Rules, dict[Mode, LineBook]]" = WeakKeyDictionary()


class Role(NamedTuple):
    """The members of a side who play by the same tactics, and so get the same new ones."""

    side: str
    tactics: str
    members: tuple[str, ...]

    @property
    def is_random(self) -> bool:
        return self.tactics == RANDOM

    @property
    def first_tactics(self) -> str:
        """Where a search starts. No lines can stand for `random`, so the default ones take its place."""
        return DEFAULT_TACTICS if self.is_random else self.tactics


class Sums(NamedTuple):
    """Of some differences, seed by seed."""

    total: int = 0
    squares: int = 0

    def plus(self, other: "Sums") -> "Sums":
        return Sums(self.total + other.total, self.squares + other.squares)

    @property
    def certainty(self) -> float:
        """How many standard errors the total is from nothing."""
        return self.total / sqrt(self.squares) if self.squares else 0.0


@dataclass(frozen=True)
class Standing:
    """How a profile did. `wins` and `score` are one side's, less those of the first profile of the trial."""

    fights: int
    work: int  # in turns, with some for setting up
    turns: int
    winners: Counter[str | None]
    cut_off: int
    failed: int
    error: str | None  # of the first that failed
    wins: Sums
    score: Sums
    breaks: bool  # it failed in a fight that the first profile did not, so its sums mean nothing

    def plus(self, other: "Standing") -> "Standing":
        return Standing(
            self.fights + other.fights,
            self.work + other.work,
            self.turns + other.turns,
            self.winners + other.winners,
            self.cut_off + other.cut_off,
            self.failed + other.failed,
            self.error or other.error,
            self.wins.plus(other.wins),
            self.score.plus(other.score),
            self.breaks or other.breaks,
        )


@dataclass(frozen=True)
class Arena:
    """An encounter without its scripts and fixed rolls. A fight is given up after `most_turns`."""

    picklable: PicklableRules
    file: EncounterFile
    roles: tuple[Role, ...]
    most_turns: int
    usual_work: int = 0  # of a fight as given
    mix: Mix = ()  # with none, all play as given

    @staticmethod
    def of(encounter: Encounter) -> "Arena":
        """Raises if its fights all fail."""
        file, ruleset = unscripted(encounter.file), encounter.rules.checked
        sides = {fold(side): side for side in file.sides}
        members: dict[tuple[str, str], list[str]] = {}
        for each in file.combatants:
            role = sides[fold(each.side or each.name.value)], tactics_key(ruleset, each.tactics)
            members.setdefault(role, []).append(each.name.value)
        roles = tuple(Role(*key, tuple(names)) for key, names in members.items())
        for key in dict.fromkeys(each.first_tactics for each in roles):
            check_restatable(ruleset, key)
        return _timed(Arena(PicklableRules(encounter.rules), file, roles, ruleset.limits.turns))

    @property
    def encounter(self) -> Encounter:
        return Encounter(self.picklable.rules, self.file)

    @property
    def as_given(self) -> Profile:
        return (None,) * len(self.roles)

    def roles_of(self, side: str) -> list[int]:
        return [number for number, role in enumerate(self.roles) if role.side == side]

    def given_lines(self, role: int) -> Lines:
        return lines_of(self.picklable.rules.checked, self.roles[role].tactics)

    def first_lines(self, role: int) -> Lines:
        return lines_of(self.picklable.rules.checked, self.roles[role].first_tactics)

    def kept_from(self, side: str) -> frozenset[str]:
        """The keys of the values that some other side's `secret` covers."""
        others = (each for each in self.file.combatants if fold(each.side or each.name.value) != fold(side))
        listed = {fold(name.value) for each in others for name in each.secret}
        return frozenset(key for key, made in self.book.program.starting_order.made_from.items() if made & listed)

    @property
    def book(self) -> LineBook:
        is_hosted = times_a_status(self.file) or any(role.is_random for role in self.roles)
        rules, mode = self.picklable.rules, Mode(events=False, hosted=is_hosted, open_tactics=True)
        books = _BOOKS.setdefault(rules, {})
        return books.get(mode) or books.setdefault(mode, LineBook(rules.program(mode)))

    @cached_property
    def lineup(self) -> Lineup:
        return line_up(self.book.program, self.file.combatants, self.file.shared_stats)

    def __getstate__(self) -> dict[str, object]:
        """A lineup holds compiled code, which cannot travel."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def mixed_into(self, profile: Profile, seed: int) -> Profile:
        """With the parts that the sides play on this seed, wherever the profile leaves that open."""
        drawn: dict[int, Lines | None] = {}
        for side, parts in zip(self.file.sides, self.mix, strict=False):
            part = parts[crc32(f"{side} {seed}".encode()) % len(parts)]
            drawn |= zip(self.roles_of(side), part, strict=True)
        return tuple(drawn.get(role) if lines is None else lines for role, lines in enumerate(profile))

    def keys_for(self, profile: Profile) -> list[str]:
        pairs = zip(self.roles, profile, strict=True)
        return [role.tactics if lines is None else self.book.tactics_key(lines) for role, lines in pairs]

    def play(self, profiles: Sequence[Profile], side: str, seeds: range, *, is_race: bool) -> list[Standing]:
        """In a race, a profile that `breaks` is played no further."""
        backgrounds: dict[Profile, list[int]] = {}
        for seed in seeds:
            backgrounds.setdefault(self.mixed_into(self.as_given, seed), []).append(seed)
        first: dict[int, int | None] = {}
        standings = []
        for profile in profiles:
            winners: Counter[str | None] = Counter()
            cut_off = failed = work = turns = wins = changed = total = squares = 0
            breaks, first_error = False, None
            for seed, fight, error in self._fights(profile, backgrounds.values()):
                score = None if fight.outcome is None else _score(fight, side)
                usual = first.setdefault(seed, score)
                winners[fight.winner.name if fight.winner else None] += 1
                cut_off, failed = cut_off + (fight.outcome == "cut_off"), failed + (fight.outcome is None)
                work, turns, first_error = work + _work(fight), turns + fight.turns, first_error or error
                gain, won = (score or 0) - (usual or 0), ((score or 0) >= _WIN) - ((usual or 0) >= _WIN)
                wins, changed, total, squares = wins + won, changed + abs(won), total + gain, squares + gain * gain
                breaks |= score is None and usual is not None
                if breaks and is_race:
                    break
            sums = Sums(wins, changed), Sums(total, squares)
            text = str(first_error) if first_error else None
            standings.append(Standing(len(seeds), work, turns, winners, cut_off, failed, text, *sums, breaks))
        return standings

    def _fights(self, profile: Profile, alike: Iterable[list[int]]) -> Iterator[tuple[int, Fight, Exception | None]]:
        for seeds in alike:
            player = Player(self, self.keys_for(self.mixed_into(profile, seeds[0])))
            yield from ((seed, player.play(seed), player.error) for seed in seeds)


class Player:
    """Plays fights in which each role has the tactics of one of `keys`."""

    def __init__(self, arena: Arena, keys: Sequence[str]) -> None:
        book, self._most_turns = arena.book, arena.most_turns
        self._program, self._setup, self._host = book.program, arena.encounter.setup, Host()
        by_name = {name: key for role, key in zip(arena.roles, keys, strict=True) for name in role.members}
        lineup = arena.lineup
        self._lineup = lineup._replace(rows=[(who, by_name[who.name.value], row) for who, _, row in lineup.rows])
        self._host.actions_tried = book.actions_tried(keys)
        self.error: TurnwrightError | None = None

    def play(self, seed: int) -> Fight:
        """One that fails has no outcome, and leaves its `error`."""
        fight = new_fight(self._program, self._host, self._setup, seed)
        fight.lineup = self._lineup
        try:
            play_out(fight, most_turns=self._most_turns)
        except TurnwrightError as error:
            self.error = error
        return fight


def _work(fight: Fight) -> int:
    return fight.entries + _TURNS_TO_SET_UP


def _score(fight: Fight, side_name: str) -> int:
    side = fight.sides_by_name.get(fold(side_name))
    if side is None:
        return 0
    friends = sum([who.side is side for who in fight.everyone])
    foes, foes_left = len(fight.everyone) - friends, len(fight.roster) - len(side.members)
    if fight.winner is side:
        return _WIN + _FOES_FELLED + _FRIENDS_LEFT * len(side.members) // friends
    return _FOES_FELLED * (foes - foes_left) // max(foes, 1)


def _timed(arena: Arena) -> Arena:
    """Tactics that stall would otherwise cost as much as hundreds of proper fights."""
    player = Player(arena, arena.keys_for(arena.as_given))
    fights = [player.play(seed) for seed in range(_TIMED_FIGHTS)]
    if player.error and all(each.outcome is None for each in fights):
        raise player.error
    longest = max((each.entries for each in fights if each.outcome in ("finished", "stopped")), default=0)
    most_turns = min(arena.most_turns, max(_FEWEST_TURNS, _TIMES_THE_LONGEST * longest))
    work = sum(min(_work(each), most_turns) for each in fights) // len(fights)
    return replace(arena, most_turns=most_turns, usual_work=work)
