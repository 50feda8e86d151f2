"""Reading .ods. A cell carries the text that it shows, so no number format is applied."""

import pickle
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain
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
_CONTENT = "content.xml"
_PACK = 100
_PLAIN_ROW = re.compile(r'<table:table-row(?: table:style-name="\w++")?>')
# Any other tag matches with no group.
_PLAIN_CELL = re.compile(
    r"""<table:table-cell (?:\ table:style-name="\w++")? (?:\ table:formula="[^"]*+")?
    (?:\ office:value-type="(\w++)")? (?:\ office:currency="(\w++)")?
    (?:\ office:value="([^"&]++)" | \ office:date-value="(\d{4}-\d\d-\d\d)")?
    (?:\ calcext:value-type="\w++")? ><text:p>([^<&\#\ufffd][^<&\ufffd]*+)</text:p></table:table-cell>
    | <table:table-cell (?:\ table:style-name="\w++")? (?:\ table:number-columns-repeated="\d++"(?=/>\Z))? (/>)
    | <""",
    re.VERBOSE,
)


class _Place(NamedTuple):
    """Of a row."""

    sheet: str
    hidden: bool
    row: int


class _Cells(NamedTuple):
    """Of a row, as they are stored."""

    texts: list[str]
    formats: dict[int, str]


class _HeldRows:
    """Packed, since rows as objects take several times the memory."""

    def __init__(self) -> None:
        self._packed: list[bytes] = []
        self._latest: list[tuple[int, int, list[str], dict[int, str]]] = []

    def add(self, number: int, repeats: int, cells: _Cells) -> None:
        self._latest.append((number, repeats, *cells))
        if len(self._latest) == _PACK:
            self._packed.append(pickle.dumps(self._latest))
            self._latest = []

    def __iter__(self) -> Iterator[Row]:
        for pack in chain(map(pickle.loads, self._packed), [self._latest]):
            for first, repeats, texts, formats in pack:
                for number in range(first, first + repeats):
                    yield Row(number, texts, formats)


def read_sheets(body: bytes) -> Workbook:
    workbook = Workbook()
    for place, element in _rows(body, lambda _: None):
        if not place.row:
            sheet = workbook.add_sheet(place.sheet, place.hidden)
        _read_row(element, place.row, sheet, workbook)
    return workbook


def stored_sheets(body: bytes) -> Iterator[StoredSheet]:
    """All sheets are in one part, so they are read at once, and held."""
    rows, merges, size = _HeldRows(), list[Area](), 0
    for place, found in _rows(body, _plain_cells):
        if not place.row:
            rows, merges = _HeldRows(), []
            yield StoredSheet(place.sheet, place.hidden, rows.__iter__, merges.__iter__)
        if isinstance(found, _Cells):
            cells, down = found, 1
        else:
            cells, down = _stored_cells(found, place.row, merges), _count(found, "rows-repeated")
        if cells.texts:
            size += len(cells.texts) * down
            _check_cells(size)
            rows.add(place.row + 1, down, cells)


def _rows(
    body: bytes, read_plain: Callable[[str], _Cells | None]
) -> Iterator[tuple[_Place, Element | _Cells]]:
    archive = Archive(body)
    if _MANIFEST in archive and archive.tree(_MANIFEST).find(".//encryption-data") is not None:
        raise Locked
    archive.count(_CONTENT)
    hiding_styles, current, row, is_a_sheet = set(), None, 0, False
    name, hidden = "", False
    tags = ("table-properties", "table-row")
    for found in archive.rows_counted(_CONTENT, "</table:table-row>", read_plain, *tags):
        if isinstance(found, _Cells):
            if is_a_sheet:
                yield _Place(name, hidden, row), found
                row += 1
        elif local_name(found.tag) == "table-properties":
            if found.get(f"{_TABLE}display") == "false":
                hiding_styles.add(found.getparent().get(f"{_STYLE}name"))
        else:
            table = next(found.iterancestors(f"{_TABLE}table"), None)
            # A drawing or a link to another program may hold a table too.
            is_a_sheet = table is not None and table.getparent().tag == f"{_OFFICE}spreadsheet"
            if table is None or not is_a_sheet:
                continue
            if table is not current:
                current, row = table, 0
                name = table.get(f"{_TABLE}name", "")
                hidden = table.get(f"{_TABLE}style-name", "") in hiding_styles
            yield _Place(name, hidden, row), found
            row += max(_count(found, "rows-repeated"), 1)


def _plain_cells(markup: str) -> _Cells | None:
    """None unless the row has just numbers, days and simple texts, spelled as LibreOffice spells them."""
    start = _PLAIN_ROW.match(markup)
    if not start:
        return None
    texts: list[str] = []
    formats: dict[int, str] = {}
    for kind, currency, number, day, text, is_empty in _PLAIN_CELL.findall(markup, start.end()):
        if number:
            formats[len(texts)] = _format_code(kind, currency)
        elif not (day or text or is_empty):
            return None
        texts.append(number or day or text.strip())
    return _Cells(texts, formats)


def _stored_cells(element: Element, row: int, merges: list[Area]) -> _Cells:
    texts: list[str] = []
    formats: dict[int, str] = {}
    column = 0
    for cell in element.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
        across, height = _count(cell, "columns-repeated"), _count(cell, "rows-spanned")
        number = cell.get(f"{_OFFICE}value")
        text = number or _shown(cell).strip()
        if text:
            _check_cells(column + across)
            texts += [""] * (column - len(texts)) + [text] * across
        if number:
            code = _format_code(cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}currency"))
            formats |= dict.fromkeys(range(column, column + across), code)
        if height > 1:
            merges.append((range(row, row + height), range(column, column + _count(cell, "columns-spanned"))))
        column += across
    return _Cells(texts, formats)


def _format_code(kind: str | None, currency: str | None) -> str:
    """As much of its format as says what the number counts."""
    if kind == "percentage":
        return "General%"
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
