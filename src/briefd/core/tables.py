"""A table that a run read, as values that code can draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    name: str
    # In a column of numbers each is an exact decimal such as "-1234.50", or "" for an empty cell.
    cells: list[str]
    is_number: bool = False
    # Such as "€" or "%".
    unit: str = ""


@dataclass(frozen=True)
class DataTable:
    """Its columns are of one length. It has no row of totals."""

    name: str
    columns: list[Column]
