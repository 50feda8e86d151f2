"""What is said of the rows that were not plain data. A doubt is for the owner and the readers too."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from briefd.core.text import counted, one_line
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.figures import spelled
from briefd.sources.parsing.tables.grids import Grid

_MOST_OF_A_KIND = 3


class _Sentences:
    """Of each kind the first few, and how many more there are."""

    def __init__(self) -> None:
        self._said: dict[str, list[str]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, kind: str, sentence: str) -> None:
        self._counts[kind] += 1
        said = self._said.setdefault(kind, [])
        if len(said) < _MOST_OF_A_KIND:
            said.append(sentence)

    def __iter__(self) -> Iterator[str]:
        for kind, said in self._said.items():
            yield from dict.fromkeys(said)
            if more := self._counts[kind] - len(said):
                yield f"{more:,} more {kind}."


class Remarks:
    def __init__(self, grid: Grid) -> None:
        self._left_out = 0
        self._last_left_out = ""
        self._grid = grid
        self._notes = _Sentences()
        self.doubts = _Sentences()

    def left_out(self, row: Row) -> None:
        self._left_out += 1
        self._last_left_out = self._named(row)

    def below_the_total(self, row: Row) -> None:
        self.doubts.add(
            "rows below a total were counted",
            f"Counted as data, although below the file's last total: the rows from {self._named(row)}.",
        )

    def second_table(self, header: Row) -> None:
        self.doubts.add(
            "tables were added in",
            f"A second table begins below a total, in {self._grid.place(header)}, and was added to the first.",
        )

    def disagrees(self, row: Row, column: str, stated: Decimal, total: Decimal, *, is_slight: bool) -> None:
        """It is slight if rounding explains it, or if the row's other columns agree."""
        (self._notes if is_slight else self.doubts).add(
            "totals in the file disagree with their rows",
            f"The file's own total of {column} in {self._named(row)} is {spelled(stated)}, which disagrees with "
            f"its rows: they add up to {spelled(total)}. The figures are those of the rows.",
        )

    def doubtful(self, row: Row) -> None:
        self.doubts.add(
            "rows that could be totals were counted as data",
            f"Counted as data, although it could be a total: {self._named(row)}.",
        )

    def below_the_table(self, row: Row) -> None:
        self._notes.add(
            "notes below the table were not counted",
            f"Not counted, as a note below the table: {self._named(row)}.",
        )

    def notes(self) -> list[str]:
        notes = list(self._notes)
        if self._left_out:
            rows, which = counted(self._left_out, "row"), "up to" if self._left_out > 1 else "namely"
            notes.append(f"Left out: {rows} of the file's own totals, {which} {self._last_left_out}.")
        return notes

    def _named(self, row: Row) -> str:
        first = next(column for column, cell in enumerate(row.cells) if cell)
        return f'{self._grid.place(row)} ("{one_line(self._grid.shown(row, first), 60)}")'
