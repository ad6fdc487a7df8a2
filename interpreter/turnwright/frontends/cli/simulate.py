"""`turnwright simulate`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import click

from turnwright import (
    Comparison,
    Diagnostic,
    Encounter,
    SimulationInterrupted,
    Summary,
    Sweep,
    compare,
    simulate,
    sweep,
)
from turnwright.files import ENCOUNTER_SUFFIXES
from turnwright.frontends.cli.inputs import load_with_flags
from turnwright.frontends.cli.long_work import INTERRUPTED, open_executor, print_report, progress_display, work_options
from turnwright.frontends.cli.options import encounter_options, fights_option, format_option, option_values
from turnwright.frontends.cli.terminal import print_diagnostics
from turnwright.frontends.shell import command_line
from turnwright.simulation.reports.labels import labelled
from turnwright.simulation.results import Result
from turnwright.simulation.studies import DEFAULT_FIGHTS, SimulationOptions
from turnwright.simulation.variants import is_option, value_text
from turnwright_dsl.spelling import fold, printable

_RANGE = re.compile(r"([-+]?\d{1,13})\s*(?:\.\.|to)\s*([-+]?\d{1,13})(?:\s*(?::|by)\s*(\d{1,13}))?")
# A leading zero could be part of a text, so that is left for the stat or option to read.
_WHOLE = re.compile(r"[-+]?(?:0|[1-9]\d{0,12})")
_LISTED = re.compile(r"(?:\[[^\]]*\]|[^,])+")
_TARGET = re.compile(r"(.+)=\s*(\d{1,3}(?:\.\d{1,6})?)\s*(%?)\s*")


@dataclass(frozen=True)
class _EncounterArguments:
    """An encounter as the command line names it."""

    encounter: str
    rules: str | None
    options: Mapping[str, object]
    stop_after: tuple[str, int] | None

    def load(self, shown: Sequence[Diagnostic] = ()) -> Encounter:
        """Prints its warnings, apart from those that were `shown` already."""
        encounter = load_with_flags(self.encounter, self.rules, self.options, self.stop_after)
        messages = {each.message for each in shown}
        print_diagnostics((each for each in encounter.warnings if each.message not in messages), err=True)
        return encounter

    def changed(self, changes: Sequence[str]) -> "_EncounterArguments":
        encounters, rules, settings = [], [], []
        for change in changes:
            if change.lower().endswith(ENCOUNTER_SUFFIXES):
                encounters.append(change)
            elif "=" in change and not change.lower().endswith(".rules"):
                settings.append(change)
            else:
                rules.append(change)
        if len(encounters) > 1 or len(rules) > 1:
            message = (
                "give one encounter and one rule file at most: for two house rules, write a file that extends both"
            )
            raise click.BadParameter(message, param_hint="--against")
        given = option_values(settings, "--against")
        options = {name: value for name, value in self.options.items() if fold(name) not in map(fold, given)} | given
        encounter = encounters[0] if encounters else self.encounter
        return _EncounterArguments(encounter, rules[0] if rules else self.rules, options, self.stop_after)

    def with_run_command(self, summary: Summary) -> Summary:
        """The summary, with the command that replays its fights."""
        settings = (word for name, value in self.options.items() for word in ("--set", f"{name}={value}"))
        words = ["run", self.encounter, *(["--rules", self.rules] if self.rules else []), *settings]
        words += ["--stop-after", "{}={}".format(*self.stop_after)] if self.stop_after else []
        return replace(summary, run_command=command_line(*words))


def _parse_sweep_values(text: str) -> Sequence[object]:
    if found := _RANGE.fullmatch(text.strip()):
        first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
        if step == 0:
            raise click.BadParameter("the step cannot be 0", param_hint="--sweep")
        return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    return [int(each) if _WHOLE.fullmatch(each) else each for each in map(str.strip, _LISTED.findall(text)) if each]


def _parse_target(_context: click.Context, _parameter: click.Parameter, given: str | None) -> tuple[str, float] | None:
    if given is None:
        return None
    found = _TARGET.fullmatch(given)
    # Without the sign, 0.75 may be a share or a very small percentage.
    if not found or float(found[2]) > 100 or (not found[3] and float(found[2]) <= 1):
        raise click.BadParameter("write a side and its win rate, from 0% to 100%, as in `heroes=75%`")
    return found[1].strip(), float(found[2]) / 100


@click.command("simulate")
@click.argument("encounter")
@fights_option(DEFAULT_FIGHTS, "How many fights to play.")
@encounter_options
@click.option(
    "--against",
    metavar="RULES|OPTION=VALUE",
    multiple=True,
    help="Play the same seeds with other rules, another option value or another encounter file, and compare.",
)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="WHAT=VALUES",
    help="Try each value of an option or a stat: Ayla.initiative=3..9, foes.hp=20..40:5, halves=up,down.",
)
@click.option("--adapt", is_flag=True, help="First let every side adapt its tactics to each version.")
@click.option(
    "--target",
    metavar="SIDE=N%",
    callback=_parse_target,
    help="With a sweep of numbers, find the value that gives these odds.",
)
@work_options
@format_option(*Result.formats)
def command(
    encounter: str,
    fights: int,
    rules: str | None,
    options: dict[str, str],
    seed: int | None,
    stop_after: tuple[str, int] | None,
    against: tuple[str, ...],
    sweeps: tuple[str, ...],
    adapt: bool,
    target: tuple[str, float] | None,
    jobs: int | None,
    scheduler: str | None,
    output_format: str,
) -> None:
    """Play many fights, and report who wins and why.

    Ctrl-C reports the fights played so far.
    """
    if len(sweeps) + bool(against) > 1:
        raise click.UsageError("choose either --against or one --sweep")
    if target and not sweeps:
        raise click.UsageError("--target goes with a --sweep of numbers")
    swept = sweeps[0] if sweeps else None
    given = _EncounterArguments(encounter, rules, options, stop_after)
    base, other = given.load(), given.changed(against)
    what, has_values, listed = (swept or "").partition("=")
    if fold(what) in map(fold, options):
        raise click.UsageError(printable(f"`{what.strip()}` is swept, so leave it out of --set"))
    values = _parse_sweep_values(listed) if has_values else None
    result: Result
    with ExitStack() as stack:
        keywords: SimulationOptions = {"seed": seed, "adapt": adapt}
        keywords["executor"], keywords["jobs"] = open_executor(stack, scheduler, jobs)
        keywords["progress"], keywords["status"] = stack.enter_context(progress_display())
        try:
            if against:
                result = compare(base, other.load(base.warnings), fights, **keywords)
            elif swept is not None:
                result = sweep(base, what.strip(), values, fights, target=target, **keywords)
            else:
                result = simulate(base, fights, **keywords)
        except SimulationInterrupted as interruption:
            result = interruption.result
    print_report(result if adapt else _with_commands(result, base, given, other), output_format)
    summaries = [summary for _, summary in labelled(result)]
    if failed := sum(each.failed for each in summaries):
        errors = next(each.replays["failed"].errors for each in summaries if each.failed)
        detail = "" if output_format == "text" else "; the first:\n" + "\n\n".join(map(str, errors))
        click.echo(f"{failed:,} of the fights failed{detail}", err=True)
    click.get_current_context().exit(INTERRUPTED if summaries[0].interrupted else 1 if failed else 0)


def _with_commands(result: Result, base: Encounter, given: _EncounterArguments, other: _EncounterArguments) -> Result:
    if isinstance(result, Comparison):
        return replace(result, base=given.with_run_command(result.base), other=other.with_run_command(result.other))
    if isinstance(result, Sweep):
        summaries = []
        for value, summary in zip(result.values, result.summaries, strict=True):
            # No flag sets a stat, so only an option's value can go in the command.
            setting = {result.what: value_text(value)} if is_option(base, result.what) else {}
            summaries.append(replace(given, options={**given.options, **setting}).with_run_command(summary))
        return replace(result, summaries=tuple(summaries))
    assert isinstance(result, Summary)
    return given.with_run_command(result)
