"""A column of numbers as it is read: its units, its decimal mark, and the cells that cannot be added."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.amounts import Amount, Fault, read_amount, stored_amount
from briefd.sources.parsing.tables.currencies import are_one_currency
from briefd.sources.parsing.tables.header import Header, scaled_unit, unit_in

_MOST_NAMED = 5
# "12.03" in such a column says nothing of the file's decimal mark.
_NO_AMOUNTS = re.compile(
    r"dat|day|tag|time|zeit|month|monat|week|period|vers|code|sku|(?:\b|_)(?:id|ip|no|nr)\b|#"
)


@dataclass
class NumberColumn:
    header: Header
    index: int
    # The decimal mark, if the task names it.
    given_mark: str | None = None
    # The one that the file shows. It decides only the ambiguous cells.
    settled_mark: str | None = None
    marks: set[str] = field(default_factory=set)
    # Where each first stands.
    units: dict[str, str] = field(default_factory=dict)
    empty: int = 0
    faults: int = 0
    named_faults: list[tuple[Fault, str]] = field(default_factory=list)
    has_ambiguous: bool = False

    @property
    def name(self) -> str:
        return self.header.names[self.index]

    @property
    def unit(self) -> str:
        own = next(filter(None, self.units), unit_in(self.name))
        return own if own == "%" else scaled_unit(self.header, self.name) or own

    @property
    def has_one_unit(self) -> bool:
        """An amount without a sign is in its column's currency, but 0.1 beside 10% is anyone's guess."""
        return len(self.units) == 1 if "%" in self.units else are_one_currency(self.units)

    def read(self, row: Row) -> Amount:
        cell = row.cells[self.index]
        if self.index in row.formats:
            return stored_amount(cell, row.formats[self.index])
        amount = read_amount(cell, self.given_mark)
        if amount.fault is Fault.AMBIGUOUS:
            self.has_ambiguous = True
            return read_amount(cell, self.settled_mark)
        return amount

    def count(self, amount: Amount, row: Row) -> None:
        """Take note of a cell of a row of data."""
        value, unit, mark, fault = amount
        if fault:
            self.faults += 1
            if len(self.named_faults) < _MOST_NAMED:
                self.named_faults.append((fault, self._cell(row)))
        elif value is None:
            self.empty += 1
        else:
            self.marks.add(mark)
            if unit not in self.units:
                self.units[unit] = self._cell(row)

    def _cell(self, row: Row) -> str:
        grid = self.header.grid
        return f'{grid.place(row, self.index)} has "{one_line(grid.shown(row, self.index), 60)}"'


def settled_mark(column: NumberColumn, of_file: set[str]) -> str | None:
    """A column's own cells count for more than the file's others."""
    return only_mark((column.marks - {""}) or of_file)


def only_mark(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def marks_shown(header: Header, rows: Iterable[Row]) -> set[str]:
    """The decimal marks of those columns that hold mostly numbers."""
    columns = [index for index, name in enumerate(header.names) if not _NO_AMOUNTS.search(name.lower())]
    marks: dict[int, set[str]] = {index: set() for index in columns}
    lead = dict.fromkeys(columns, 0)
    for row in rows:
        for index in columns:
            if index < len(row.cells) and row.cells[index] and index not in row.formats:
                amount = read_amount(row.cells[index], None)
                marks[index].add(amount.mark)
                lead[index] += -1 if amount.fault is Fault.NO_NUMBER else 1
        # So many cells of text make a column of names, which need not be read on.
        columns = [index for index in columns if lead[index] > -20]
    return {mark for index in columns if lead[index] > 0 for mark in marks[index] if mark}


def refuse_faults(columns: list[NumberColumn]) -> None:
    faulty = [column for column in columns if column.faults]
    if faulty:
        raise Unreadable(" ".join(map(_describe_faults, faulty)))
    for column in columns:
        if not column.has_one_unit:
            cells = [cell for unit, cell in column.units.items() if unit or "%" in column.units]
            raise Unreadable(
                f'column "{column.name}" mixes currencies or units: {", ".join(cells[:_MOST_NAMED])}. '
                "Convert them to one, or give each a column of its own."
            )


def _describe_faults(column: NumberColumn) -> str:
    problems = {
        Fault.NO_NUMBER: "which is no number",
        Fault.AMBIGUOUS: "whose mark may be for decimals or for thousands",
        Fault.OTHER_MARK: f'which does not fit decimal_mark = "{column.given_mark}"',
    }
    fixes = {
        Fault.NO_NUMBER: "Write a number there, or leave the cell empty.",
        Fault.AMBIGUOUS: 'Set decimal_mark = "." or decimal_mark = "," on the source.',
        Fault.OTHER_MARK: "Correct the cell, or decimal_mark.",
    }
    named = [f"{cell}, {problems[fault]}" for fault, cell in column.named_faults]
    if column.faults > len(named):
        named.append(f"and {column.faults - len(named):,} more cannot be added")
    advice = list(dict.fromkeys(fixes[fault] for fault, _ in column.named_faults))
    if column.header.grid.name:
        if any("(formula with no saved value" in cell for _, cell in column.named_faults):
            advice.append("Opening and saving the workbook calculates its formulas.")
    elif not all(cell.isascii() for _, cell in column.named_faults):
        advice.append("If a sign looks garbled, set encoding.")
    return f'in column "{column.name}", {"; ".join(named)}. {" ".join(advice)}'
