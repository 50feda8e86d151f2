"""Reading .xls, the format of Excel until 2003."""

import io
from collections.abc import Iterator
from functools import partial

import xlrd  # type: ignore[import-untyped]

from briefd.sources.parsing.office.formats import has_stream
from briefd.sources.parsing.office.number_formats import BUILT_IN, show_number
from briefd.sources.parsing.office.refusals import Locked, OldWordDocument
from briefd.sources.parsing.office.stored import Area, Row, StoredSheet
from briefd.sources.parsing.office.workbook import Workbook, address

_FORMULAS_NAMED = 10
_NUMBERS = (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)
_AS_STORED = (*_NUMBERS, xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)


def read_sheets(body: bytes) -> Workbook:
    book, workbook = _open(body), Workbook()
    for number in range(book.nsheets):
        source = book.sheet_by_index(number)
        sheet = workbook.add_sheet(source.name, bool(source.visibility))
        sheet.merges = _merges(source)
        empty_formulas = []
        for row in range(source.nrows):
            for column, kind in enumerate(source.row_types(row)):
                if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    continue
                text = _shown(source.cell(row, column), book)
                workbook.put(row, column, text)
                if not text:
                    empty_formulas.append(address(row, column))
        # The format saves a formula that was never calculated like one whose result is "".
        if empty_formulas:
            more = " and more" if len(empty_formulas) > _FORMULAS_NAMED else ""
            places = ", ".join(empty_formulas[:_FORMULAS_NAMED])
            sheet.note = f"empty text, or a formula with no saved value, in {places}{more}"
        book.unload_sheet(number)
    return workbook


def stored_sheets(body: bytes) -> Iterator[StoredSheet]:
    book = _open(body)
    for sheet in book.sheets():
        rows, merges = partial(_stored_rows, sheet, book), partial(_merges, sheet)
        yield StoredSheet(sheet.name, bool(sheet.visibility), rows, merges, bool(book.datemode))


def _stored_rows(sheet: xlrd.sheet.Sheet, book: xlrd.Book) -> Iterator[Row]:
    for number, cells in enumerate(sheet.get_rows(), 1):
        formats = {column: _code(cell, book) for column, cell in enumerate(cells) if cell.ctype in _NUMBERS}
        texts = [str(cell.value) if cell.ctype in _AS_STORED else _shown(cell, book) for cell in cells]
        yield Row(number, [text.strip() for text in texts], formats)


def _merges(sheet: xlrd.sheet.Sheet) -> list[Area]:
    return [(range(*area[:2]), range(*area[2:])) for area in sheet.merged_cells]


def _open(body: bytes) -> xlrd.Book:
    try:
        # Without a log of its own, xlrd writes remarks on harmless quirks to standard output.
        return xlrd.open_workbook(
            file_contents=body, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        # xlrd has one class for all its errors.
        if "encrypted" in str(error):
            raise Locked from error
        # The workbook is only embedded in it.
        if has_stream(body, "WordDocument"):
            raise OldWordDocument from error
        raise


def _shown(cell: xlrd.sheet.Cell, book: xlrd.Book) -> str:
    match cell.ctype:
        case xlrd.XL_CELL_TEXT:
            return str(cell.value)
        case xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        case xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#ERROR!"))
    return show_number(cell.value, _code(cell, book), from_1904=bool(book.datemode))


def _code(cell: xlrd.sheet.Cell, book: xlrd.Book) -> str:
    number = book.xf_list[cell.xf_index].format_key
    return book.format_map[number].format_str or BUILT_IN.get(number, "")
