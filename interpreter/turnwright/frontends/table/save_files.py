"""Which fight to open and which file to keep it in, such that no other fight's file is ever written over."""

import os.path
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from turnwright import Autosave, Combat, Encounter, SaveError
from turnwright.files import SAVE_SUFFIX
from turnwright.frontends.shell import command_line


@dataclass(frozen=True)
class OpenedFight:
    combat: Combat
    path: Path
    resumed: bool
    notes: list[str] = field(default_factory=list)


def resume_command(path: Path) -> str:
    return f"`{command_line('play', path)}`"


def open_save(combat: Combat, path: Path, target: Path | None) -> OpenedFight:
    if target and not _is_same_file(target, path):
        _refuse_another_fight(target, combat)
    return OpenedFight(combat, target or path, resumed=True)


def open_encounter(
    encounter: Encounter,
    name: str,
    target: Path | None,
    *,
    seed: int | None,
    real_dice: bool,
    new: bool,
    autopilot: Sequence[str] = (),
) -> OpenedFight:
    """Resume the fight from this encounter that was last played, or else start one in a file of its own."""
    fresh, stem = encounter.start(seed, real_dice=real_dice, autopilot=autopilot), Path(name).stem
    is_seeded = seed is not None or encounter.file.seed is not None

    def is_wanted(saved: Combat) -> bool:
        same_dice = saved.real_dice >= real_dice and (saved.seed == fresh.seed or not is_seeded)
        return saved.continues(fresh) and same_dice

    if target:
        if not os.path.exists(target):
            return OpenedFight(fresh, target, resumed=False)
        if not new and is_wanted(saved := Combat.load(target)):
            return OpenedFight(saved, target, resumed=True)
        raise _taken(target)
    notes: list[str] = []
    finished = 0  # One that is over may only have been looked at, so it hides none that began after it.
    for number, path in [] if new else sorted(_numbered(Path(), stem).items(), key=_last_written, reverse=True):
        if number < finished:
            continue
        saved = _load_or_advise(path)
        if not is_wanted(saved):
            notes = notes or [_other_fight_note(path, saved, fresh)]
        elif saved.state.over:
            finished, notes = number, [f"The fight in {path} is over, and is kept. {resume_command(path)} opens it."]
        else:
            return OpenedFight(saved, path, resumed=True)
    return OpenedFight(fresh, _unused(Path(), stem), False, notes)


def _last_written(save: tuple[int, Path]) -> tuple[float, int]:
    number, path = save
    return os.path.getmtime(path) if os.path.exists(path) else 0, number


def _other_fight_note(path: Path, saved: Combat, fresh: Combat) -> str:
    note = f"The fight in {path} began with other rules, combatants or dice, and is kept. "
    was, now = saved.rules.sources, fresh.rules.sources
    if saved.prompt and [*was][-1] == [*now][-1] and was != now:
        return note + f"To carry it on under the edited rules, `quit`, run {resume_command(path)} and type `rules`."
    return note + f"{resume_command(path)} resumes it."


class SaveFile:
    """The file in which a combat is saved after each command."""

    def __init__(self, combat: Combat, path: Path) -> None:
        self._combat = combat
        self._autosave = Autosave(combat, path)

    @property
    def path(self) -> Path:
        return self._autosave.path

    def record(self, *, closing: bool = False) -> str | None:
        """Returns a note if the fight had to move to another file."""
        try:
            self._autosave.close() if closing else self._autosave.record()
        except SaveError as error:
            if error.diagnostics[0].code != "will-not-overwrite":
                raise
            old = self.path
            self._autosave = Autosave(self._combat, _unused(old.parent, old.name.removesuffix(SAVE_SUFFIX)))
            return f"Something else has written to {old}, so this fight is now kept in {self.path}."
        return None

    def copy_to(self, path: Path) -> None:
        """A copy that later commands leave alone."""
        if _is_same_file(path, self.path):
            return
        _refuse_another_fight(path, self._combat)
        self._combat.save(path)

    def move_to(self, path: Path) -> None:
        self.copy_to(path)
        self._autosave = Autosave(self._combat, path)


def _numbered(folder: Path, stem: str) -> dict[int, Path]:
    """`NAME.save.json`, `NAME.2.save.json` and so on, by number."""
    pattern = re.compile(re.escape(stem) + r"(?:\.([0-9]{1,9}))?" + re.escape(SAVE_SUFFIX))
    return {int(match[1] or 1): path for path in folder.iterdir() if (match := pattern.fullmatch(path.name))}


def _unused(folder: Path, stem: str) -> Path:
    number = max(_numbered(folder, stem), default=0) + 1
    return folder / (stem + (f".{number}" if number > 1 else "") + SAVE_SUFFIX)


def _load_or_advise(path: Path) -> Combat:
    try:
        return Combat.load(path)
    except SaveError as error:
        advice = "it is left as it is; add `--new` to start a fight in another file"
        raise SaveError(replace(error.diagnostics[0], help=advice)) from None


def _is_same_file(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)


def _refuse_another_fight(path: Path, combat: Combat) -> None:
    """At the table another name is easily typed, so no fight is moved aside."""
    if not os.path.exists(path):
        return
    try:
        saved = Combat.load(path)
    except SaveError:
        raise _taken(path) from None
    if not combat.supersedes(saved):
        raise _taken(path)


def _taken(path: Path) -> SaveError:
    message = f"`{path}` holds another fight or something else, and is left as it is"
    return SaveError.of("will-not-overwrite", message, help="choose another name, or move that file")
