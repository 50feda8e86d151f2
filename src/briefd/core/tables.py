"""A table that a run read, as values that code can draw."""

import re
import unicodedata
from dataclasses import dataclass

_IGNORED = re.compile(r"[\s_.:*'’\"\u0300-\u036f\u200b-\u200f\ufeff-]+")
# As in "Revenue (€)".
UNIT_IN_HEADING = re.compile(r"[(\[（]([^()\[\]（）]{1,12})[)\]）]\s*$")


@dataclass(frozen=True)
class Column:
    name: str
    # In a column of numbers each is an exact decimal such as "-1234.50", or "" for an empty cell.
    cells: list[str]
    is_number: bool = False
    # Such as "€" or "%".
    unit: str = ""
    # "before" or "change", in a column that code has derived from another. It is the last word of its name.
    relation: str = ""


@dataclass(frozen=True)
class DataTable:
    """Its columns are of one length. It has no row of totals."""

    name: str
    columns: list[Column]


def column_key(name: str) -> str:
    """The same for "Unit price", "unit_price" and "UnitPrice", and with or without accents."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name).casefold())
