"""What the model should know of the rows that were not plain data."""

from decimal import Decimal

from briefd.core.text import counted, one_line
from briefd.sources.parsing.office.stored import Row
from briefd.sources.parsing.tables.figures import spelled
from briefd.sources.parsing.tables.grids import Grid

_MOST_OF_A_KIND = 3


class Remarks:
    def __init__(self, grid: Grid) -> None:
        self._left_out = 0
        self._last_left_out = ""
        self._grid = grid
        self._said: dict[str, list[str]] = {}
        self._counts: dict[str, int] = {}

    def left_out(self, row: Row) -> None:
        self._left_out += 1
        self._last_left_out = self._named(row)

    def below_the_total(self, row: Row) -> None:
        self._say(
            "rows below a total were counted",
            f"Counted as data, although below the file's last total: the rows from {self._named(row)}. "
            "Tell the reader.",
        )

    def disagrees(self, row: Row, column: str, stated: Decimal, total: Decimal) -> None:
        self._say(
            "totals in the file disagree with their rows",
            f"The file's own total of {column} in {self._named(row)} is {spelled(stated)}, which disagrees with "
            f"its rows: they add up to {spelled(total)}. The figures here are those of the rows. Tell the reader.",
        )

    def doubtful(self, row: Row) -> None:
        self._say(
            "rows that could be totals were counted as data",
            f"Counted as data, although it could be a total: {self._named(row)}. Tell the reader.",
        )

    def below_the_table(self, row: Row) -> None:
        self._say(
            "notes below the table were not counted",
            f"Not counted, as a note below the table: {self._named(row)}.",
        )

    def sentences(self) -> list[str]:
        sentences = []
        for kind, said in self._said.items():
            more = self._counts[kind] - len(said)
            sentences += [*said, f"{more:,} more {kind}."] if more else said
        if self._left_out:
            rows, which = counted(self._left_out, "row"), "up to" if self._left_out > 1 else "namely"
            sentences.append(f"Left out: {rows} of the file's own totals, {which} {self._last_left_out}.")
        return sentences

    def _say(self, kind: str, sentence: str) -> None:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        if self._counts[kind] <= _MOST_OF_A_KIND:
            self._said.setdefault(kind, []).append(sentence)

    def _named(self, row: Row) -> str:
        first = next(column for column, cell in enumerate(row.cells) if cell)
        return f'{self._grid.place(row)} ("{one_line(self._grid.shown(row, first), 60)}")'
