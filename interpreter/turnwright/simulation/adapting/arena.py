"""Playing an encounter with any lines in place of its tactics, for the outcomes alone. This is what a worker runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple
from weakref import WeakKeyDictionary

from turnwright.combat.encounter import Encounter
from turnwright.encounters.model import EncounterFile, unscripted
from turnwright.engine.commands.lineup import line_up, tactics_key
from turnwright.engine.decisions.asking import RANDOM
from turnwright.engine.running import new_fight, play_out
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import Mode, Program
from turnwright.rules import Rules
from turnwright.simulation.adapting.lines import LineBook, Lines, lines_of
from turnwright.simulation.batches import times_a_status
from turnwright.simulation.pickling import PicklableRules
from turnwright_dsl.diagnostics import TurnwrightError
from turnwright_dsl.spelling import fold

# The lines of each role, or None where it plays as the encounter says.
Profile = tuple[Lines | None, ...]
# A score ranks wins first. Its smaller parts tell a near miss from a rout, so that fewer fights show what helps.
WIN_SCORE, _FOES_FELLED, _FRIENDS_LEFT = 100, 30, 20
_TIMED_FIGHTS, _FEWEST_TURNS, _TIMES_THE_LONGEST = 20, 200, 5
_BOOKS: "WeakKeyDictionary[Rules, dict[Mode, LineBook]]" = WeakKeyDictionary()


class Role(NamedTuple):
    """The members of a side who play by the same tactics, and so get the same new ones."""

    side: str
    tactics: str
    members: tuple[str, ...]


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
    winners: Counter[str | None]
    unfinished: int  # fights that failed or were cut off
    wins: Sums
    score: Sums
    breaks: bool  # it failed in a fight that the first profile did not, so its sums mean nothing

    def plus(self, other: "Standing") -> "Standing":
        return Standing(
            self.fights + other.fights,
            self.winners + other.winners,
            self.unfinished + other.unfinished,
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
        return _with_most_turns(Arena(PicklableRules(encounter.rules), file, roles, ruleset.limits.turns))

    @property
    def encounter(self) -> Encounter:
        return Encounter(self.picklable.rules, self.file)

    @property
    def as_given(self) -> Profile:
        return (None,) * len(self.roles)

    def roles_of(self, side: str) -> list[int]:
        return [number for number, role in enumerate(self.roles) if role.side == side]

    def given_lines(self, role: int) -> Lines:
        """No lines can stand for `random`, so the default ones take its place."""
        key = self.roles[role].tactics
        return lines_of(self.picklable.rules.checked, "default" if key == RANDOM else key)

    @property
    def book(self) -> LineBook:
        is_hosted = times_a_status(self.file) or any(role.tactics == RANDOM for role in self.roles)
        rules, mode = self.picklable.rules, Mode(events=False, hosted=is_hosted, open_tactics=True)
        books = _BOOKS.setdefault(rules, {})
        return books.get(mode) or books.setdefault(mode, LineBook(rules.program(mode)))

    def keys_for(self, profile: Profile) -> list[str]:
        pairs = zip(self.roles, profile, strict=True)
        return [role.tactics if lines is None else self.book.tactics_key(lines) for role, lines in pairs]

    def play(self, profiles: Sequence[Profile], side: str, seeds: range, *, is_race: bool) -> list[Standing]:
        """In a race, a profile that `breaks` is played no further."""
        first: list[tuple[int, bool]] = []
        standings = []
        for number, profile in enumerate(profiles):
            player = Player(self, self.keys_for(profile))
            winners: Counter[str | None] = Counter()
            unfinished = wins = changed = total = squares = 0
            breaks = False
            for place, seed in enumerate(seeds):
                fight = player.play(seed)
                score, has_failed = _score(fight, side), fight.outcome is None
                first += [] if number else [(score, has_failed)]
                winners[fight.winner and fight.winner.name] += 1
                unfinished += has_failed or fight.outcome == "cut_off"
                gain, won = score - first[place][0], (score >= WIN_SCORE) - (first[place][0] >= WIN_SCORE)
                wins, changed, total, squares = wins + won, changed + abs(won), total + gain, squares + gain * gain
                breaks |= has_failed and not first[place][1]
                if breaks and is_race:
                    break
            standings.append(
                Standing(len(seeds), winners, unfinished, Sums(wins, changed), Sums(total, squares), breaks)
            )
        return standings


class Player:
    """Plays fights in which each role has the tactics of one of `keys`."""

    def __init__(self, arena: Arena, keys: Sequence[str]) -> None:
        self._program: Program = arena.book.program
        self._setup, self._most_turns = arena.encounter.setup, arena.most_turns
        by_name = {name: key for role, key in zip(arena.roles, keys, strict=True) for name in role.members}
        lineup = line_up(self._program, self._setup.entrants)
        self._lineup = lineup._replace(rows=[(who, by_name[who.name.value], row) for who, _, row in lineup.rows])
        self._host = Host()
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


def _score(fight: Fight, side_name: str) -> int:
    side = fight.sides_by_name.get(fold(side_name))
    if side is None or fight.outcome is None:
        return 0
    friends = sum([who.side is side for who in fight.everyone])
    foes, foes_left = len(fight.everyone) - friends, len(fight.roster) - len(side.members)
    if fight.winner is side:
        return WIN_SCORE + _FOES_FELLED + _FRIENDS_LEFT * len(side.members) // friends
    return _FOES_FELLED * (foes - foes_left) // max(foes, 1)


def _with_most_turns(arena: Arena) -> Arena:
    """Tactics that stall would otherwise cost as much as hundreds of proper fights."""
    player = Player(arena, arena.keys_for(arena.as_given))
    fights = [(fight.entries, fight.outcome) for fight in map(player.play, range(_TIMED_FIGHTS))]
    if player.error and all(outcome is None for _, outcome in fights):
        raise player.error
    longest = max((turns for turns, outcome in fights if outcome in ("finished", "stopped")), default=0)
    return replace(arena, most_turns=min(arena.most_turns, max(_FEWEST_TURNS, _TIMES_THE_LONGEST * longest)))
