"""Telling a table's own totals from its data, by their words, their shape and their arithmetic."""

import re
from collections import Counter, deque
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.amounts import Amount, read_amount
from briefd.sources.parsing.tables.header import Header
from briefd.sources.parsing.tables.labels import (
    MAY_BE_LABELLED,
    Kind,
    RowLabel,
    label_of,
    stands_for_all,
    words_of,
)

# The rows from which a table's usual shape is learnt.
_SAMPLE = 500
# How many subtotals a higher one may span.
_MOST_SPANNED = 50
# A total of unrounded values differs a little from that of the rounded ones.
_ROUNDING = Decimal("0.0005")
_DIGITS = re.compile(r"\d+")

# A row of data, with its amount in each summed column.
Entry = tuple[Row, list[Amount]]


class Verdict(Enum):
    DATA = auto()
    # Data, although it could be taken for a total.
    DOUBTFUL = auto()
    TOTAL = auto()
    # It depends on whether data follows.
    TOTAL_IF_LAST = auto()
    DATA_IF_NOT_LAST = auto()
    # Of the first row: it depends on the sum of all others.
    TOTAL_IF_IT_AGREES = auto()


class Run(NamedTuple):
    """The rows of data from some point on."""

    rows: int
    sums: list[Decimal]


class Above:
    """What the rows of data so far look like, and what they add up to."""

    def __init__(self, header: Header, summed: list[int], grouped: list[int]) -> None:
        self.rows = 0
        self.sums = [Decimal(0)] * len(summed)
        self.last: Row | None = None
        self.has_totals = False
        self._starts: deque[Run] = deque(maxlen=_MOST_SPANNED)
        self._latest: deque[Row] = deque(maxlen=_SAMPLE)
        self.use(header, summed, grouped)

    def use(self, header: Header, summed: list[int], grouped: list[int]) -> None:
        self._grouped = grouped
        self._unsummed = [index for index in range(len(header.names)) if index not in summed]
        self._headings = frozenset(word for name in header.names for word in words_of(name))
        self._filled: Counter[int] = Counter()
        self._names: set[tuple[int, str]] = set()
        self._sampled = 0
        # The columns, other than the summed ones, that most rows fill.
        self.usual = [index for index in self._unsummed if header.names[index]]

    def add(self, entries: list[Entry]) -> None:
        rows = [row for row, _ in entries]
        self.rows += len(rows)
        self._latest.extend(rows)
        for position in range(len(self.sums)):
            self.sums[position] += sum([amounts[position].value or 0 for _, amounts in entries])
        for row in rows[: _SAMPLE - self._sampled]:
            self._learn(row)

    @property
    def is_learning(self) -> bool:
        return self._sampled < _SAMPLE

    def end_run(self) -> None:
        self.has_totals = True
        self._latest.clear()
        self._starts.append(Run(self.rows, self.sums.copy()))

    @property
    def whole(self) -> Run:
        return Run(self.rows, self.sums.copy())

    @property
    def latest_run(self) -> Run:
        return self._since(self._starts[-1]) if self._starts else self.whole

    def is_latest_run_of(self, name: str) -> bool:
        return bool(self._latest) and all(name in map(_name, row.cells) for row in self._latest)

    def run_with_sum(self, amounts: list[Amount]) -> Run | None:
        """The rows that these amounts are the total of."""
        runs = [*map(self._since, reversed(self._starts)), self.whole]
        return next((run for run in runs if run.rows and agrees(amounts, run)), None)

    def label(self, row: Row) -> tuple[int, RowLabel] | None:
        """The surest one, with its column."""
        labels = [(index, label_of(row.cells[index], self._headings)) for index in self._unsummed]
        found = [(index, label) for index, label in labels if label]
        return min(found, key=lambda pair: pair[1].kind.value, default=None)

    def labels_among(self, rows: list[Row]) -> set[str]:
        """The cells that may call their row a total."""
        cells = set().union(*[row.cells for row in rows])
        # Without their digits, most cells are the same, and are searched once.
        words = set("\n".join(cells).encode().translate(None, b"0123456789").split())
        if not MAY_BE_LABELLED.search(b" ".join(words).decode().casefold()):
            return set()
        likely = (cell for cell in cells if MAY_BE_LABELLED.search(cell.casefold()))
        return {cell for cell in likely if label_of(cell, self._headings) or stands_for_all(cell)}

    def missing(self, row: Row) -> int:
        """How many of the usual cells it lacks."""
        return sum(stands_for_all(row.cells[index]) for index in self.usual)

    def texts(self, row: Row) -> int:
        """How many of its cells name something."""
        return sum(index in self._grouped or not is_number(row, index) for index in self._filled_in(row))

    def has_a_gap(self, row: Row) -> bool:
        return any(not row.cells[index] for index in self.usual or self._unsummed[:1])

    def is_unlabelled(self, row: Row) -> bool:
        leading = (self.usual or self._unsummed)[:1]
        return any(not row.cells[index] for index in leading) and not self.texts(row)

    def adds_up_without_a_word(self, row: Row, amounts: list[Amount]) -> bool:
        """Whether it lacks half of the usual cells, and holds the very sum of the rows above."""
        values = [amount.value or 0 for amount in amounts]
        runs = [run for run in (self.latest_run, self.whole) if run.sums == values and any(values)]
        is_a_sum = any(map(self._is_telling, runs))
        if not (is_a_sum and self.usual) or self._has_its_own_date_or_number(row):
            return False
        # A subtotal names its group first. A row that names something only further right is a detail.
        is_a_detail = not row.cells[self.usual[0]]
        return self.missing(row) >= max(self.texts(row) + is_a_detail, 1)

    def judge_labelled(self, row: Row, amounts: list[Amount], column: int, label: RowLabel) -> Verdict:
        missing, texts = self.missing(row), self.texts(row)
        # As much is said of it as of any sale: a date and a region, say, beside the word.
        is_like_data = not missing and texts > 2
        if label.kind is Kind.STATISTIC:
            return Verdict.DATA if texts > 1 else Verdict.TOTAL if missing else Verdict.TOTAL_IF_LAST
        if is_like_data and label.kind is Kind.NAMED:
            return Verdict.DATA
        run = self.run_with_sum(amounts)
        if label.kind is Kind.NET_OR_GROSS:
            return Verdict.TOTAL if run and run.rows > 1 and texts == 1 else Verdict.DATA
        if label.kind is Kind.SURE:
            return Verdict.DATA if is_like_data and not run and label.name else Verdict.TOTAL
        if label.kind is Kind.BARE:
            if is_like_data:
                return Verdict.TOTAL if self._is_telling(run) else Verdict.DATA
            return Verdict.TOTAL if run or missing or self.has_totals else Verdict.TOTAL_IF_LAST
        if self._is_a_group(label.name, column if texts > 1 or not missing else None):
            return Verdict.TOTAL
        if self._is_telling(run):
            # A name has capitals, and "Total ventes nettes" has not.
            has_small_words = any(word.islower() for word in row.cells[column].split()[1:])
            is_alone = missing and texts == 1
            return Verdict.TOTAL if is_alone or (has_small_words and texts == 1) else Verdict.DOUBTFUL
        return Verdict.DOUBTFUL if missing > 1 and texts == 1 else Verdict.DATA

    def judge_unlabelled(self, row: Row, amounts: list[Amount]) -> Verdict:
        is_a_formula = any("=SUM(" in cell or "=SUBTOTAL(" in cell for cell in row.cells)
        run = self.run_with_sum(amounts) if self.usual else None
        return Verdict.TOTAL if is_a_formula or self._is_telling(run) else Verdict.DATA_IF_NOT_LAST

    def judge_last_unlabelled(self, row: Row, amounts: list[Amount], *, is_set_off: bool) -> Verdict:
        if self.rows > 1 and agrees(amounts, self.whole):
            return Verdict.TOTAL
        is_large = self.could_come_to(amounts)
        if is_large and self.rows and (is_set_off or self.missing(row) > 1):
            return Verdict.TOTAL
        return Verdict.DOUBTFUL if is_large and self.usual else Verdict.DATA

    def could_come_to(self, amounts: list[Amount]) -> bool:
        """Whether they are large enough for a total, if an outdated one."""
        pairs = zip(amounts, self.sums, strict=True)
        return any(value and total and value / total > 0.5 for (value, *_), total in pairs)

    def is_twice(self, amounts: list[Amount]) -> bool:
        """As when a total is among the rows. Among a few rows, that is often chance."""
        doubled = [2 * (amount.value or 0) for amount in amounts]
        return self.rows > 3 and any(doubled) and doubled == self.sums

    def _has_its_own_date_or_number(self, row: Row) -> bool:
        """A subtotal repeats the date of its rows, or has none."""
        pairs = [(row.cells[index], self.last.cells[index]) for index in self.usual] if self.last else []
        return any(own != above and _DIGITS.sub("0", own) == _DIGITS.sub("0", above) for own, above in pairs)

    def _is_a_group(self, name: str, column: int | None) -> bool:
        """Whether rows above have this name, in that column or in any."""
        columns = self._unsummed if column is None else [column]
        last = self.last.cells if self.last else []
        is_in_last = any(_name(last[index]) == name for index in columns if index < len(last))
        return is_in_last or any((index, name) in self._names for index in columns)

    def _is_telling(self, run: Run | None) -> bool:
        """A row that equals the one above is chance, except in a table that has shown totals."""
        return run is not None and (run.rows > 1 or self.has_totals)

    def _filled_in(self, row: Row) -> list[int]:
        return [index for index in self._unsummed if not stands_for_all(row.cells[index])]

    def _learn(self, row: Row) -> None:
        filled = self._filled_in(row)
        self._sampled += 1
        self._filled.update(filled)
        self._names.update((index, _name(row.cells[index])) for index in filled)
        self.usual = [index for index in self._unsummed if 2 * self._filled[index] > self._sampled]

    def _since(self, start: Run) -> Run:
        return Run(
            self.rows - start.rows, [now - then for now, then in zip(self.sums, start.sums, strict=True)]
        )


def agrees(amounts: list[Amount], run: Run) -> bool:
    """In most of its columns, since one may hold an average. Zeros prove nothing."""
    pairs = [(amount.value, total) for amount, total in zip(amounts, run.sums, strict=True) if amount.value]
    equal = sum(abs(value - total) <= abs(total) * _ROUNDING for value, total in pairs)
    return equal > 0 and 2 * equal >= len(pairs)


def is_number(row: Row, column: int) -> bool:
    return column in row.formats or read_amount(row.cells[column], None).is_a_number


def _name(cell: str) -> str:
    return " ".join(words_of(cell))
