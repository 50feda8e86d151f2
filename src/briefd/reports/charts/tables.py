"""The tables that a run can draw, and the chart that a request makes of one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from unicodedata import normalize

from briefd.core.items import Item
from briefd.core.language_words import wording
from briefd.core.secrets import mask
from briefd.core.tables import UNIT_IN_HEADING, Column, DataTable
from briefd.core.text import counted, one_line
from briefd.reports.charts.calendar_order import calendar_order
from briefd.reports.charts.chart import Chart, Series
from briefd.reports.charts.drawing import with_rows
from briefd.reports.charts.request import QUOTES, BadChart, Request
from briefd.reports.charts.sequences import are_periods, positions_of
from briefd.reports.charts.shapes import LOOKS
from briefd.reports.layout import guessed_language

MOST_ROWS = 1000
_MOST_TABLES_NAMED = 20
_MOST_COLUMNS_NAMED = 30
_LONGEST_NAME = 80
_LONGEST_LABEL = 300
# Two people may share a name. With fewer distinct labels than this, the rows are a list that wants adding up.
_LEAST_DISTINCT = 0.8
_TYPES = {"bar": False, "column": False, "柱": False, "条形": False, "line": True, "折线": True}
_SEPARATOR = re.compile(r"([,;，、]| and )")


class Tables:
    def __init__(self, items: Iterable[Item]) -> None:
        self._by_name: dict[str, DataTable] = {}
        self._taken: set[str] = set()
        for item in items:
            for table in filter(_can_be_drawn, item.tables):
                self._by_name[self._free_name(table, item)] = table

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def listed(self) -> list[str]:
        """A line for each, as the model is told of them."""
        lines = [
            f'"{name}", {counted(len(table.columns[0].cells), "row")}. '
            f"Labels: {_named(_label_columns(table))}. Numbers: {_named(_number_columns(table))}."
            for name, table in list(self._by_name.items())[:_MOST_TABLES_NAMED]
        ]
        more = len(self._by_name) - len(lines)
        return [*lines, f"And {counted(more, 'more table')}."] if more else lines

    def chart(self, request: Request, language: str | None) -> Chart:
        table = self._table(request)
        xs = _x_columns(table, request)
        ys = _y_columns(table, request, xs)
        rows = zip(*(column.cells for column in xs), strict=True)
        # A secret that the drawing breaks over two lines could no longer be sealed.
        labels = [one_line(mask(" · ".join(filter(None, cells))), _LONGEST_LABEL) or "–" for cells in rows]
        x_name = " · ".join(_name(column.name) for column in xs)
        # A task may ask for its language in the instruction alone.
        language = language or guessed_language("".join([request.title, x_name, *(y.name for y in ys)]))
        series = [Series(_series_name(column, language), column.cells) for column in ys]
        chart = Chart(_is_line(request), request.title, x_name, labels, series, _name(ys[0].unit), language)
        _check_rows(chart)
        return _in_order(chart, table)

    def _free_name(self, table: DataTable, item: Item) -> str:
        """Tables of one name are told apart by their items."""
        own = _name(table.name) or "Table"
        names = [own, f"{own} ({_name(item.title or item.source)})", f"{own} ({len(self._taken) + 1})"]
        name = next((name for name in names if _key(name) not in self._taken), names[-1])
        self._taken.add(_key(name))
        return name

    def _called(self, given: str) -> list[DataTable]:
        """Models shorten a name, as "revenue and units by region" to "revenue by region"."""
        tables, words = self._by_name.items(), _words(given)
        exact = [table for name, table in tables if _key(name) == _key(given)]
        longer = [(_words(name), table) for name, table in tables if words and words <= _words(name)]
        return exact or [table for own, table in longer if not any(other < own for other, _ in longer)]

    def _table(self, request: Request) -> DataTable:
        tables = self._by_name
        if request.table:
            fitting = self._called(request.table)
        else:
            wanted = list(filter(None, [request.x, request.y]))
            fitting = [
                table
                for table in tables.values()
                if len(tables) == 1 or all(_find(names, table.columns) for names in wanted)
            ]
        if len(fitting) == 1:
            return fitting[0]
        fault = f"There is no table “{_name(request.table)}”." if request.table else "It names no table."
        raise BadChart(f"{fault} The tables are: {' '.join(self.listed())}")


def _can_be_drawn(table: DataTable) -> bool:
    return len(table.columns) > 1 and bool(_number_columns(table))


def _number_columns(table: DataTable) -> list[Column]:
    return [column for column in table.columns if column.is_number and any(column.cells)]


def _label_columns(table: DataTable) -> list[Column]:
    """Where all are numbers, the first is such as a year."""
    return [column for column in table.columns if not column.is_number] or table.columns[:1]


def _x_columns(table: DataTable, request: Request) -> list[Column]:
    choices = _label_columns(table)
    found = _find(request.x, table.columns) if request.x else choices
    if found and (request.x or len(found) == 1):
        return found
    raise BadChart(f"{_fault('x', request.x)} For x, choose from: {_named(choices)}.")


def _y_columns(table: DataTable, request: Request, xs: list[Column]) -> list[Column]:
    choices = [column for column in _number_columns(table) if column not in xs]
    found = _find(request.y, choices) if request.y else choices
    if not found or not (request.y or len(found) == 1):
        raise BadChart(f"{_fault('y', request.y)} For y, choose from these numbers: {_named(choices)}.")
    if len(found) > len(LOOKS):
        raise BadChart(f"It has {len(found)} columns in y. Choose at most {len(LOOKS)}.")
    if len({column.unit for column in found}) > 1:
        raise BadChart(f"One axis cannot show {_named(found)}. Give each unit a chart of its own.")
    return found


def _series_name(column: Column, language: str | None) -> str:
    if not column.relation:
        return _name(column.name)
    own = column.name.removesuffix(f" {column.relation}")
    return wording(language).say(f"chart_{column.relation}", name=_name(own))


def _fault(key: str, given: str) -> str:
    return f"“{_name(given)}” is no column that {key} can take." if given else f"It has no {key}."


def _find(names: str, columns: Sequence[Column]) -> list[Column] | None:
    """None unless every name is a column's. A name may itself hold a comma, so the longest is tried first."""
    if len(_SEPARATOR.findall(names)) > _MOST_COLUMNS_NAMED:
        return None
    by_key, pieces = _by_key(columns), _SEPARATOR.split(names)
    found: list[Column] = []
    while pieces:
        keys = ((end, _key("".join(pieces[:end]))) for end in range(len(pieces), 0, -2))
        end, key = next(((end, key) for end, key in keys if key in by_key), (1, _key(pieces[0])))
        if key and key not in by_key:
            return None
        if key and by_key[key] not in found:
            found.append(by_key[key])
        pieces = pieces[end + 1 :]
    return found


def _by_key(columns: Sequence[Column]) -> dict[str, Column]:
    """A unit may be added to a name, or left off, unless two columns would then have one name."""
    bare = [_key(UNIT_IN_HEADING.sub("", column.name)) for column in columns]
    uses = Counter(bare)
    by_key = {key: column for key, column in zip(bare, columns, strict=True) if key and uses[key] == 1}
    by_key |= {_key(f"{_name(column.name)} ({column.unit})"): column for column in columns if column.unit}
    for column in reversed(columns):
        by_key |= {_key(_name(column.name)): column, _key(column.name): column}
    return by_key


def _is_line(request: Request) -> bool:
    kind = request.type.lower() or "bar"
    meant = {is_line for word, is_line in _TYPES.items() if word in kind}
    if len(meant) != 1 or "stack" in kind:
        raise BadChart(f"There is no type “{_name(request.type)}”. Choose bar or line.")
    return meant.pop()


def _check_rows(chart: Chart) -> None:
    rows = len(chart.labels)
    if rows > MOST_ROWS:
        raise BadChart(f"Its table has {rows:,} rows, and a chart takes {MOST_ROWS:,}. Choose another table.")
    if len(set(chart.labels)) < rows * _LEAST_DISTINCT:
        raise BadChart(
            f"Many rows have the same “{chart.x_name}”, and a chart adds nothing up. "
            "For x, give one or several columns that tell the rows apart."
        )


def _in_order(chart: Chart, table: DataTable) -> Chart:
    """Time runs from left to right. Periods such as "March" leave doubt, so only a ranking of them is undone."""
    positions, is_of_time = positions_of(chart.labels), are_periods(chart.labels)
    if positions and (chart.is_line or is_of_time):
        return with_rows(chart, sorted(range(len(positions)), key=positions.__getitem__))
    if not any(map(_is_ranked, _number_columns(table))):
        return chart
    # A line through any other ranking would show a decline that is none.
    return with_rows(chart, calendar_order(chart.labels)) if is_of_time else replace(chart, is_line=False)


def _is_ranked(column: Column) -> bool:
    values = [Decimal(cell) for cell in column.cells if cell]
    return len(values) > 1 and values == sorted(values, reverse=True)


def _named(columns: Sequence[Column]) -> str:
    names = [
        f'"{_name(column.name)}"' + (f" ({_name(column.unit)})" if column.unit else "")
        for column in columns[:_MOST_COLUMNS_NAMED]
    ]
    more = len(columns) - len(names)
    return ", ".join([*names, f"and {more} more"] if more else names) or "none"


def _name(text: str) -> str:
    return one_line(text, _LONGEST_NAME)


def _key(name: str) -> str:
    """Whatever its case, its spacing and its quotation marks."""
    ignored = f"{QUOTES}[]_"
    return "".join(each for each in normalize("NFKC", one_line(name)).casefold() if each not in ignored)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))
