"""What a report is made of, whether it is drawn in a terminal or on a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from turnwright.simulation.intervals import Estimate

Alignment = Literal["left", "right"]


@dataclass(frozen=True)
class Bar:
    """A cell that is filled by a share, from 0 to 1. A page also marks the interval. `series` picks the colour."""

    share: Estimate
    series: int | None = None


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str | Bar]
    align: Alignment = "right"


class ReportTable:
    def __init__(self, *columns: Column) -> None:
        self.columns = columns
        self.rows = list(zip(*(each.cells for each in columns), strict=True))


@dataclass(frozen=True)
class Histogram:
    """For each named series, the share of fights in each bin."""

    unit: str
    bins: list[str]
    shares: list[tuple[str, list[float]]]


@dataclass(frozen=True)
class LineChart:
    """For each named series, a rate at each step. Steps with `positions` lie on a scale, and are joined by lines."""

    what: str
    steps: list[str]
    positions: list[float] | None
    rates: dict[str, list[Estimate]]


@dataclass(frozen=True)
class Verbatim:
    """A command or a diagnostic, whose lines must not be wrapped."""

    text: str


# An empty text is a gap, which only a terminal needs.
ReportPart = str | ReportTable | Histogram | LineChart | Verbatim


@dataclass(frozen=True)
class Section:
    """`commands` follow the parts, and say what to type. The workbench leaves them out, since it has buttons."""

    heading: str
    parts: list[ReportPart]
    commands: Sequence[ReportPart] = ()

    @property
    def all_parts(self) -> list[ReportPart]:
        return [*self.parts, *self.commands]
