"""Sheets with their numbers as they are stored, before a format has rounded them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

# The rows and the columns of a merged cell, counted from 0.
Area = tuple[range, range]


class Row(NamedTuple):
    # From 1.
    number: int
    cells: list[str]
    # The format code of each column whose cell is a stored number.
    formats: Mapping[int, str]


@dataclass(frozen=True)
class StoredSheet:
    name: str
    hidden: bool
    # Each call starts at the top. Empty rows may be left out.
    rows: Callable[[], Iterable[Row]]
    merges: Callable[[], Iterable[Area]]
    from_1904: bool = False
