"""Reading .xlsx and .xlsm.

Not with openpyxl: when it streams, it gives no merged cells and needs a second pass to find formulas
without a value. It also shows the built-in East Asian date formats as serial numbers.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime

from briefd.core.text import whole_characters
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.archive import Archive, Element, local_name
from briefd.sources.parsing.office.dates import iso_moment
from briefd.sources.parsing.office.number_formats import BUILT_IN, show_number
from briefd.sources.parsing.office.workbook import Workbook, uncalculated

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]+)")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


@dataclass
class _Shared:
    """What the cells of every sheet depend on."""

    from_1904: bool
    recalculates: bool
    strings: list[str] = field(default_factory=list)
    # By the number of a style.
    formats: dict[int, str] = field(default_factory=dict)


def read_sheets(body: bytes) -> Workbook:
    archive = Archive(body)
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
    workbook = Workbook()
    for entry in root.iterfind("sheets/sheet"):
        sheet = workbook.add_sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
        # Very hidden sheets of macros have no part.
        if not entry.get("id"):
            continue
        row = -1
        for element in archive.stream(relations[entry.get("id")].target, "row", "mergeCell"):
            if local_name(element.tag) == "row":
                row = int(float(element.get("r", row + 2))) - 1
                _read_row(element, row, shared, workbook)
            else:
                sheet.merges.append(_area(element.get("ref", "")))
    return workbook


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


def _position(place: str) -> tuple[int, int]:
    found = _ADDRESS.fullmatch(place)
    if not found:
        raise ValueError(f'"{place}" is not the address of a cell')
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def _area(corners: str) -> tuple[range, range]:
    first, _, last = corners.partition(":")
    (top, left), (bottom, right) = _position(first), _position(last or first)
    return range(top, bottom + 1), range(left, right + 1)
