"""A report as one HTML page that needs nothing else, and runs no script."""

import re
from importlib.resources import files
from xml.etree.ElementTree import Element

from turnwright.rendering.markup import add, add_lines, whole_page
from turnwright.simulation.reports import charts
from turnwright.simulation.reports.parts import Bar, Histogram, LineChart, ReportPart, ReportTable, Section, Verbatim


def as_html(sections: list[Section]) -> str:
    main = Element("main")
    for number, section in enumerate(sections):
        holder = add(main, "section" if number else "header")
        add(holder, "h2" if number else "h1", section.heading)
        for part in filter(None, section.all_parts):
            _add_part(holder, part)
    return whole_page(sections[0].heading, files(__package__).joinpath("page.css").read_text("utf-8"), main)


def _add_part(parent: Element, part: ReportPart) -> None:
    match part:
        case str():
            _add_prose(parent, part)
        case Verbatim():
            add_lines(parent, part.text)
        case ReportTable():
            _add_table(parent, part)
        case Histogram():
            charts.histogram(parent, part)
        case LineChart():
            charts.line_chart(parent, part)


def _add_prose(parent: Element, text: str) -> None:
    """A name in backticks is set as code."""
    first, *rest = re.split(r"`([^`]+)`", text)
    paragraph = add(parent, "p", first)
    for name, after in zip(rest[::2], rest[1::2], strict=True):
        add(paragraph, "code", name)
        add(paragraph, "span", after)


def _add_table(parent: Element, table: ReportTable) -> None:
    grid = add(add(parent, "div", class_="scrolls"), "table")
    classes = ["words" if each.align == "left" else "number" for each in table.columns]
    headings = add(add(grid, "thead"), "tr")
    for column, style in zip(table.columns, classes, strict=True):
        add(headings, "th", column.heading, class_=style, scope="col")
    body = add(grid, "tbody")
    for cells in table.rows:
        row = add(body, "tr")
        for cell, style in zip(cells, classes, strict=True):
            if isinstance(cell, Bar):
                charts.bar(add(row, "td"), cell)
            else:
                add(row, "td", cell, class_=style)
