"""Putting each row of data into its groups."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.body import Body
from briefd.sources.parsing.tables.total_rows import Entry
from briefd.sources.parsing.tables.totals import MOST_GROUPS, Group, Grouping, Totals

# Rows are first added up by the very text of their cells, which is quick.
_MOST_WAITING = 50_000


class Grouper:
    def __init__(self, body: Body, totals: Totals, filled_down: frozenset[int]) -> None:
        """In the positions `filled_down`, an empty cell has the value above it."""
        self._body, self._totals, self._filled_down = body, totals, filled_down
        self._waiting: dict[tuple[str, ...], Group] = {}
        self._outlines = [_Outline() for _ in body.grouped]
        self._last: tuple[str, ...] = ("",) * len(body.grouped)
        self._is_outline_possible = bool(body.grouped)

    def add(self, entries: list[Entry]) -> None:
        rows, grid = [row for row, _ in entries], self._body.header.grid
        columns = [grid.shown_in(rows, column) for column in self._body.grouped]
        labelled = zip(*columns, strict=True) if columns else [()] * len(rows)
        by_labels = defaultdict(list)
        for (row, amounts), own in zip(entries, labelled, strict=True):
            if self._is_outline_possible:
                self._watch_outlines(own)
            self._last = tuple(self._filled(row, own)) if "" in own else own
            by_labels[self._last].append(amounts)
        for labels, members in by_labels.items():
            group = self._waiting.get(labels)
            if group is None:
                group = self._waiting[labels] = Group(labels, 0, [Decimal(0)] * len(members[0]))
            group.rows += len(members)
            for position in range(len(group.sums)):
                group.sums[position] += sum([amounts[position].value or 0 for amounts in members])
        if len(self._waiting) >= _MOST_WAITING:
            self.flush()

    def flush(self) -> None:
        for grouping in list(self._totals.groups):
            for labels, group in self._waiting.items():
                own = tuple([labels[position] for position in grouping])
                self._totals.add(grouping, Group(own, group.rows, group.sums))
        self._waiting.clear()

    @property
    def outlined(self) -> frozenset[int]:
        """The positions of the columns that name each group only on its first row, as merged cells are saved."""
        return frozenset(position for position, outline in enumerate(self._outlines) if outline.is_one)

    def _watch_outlines(self, labels: tuple[str, ...]) -> None:
        for position, outline in enumerate(self._outlines):
            outline.add(
                labels[position], is_in_a_new_part=any(labels[:position]) and self._is_nested(position)
            )
        self._is_outline_possible = any(outline.is_possible for outline in self._outlines)

    def _is_nested(self, position: int) -> bool:
        return any(outline.is_possible for outline in self._outlines[:position])

    def _filled(self, row: Row, labels: tuple[str, ...]) -> Iterator[str]:
        """An empty cell may belong to a heading above it, or to a merged cell."""
        grid, heading = self._body.header.grid, self._body.heading
        for position, (label, column) in enumerate(zip(labels, self._body.grouped, strict=True)):
            last = self._last[position]
            headed = grid.shown(heading, column) if heading else ""
            if label:
                yield label
            elif heading and headed and (heading.number == row.number - 1 or headed == last):
                yield headed
            elif grid.is_merged_up(row, column):
                self._outlines[position].is_possible = False
                yield last
            else:
                yield last if position in self._filled_down else ""


class _Outline:
    """Watches whether a column's values never repeat, and are mostly followed by empty cells."""

    def __init__(self) -> None:
        self.is_possible = True
        self._seen: set[str] = set()
        self._values = self._followed = 0
        self._last = ""

    def add(self, label: str, *, is_in_a_new_part: bool) -> None:
        if is_in_a_new_part:
            self._seen.clear()
        if label in self._seen or not (label or self._values) or self._values > MOST_GROUPS:
            self.is_possible = False
        if label and self.is_possible:
            self._seen.add(label)
            self._values += 1
        self._followed += bool(self._last and not label)
        self._last = label

    @property
    def is_one(self) -> bool:
        return self.is_possible and self._followed > 1 and 2 * self._followed >= self._values


def groupings(count: int, currency_position: int | None) -> list[Grouping]:
    """All rows, each column, and all columns together. Each also by currency, in case there are several."""
    singles = [(position,) for position in range(count)]
    others = [position for position in range(count) if position != currency_position]
    by_currency = [] if currency_position is None else [(other, currency_position) for other in others]
    combined = (*others, *([] if currency_position is None else [currency_position]))
    return list(dict.fromkeys([(), *singles, *by_currency, combined]))
