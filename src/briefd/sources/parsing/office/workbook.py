"""Sheets of shown values, whatever format they came from, and their text."""

import csv
import io
from dataclasses import dataclass, field

from briefd.core.text import one_line, printable
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.refusals import Allowance, within_limit

# Of all sheets, each from A1 to its last row and column with a value.
MOST_CELLS = 5_000_000

# What stands in the cells that a merged cell covers. Its value, repeated, would be added up twice.
MERGED_LEFT = "(merged left)"
MERGED_UP = "(merged up)"


@dataclass
class Sheet:
    name: str
    hidden: bool = False
    note: str = ""
    rows: list[list[str]] = field(default_factory=list)
    width: int = 0
    # The rows and the columns of each merged cell.
    merges: list[tuple[range, range]] = field(default_factory=list)


class Workbook:
    """Is filled sheet by sheet. Rows and columns count from 0."""

    def __init__(self) -> None:
        self._sheets: list[Sheet] = []
        self._cells = 0
        self._allowance = Allowance()

    def add_sheet(self, name: str, hidden: bool) -> Sheet:
        self._sheets.append(Sheet(one_line(name), hidden))
        return self._sheets[-1]

    def put(self, row: int, column: int, text: str, down: int = 1, across: int = 1) -> None:
        """Set a cell of the last sheet, or a block of equal cells."""
        if not text.strip():
            return
        if row < 0 or column < 0 or down < 1 or across < 1:
            raise ValueError("a cell lies outside its sheet")
        sheet, end = self._sheets[-1], column + across
        self._allowance.spend(len(text) * down * across)
        if row + down > len(sheet.rows) or end > sheet.width:
            self._grow(sheet, max(row + down, len(sheet.rows)), max(end, sheet.width))
        for cells in sheet.rows[row : row + down]:
            cells += [""] * (column - len(cells))
            cells[column:end] = [text] * across

    def text(self) -> str:
        if not self._cells and not any(sheet.note for sheet in self._sheets):
            raise Unreadable("it is a workbook with no values. Check what writes it.")
        return within_limit(printable("\n".join(self._table(sheet) for sheet in self._sheets)))

    def _grow(self, sheet: Sheet, height: int, width: int) -> None:
        self._cells += height * width - len(sheet.rows) * sheet.width
        if self._cells > MOST_CELLS:
            raise Unreadable(
                f'it has more than the limit of {MOST_CELLS:,} cells, with empty ones: sheet "{sheet.name}" '
                f"reaches {address(height - 1, width - 1)}. Delete stray cells, or use a smaller file."
            )
        sheet.rows += ([] for _ in range(height - len(sheet.rows)))
        sheet.width = width

    def _table(self, sheet: Sheet) -> str:
        for cells in sheet.rows:
            cells += [""] * (sheet.width - len(cells))
        for rows, columns in sheet.merges:
            self._mark_merged(sheet, rows, columns)
        table = io.StringIO()
        table.write(f"## Sheet: {sheet.name}{' (hidden)' if sheet.hidden else ''}\n")
        if sheet.note or not sheet.rows:
            table.write(f"({sheet.note or 'no values'})\n")
        # With this line ending, a cell that holds either character is quoted.
        csv.writer(table, lineterminator="\r\n").writerows(sheet.rows)
        return table.getvalue()

    def _mark_merged(self, sheet: Sheet, rows: range, columns: range) -> None:
        left, right = columns.start, min(columns.stop, sheet.width)
        if not (0 <= left < right and 0 <= rows.start < min(rows.stop, len(sheet.rows))):
            return
        if not sheet.rows[rows.start][left]:
            return
        first, *others = sheet.rows[rows.start : rows.stop]
        self._allowance.spend((len(others) + 1) * (right - left) * len(MERGED_UP))
        first[left + 1 : right] = [MERGED_LEFT] * (right - left - 1)
        for cells in others:
            cells[left:right] = [MERGED_UP] * (right - left)


def uncalculated(formula: str) -> str:
    return f"(formula with no saved value: ={formula})" if formula else "(formula with no saved value)"


def address(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"
