"""Finding the sheet, the delimiter and the row that have the wanted columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, zip_longest

from briefd.core.tables import UNIT_IN_HEADING, column_key
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.amounts import read_amount
from briefd.sources.parsing.tables.currencies import is_currency, takes_the_rows_currency
from briefd.sources.parsing.tables.grids import Grid

_SCALED = re.compile(r"[十百千万亿]+[美欧港日]?元")
_MOST_LISTED = 40


@dataclass(frozen=True)
class Header:
    grid: Grid
    # The number of its row.
    number: int
    names: list[str]

    def columns_named(self, name: str) -> list[int]:
        """ "Revenue" also finds "Revenue (€)", unless a column has just that name."""
        key = column_key(name)
        exact = [column for column, own in enumerate(self.names) if column_key(own) == key]
        bare_names = (UNIT_IN_HEADING.sub("", own) for own in self.names)
        return exact or [column for column, own in enumerate(bare_names) if column_key(own) == key]

    def rows_below(self) -> Iterator[Row]:
        return dropwhile(lambda row: row.number <= self.number, self.grid.rows())

    @property
    def caption(self) -> str:
        """What stands above it, such as a title, a period or a unit."""
        above = (header_in(self.grid, row) for row in self.grid.head if row.number < self.number)
        return one_line(" / ".join(" ".join(filter(None, row.names)) for row in above), 300)

    def has(self, names: Sequence[str]) -> bool:
        return all(map(self.columns_named, names))

    def column(self, name: str) -> int:
        columns = self.columns_named(name)
        if len(columns) > 1:
            twins = listed([self.names[column] for column in columns])
            raise Unreadable(f'{len(columns)} columns go by "{name}": {twins}. Give each a name of its own.')
        return columns[0]

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def header_in(grid: Grid, row: Row) -> Header:
    names = [one_line(grid.shown(row, column), 200) for column in range(len(row.cells))]
    return Header(grid, row.number, names)


def scaled_unit(header: Header, heading: str) -> str:
    """Such as 万元, ten thousand yuan, which a Chinese table names in a heading or above all of them."""
    found = _SCALED.search(heading)
    if not found and not UNIT_IN_HEADING.search(heading) and takes_the_rows_currency(heading):
        found = _SCALED.search(header.caption.partition("单位")[2][:12])
    return found[0] if found else ""


def unit_in(heading: str) -> str:
    found = UNIT_IN_HEADING.search(heading)
    unit = found[1].strip() if found else ""
    return unit if unit == "%" or is_currency(unit) else ""


def header_of_text(grids: Sequence[Grid], names: Sequence[str]) -> Header:
    headers = [header for grid in grids for header in _headers_with(grid, names)]
    if headers:
        return max(headers, key=lambda header: header.width)
    likely = [_closest(grid, names) for grid in grids if grid.head]
    if not likely:
        next(grids[-1].rows(), None)  # Names a quote that is open from the first line.
        raise Unreadable("it has no values. Check what writes it.")
    closest = max(likely, key=lambda header: (_matches(header, names), header.width))
    raise Unreadable(f"it {_lack(closest, names)}. {_fix(closest)}")


def header_of_sheets(sheets: Sequence[Grid], names: Sequence[str], wanted: str | None) -> Header:
    if wanted:
        named = [sheet for sheet in sheets if sheet.name == wanted]
        named = named or [sheet for sheet in sheets if column_key(sheet.name) == column_key(wanted)]
        if not named:
            raise Unreadable(
                f'it has no sheet "{wanted}". Set sheet to one of {listed([each.name for each in sheets])}.'
            )
        sheets = named
    on_each = (_headers_with(sheet, names) for sheet in sheets)
    headers = [max(found, key=lambda header: header.width) for found in on_each if found]
    headers = [header for header in headers if not header.grid.hidden] or headers
    if len(headers) > 1:
        choices = [header.grid.name for header in headers]
        raise Unreadable(
            f'the sheets {listed(choices)} all have these columns. Name one, such as sheet = "{choices[0]}".'
        )
    if headers:
        return headers[0]
    likely = [_closest(sheet, names) for sheet in sheets if sheet.head]
    if not likely:
        raise Unreadable(f"{'that sheet' if wanted else 'it'} has no values. Check what writes it.")
    likely.sort(key=lambda header: -_matches(header, names))
    lacks = "; ".join(f'sheet "{header.grid.name}" {_lack(header, names)}' for header in likely[:5])
    raise Unreadable(f"{lacks}. Correct sum or group_by.")


def likely_header(grid: Grid) -> Header | None:
    """The first row that is about as full as most, if it holds names. Years are names too."""
    widths = [sum(map(bool, row.cells)) for row in grid.head]
    common = Counter(width for width in widths if width > 1).most_common(1)
    if not common:
        return None
    # The corner of a cross table is empty.
    least = max(common[0][0] - 1, 2)
    header = header_in(
        grid, next(row for row, width in zip(grid.head, widths, strict=True) if width >= least)
    )
    numbers = [name for name in header.names if read_amount(name, ".").value is not None]
    return header if all(re.fullmatch(r"(19|20)\d\d", name) for name in numbers) else None


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(f'"{one_line(name, 60)}"' for name in names[:_MOST_LISTED])
    return f"{shown} and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else shown


def _headers_with(grid: Grid, names: Sequence[str]) -> list[Header]:
    """A header may take two rows, with some names in the upper one."""
    rows = [header_in(grid, row) for row in grid.head]
    single = [header for header in rows if header.has(names)]
    return single or [header for header in map(_stacked, rows, rows[1:]) if header.has(names)]


def _stacked(upper: Header, lower: Header) -> Header:
    names = [below or above for above, below in zip_longest(upper.names, lower.names, fillvalue="")]
    return Header(lower.grid, lower.number, names)


def _closest(grid: Grid, names: Sequence[str]) -> Header:
    rows = [header_in(grid, row) for row in grid.head]
    best = max(rows, key=lambda header: (_matches(header, names), header.width))
    return best if _matches(best, names) and best.width > 1 else likely_header(grid) or rows[0]


def _matches(header: Header, names: Sequence[str]) -> int:
    return sum(bool(header.columns_named(name)) for name in names)


def _lack(header: Header, names: Sequence[str]) -> str:
    missing = [name for name in names if not header.columns_named(name)]
    return f"has no column {listed(missing)}. Its columns are {listed([*filter(None, header.names)])}"


def _fix(header: Header) -> str:
    is_ascii = all(name.isascii() for name in header.names)
    return "Correct sum or group_by" + ("." if is_ascii else ", or if those look garbled, set encoding.")
