"""The values of a small table that is not added up, so that a report can chart them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import localcontext
from itertools import islice

from briefd.core.tables import Column, DataTable
from briefd.core.text import one_line
from briefd.net.document import Document, Unreadable
from briefd.sources.parsing.documents import parse_document, parse_output
from briefd.sources.parsing.found import Found, Label
from briefd.sources.parsing.kinds import DocumentKind
from briefd.sources.parsing.office import read_stored_sheets
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.outages import Expected
from briefd.sources.parsing.tables.amounts import EXACT
from briefd.sources.parsing.tables.body import Body
from briefd.sources.parsing.tables.columns import NumberColumn, marks_shown, only_mark, settled_mark
from briefd.sources.parsing.tables.grids import Grid, SheetGrid, text_grids
from briefd.sources.parsing.tables.header import Header, likely_header
from briefd.sources.parsing.tables.total_rows import is_number

MOST_ROWS = 500
MOST_COLUMNS = 50
MOST_SHEETS = 20
# Of the item's text. A larger one is not read a second time.
_LONGEST = 1_000_000


def parse_with_tables(document: Document, label: Label, expected: Expected | None = None) -> Found:
    return _with_tables(parse_document(document, label, expected), document, label)


def parse_output_with_tables(document: Document, label: Label) -> Found:
    return _with_tables(parse_output(document, label), document, label)


def _with_tables(found: Found, document: Document, label: Label) -> Found:
    if len(found.documents) != 1 or len(found.documents[0].item.text) > _LONGEST:
        return found
    candidate, tables = found.documents[0], []
    # The model has the text all the same. What cannot be read as a table just cannot be charted.
    with suppress(Unreadable), localcontext(EXACT):
        # A workbook's values are read anew, and would hold the rows that `ignore` took out.
        if found.kind is DocumentKind.WORKBOOK and not found.ignored:
            tables = list(_of_workbook(document.body, label.title))
        elif found.kind in (DocumentKind.TABLE, DocumentKind.TEXT) and candidate.item.exact:
            tables = list(_of_text(candidate.item.text, label.title))
    return replace(found, documents=[replace(candidate, item=replace(candidate.item, tables=tables))])


def _of_workbook(body: bytes, title: str) -> Iterator[DataTable]:
    sheets = [SheetGrid(sheet) for sheet in read_stored_sheets(body) if not sheet.hidden][:MOST_SHEETS]
    for sheet in sheets:
        header = likely_header(sheet)
        if header:
            yield from _table(header, f"{title}: {sheet.name}" if len(sheets) > 1 else title)


def _of_text(text: str, title: str) -> Iterator[DataTable]:
    if text.lstrip().startswith(("{", "[", "<")):
        return
    headers = [header for header in map(likely_header, text_grids(text)) if header and _fit(header) > 0.5]
    if headers:
        yield from _table(max(headers, key=lambda header: (_fit(header), header.width)), title)


def _fit(header: Header) -> float:
    """The share of the rows below that have the header's length."""
    below = [row for row in header.grid.head if row.number > header.number]
    return sum(len(row.cells) == len(header.names) for row in below) / len(below) if below else 0


def _table(header: Header, name: str) -> Iterator[DataTable]:
    """None if it is too large, or has no column of numbers."""
    grid = header.grid
    below = [row for row in islice(grid.rows(), 2 * MOST_ROWS + 1) if row.number > header.number]
    if header.width > MOST_COLUMNS or not below or len(below) + header.number > 2 * MOST_ROWS:
        return
    of_file = marks_shown(header, below)
    mark = only_mark(of_file)
    # The first column names the rows, even if it does so by years.
    numbers = [index for index in range(1, len(header.names)) if _holds_numbers(below, index)]
    columns = [NumberColumn(header, index, settled_mark=mark) for index in numbers]
    columns = [
        column for column in columns if any(column.read(row).value for row in _reaching(below, column.index))
    ]
    if not columns:
        return
    body = Body(header, columns)
    rows = sorted((row for batch in body.batches() for row, _ in batch), key=lambda row: row.number)
    if rows and len(rows) <= MOST_ROWS and body.header.names == header.names:
        filled = [
            index for index, own in enumerate(header.names) if own or any(row.cells[index] for row in rows)
        ]
        yield DataTable(name, [_column(header, index, rows, of_file) for index in filled[:MOST_COLUMNS]])


def _reaching(rows: list[Row], index: int) -> list[Row]:
    return [row for row in rows if index < len(row.cells) and row.cells[index]]


def _holds_numbers(rows: list[Row], index: int) -> bool:
    filled = _reaching(rows, index)
    return 2 * sum(is_number(row, index) for row in filled) > len(filled)


def _column(header: Header, index: int, rows: list[Row], of_file: set[str]) -> Column:
    first_look, column = NumberColumn(header, index), NumberColumn(header, index)
    for row in rows:
        first_look.count(first_look.read(row), row)
    column.settled_mark = settled_mark(first_look, of_file)
    amounts = [column.read(row) for row in rows]
    for amount, row in zip(amounts, rows, strict=True):
        column.count(amount, row)
    name = column.name or f"Column {index + 1}"
    is_a_code = any(_has_leading_zero(row.cells[index]) for row in rows)
    if column.faults or is_a_code or not column.has_one_unit or column.empty == len(rows):
        return Column(name, list(_texts(header.grid, index, rows)))
    cells = ["" if amount.value is None else f"{amount.value:f}" for amount in amounts]
    return Column(name, cells, is_number=True, unit=column.unit)


def _has_leading_zero(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == "0" and cell[1].isdecimal()


def _texts(grid: Grid, index: int, rows: Sequence[Row]) -> Iterator[str]:
    text = ""
    for row in rows:
        if row.cells[index] or not grid.is_merged_up(row, index):
            text = one_line(grid.shown(row, index), 200)
        yield text
