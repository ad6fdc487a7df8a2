"""`turnwright check`."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import click
from click.core import ParameterSource

from turnwright import Diagnostic, TurnwrightError, load_rules
from turnwright.authoring.random_fights import USUAL_FIGHTS
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright.frontends.cli.inputs import InputFile, find_inputs
from turnwright.frontends.cli.options import (
    fights_option,
    files_argument,
    format_option,
    rules_option,
    seed_option,
    set_option,
)
from turnwright.frontends.cli.terminal import print_diagnostics, print_json, print_line
from turnwright_dsl.files import SUFFIX
from turnwright_dsl.spelling import counted


@click.command("check")
@files_argument
@rules_option
@set_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--play", is_flag=True, help="Also play random fights, and save an encounter for each fault they show.")
@fights_option(USUAL_FIGHTS, "How many to play for each rule file.")
@seed_option
@format_option("text", "json")
def command(
    files: tuple[str, ...],
    rules: str | None,
    options: dict[str, str],
    strict: bool,
    play: bool,
    fights: int,
    seed: int | None,
    output_format: str,
) -> None:
    """Find the mistakes in rule files and encounters.

    Each FILE is a rule file, an encounter, a folder of them, or a bundled name.
    """
    for name in ("fights", "seed"):
        if not play and click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"`--{name}` goes with `--play`")
    targets = find_inputs(files, (SUFFIX, *ENCOUNTER_SUFFIXES))
    if rules and not any(target.is_encounter for target in targets):
        raise click.UsageError("`--rules` goes with an encounter; to check rules, give them as a FILE")
    checker = _FileChecker(rules, options, fights if play else 0, seed)
    every = (each for target in targets for each in checker.check(target))
    # A mistake in a rule file comes again for each file that builds on it.
    found = list({(each.code, each.message, repr(each.span)): each for each in every}.values())
    errors = sum(each.severity == "error" for each in found)
    failed = bool(found if strict else errors)
    if output_format == "json":
        print_json(found)
    else:
        print_diagnostics(found)
        print_line(checker.summary(errors, len(found) - errors), "red" if failed else "yellow" if found else "green")
    if failed:
        raise SystemExit(1)


@dataclass
class _FileChecker:
    """The engine and the YAML reader are imported only when they are needed, so that checking rules starts quickly."""

    rules: str | None
    options: Mapping[str, str]
    fights: int
    seed: int | None
    _files: int = 0
    _played: int = 0
    _without_rules: int = 0

    def check(self, target: InputFile) -> Iterator[Diagnostic]:
        try:
            yield from self._encounter(target) if target.is_encounter else self._rules(target.name)
        except TurnwrightError as error:
            if target.from_folder and error.diagnostics[0].code == "not-an-encounter":
                return
            yield from error.diagnostics
        self._files += 1

    def summary(self, errors: int, warnings: int) -> str:
        tallies = [counted(number, noun) for number, noun in ((errors, "error"), (warnings, "warning")) if number]
        played = f" and played {counted(self._played, 'fight')}" if self.fights else ""
        unruled = f" With no `rules`, {self._without_rules} had only the form checked." * bool(self._without_rules)
        return f"Checked {counted(self._files, 'file')}{played}: {' and '.join(tallies) or 'no mistakes'}.{unruled}"

    def _rules(self, name: str) -> Iterator[Diagnostic]:
        rules = load_rules(name, self.options)
        yield from rules.warnings
        if self.fights:
            from turnwright.authoring.random_fights.search import play_random_fights
            from turnwright.frontends.cli.reproducers import save_reproducer

            played = play_random_fights(rules, self.seed or 0, self.fights)
            self._played += played.fights
            yield from (save_reproducer(fault, name) for fault in played.faults)

    def _encounter(self, target: InputFile) -> list[Diagnostic]:
        from turnwright.combat.encounter import NO_RULES, load_encounter

        try:
            encounter = load_encounter(target.name, self.options, rules=self.rules)
        except TurnwrightError as error:
            # It may be a party or a bestiary, which is checked in full with each encounter that names it.
            if not (target.from_folder and error.diagnostics[0].message == NO_RULES):
                raise
            self._without_rules += 1
            return []
        encounter.check()
        warnings = list(encounter.warnings)
        if self.fights:
            self._played += 1
            seed = (encounter.file.seed or 0) if self.seed is None else self.seed
            deque(encounter.run(seed, warn=warnings.append), maxlen=0)
        return warnings
