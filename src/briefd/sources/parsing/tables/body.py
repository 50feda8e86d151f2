"""The rows of data below a header, without the totals, notes and repeated headers among them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from briefd.core.batches import batches
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.amounts import Amount, Fault
from briefd.sources.parsing.tables.columns import NumberColumn
from briefd.sources.parsing.tables.currencies import is_currency
from briefd.sources.parsing.tables.grids import TextGrid
from briefd.sources.parsing.tables.header import Header, header_in
from briefd.sources.parsing.tables.labels import (
    Kind,
    belongs_to_a_foot,
    heads_a_summary,
    reads_like_a_note,
    stands_for_all,
)
from briefd.sources.parsing.tables.remarks import Remarks
from briefd.sources.parsing.tables.shapes import refuse_a_cut_row, refuse_a_shifted_row
from briefd.sources.parsing.tables.total_rows import Above, Entry, Run, Verdict, agrees

_BATCH = 100
# More rows than these in a row are no foot of a table.
_MOST_HELD = 50
# Beyond this, a workbook's total has the noise of binary fractions.
_NOISE = Decimal("1e-12")
_IF_DATA_FOLLOWS: dict[Verdict | None, Verdict] = {
    Verdict.TOTAL: Verdict.TOTAL,
    Verdict.TOTAL_IF_LAST: Verdict.DOUBTFUL,
}


class _Held(NamedTuple):
    """A row that is data if more data follows. At the foot, one without a verdict is a note."""

    row: Row
    amounts: list[Amount]
    verdict: Verdict | None
    is_set_off: bool


class Body:
    def __init__(self, header: Header, columns: list[NumberColumn], grouped: Sequence[int] = ()) -> None:
        self.header, self.columns, self.grouped = header, columns, list(grouped)
        self.remarks = Remarks(header.grid)
        self.above = Above(header, [column.index for column in columns], self.grouped)
        # The last row without amounts that was no data. A merged cell may start in it.
        self.heading: Row | None = None
        self._held: list[_Held] = []
        self._at_the_top: _Held | None = None
        self._is_after_total = False
        self._has_the_total_of_all = False
        self._ends: list[Entry] = []
        self._below_the_last_total: Row | None = None
        self._labels: set[str] = set()

    def batches(self) -> Iterator[list[Entry]]:
        for entries in filter(None, self._batches()):
            self._ends = [self._ends[0] if self._ends else entries[0], entries[-1]]
            yield entries
        for row, amounts in self._ends:
            if self.above.is_twice(amounts) and self.above.texts(row) < 2 and not self.above.has_totals:
                self.remarks.doubtful(row)

    def _batches(self) -> Iterator[list[Entry]]:
        """Ordinary rows come many at a time. Any other is judged by all the rows above it, and comes alone."""
        above, previous = self.above, self.header.number
        ordinary: list[Entry] = []
        for row in self._rows():
            amounts = [column.read(row) for column in self.columns]
            is_set_off, previous = row.number > previous + 1, row.number
            is_ordinary = self._is_ordinary(row, amounts[0], is_set_off)
            if is_ordinary:
                ordinary.append((row, amounts))
                above.last = row
            if ordinary and (not is_ordinary or len(ordinary) == _BATCH or above.is_learning):
                above.add(ordinary)
                yield ordinary
                ordinary = []
            if not is_ordinary:
                yield from ([entry] for entry in self._sort(row, amounts, is_set_off))
        above.add(ordinary)
        yield ordinary
        yield from ([entry] for entry in self._foot())

    def _is_ordinary(self, row: Row, amount: Amount, is_set_off: bool) -> bool:
        if self._held or self._is_after_total or not self._labels.isdisjoint(row.cells):
            return False
        if not amount.is_a_number:
            return False
        if "" in row.cells and self.above.has_a_gap(row):
            return False
        return not (is_set_off and heads_a_summary(_first_filled(row)))

    def _below_the_header(self) -> Iterator[Row]:
        rows = self.header.rows_below()
        for batch in batches(rows, _BATCH):
            self._labels = self.above.labels_among(batch)
            yield from batch

    def _rows(self) -> Iterator[Row]:
        """Each has the header's length at least."""
        grid = self.header.grid
        is_text, row, has_short_rows, is_short = isinstance(grid, TextGrid), None, False, False
        for row in self._below_the_header():
            has_short_rows |= is_short and self.above.last is not None
            lacking = len(self.header.names) - len(row.cells)
            is_short = lacking > 0
            if is_text and lacking < 0:
                refuse_a_shifted_row(self.header, row, self.above.last)
            yield row._replace(cells=row.cells + [""] * lacking) if is_short else row
        if row and is_short and isinstance(grid, TextGrid) and not grid.ends_with_a_line_end:
            needed = [*(column.index for column in self.columns), *self.grouped]
            follows_data = self.above.last is not None and row.number - self.above.last.number <= 1
            if follows_data and not self._is_after_total:
                refuse_a_cut_row(self.header, row, needed if has_short_rows else None)

    def _sort(self, row: Row, amounts: list[Amount], is_set_off: bool) -> Iterator[Entry]:
        above = self.above
        has_text = any(amount.fault is Fault.NO_NUMBER for amount in amounts)
        has_numbers = any(amount.is_a_number for amount in amounts)
        if not has_numbers and self._is_a_header(row, has_text):
            yield from self._release()
            return
        labelled = above.label(row)
        if not (has_numbers or has_text) and self._is_a_note(row, is_set_off, bool(labelled)):
            self.heading = row
            return
        if has_numbers and self._goes_on_from_the_total(row, bool(labelled)):
            is_a_total = labelled and labelled[1].kind in (Kind.SURE, Kind.BARE)
            yield from self._hold(_Held(row, amounts, Verdict.TOTAL if is_a_total else None, is_set_off))
            return
        if not above.rows and not self._at_the_top and self._is_for_all(row):
            self._at_the_top = _Held(row, amounts, Verdict.TOTAL_IF_IT_AGREES, is_set_off)
            return
        verdict = Verdict.DATA
        if labelled and labelled[1].kind is Kind.STATISTIC:
            verdict = above.judge_labelled(row, amounts, *labelled)
            if verdict is Verdict.TOTAL_IF_LAST and not self._is_after_total:
                yield from self._hold(_Held(row, amounts, None, is_set_off))
                return
            if verdict is not Verdict.DATA:
                self.remarks.left_out(row)
                return
        elif labelled:
            yield from self._release()
            verdict = above.judge_labelled(row, amounts, *labelled)
        elif above.is_unlabelled(row):
            yield from self._release()
            verdict = above.judge_unlabelled(row, amounts)
        elif not self._held and above.adds_up_without_a_word(row, amounts):
            verdict = Verdict.TOTAL
        if verdict is Verdict.DATA and self._may_be_a_note(row, is_set_off, has_numbers):
            yield from self._hold(_Held(row, amounts, None, is_set_off))
        elif verdict in (Verdict.TOTAL, Verdict.TOTAL_IF_LAST) and not above.rows and not self._at_the_top:
            self._at_the_top = _Held(row, amounts, verdict, is_set_off)
        elif verdict in (Verdict.TOTAL_IF_LAST, Verdict.DATA_IF_NOT_LAST):
            yield from self._hold(_Held(row, amounts, verdict, is_set_off))
        else:
            yield from self._release()
            yield from self._settle(row, amounts, verdict)

    def _settle(self, row: Row, amounts: list[Amount], verdict: Verdict) -> Iterator[Entry]:
        if self._is_after_total:
            self._below_the_last_total = row
        self._is_after_total = verdict is Verdict.TOTAL
        if verdict is Verdict.TOTAL:
            self._below_the_last_total = None
            self._leave_out(row, amounts)
            return
        if verdict is Verdict.DOUBTFUL and self.above.rows > 1 and self.above.could_come_to(amounts):
            self.remarks.doubtful(row)
        self.above.add([(row, amounts)])
        self.above.last = row
        yield row, amounts

    def _hold(self, held: _Held) -> Iterator[Entry]:
        self._held.append(held)
        if len(self._held) > _MOST_HELD:
            yield from self._release()

    def _release(self) -> Iterator[Entry]:
        held, self._held = self._held, []
        for row, amounts, verdict, _ in held:
            yield from self._settle(row, amounts, _IF_DATA_FOLLOWS.get(verdict, Verdict.DATA))

    def _foot(self) -> Iterator[Entry]:
        for row, amounts, verdict, is_set_off in self._held:
            if verdict in (None, Verdict.TOTAL):
                self.remarks.below_the_table(row)
            elif verdict is Verdict.TOTAL_IF_LAST:
                is_small = any(amount.value for amount in amounts) and not self.above.could_come_to(amounts)
                yield from self._settle(row, amounts, Verdict.DATA if is_small else Verdict.TOTAL)
            else:
                last = self.above.judge_last_unlabelled(row, amounts, is_set_off=is_set_off)
                yield from self._settle(row, amounts, last)
        if self._below_the_last_total:
            self.remarks.below_the_total(self._below_the_last_total)
        if self._at_the_top:
            row, amounts, verdict, _ = self._at_the_top
            if verdict is Verdict.TOTAL or agrees(amounts, self.above.whole):
                self._leave_out(row, amounts)
            else:
                is_doubtful = verdict is Verdict.TOTAL_IF_LAST
                yield from self._settle(row, amounts, Verdict.DOUBTFUL if is_doubtful else Verdict.DATA)

    def _leave_out(self, row: Row, amounts: list[Amount]) -> None:
        above, labelled = self.above, self.above.label(row)
        run = above.run_with_sum(amounts)
        self._has_the_total_of_all = agrees(amounts, above.whole)
        is_explained = run is not None
        if not run and not above.has_totals and above.is_twice(amounts):
            raise Unreadable(
                f"its rows add up to twice its own total in {self.header.grid.place(row)}, so there are subtotals "
                "among them, as in a pivot table. Export the rows without subtotals, or write Total beside each."
            )
        # "Total North" need not stand below its own rows, so no other rows are held against it.
        name = labelled[1].name if labelled and labelled[1].kind is Kind.NAMED else None
        if not run and (not name or above.is_latest_run_of(name)):
            run = min(above.whole, above.latest_run, key=lambda run: _distance(amounts, run))
        for position, (column, amount) in enumerate(zip(self.columns, amounts, strict=True)):
            if run and amount.value is not None:
                total = run.sums[position]
                if abs(amount.value - total) > max(abs(total), Decimal(1)) * _NOISE:
                    self.remarks.disagrees(row, column.name, amount.value, total, is_slight=is_explained)
        self.remarks.left_out(row)
        above.end_run()

    def _goes_on_from_the_total(self, row: Row, is_labelled: bool) -> bool:
        """As the tax does below a net total, and the gross total below that."""
        if not (self._is_after_total and self._has_the_total_of_all and self.above.texts(row) == 1):
            return False
        return belongs_to_a_foot(_first_filled(row)) or (is_labelled and bool(self._held))

    def _is_for_all(self, row: Row) -> bool:
        return not self.above.texts(row) and stands_for_all(_first_filled(row))

    def _is_a_header(self, row: Row, has_text: bool) -> bool:
        """Exports that were joined repeat it, perhaps in another order. Units may have a row below it."""
        if not has_text:
            return False
        units = [cell.strip("()[] ") for cell in row.cells if cell]
        has_no_group = all(stands_for_all(row.cells[index]) for index in self.grouped)
        names_nothing = has_no_group and self.above.texts(row) <= sum(map(is_currency, units))
        if not self.above.rows and names_nothing and any(map(is_currency, units)):
            return True
        again = header_in(self.header.grid, row)
        names = [self.header.names[index] for index in self.grouped]
        if not again.has([*(column.name for column in self.columns), *names]):
            return False
        if self._is_after_total:
            self.remarks.second_table(row)
        for column in self.columns:
            column.index, column.header = again.column(column.name), again
        self.grouped[:] = map(again.column, names)
        if again.names != self.header.names:
            self._held.clear()
            self.above.use(again, [column.index for column in self.columns], self.grouped)
        self.header = again
        return True

    def _is_a_note(self, row: Row, is_set_off: bool, is_labelled: bool) -> bool:
        """Of a row without amounts. Or else it is data with empty cells."""
        filled = [cell for cell in row.cells if cell.strip("-=_+ ")]
        if len(filled) > 1:
            return reads_like_a_note(filled[0]) and (is_set_off or bool(self.above.missing(row)))
        is_apart = is_set_off or self._is_after_total or is_labelled
        return not filled or is_apart or bool(self.above.missing(row)) or reads_like_a_note(filled[0])

    def _may_be_a_note(self, row: Row, is_set_off: bool, has_numbers: bool) -> bool:
        """Of a row with something in a summed column, such as "Prepared by:, Anna" or "Target:, 900"."""
        first = one_line(_first_filled(row))
        follows_a_note = bool(self._held) or (
            self.heading is not None and self.heading.number == row.number - 1
        )
        is_apart = is_set_off or self._is_after_total or follows_a_note
        missing = self.above.missing(row)
        if not self.above.rows or (not missing and self.above.texts(row) > 1 and has_numbers):
            return False
        if has_numbers:
            is_alone = self._is_after_total and missing and self.above.texts(row) == 1
            return bool(is_alone) or (is_apart and heads_a_summary(first))
        is_like_data = self.above.last is not None and reads_like_a_note(_first_filled(self.above.last))
        return reads_like_a_note(first) and (is_apart or (":" in first and not is_like_data))


def _first_filled(row: Row) -> str:
    return next(filter(None, row.cells))


def _distance(amounts: list[Amount], run: Run) -> Decimal:
    pairs = zip(amounts, run.sums, strict=True)
    distance = sum((abs(amount.value - total) for amount, total in pairs if amount.value), Decimal(0))
    return distance if run.rows else Decimal("Infinity")
