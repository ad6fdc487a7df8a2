"""A bestiary's rows, in one form whether they came from a sheet or from YAML."""

from typing import NamedTuple

from turnwright.engine.state.setup import Located

NAME = "name"


class Cell(NamedTuple):
    """`place` is how a message says where it is, such as `row 4, column C`."""

    heading: Located[str]
    given: Located[str | tuple[str, ...]]
    place: str


class Row(NamedTuple):
    name: Cell
    cells: list[Cell]  # those that are not empty


class Rows(NamedTuple):
    """`separator` is what stands between the cells of a sheet, which hints at how it writes numbers."""

    rows: list[Row]
    separator: str | None = None
