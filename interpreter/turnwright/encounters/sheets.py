"""Finding the header and the rows in a CSV file, as people keep one."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from turnwright.encounters.normaliser import schema_key
from turnwright.encounters.rows import NAME, Cell, Row, Rows
from turnwright.engine.state.setup import Located
from turnwright_dsl.diagnostics import Diagnostic, Related, TurnwrightError
from turnwright_dsl.limits import Limits
from turnwright_dsl.source import Source, Span
from turnwright_dsl.spelling import whole_number

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^"\n\r])"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_ROWS_TO_HEADER = 50


class _Record(NamedTuple):
    """A row as a spreadsheet numbers it. `cells` is None if one is too long, or quotation marks do not pair up."""

    number: int
    span: Span
    cells: list[str] | None
    is_too_long: bool = False


def sheet_rows(source: Source, stats: Collection[str], limits: Limits) -> Rows | None:
    """None unless some row is a header, with a column for the names and one of these `stats`."""

    def merit(record: _Record) -> tuple[bool, bool, int]:
        keys = {schema_key(each) for each in record.cells or ()}
        known = sum(each in stats for each in keys)
        return known > 0 and len(keys) > 1, NAME in keys, known

    # `csv.Sniffer` goes by how regular the lines are, which a title upsets. The header is a surer sign.
    declared = _DECLARED.match(source.text)
    tried = [
        (record, separator)
        for separator in (declared[1] if declared else _SEPARATORS)
        for record in islice(_records(source, separator), _ROWS_TO_HEADER)
    ]
    best = max(tried, key=lambda pair: merit(pair[0]), default=None)
    if best is None or not merit(best[0])[0]:
        return None
    header, separator = best
    records = [each for each in _records(source, separator) if each.number > header.number]
    if sum(len(each.cells or ()) for each in records) > limits.yaml_nodes:
        raise TurnwrightError(limits.exceeded("yaml_nodes", "this sheet has too many cells", header.span))
    columns = _Columns(header, records, stats)
    if columns.names is None:
        return None
    return Rows([row for each in records if (row := columns.row(each))], separator)


def _records(source: Source, separator: str) -> Iterator[_Record]:
    """Those that are not empty."""
    skipped = 1 if _DECLARED.match(source.text) else 0
    starts = [*source.line_starts[skipped:], len(source.text) + 1]
    # A strict reader refuses spaces after a closing quotation mark, but any other lets an open one swallow whole rows.
    between, indent = re.escape(separator), "" if separator == " " else " *+"
    quoted = re.compile(rf'((?<![^{between}\n]){indent}"(?:[^"]|"")*+")(?: +(?={between}|$))?', re.MULTILINE)
    lines = (each + "\n" for each in quoted.sub(r"\1", source.text[starts[0] :]).split("\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    for number in range(1, len(starts)):
        first, is_too_long = reader.line_num, False
        try:
            cells = [_INVISIBLE.sub("", each).strip() for each in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            cells, is_too_long = None, "field limit" in str(error)
        if cells is None or any(cells):
            yield _Record(number, Span(source, starts[first], starts[reader.line_num] - 1), cells, is_too_long)


def _located(record: _Record) -> list[Located[str]]:
    """The reader tells no positions, so each cell is looked for after the one before it."""
    found, whole = [], record.span
    at = whole.start
    for text in record.cells or ():
        start = whole.source.text.find(text, at, whole.end)
        at = at if start < 0 else start + len(text)
        found.append(Located(text, whole if start < 0 else Span(whole.source, start, at)))
    return found


def _letters(column: int) -> str:
    """As a spreadsheet names it: A for 0, and AA for 26."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _place(record: _Record, column: int) -> str:
    return f"row {record.number}, column {_letters(column)}"


def _ambiguous(message: str, span: Span | None, advice: str, first: Span | None = None) -> TurnwrightError:
    related = (Related(first, "first here"),) if first else ()
    return TurnwrightError(Diagnostic("ambiguous-sheet", message, span, advice, related))


class _Columns:
    def __init__(self, header: _Record, records: list[_Record], stats: Collection[str]) -> None:
        self._stats, self._headings = stats, _located(header)
        self._keys = keys = [schema_key(each.value) for each in self._headings]
        for column, key in enumerate(keys):
            if (key in stats or key == NAME) and (first := keys.index(key)) < column:
                heading = self._headings[column]
                message = f"{_place(header, column)} is headed `{heading.value}`, and so is column {_letters(first)}"
                raise _ambiguous(
                    message, heading.span, "rename the one that should not count", self._headings[first].span
                )
        self.names = keys.index(NAME) if NAME in keys else self._first_with_words(records)

    def _first_with_words(self, records: list[_Record]) -> int | None:
        """The names may be headed by any word, such as `Monster`, and may follow a column that numbers the rows."""
        cells = (pair for each in records for pair in enumerate((each.cells or [])[: len(self._keys)]))
        wordy = (column for column, text in cells if text and whole_number(text) is None)
        return min((column for column in wordy if self._keys[column] not in self._stats), default=None)

    def row(self, record: _Record) -> Row | None:
        """None for a note, or for the header over again."""
        assert self.names is not None
        if record.cells is None:
            line = Span(record.span.source, record.span.start, record.span.start + len(record.span.text.split("\n")[0]))
            if record.is_too_long:
                message = f"a cell in row {record.number} has more than {csv.field_size_limit():,} characters"
                raise _ambiguous(message, line, "shorten it, or close its quotation marks if they are open")
            message = f"the quotation marks in row {record.number} do not pair up"
            raise _ambiguous(message, line, 'put the whole cell in quotes, and write each `"` inside it twice')
        cells = {column: each for column, each in enumerate(_located(record)) if each.value}
        if (last := max(cells)) >= len(self._keys):
            message = f"{_place(record, last)} is past the end of the header, so the cells before it may have shifted"
            raise _ambiguous(message, cells[last].span, "put quotes round a cell that has the separator in it")
        name = cells.pop(self.names, None)
        if name is None:
            if any(self._keys[column] in self._stats for column in cells):
                message = f"{_place(record, self.names)} has no name, but its row has values"
                raise _ambiguous(message, record.span, "give it a name, or empty the row")
            return None
        keys = [schema_key(each) for each in record.cells] if schema_key(name.value) == self._keys[self.names] else []
        if any(each in self._stats for each in keys):
            if all(ours == theirs for ours, theirs in zip_longest(self._keys, keys, fillvalue="")):
                return None
            message = f"{_place(record, self.names)} starts a second table, with other columns"
            raise _ambiguous(message, record.span, "give each table a file, and list them under `bestiary`")
        return Row(self._cell(record, self.names, name), [self._cell(record, *pair) for pair in cells.items()])

    def _cell(self, record: _Record, column: int, given: Located[str]) -> Cell:
        heading = self._headings[column]
        return Cell(
            heading if heading.value else Located(f"column {_letters(column)}", heading.span),
            given,
            _place(record, column),
        )
