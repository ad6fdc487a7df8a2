"""A fight that a program runs one command at a time."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import Literal, Self

from turnwright.combat.forecast import Forecast
from turnwright.combat.history import History
from turnwright.combat.order import Order, order
from turnwright.combat.party import party_file
from turnwright.combat.prompts import Choice, Prompt, command_text
from turnwright.combat.rule_changes.change import change_rules
from turnwright.combat.saves import document
from turnwright.combat.saves.errors import reporting_damage
from turnwright.combat.saves.files import read_save, write_save
from turnwright.combat.saves.fingerprints import fingerprint, texts_of
from turnwright.combat.saves.rule_text import edition_of
from turnwright.combat.saves.state_checks import check_state
from turnwright.combat.sharing.permissions import identify, on_behalf_of, require_referee, unfinished
from turnwright.combat.sharing.view import Guard, View
from turnwright.combat.views import State
from turnwright.combat.why.explanation import Explanation
from turnwright.encounters.reading import read_entries
from turnwright.encounters.seeds import read_seed
from turnwright.engine import replay
from turnwright.engine.state.errors import CommandError
from turnwright.engine.state.program import Mode
from turnwright.engine.state.setup import Setup
from turnwright.events import Event, copy_of
from turnwright.rules import FileName, Rules
from turnwright_dsl.diagnostics import Diagnostic
from turnwright_dsl.limits import Limits
from turnwright_dsl.referee import REFEREE


@dataclass(frozen=True)
class _Current:
    """All that a command changes, so that one assignment commits it."""

    history: History
    pause: replay.Pause
    views: dict[str | None, View] = field(default_factory=dict)


class Combat:
    """A fight that pauses at every prompt. Whatever raises an error leaves it as it was, dice included.

    `combatants` are written as in an encounter file. With `real_dice`, every roll and draw is a prompt.
    The sides and combatants in `autopilot` are never asked: their tactics and the seed decide.
    """

    def __init__(
        self,
        rules: Rules,
        combatants: Sequence[Mapping[str, object]],
        seed: int | str | None = None,
        *,
        real_dice: bool = False,
        autopilot: str | Iterable[str] = (),
    ) -> None:
        _require_rules(rules)
        setup = Setup(entrants=read_entries(combatants, rules.limits), real_dice=real_dice)
        self._initialise(_opening(rules, setup, read_seed(seed), autopilot))

    @classmethod
    def from_setup(cls, rules: Rules, setup: Setup, seed: int, autopilot: str | Iterable[str] = ()) -> Self:
        """For `Encounter.start`."""
        return cls.__new__(cls)._initialise(_opening(rules, setup, seed, autopilot))

    def _initialise(self, current: _Current, loaded: bool = False, warnings: tuple[Diagnostic, ...] = ()) -> Self:
        self._current = current
        self._loaded = loaded
        # A save can be well formed and yet hold a state that no fight could reach, which shows only in play.
        self._reporting_damage: Guard = reporting_damage if loaded else nullcontext
        self._warnings = warnings
        self._lock = Lock()
        return self

    @property
    def rules(self) -> Rules:
        """Those in force."""
        return self._current.history.edition.rules

    @property
    def seed(self) -> int:
        return self._current.pause.fight.randomness.seed

    @property
    def real_dice(self) -> bool:
        return self._current.pause.fight.real_dice

    @property
    def fingerprint(self) -> str:
        """Equal for two combats that began with the same rules and combatants, whatever their dice."""
        history = self._current.history
        return fingerprint(history.origin, history.first_edition)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What could not be kept when this combat was loaded from a save."""
        return self._warnings

    @property
    def prompt(self) -> Prompt | None:
        """What the fight is waiting for, or None once it is over."""
        return self.view(REFEREE).prompt

    @property
    def state(self) -> State:
        return self.view(REFEREE).state

    @property
    def events(self) -> list[Event]:
        """All that has happened, and has not been undone."""
        return self.view(REFEREE).events

    @property
    def revision(self) -> int:
        """Goes up with every command, undo and redo, and never comes back."""
        return self._current.history.revision

    @property
    def last_command(self) -> str | None:
        """The command that `undo` would take back. None if there is none, if `auto` gave it, or while it is sealed."""
        current = self._current
        is_secret = len(current.pause.checkpoint.replies) - 1 in current.pause.sealed_replies
        return current.history.past.top.command if current.history.past and not is_secret else None

    @property
    def can_undo(self) -> bool:
        return self._current.history.past is not None

    @property
    def can_redo(self) -> bool:
        return self._current.history.future is not None

    def do(self, command: str | Choice, *, revision: int | None = None, by: str | None = REFEREE) -> list[Event]:
        """Answer the prompt, or give a `gm` command. Returns the events up to the next prompt.

        With `revision`, the command is refused if the combat is no longer at that revision.
        With `by`, it is refused unless that combatant may give it, and the events are those that they may know.
        """
        return self._answer(command_text(command, self.rules.limits), revision, by)

    def auto(self, *, revision: int | None = None, by: str | None = REFEREE) -> list[Event]:
        """Let the tactics, or the seed, answer this one prompt."""
        return self._answer(None, revision, by)

    def undo(self, *, revision: int | None = None, by: str | None = REFEREE) -> list[Event]:
        """Take back the last command. Returns the events that are taken back."""
        return self._move("undo", revision, by)

    def redo(self, *, revision: int | None = None, by: str | None = REFEREE) -> list[Event]:
        """Give the last undone command again, to the same result. Returns its events."""
        return self._move("redo", revision, by)

    def change_rules(self, rules: Rules, *, revision: int | None = None, by: str | None = REFEREE) -> list[Event]:
        """Go on under other rules or options, as one command. State carries over by name, or nothing changes."""
        _require_rules(rules)
        with self._lock, self._reporting_damage():
            current = self._at_revision(revision)
            require_referee(current.pause, by, "change the rules")
            self._current = _Current(*change_rules(current.history, unfinished(current.pause), rules))
            return self.view(by).latest

    def view(self, viewer: str | None) -> View:
        """This moment as a combatant may know it, or `gm`, or with None an onlooker."""
        current = self._current
        if (name := identify(current.pause, viewer)) not in current.views:
            current.views[name] = View(current.history, current.pause, name, self._reporting_damage)
        return current.views[name]

    def fork(self) -> Self:
        """A combat that goes its own way from here, with the same history and the same dice to come."""
        return self.__new__(type(self))._initialise(self._current, self._loaded, self._warnings)

    def __copy__(self) -> Self:
        return self.fork()

    def __deepcopy__(self, memo: object) -> Self:
        return self.fork()

    def forecast(self, turns: int = 10, command: str | Choice | None = None) -> Forecast:
        """The next turns if everyone follows their tactics, after `command` if one is given."""
        return self.view(REFEREE).forecast(turns, command)

    def order(self) -> Order:
        """Everyone's place as the fight stands, with those apart whose place is only a guess."""
        with self._reporting_damage():
            return order(self._current.pause)

    def why(self, question: str | Choice = "next") -> Explanation:
        """Explain `next`, why `Brom` is not next, a value such as `Ayla speed`, or a command's cost or refusal."""
        return self.view(REFEREE).why(question)

    def party(self, side: str) -> str:
        """One side as it stands, as YAML that the next encounter can `include`."""
        with self._reporting_damage():
            current = self._current
            return party_file(current.history, current.pause, side)

    def dumps(self) -> str:
        """The whole combat as JSON, with its rules and its history."""
        return document.dumps(self._current.history)

    def save(self, path: FileName) -> Path | None:
        """Write `dumps()` to a file, all or nothing. A file that is not a valid save is never replaced.

        A save that this combat does not supersede is first moved aside, and its new path is returned.
        """
        current = self.fork()
        return write_save(
            Path(path), current.dumps(), self.rules.limits, lambda saved: current.supersedes(self._from_save(saved))
        )

    def supersedes(self, other: "Combat") -> bool:
        """Whether the other is this same fight, and this one has, or once had, all of its commands."""
        ours, theirs = ((each.fingerprint, each.seed, each.real_dice) for each in (self, other))
        return ours == theirs and self._current.history.has_commands_of(other._current.history)

    def continues(self, fresh: "Combat") -> bool:
        """Whether this began with the other's combatants, and began with its rules or was ever changed to them."""
        ours, theirs = self._current.history, fresh._current.history
        alike = (each for each in ours.editions if texts_of(each) == texts_of(theirs.first_edition))
        return any(fingerprint(ours.origin, each) == fresh.fingerprint for each in alike)

    @classmethod
    def loads(cls, text: str | bytes, *, limits: Limits | None = None) -> Self:
        """Go on from `dumps()`. No rule file is read."""
        return cls._from_save(document.loads(text, limits or Limits()))

    @classmethod
    def load(cls, path: FileName, *, limits: Limits | None = None) -> Self:
        """Go on from a file written by `save` or by an `Autosave`."""
        return cls._from_save(read_save(Path(path), limits or Limits()))

    @classmethod
    def _from_save(cls, saved: document.Saved) -> Self:
        return cls.__new__(cls)._initialise(_Current(saved.history, saved.pause), True, saved.warnings)

    def _answer(self, command: str | None, revision: int | None, by: str | None) -> list[Event]:
        with self._lock, self._reporting_damage():
            current = self._at_revision(revision)
            with on_behalf_of(unfinished(current.pause), by, command):
                pause = replay.reply(current.pause.fight.program, current.pause.checkpoint, command)
            self._current = _Current(current.history.after_command(command, pause), pause)
            return self.view(by).latest

    def _move(self, move: Literal["undo", "redo"], revision: int | None, by: str | None) -> list[Event]:
        with self._lock, self._reporting_damage():
            current = self._at_revision(revision)
            require_referee(current.pause, by, move)
            commands = current.history.past if move == "undo" else current.history.future
            if commands is None:
                raise CommandError.of(f"nothing-to-{move}", f"there is nothing to {move}")
            history = current.history.after(move)
            program = history.edition.program
            if self._loaded:
                check_state(history.snapshot, program)
            self._current = _Current(history, replay.resume(program, history.checkpoint))
            return [copy_of(each) for each in commands.top.events]

    def _at_revision(self, revision: int | None) -> _Current:
        if revision is not None and type(revision) is not int:
            raise CommandError.of("bad-value", f"the revision must be a whole number, not `{revision!r}`")
        if revision is not None and revision != self.revision:
            # The present revision would tell a player how many secret commands there have been.
            message = f"this was meant for revision {revision}, but the fight has moved on"
            raise CommandError.of("stale-revision", message, help="look at the present prompt, and choose again")
        return self._current


def _require_rules(rules: object) -> None:
    if not isinstance(rules, Rules):
        raise TypeError(f"`rules` must come from `load_rules` or `parse_rules`, and cannot be {rules!r}")


def _opening(rules: Rules, setup: Setup, seed: int, autopilot: str | Iterable[str]) -> _Current:
    names = (autopilot,) if isinstance(autopilot, str) else tuple(autopilot)
    origin, pause = replay.begin(rules.program(Mode()), replace(setup, autopilot=names), seed)
    edition = edition_of(rules)
    return _Current(History(origin, tuple(pause.events), pause.checkpoint.snapshot, edition, edition), pause)
