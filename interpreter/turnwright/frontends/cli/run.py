"""`turnwright run`."""

import os
import sys
from shutil import get_terminal_size

import click

from turnwright import Diagnostic, Event, TurnwrightError, render
from turnwright.frontends.cli.inputs import load_if_save, load_with_flags
from turnwright.frontends.cli.options import encounter_options, format_option
from turnwright.frontends.cli.terminal import print_diagnostics
from turnwright.rendering import FORMATS


@click.command("run")
@click.argument("name", metavar="ENCOUNTER|SAVE")
@encounter_options
@format_option(*FORMATS)
def command(
    name: str,
    rules: str | None,
    options: dict[str, str],
    seed: int | None,
    stop_after: tuple[str, int] | None,
    output_format: str,
) -> None:
    """Play a fight through and print its timeline.

    ENCOUNTER is an encounter file, or the name of a bundled example. For a SAVE, it prints the timeline of what has
    been played, and plays no further.
    """
    if saved := load_if_save(name):
        if rules or options or seed is not None or stop_after:
            raise click.UsageError("a save keeps its own rules and dice, so only `--format` can go with it")
        print_diagnostics(saved.warnings, err=True)
        _print(saved.events, output_format)
        return
    encounter = load_with_flags(name, rules, options, stop_after)
    print_diagnostics(encounter.warnings, err=True)
    events: list[Event] = []
    warnings: list[Diagnostic] = []
    try:
        events += encounter.run(seed, warn=warnings.append)
    except TurnwrightError:
        if not events:  # It never started, so show all the mistakes and not just the first.
            encounter.check()
        raise
    finally:
        # What led up to a failure helps to explain it.
        if events:
            _print(events, output_format)
    print_diagnostics(warnings, err=True)


def _print(events: list[Event], output_format: str) -> None:
    is_screen = output_format == "text" and sys.stdout.isatty()
    if not is_screen or os.environ.get("NO_COLOR"):
        click.echo(render(events, output_format, width=get_terminal_size().columns if is_screen else None), nl=False)
        return
    from rich.console import Console

    from turnwright.rendering.text import TextTimeline

    console = Console(soft_wrap=True)
    timeline = TextTimeline(console.width)
    for line in timeline.feed(events) + timeline.flush():
        console.print(line)
