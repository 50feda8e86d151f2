"""Adding up one file."""

import hashlib
from collections.abc import Sequence
from decimal import localcontext
from itertools import islice

from briefd.net.document import Document, Unreadable
from briefd.sources.parsing.decoding import decode, garbled
from briefd.sources.parsing.kinds import DocumentKind, binary_kind, text_kind
from briefd.sources.parsing.office import read_stored_sheets
from briefd.sources.parsing.tables.amounts import EXACT
from briefd.sources.parsing.tables.body import Body
from briefd.sources.parsing.tables.columns import (
    NumberColumn,
    marks_shown,
    only_mark,
    refuse_faults,
    settled_mark,
)
from briefd.sources.parsing.tables.currencies import heads_currencies, takes_the_rows_currency
from briefd.sources.parsing.tables.grids import SheetGrid, text_grids
from briefd.sources.parsing.tables.grouping import Grouper, groupings
from briefd.sources.parsing.tables.header import Header, header_of_sheets, header_of_text
from briefd.sources.parsing.tables.totals import Measure, Request, Totals

_MOST_CURRENCIES = 20
# The rows in which other columns may show the decimal mark.
_SAMPLE = 5_000


def add_up(document: Document, request: Request, title: str) -> Totals:
    header, lost = _header_of(document, request)
    sheet = header.grid.name
    try:
        with localcontext(EXACT):
            totals = _add_up(header, request)
    except Unreadable as error:
        if sheet:
            raise Unreadable(f'sheet "{sheet}": {error}') from error
        raise
    totals.title = f'{title} (sheet "{sheet}")' if sheet else title
    totals.content, totals.garbled = hashlib.sha256(document.body).hexdigest(), lost
    return totals


def _header_of(document: Document, request: Request) -> tuple[Header, int]:
    """With the number of characters that a wrong encoding has cost."""
    names = [*request.sum, *request.group_by]
    kind = binary_kind(document.body)
    if kind is DocumentKind.WORKBOOK:
        sheets = [SheetGrid(sheet) for sheet in read_stored_sheets(document.body)]
        return header_of_sheets(sheets, names, request.sheet), 0
    text = "" if kind else decode(document)
    kind = kind or text_kind(text, document)
    if kind not in (DocumentKind.TABLE, DocumentKind.TEXT):
        hint = ", perhaps an error or a login" if document.url and kind is DocumentKind.PAGE else ""
        raise Unreadable(
            f"it is {kind}{hint}. sum reads CSV, TSV, .xlsx, .xls and .ods: save it as one of those."
        )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable(
            f"line {line} has a NUL character, which no text has. Save it as CSV or .xlsx. "
            'If it is text, name its encoding, such as encoding = "utf-16".'
        )
    lost = garbled(text, document)
    return header_of_text(text_grids(text), names), lost


def _add_up(header: Header, request: Request) -> Totals:
    """The first rows suggest a decimal mark. If the rest shows otherwise, or merged groups, it is read again."""
    of_file = marks_shown(header, islice(header.rows_below(), _SAMPLE))
    guess = only_mark(of_file)
    reading = _Pass(header, request, [guess] * len(request.sum), frozenset())
    marks = [settled_mark(column, of_file) if column.has_ambiguous else guess for column in reading.columns]
    outlined = reading.grouper.outlined
    if outlined or any(mark != guess for mark in marks):
        reading = _Pass(header, request, marks, outlined)
    refuse_faults(reading.columns)
    totals = reading.totals
    if header.caption:
        totals.remarks.insert(0, f'Above its header the file says: "{header.caption}"')
    for name in (totals.group_names[position] for position in sorted(outlined)):
        totals.remarks.append(f"An empty {name} cell counts as the {name} above it, as with merged cells.")
    return totals


class _Pass:
    """One reading of all rows."""

    def __init__(
        self, header: Header, request: Request, marks: Sequence[str | None], filled_down: frozenset[int]
    ) -> None:
        self.columns = [
            NumberColumn(header, header.column(name), request.decimal_mark, mark)
            for name, mark in zip(request.sum, marks, strict=True)
        ]
        grouped = [header.column(name) for name in request.group_by]
        currency = _currency_column(header, self.columns)
        position = grouped.index(currency) if currency in grouped else None
        self.totals = Totals(
            measures=[],
            group_names=[header.names[column] for column in grouped],
            groups={grouping: {} for grouping in groupings(len(grouped), position)},
            currency_position=position,
            decimal_mark=request.decimal_mark,
        )
        body = Body(header, self.columns, grouped)
        self.grouper = Grouper(body, self.totals, filled_down)
        self._read(body, None if currency in grouped else currency)

    def _read(self, body: Body, currency_column: int | None) -> None:
        header, currencies = body.header, dict[str, None]()
        for entries in body.batches():
            for position, column in enumerate(self.columns):
                for row, amounts in entries:
                    column.count(amounts[position], row)
            self.grouper.add(entries)
            if currency_column is not None and len(currencies) < _MOST_CURRENCIES:
                if body.header is not header:
                    header = body.header
                    currency_column = _currency_column(header, self.columns)
                if currency_column is not None:
                    currencies |= {row.cells[currency_column].strip(): None for row, _ in entries}
        self.grouper.flush()
        self.totals.measures = [Measure(column.name, column.unit, column.empty) for column in self.columns]
        self.totals.currencies = [*filter(None, currencies)]
        self.totals.remarks, self.totals.doubts = body.remarks.notes(), list(body.remarks.doubts)


def _currency_column(header: Header, columns: list[NumberColumn]) -> int | None:
    if not any(takes_the_rows_currency(column.name) for column in columns):
        return None
    return next((index for index, name in enumerate(header.names) if heads_currencies(name)), None)
