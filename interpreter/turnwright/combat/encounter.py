"""An encounter bound to its rules, ready to be played through."""

import os.path
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING

from turnwright import bundled
from turnwright.encounters.bestiary import with_bestiary
from turnwright.encounters.model import EncounterFile
from turnwright.encounters.reading import read_encounter
from turnwright.encounters.ruleset_checks import all_mistakes, check_stop_after, mistakes_at_load, without_templates
from turnwright.encounters.scripts import ScriptHost, unused_lists
from turnwright.encounters.seeds import read_seed
from turnwright.engine.running import blank_fight, new_fight, play_out
from turnwright.engine.state.fight import Fight, Host
from turnwright.engine.state.program import Mode
from turnwright.engine.state.randomness import Randomness
from turnwright.engine.state.setup import Located, Setup
from turnwright.events import Event
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright.rules import FileName, Rules, loader, settings_of
from turnwright_dsl.check.checker import check
from turnwright_dsl.check.names.options import Settings
from turnwright_dsl.diagnostics import Diagnostic, TurnwrightError
from turnwright_dsl.files import SUFFIX, is_file, path_within, read_source
from turnwright_dsl.limits import Limits
from turnwright_dsl.model.ruleset import Layer
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import closest, fold, suggestion

if TYPE_CHECKING:
    from turnwright.combat.combat import Combat

NO_RULES = "this encounter does not say which rules it uses"


@dataclass(frozen=True)
class Encounter:
    rules: Rules
    file: EncounterFile

    @property
    def setup(self) -> Setup:
        file = self.file
        return Setup(
            entrants=file.combatants,
            referee_rolls=file.referee_rolls,
            stop_after=file.stop_after,
            title=file.title,
            shared_stats=file.shared_stats,
            bestiary=file.bestiary,
        )

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What does not count in its included files and its bestiary, such as columns that the rules do not use."""
        return self.file.warnings

    def stopping_after(self, clock: str, count: int) -> "Encounter":
        """The same encounter, stopped after this many of the outermost clock, or of `turns`."""
        if type(count) is not int or count < 1:
            raise TurnwrightError.of("bad-value", "the count to stop after must be a whole number, 1 or more")
        check_stop_after(self.rules.checked, Located(clock))
        return replace(self, file=replace(self.file, stop_after=(Located(clock), count)))

    def seed_or(self, seed: int | str | None) -> int:
        """The seed given, or else the file's, or else a fresh one."""
        return read_seed(self.file.seed if seed is None else seed)

    def fight(self, mode: Mode, seed: int) -> Fight:
        """A fight that has not yet started, to be answered by the scripts."""
        host = ScriptHost(self.file.everyone, self.file.referee_answers)
        return new_fight(self.rules.program(mode), host, self.setup, seed)

    def check(self) -> None:
        """Raise every mistake that shows against the rules without playing a turn."""
        unstopped = replace(self, file=replace(self.file, stop_after=None))
        if mistakes := all_mistakes(unstopped.fight(Mode(), self.seed_or(0)), self.file):
            raise TurnwrightError(*mistakes)

    def run(
        self, seed: int | str | None = None, *, warn: Callable[[Diagnostic], object] | None = None
    ) -> Iterator[Event]:
        """Play it through by its scripts and tactics. If a command or rule fails, the events before that come first.

        After the last event, `warn` is told of each list in the file that the fight never used.
        """
        fight = self.fight(Mode(), self.seed_or(seed))
        try:
            play_out(fight)
        except TurnwrightError:
            yield from fight.log
            raise
        yield from fight.log
        if warn:
            for warning in unused_lists(fight, self.file):
                warn(warning)

    def start(
        self, seed: int | str | None = None, *, real_dice: bool = False, autopilot: str | Iterable[str] = ()
    ) -> "Combat":
        """A combat whose every prompt the caller answers. The scripts are left aside."""
        from turnwright.combat.combat import Combat  # `run` starts sooner without saves, forecasts and explanations.

        return Combat.from_setup(self.rules, replace(self.setup, real_dice=real_dice), self.seed_or(seed), autopilot)


def under_rules(rules: Rules, file: EncounterFile) -> Encounter:
    """The encounter, with its bestiary read as these rules would have it."""
    if file.maybe_templates:
        file = without_templates(rules.checked, file)
    if file.bestiary_files or any(each.kind for each in file.combatants):
        file = with_bestiary(file, blank_fight(rules.program(Mode()), Host(), Randomness(0)))
    return Encounter(rules, file)


def load_encounter(
    name: FileName,
    options: Mapping[str, object] | None = None,
    *,
    rules: Rules | FileName | None = None,
    limits: Limits | None = None,
    within: FileName | None = None,
) -> Encounter:
    """Load an encounter file, or a bundled ruleset's sample. `rules` and `options` override the file's."""
    path = _find(fspath(name), within)
    is_bundled = path in bundled.examples().values()
    source = read_source(path, limits or Limits(), path.name if is_bundled else None)
    return _load(source, None if is_bundled else path.parent, options, rules, limits, within)


def parse_encounter(
    text: str,
    options: Mapping[str, object] | None = None,
    *,
    name: str = "encounter",
    folder: FileName | None = None,
    rules: Rules | FileName | None = None,
    limits: Limits | None = None,
    within: FileName | None = None,
) -> Encounter:
    """Load an encounter from text. It can name a bundled ruleset and, only if a `folder` is given, other files."""
    return _load(Source(name, text), None if folder is None else Path(folder), options, rules, limits, within)


def _find(name: str, within: FileName | None) -> Path:
    """With `within`, no answer tells what exists outside that folder."""
    paths = (Path(name + suffix) for suffix in ("", *ENCOUNTER_SUFFIXES))
    found = next((path for path in paths if is_file(path) and path.suffix.lower() != SUFFIX), None)
    is_allowed = found in bundled.examples().values() or path_within(found or name, within)
    if found and is_allowed:
        return found
    if example := bundled.examples().get(fold(name).removesuffix(".yaml")):
        return example
    if not is_allowed:
        raise TurnwrightError.of("outside-folder", f"`{name}` is outside the folder that may be read")
    raise _not_found(name, within)


def _not_found(name: str, within: FileName | None) -> TurnwrightError:
    if any(is_file(Path(each)) for each in (name, name + SUFFIX)):
        advice = f"give an encounter that says who fights under it, or any encounter with `--rules {name}`"
        return TurnwrightError.of("not-an-encounter", f"`{name}` is a rule file, not an encounter", None, advice)
    if os.path.isdir(name):
        inside = suggestion(name, _encounters_in(name))
        return TurnwrightError.of("unreadable-file", f"`{name}` is a folder, not an encounter", None, inside)
    folder, file = os.path.split(name)
    beside = _encounters_in(folder) if path_within(folder, within) else []
    known = {Path(each).stem: each for each in (*bundled.examples(), *beside)}
    near = closest(Path(file).stem, known)
    advice = f"did you mean `{known[near]}`?" if near else "`turnwright list` shows the bundled examples"
    message = f"there is no encounter file or bundled example called `{name}`"
    return TurnwrightError.of("unreadable-file", message, None, advice)


def _encounters_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder or "."))
    except (OSError, ValueError):
        return []
    return [os.path.join(folder, name) for name in names if name.lower().endswith(ENCOUNTER_SUFFIXES)]


def _load(
    source: Source,
    folder: Path | None,
    options: Mapping[str, object] | None,
    rules: Rules | FileName | None,
    limits: Limits | None,
    within: FileName | None,
) -> Encounter:
    given = rules if isinstance(rules, Rules) else None
    files = loader(limits or (given.limits if given else None), within)
    file = read_encounter(source, files.limits, folder, files.within)
    if isinstance(rules, Rules):
        layer = rules.checked.layer
    elif rules is not None:
        layer = files.load(fspath(rules), Path())
    elif file.rules:
        layer = files.load(file.rules.value, folder, file.rules.span)
    else:
        advice = "add a line `rules:` with a bundled name or the path of a rule file"
        raise TurnwrightError.of("missing-key", NO_RULES, Span(source, 0, 0), advice)
    settled = given
    if not settled or file.options or options:
        settled = _rules_with_options(layer, files.limits, _settings(given, file, options), file)
    if given and (given.options, given.limits) == (settled.options, settled.limits):
        settled = given  # They may be compiled already.
    encounter = under_rules(settled, file)
    if any(mistakes_at_load(settled.checked, encounter.file)):
        encounter.check()
    if encounter.file.shared_stats:
        _check_shared_stats(encounter)
    return encounter


def _check_shared_stats(encounter: Encounter) -> None:
    """A fight keeps these values without their places in the file, so a mistake in one is best shown now."""
    try:
        encounter.check()
    except TurnwrightError as error:
        places = {each.given.span for each in encounter.file.shared_stats}
        if any(each.span in places for each in error.diagnostics):
            raise


def _settings(given: Rules | None, file: EncounterFile, options: Mapping[str, object] | None) -> Settings:
    """The caller's options override the file's, and those override the ones that the rules came with."""
    in_file = {
        name.value: (chosen.value, chosen.span and name.span and name.span.to(chosen.span))
        for name, chosen in file.options
    }
    in_order = settings_of(given.options if given else None), in_file, settings_of(options)
    return {fold(name): setting for settings in in_order for name, setting in settings.items()}


def _rules_with_options(layer: Layer, limits: Limits, settings: Settings, file: EncounterFile) -> Rules:
    """If the file has bad options, its other mistakes are looked for without them."""
    try:
        return Rules(check(layer, limits, settings))
    except TurnwrightError as error:
        found = error.diagnostics
    refused = {each.span for each in found if each.span}
    valid = {key: (value, span) for key, (value, span) in settings.items() if span not in refused}
    if len(valid) < len(settings):
        try:
            under_rules(Rules(check(layer, limits, valid)), file).check()
        except TurnwrightError as error:
            found += error.diagnostics
    raise TurnwrightError(*dict.fromkeys(found))
