"""Reading .xlsx and .xlsm.

Not with openpyxl: when it streams, it gives no merged cells and needs a second pass to find formulas
without a value. It also shows the built-in East Asian date formats as serial numbers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from briefd.core.text import whole_characters
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.archive import Archive, Element, local_name
from briefd.sources.parsing.office.dates import iso_moment
from briefd.sources.parsing.office.number_formats import BUILT_IN, show_number
from briefd.sources.parsing.office.stored import Area, Row, StoredSheet
from briefd.sources.parsing.office.workbook import Workbook, uncalculated

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]+)")
_MERGE = re.compile(rb"""mergeCell\s{1,99}ref\s?=\s?["']([$:\w]{2,30})["']""")
_PLAIN_ROW = re.compile(r'\s*<row r="([0-9]+)"[^<>/]*+>')
# Any other tag matches with no letters.
_PLAIN_CELL = re.compile(
    r"""<c\ r="([A-Z]++)[0-9]++" (?:\ s="([0-9]++)")? (?:\ t="(\w++)")?
    (?: > (<f[^<]*+(?:</f>)?)? <v>([^<&\ufffd]++)</v></c>
      | ><is><t(?:\ xml:space="preserve")?>([^<&\ufffd]*+)</t></is></c>
      | \ ?/>
    ) | <""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


@dataclass
class _Shared:
    """What the cells of every sheet depend on."""

    from_1904: bool
    recalculates: bool
    strings: list[str] = field(default_factory=list)
    # By the number of a style.
    formats: dict[int, str] = field(default_factory=dict)


class _Listed(NamedTuple):
    name: str
    hidden: bool
    # Very hidden sheets of macros have none.
    part: str | None


def read_sheets(body: bytes) -> Workbook:
    archive, workbook = Archive(body), Workbook()
    shared, sheets = _contents(archive)
    for name, hidden, part in sheets:
        sheet, row = workbook.add_sheet(name, hidden), -1
        for element in archive.stream(part, "row", "mergeCell") if part else ():
            if local_name(element.tag) == "row":
                row = int(float(element.get("r", row + 2))) - 1
                _read_row(element, row, shared, workbook)
            else:
                sheet.merges.append(_area(element.get("ref", "")))
    return workbook


def stored_sheets(body: bytes) -> Iterator[StoredSheet]:
    archive = Archive(body)
    shared, sheets = _contents(archive)
    for name, hidden, part in sheets:
        if part:
            archive.count(part)
            rows, merges = partial(_stored_rows, archive, part, shared), partial(_merges, archive, part)
            yield StoredSheet(name, hidden, rows, merges, shared.from_1904)


def _contents(archive: Archive) -> tuple[_Shared, list[_Listed]]:
    main = archive.main_part()
    if main.endswith(".bin"):
        raise Unreadable("it is a binary workbook (.xlsb). Save it as .xlsx.")
    root, relations = archive.tree(main), archive.relations(main)
    shared = _Shared(_is_set(root, "workbookPr", "date1904"), _is_set(root, "calcPr", "fullCalcOnLoad"))
    for kind, part in relations.values():
        if kind == "sharedStrings" and part in archive:
            shared.strings = [_string(element) for element in archive.stream(part, "si")]
        elif kind == "styles":
            shared.formats = _formats(archive.tree(part))
    sheets = []
    for entry in root.iterfind("sheets/sheet"):
        target = relations[entry.get("id")].target if entry.get("id") else None
        sheets.append(_Listed(entry.get("name", ""), entry.get("state", "visible") != "visible", target))
    return shared, sheets


def _is_set(root: Element, tag: str, attribute: str) -> bool:
    return any(element.get(attribute) in ("1", "true") for element in root.iterfind(tag))


def _formats(styles: Element) -> dict[int, str]:
    own = {int(entry.get("numFmtId")): entry.get("formatCode", "") for entry in styles.iterfind("numFmts/*")}
    codes = BUILT_IN | own
    numbers = [int(style.get("numFmtId", 0)) for style in styles.iterfind("cellXfs/xf")]
    return {style: codes.get(number, "") for style, number in enumerate(numbers)}


def _read_row(element: Element, row: int, shared: _Shared, workbook: Workbook) -> None:
    column = -1
    for cell in element.iterchildren("{*}c"):
        place = cell.get("r")
        row, column = _position(place) if place else (row, column + 1)
        if len(cell):
            workbook.put(row, column, _shown(cell, shared))


def _stored_rows(archive: Archive, part: str, shared: _Shared) -> Iterator[Row]:
    number = 0
    for found in archive.rows_counted(part, "</row>", partial(_plain_row, shared), "row"):
        row = found if isinstance(found, Row) else _stored_row(found, number + 1, shared)
        number = row.number
        yield row


def _plain_row(shared: _Shared, markup: str) -> Row | None:
    """None unless it has just numbers and simple texts, spelled as the usual programs spell them."""
    start = _PLAIN_ROW.match(markup)
    if not start:
        return None
    cells: list[str] = []
    formats: dict[int, str] = {}
    for letters, style, kind, formula, value, inline in _PLAIN_CELL.findall(markup, start.end()):
        if not letters or (formula and value == "0"):
            return None
        column = _column(letters)
        if column != len(cells):
            if column < len(cells):
                return None
            cells += [""] * (column - len(cells))
        if not value:
            cells.append(_unescaped(inline).strip())
        elif kind == "s" and value.isdecimal() and int(value) < len(shared.strings):
            cells.append(shared.strings[int(value)].strip())
        elif kind in ("", "n"):
            cells.append(value)
            formats[column] = shared.formats.get(int(style or 0), "")
        elif kind == "str":
            cells.append(_unescaped(value).strip())
        else:
            return None
    return Row(int(start[1]), cells, formats)


def _stored_row(element: Element, next_number: int, shared: _Shared) -> Row:
    cells: list[str] = []
    formats: dict[int, str] = {}
    for cell in element.iterchildren("{*}c"):
        place = cell.get("r")
        column = _column(place.rstrip("0123456789")) if place else len(cells)
        cells += [""] * (column + 1 - len(cells))
        value = cell.findtext("{*}v")
        is_uncalculated = value == "0" and shared.recalculates and cell.find("{*}f") is not None
        if value and cell.get("t", "n") == "n" and not is_uncalculated:
            cells[column], formats[column] = value, shared.formats.get(int(cell.get("s") or 0), "")
        else:
            cells[column] = _shown(cell, shared).strip()
    return Row(int(float(element.get("r", next_number))), cells, formats)


def _merges(archive: Archive, part: str) -> Iterator[Area]:
    """They follow the rows. Searching the bytes takes a twentieth of the time of parsing up to there."""
    for block in archive.blocks_counted(part):
        yield from (_area(corners.decode()) for corners in _MERGE.findall(block))


def _shown(cell: Element, shared: _Shared) -> str:
    kind = cell.get("t", "n")
    children = {local_name(child.tag): child for child in cell}
    if "is" in children:
        return _string(children["is"])
    value = (children["v"].text or "") if "v" in children else None
    if "f" in children:
        has_value = bool(value) or (kind == "str" and value == "")
        # Libraries that cannot calculate save a 0, and ask for calculation when the file is opened.
        if not has_value or (value == "0" and shared.recalculates):
            return uncalculated(children["f"].text)
    if not value:
        return ""
    match kind:
        case "n":
            return show_number(
                float(value), shared.formats.get(int(cell.get("s") or 0), ""), shared.from_1904
            )
        case "s":
            if not 0 <= int(value) < len(shared.strings):
                raise ValueError(f"text number {value} is missing")
            return shared.strings[int(value)]
        case "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        case "d" if value[4:5] == "-":
            return iso_moment(datetime.fromisoformat(value))
    return _unescaped(value)


def _string(element: Element) -> str:
    # rPh holds a guide to pronunciation, which is no part of the value.
    pieces = [piece for piece in element.iter("{*}t") if local_name(piece.getparent().tag) != "rPh"]
    return _unescaped("".join(piece.text or "" for piece in pieces))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return whole_characters(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))


@cache
def _column(letters: str) -> int:
    return _position(f"{letters}1")[1]


def _position(place: str) -> tuple[int, int]:
    found = _ADDRESS.fullmatch(place)
    if not found:
        raise ValueError(f'"{place}" is not the address of a cell')
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def _area(corners: str) -> Area:
    first, _, last = corners.partition(":")
    (top, left), (bottom, right) = _position(first), _position(last or first)
    return range(top, bottom + 1), range(left, right + 1)
