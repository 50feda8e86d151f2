"""Reading .ods. A cell carries the text that it shows, so no number format is applied."""

import re
import sys
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from briefd.net.document import Unreadable
from briefd.sources.parsing.office.archive import Archive, Element, local_name
from briefd.sources.parsing.office.dates import iso_moment
from briefd.sources.parsing.office.number_formats import show_number
from briefd.sources.parsing.office.refusals import Locked
from briefd.sources.parsing.office.stored import Area, Row, StoredSheet
from briefd.sources.parsing.office.workbook import MOST_CELLS, Sheet, Workbook, uncalculated

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_MANIFEST = "META-INF/manifest.xml"
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")


class _Place(NamedTuple):
    """Of a row."""

    sheet: str
    hidden: bool
    row: int


def read_sheets(body: bytes) -> Workbook:
    workbook = Workbook()
    for place, element in _rows(body):
        if not place.row:
            sheet = workbook.add_sheet(place.sheet, place.hidden)
        _read_row(element, place.row, sheet, workbook)
    return workbook


def stored_sheets(body: bytes) -> Iterator[StoredSheet]:
    """All sheets are in one part, so they are read at once, and held."""
    rows: list[Row] = []
    merges: list[Area] = []
    # Most rows have the same formats, and share them.
    known_formats: dict[tuple[tuple[int, str], ...], dict[int, str]] = {}
    size = 0
    for place, element in _rows(body):
        if not place.row:
            rows, merges = [], []
            yield StoredSheet(place.sheet, place.hidden, rows.__iter__, merges.__iter__)
        cells, formats = _stored_cells(element, place.row, merges)
        if cells:
            down = _count(element, "rows-repeated")
            size += len(cells) * down
            _check_cells(size)
            formats = known_formats.setdefault(tuple(formats.items()), formats)
            rows += (Row(place.row + 1 + step, cells, formats) for step in range(down))


def _rows(body: bytes) -> Iterator[tuple[_Place, Element]]:
    archive = Archive(body)
    if _MANIFEST in archive and archive.tree(_MANIFEST).find(".//encryption-data") is not None:
        raise Locked
    hiding_styles, current, row = set(), None, 0
    for element in archive.stream("content.xml", "table-properties", "table-row"):
        if local_name(element.tag) == "table-properties":
            if element.get(f"{_TABLE}display") == "false":
                hiding_styles.add(element.getparent().get(f"{_STYLE}name"))
            continue
        table = next(element.iterancestors(f"{_TABLE}table"), None)
        # A drawing or a link to another program may hold a table too.
        if table is None or table.getparent().tag != f"{_OFFICE}spreadsheet":
            continue
        if table is not current:
            current, row = table, 0
            name, hidden = (
                table.get(f"{_TABLE}name", ""),
                table.get(f"{_TABLE}style-name", "") in hiding_styles,
            )
        yield _Place(name, hidden, row), element
        row += max(_count(element, "rows-repeated"), 1)


def _stored_cells(element: Element, row: int, merges: list[Area]) -> tuple[list[str], dict[int, str]]:
    cells: list[str] = []
    formats: dict[int, str] = {}
    column = 0
    for cell in element.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
        across, height = _count(cell, "columns-repeated"), _count(cell, "rows-spanned")
        number = cell.get(f"{_OFFICE}value")
        text = number or sys.intern(_shown(cell).strip())
        if text:
            _check_cells(column + across)
            cells += [""] * (column - len(cells)) + [text] * across
        if number:
            formats |= dict.fromkeys(range(column, column + across), _format_code(cell))
        if height > 1:
            merges.append((range(row, row + height), range(column, column + _count(cell, "columns-spanned"))))
        column += across
    return cells, formats


def _format_code(cell: Element) -> str:
    """As much of its format as says what the number counts."""
    if cell.get(f"{_OFFICE}value-type") == "percentage":
        return "General%"
    currency = cell.get(f"{_OFFICE}currency")
    return f'General" {currency}"' if currency else ""


def _check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise Unreadable(f"it has more than the limit of {MOST_CELLS:,} cells. Use a smaller file.")


def _read_row(element: Element, row: int, sheet: Sheet, workbook: Workbook) -> None:
    column, down = 0, _count(element, "rows-repeated")
    for cell in element.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
        across = _count(cell, "columns-repeated")
        workbook.put(row, column, _shown(cell), down, across)
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height > 1 or width > 1:
            sheet.merges.append((range(row, row + height), range(column, column + width)))
        column += across


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _shown(cell: Element) -> str:
    # The shown text of a date may be 01/02/26.
    date = cell.get(f"{_OFFICE}date-value", "")
    if date[4:5] == "-":
        return iso_moment(datetime.fromisoformat(date))
    paragraphs = [_text(paragraph) for paragraph in cell.iterchildren(f"{_TEXT}p", f"{_TEXT}h")]
    text = "\n".join(paragraphs)
    # A column that is too narrow shows ###.
    if text.strip("#"):
        # A format may show a negative number by its colour alone.
        is_negative = cell.get(f"{_OFFICE}value", "").startswith("-") and re.search("[1-9]", text)
        return f"-{text}" if is_negative and not re.search("[-−(]", text) else text
    text = _value(cell) or text
    formula = cell.get(f"{_TABLE}formula")
    if formula and not (text or paragraphs) and cell.get(f"{_OFFICE}string-value") is None:
        return uncalculated(formula.partition("=")[2])
    return text


def _text(element: Element) -> str:
    inside = "".join(_text(child) + (child.tail or "") for child in element)
    return _SPACING.get(element.tag) or (element.text or "") + inside


def _value(cell: Element) -> str:
    """For a cell that a library wrote without its shown text."""
    kind = cell.get(f"{_OFFICE}value-type")
    if number := cell.get(f"{_OFFICE}value"):
        if kind == "percentage":
            return show_number(float(number), "General%")
        return f"{show_number(float(number), '')} {cell.get(f'{_OFFICE}currency', '')}".strip()
    value: str = cell.get(f"{_OFFICE}{kind}-value", "") if kind in ("string", "boolean", "time") else ""
    if kind == "time" and (duration := _DURATION.fullmatch(value)):
        return ":".join(part.zfill(2) for part in duration.groups())
    return value.upper() if kind == "boolean" else value
