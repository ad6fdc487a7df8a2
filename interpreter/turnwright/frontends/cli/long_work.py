"""What the commands that play many fights share: their workers, their progress and their reports."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from turnwright.frontends.cli.cluster import dask_executor
from turnwright.simulation.reports.text import draw
from turnwright.simulation.results import Result
from turnwright_dsl.spelling import printable

INTERRUPTED = 130
_Command = TypeVar("_Command", bound=Callable[..., Any])


def work_options(command: _Command) -> _Command:
    jobs = click.option(
        "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: every core]"
    )
    return jobs(click.option("--scheduler", metavar="ADDRESS", help="Send the fights to this Dask scheduler.")(command))


def open_executor(stack: ExitStack, scheduler: str | None, jobs: int | None) -> tuple[Executor | None, int | None]:
    if scheduler is None:
        return None, jobs
    executor, workers = stack.enter_context(dask_executor(scheduler))
    return executor, jobs or workers


def print_report(result: Result, output_format: str) -> None:
    console = Console()
    if output_format == "text" and (console.is_terminal or console.options.ascii_only):
        draw(result.sections(), console)
    else:
        click.echo(result.report(output_format), nl=False)


@contextmanager
def progress_display() -> Iterator[tuple[Callable[[int, int], object] | None, Callable[[str], object] | None]]:
    """A `progress` that draws a bar, and a `status` that shows a line in its place. Without a terminal, neither."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield None, None
        return
    bar = Progress(BarColumn(), MofNCompleteColumn(), "fights", TimeRemainingColumn(), console=console)
    task = bar.add_task("")
    # It is redrawn as work comes in and not by a thread, since workers may be forked from this process.
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:

        def progress(done: int, wanted: int) -> None:
            bar.update(task, completed=done, total=wanted)
            live.update(bar.get_renderable(), refresh=True)

        def status(text: str) -> None:
            live.update(Text(printable(text)), refresh=True)

        yield progress, status
