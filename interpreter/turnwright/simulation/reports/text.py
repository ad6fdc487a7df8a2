"""A report as tables with bars."""

from collections.abc import Iterator
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from turnwright.simulation.intervals import Estimate
from turnwright.simulation.reports.formatting import percent
from turnwright.simulation.reports.parts import Bar, Column, Histogram, ReportPart, ReportTable, Section, Verbatim
from turnwright_dsl.spelling import printable

_COLOURS = ("blue", "red", "green", "magenta", "yellow", "cyan")
_BAR_WIDTH = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
_PLAIN_WIDTH = 100


def as_text(sections: list[Section]) -> str:
    text = StringIO()
    draw(sections, Console(file=text, width=_PLAIN_WIDTH, color_system=None))
    return "".join(line.rstrip() + "\n" for line in text.getvalue().splitlines())


def draw(sections: list[Section], console: Console) -> None:
    for number, section in enumerate(sections):
        console.print(Text("\n" * (number > 0) + printable(section.heading), style="bold"))
        after_table = False
        for part in section.all_parts:
            for each in _renderables(part, console.options.ascii_only):
                if after_table and part != "":
                    console.print()
                console.print(each, soft_wrap=isinstance(part, Verbatim))
                after_table = isinstance(each, Table)


def _renderables(part: ReportPart, ascii_only: bool) -> Iterator[RenderableType]:
    """Line charts are left out: their tables already have bars."""
    match part:
        case str():
            yield Text(printable(part))
        case Verbatim():
            yield Text("\n".join(f"  {printable(line)}" for line in part.text.split("\n")))
        case ReportTable():
            yield _table(part, ascii_only)
        case Histogram():
            yield _table(_as_table(part), ascii_only)


def _as_table(histogram: Histogram) -> ReportTable:
    tallest = max(max(shares) for _, shares in histogram.shares)
    columns = [Column(histogram.unit, histogram.bins)]
    for series, (label, shares) in enumerate(histogram.shares):
        bars = [Bar(Estimate(*[share / tallest] * 3), series) for share in shares]
        columns += [Column(label or "fights", [percent(share) for share in shares]), Column("", bars, "left")]
    return ReportTable(*columns)


def _table(table: ReportTable, ascii_only: bool) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="dim")
    for column in table.columns:
        has_bars = any(isinstance(cell, Bar) for cell in column.cells)
        drawn.add_column(Text(printable(column.heading)), justify=column.align, overflow="crop" if has_bars else "fold")
    for row in table.rows:
        drawn.add_row(*(_bar(cell, ascii_only) if isinstance(cell, Bar) else Text(printable(cell)) for cell in row))
    return drawn


def _bar(bar: Bar, ascii_only: bool) -> Text:
    whole, rest = divmod(round(bar.share.value * _BAR_WIDTH * 8), 8)
    filled = "#" * whole if ascii_only else "█" * whole + _EIGHTHS[rest].strip()
    style = "dim" if bar.series is None else _COLOURS[bar.series % len(_COLOURS)]
    return Text(filled, style=style, no_wrap=True)
