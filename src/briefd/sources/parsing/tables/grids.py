"""Rows of cells, from a sheet or from text."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice

from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.number_formats import show_number
from briefd.sources.parsing.office.refusals import refusing_damage
from briefd.sources.parsing.office.stored import Row, StoredSheet
from briefd.sources.parsing.office.workbook import address

# How far down the header may stand.
HEAD = 100
# The comma comes last, since in a file of one column it is part of the numbers.
_DELIMITERS = "\t;|,"
# A command may colour what it prints.
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}m")
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)


class Grid:
    name = ""
    hidden = False

    def rows(self) -> Iterator[Row]:
        """From the top, without the empty ones."""
        raise NotImplementedError

    def place(self, row: Row, column: int | None = None) -> str:
        raise NotImplementedError

    def shown(self, row: Row, column: int) -> str:
        return row.cells[column]

    def shown_in(self, rows: list[Row], column: int) -> list[str]:
        return [self.shown(row, column) if column in row.formats else row.cells[column] for row in rows]

    def is_merged_up(self, row: Row, column: int) -> bool:
        return False

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self.rows(), HEAD))


class SheetGrid(Grid):
    def __init__(self, sheet: StoredSheet) -> None:
        self.name, self.hidden = one_line(sheet.name, 100), sheet.hidden
        self._sheet = sheet
        self._merges: dict[int, list[range]] = {}

    def rows(self) -> Iterator[Row]:
        with refusing_damage():
            yield from (row for row in self._sheet.rows() if any(row.cells))

    def place(self, row: Row, column: int | None = None) -> str:
        return f"row {row.number}" if column is None else f"cell {address(row.number - 1, column)}"

    def shown(self, row: Row, column: int) -> str:
        if column not in row.formats:
            return row.cells[column]
        return _shown(row.cells[column], row.formats[column], self._sheet.from_1904)

    def is_merged_up(self, row: Row, column: int) -> bool:
        if column not in self._merges:
            with refusing_damage():
                spans = [rows for rows, columns in self._sheet.merges() if column == columns.start]
            self._merges[column] = sorted(spans, key=lambda rows: rows.start)
        spans, index = self._merges[column], row.number - 1
        above = bisect_right(spans, index - 1, key=lambda rows: rows.start)
        return above > 0 and index in spans[above - 1]


class TextGrid(Grid):
    def __init__(self, utf_8: bytes, delimiter: str) -> None:
        self.delimiter = delimiter
        self.ends_with_a_line_end = utf_8.endswith((b"\n", b"\r"))
        self._utf_8 = utf_8

    def rows(self) -> Iterator[Row]:
        line = ""

        def lines() -> Iterator[str]:
            nonlocal line
            for line in io.TextIOWrapper(io.BytesIO(self._utf_8), "utf-8", newline=""):  # noqa: UP028
                yield line
            # With this, a quote that is open in the last line runs past its line like any other.
            yield "\n"

        reader = csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        no_formats: dict[int, str] = {}
        while True:
            number = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = self._loosely(line, number, is_one_line=reader.line_num == number)
            if any(cells):
                yield Row(number, cells, no_formats)

    def place(self, row: Row, column: int | None = None) -> str:
        return f"line {row.number}"

    @cached_property
    def head(self) -> list[Row]:
        """Up to a broken quote, which may be one only under this delimiter. Reading all rows names it."""
        rows: list[Row] = []
        with suppress(Unreadable):
            rows += islice(self.rows(), HEAD)
        return rows

    def _loosely(self, line: str, number: int, *, is_one_line: bool) -> list[str]:
        """Text after a closing quote does no harm, unless the quote has swallowed other rows."""
        if len(line) > csv.field_size_limit():
            raise Unreadable(
                f"line {number} has a cell of over {csv.field_size_limit():,} characters. Shorten it."
            )
        cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        if not is_one_line or cells[-1].endswith(("\n", "\r")):
            raise Unreadable(
                f"line {number} opens a quote that is not closed. "
                "Close it, or if the file is cut off, export it again."
            )
        return cells


def text_grids(text: str) -> list[TextGrid]:
    """One for each delimiter that the text may have."""
    # Old programs end a file with Ctrl-Z.
    text = _COLOUR.sub("", text.removesuffix("\x1a"))
    declared = _SEP_LINE.match(text)
    if declared and declared[1] not in '" ':
        return [
            TextGrid(
                f"\n{text[declared.end() :].removeprefix(chr(10))}".encode(errors="replace"), declared[1]
            )
        ]
    utf_8 = text.encode(errors="replace")
    return [TextGrid(utf_8, delimiter) for delimiter in _DELIMITERS]


@lru_cache(maxsize=16_384)
def _shown(number: str, code: str, from_1904: bool) -> str:
    with refusing_damage():
        return show_number(float(number), code, from_1904)
