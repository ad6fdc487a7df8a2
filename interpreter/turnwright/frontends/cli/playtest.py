"""`turnwright playtest`."""

from contextlib import ExitStack
from pathlib import Path

import click

from turnwright import Playtest, SimulationInterrupted, playtest
from turnwright.frontends.cli.inputs import load_with_flags
from turnwright.frontends.cli.long_work import INTERRUPTED, open_executor, print_report, progress_display, work_options
from turnwright.frontends.cli.options import encounter_options, fights_option, format_option
from turnwright.frontends.cli.terminal import print_diagnostics, print_line
from turnwright.playtesting.saving import check_destination
from turnwright.simulation.adapting.trials import USUAL_FIGHTS
from turnwright_dsl.spelling import in_words


@click.command("playtest")
@click.argument("encounter")
@click.option("--side", metavar="SIDE", help="Improve only this side, against the others' present tactics.")
@fights_option(USUAL_FIGHTS, "How many fights measure each figure. The search grows with it.")
@encounter_options
@click.option(
    "--write", type=click.Path(path_type=Path), metavar="FILE.yaml", help="Save an encounter with the found tactics."
)
@work_options
@format_option(*Playtest.formats)
def command(
    encounter: str,
    side: str | None,
    fights: int,
    rules: str | None,
    options: dict[str, str],
    seed: int | None,
    stop_after: tuple[str, int] | None,
    write: Path | None,
    jobs: int | None,
    scheduler: str | None,
    output_format: str,
) -> None:
    """Find what a clever player would do: better tactics, useless and overpowering actions, and exploits.

    Ctrl-C reports what has been found so far.
    """
    given = load_with_flags(encounter, rules, options, stop_after)
    print_diagnostics(given.warnings, err=True)
    if write:
        check_destination(given, write)
    with ExitStack() as stack:
        executor, jobs = open_executor(stack, scheduler, jobs)
        _, status = stack.enter_context(progress_display())
        try:
            found = playtest(given, side, fights=fights, seed=seed, jobs=jobs, executor=executor, status=status)
        except SimulationInterrupted as interruption:
            assert isinstance(interruption.result, Playtest)
            found = interruption.result
    print_report(found, output_format)
    if write:
        print_line(f"Wrote {in_words(map(str, found.write(write)))}.", err=True)
    click.get_current_context().exit(INTERRUPTED if found.interrupted else 0)
