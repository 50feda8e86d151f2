"""Rows of text with more or fewer cells than their header."""

from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.header import Header
from briefd.sources.parsing.tables.labels import reads_like_a_note
from briefd.sources.parsing.tables.total_rows import is_number


def refuse_a_shifted_row(header: Header, row: Row, above: Row | None) -> None:
    """A remark beyond the last column does no harm. A cell that was split in two moves numbers to the right."""
    width = len(header.names)
    is_shifted = any(row.cells[index] and is_number(row, index) for index in range(width, len(row.cells)))
    if above and len(above.cells) != len(row.cells):
        columns = range(min(width, len(above.cells)))
        is_shifted |= any(is_number(row, index) and not is_number(above, index) for index in columns)
    if is_shifted and not (reads_like_a_note(row.cells[0]) and ":" in row.cells[0]):
        raise Unreadable(
            f"line {row.number} has {len(row.cells)} cells and the header {width}: {_quoted(row)}. "
            "Put quotes around a value that holds the delimiter, or give every column a name."
        )


def refuse_a_cut_row(header: Header, row: Row, needed: list[int] | None) -> None:
    """Of a short last line that has no line end. If other rows are short too, only the `needed` columns count."""
    is_whole = needed is not None and len(row.cells) > max(needed)
    lacks_names = any(header.names[len(row.cells) :])
    if lacks_names and not is_whole and not reads_like_a_note(row.cells[0]):
        raise Unreadable(
            f"it seems cut off: it ends in line {row.number} after {len(row.cells)} of {len(header.names)} cells "
            f"({_quoted(row)}). Export it again, or if it is whole, end its last line."
        )


def _quoted(row: Row) -> str:
    return one_line(" | ".join(row.cells[:50]), 120)
