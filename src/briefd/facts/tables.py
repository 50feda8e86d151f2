"""A table's cells, and the totals that code can work out from them."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import fsum
from operator import mul

from briefd.facts.scanning import figures_in

PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")
_SEPARATORS = "\t|;,"
_TOTAL_ROW = re.compile(r"(?:grand |sub)?totals?:?|sum|all|合计|总计|小计", re.IGNORECASE)
_RULE = re.compile(r"[-=+|: ]*")
_MONTH = re.compile(r"\d{4}-\d\d(?=-\d\d)")
_QUANTITY = re.compile("quantity|qty|units|sold|数量|销量", re.IGNORECASE)
_PRICE = re.compile("price|单价|价格", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?!\d)")
_DECIMAL_POINT = re.compile(r"\d\.\d\d?%|\d,\d{3}\.\d")
_MOST_GROUPS = 200
_MOST_GROUP_COLUMNS = 8
_LONGEST_ROW = 100_000


@dataclass(frozen=True)
class Total:
    value: float
    description: str
    # The total that it is a part of.
    whole: float
    # The cell that its rows have in common, in lower case.
    group: str = ""
    # Every group of the same column.
    rivals: Collection[str] = ()
    is_mean: bool = False

    @property
    def share(self) -> float:
        return 100 * self.value / self.whole if self.whole else 0


def separator_of(lines: list[str]) -> str | None:
    """The character that cuts most lines into the same number of cells. None stands for spaces."""
    sample = [line for line in lines[:50] if line.strip()]
    is_a_list = 2 * sum(line.startswith("- ") for line in sample) > len(sample)
    for separator in "" if is_a_list else _SEPARATORS:
        widths = Counter(len(cells_of(line, separator)) for line in sample)
        rows = max((count for width, count in widths.items() if width > 1), default=0)
        # The commas of "1,200 visits" cut no cells.
        has_heading = any(re.search(r"\D,\S|\S,\D", line) for line in sample[:5])
        if 2 * rows > len(sample) and (separator != "," or has_heading):
            return separator
    return None


def has_decimal_commas(lines: list[str], separator: str | None) -> bool:
    return separator == ";" and any(_DECIMAL_COMMA.search(line) for line in lines[:50])


def has_decimal_points(lines: list[str]) -> bool:
    """Whatever language its labels are in."""
    sample = "\n".join(lines[:50])
    return bool(_DECIMAL_POINT.search(sample)) and not _DECIMAL_COMMA.search(sample)


def cells_of(line: str, separator: str | None) -> list[str]:
    if separator == "|":
        return [cell.strip() for cell in line.strip().strip("|").split("|")]
    if separator and '"' in line and len(line) < _LONGEST_ROW:
        return next(csv.reader([line.replace("\0", "")], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def sheets_of(text: str) -> Iterator[list[str]]:
    """The lines of each table in a text: each sheet of a workbook, or each table of a document."""
    for sheet in re.split(r"(?m)^(?=## )", text):
        for _, lines in groupby(sheet.splitlines(), key=lambda line: line.startswith("|")):
            yield list(lines)


def totals_of(text: str) -> Iterator[Total]:
    for lines in sheets_of(text):
        separator = separator_of(lines)
        rows = [
            cells_of(line, separator) for line in lines if not _RULE.fullmatch(line) and line[:3] != "## "
        ]
        if len(rows) < 2:
            continue
        width = Counter(map(len, rows)).most_common(1)[0][0]
        rows = [row for row in rows if len(row) == width and row and not _TOTAL_ROW.fullmatch(row[0].strip())]
        if len(rows) > 1:
            yield from _totals_of_rows(rows, has_decimal_commas(lines, separator))


def _totals_of_rows(rows: list[list[str]], has_decimal_comma: bool) -> Iterator[Total]:
    names = [f"column {number}" for number in range(1, len(rows[0]) + 1)]
    has_heading = all(_amount(cell, False) is None or re.fullmatch(r"20\d\d", cell) for cell in rows[0])
    if has_heading:
        names, rows = [cell.strip() for cell in rows[0]], rows[1:]
    columns = list(zip(names, zip(*rows, strict=True), strict=True))
    amounts = {name: found for name, cells in columns if (found := _amounts(cells, has_decimal_comma))}
    amounts |= _takings(amounts)
    wholes = {name: fsum(column) for name, column in amounts.items()}
    yield Total(len(rows), f"The table has {len(rows):,} rows", len(rows))
    for name, whole in wholes.items():
        yield Total(whole, f"The total of {name} over {len(rows):,} rows is {spelled(whole)}", whole)
        mean = whole / len(rows)
        yield Total(mean, f"The mean of {name} is {spelled(mean)}", whole, is_mean=True)
    labels = [(name, cells) for name, cells in columns if name not in amounts or "year" in name.lower()]
    for by, cells in labels[:_MOST_GROUP_COLUMNS]:
        groups = _groups(cells)
        if groups:
            yield Total(len(groups), f"The table has {len(groups)} different values of {by}", len(groups))
        rivals = [label.lower() for label in groups]
        for label, members in groups.items():
            where, group = f"where {by} is {label}", label.lower()
            yield Total(
                len(members), f"The table has {len(members):,} rows {where}", len(rows), group, rivals
            )
            for name, column in amounts.items():
                total = fsum(map(column.__getitem__, members))
                yield Total(
                    total, f"The total of {name} {where} is {spelled(total)}", wholes[name], group, rivals
                )
                mean = total / len(members)
                yield Total(
                    mean, f"The mean of {name} {where} is {spelled(mean)}", total, group, is_mean=True
                )


def _takings(amounts: dict[str, list[float]]) -> dict[str, list[float]]:
    """A table of sales often leaves quantity times price to its reader."""
    quantity = next(filter(_QUANTITY.search, amounts), None)
    price = next(filter(_PRICE.search, amounts), None)
    if not quantity or not price or quantity == price:
        return {}
    return {f"{quantity} × {price}": list(map(mul, amounts[quantity], amounts[price]))}


def _groups(cells: tuple[str, ...]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for number, cell in enumerate(cells):
        groups[cell.strip()].append(number)
    groups.pop("", None)
    months: dict[str, list[int]] = defaultdict(list)
    for label, members in groups.items():
        if month := _MONTH.match(label):
            months[month[0]] += members
    return (groups if len(groups) <= _MOST_GROUPS else {}) | (months if len(months) > 1 else {})


def _amounts(cells: tuple[str, ...], has_decimal_comma: bool) -> list[float]:
    """Empty unless the column mostly holds numbers."""
    sample = [_amount(cell, has_decimal_comma) for cell in cells[:50] if cell.strip()]
    if 2 * sample.count(None) > len(sample):
        return []
    amounts = {cell: _amount(cell, has_decimal_comma) or 0 for cell in set(cells)}
    return list(map(amounts.__getitem__, cells)) if any(amounts.values()) else []


def _amount(cell: str, has_decimal_comma: bool) -> float | None:
    if not has_decimal_comma and PLAIN_NUMBER.fullmatch(cell):
        return float(cell)
    return _written_amount(cell.strip(), has_decimal_comma) if len(cell) < 40 else None


@lru_cache(maxsize=1000)
def _written_amount(cell: str, has_decimal_comma: bool) -> float | None:
    """The value of a cell such as "$1,200.50", "(300)" or "12 kg"."""
    if not re.match(r"[-+−(]?(?:[A-Z]{3} |[$€£¥￥] ?)?-?\d", cell):
        return None
    figures = figures_in(cell, has_decimal_comma and not re.search(r"\.(?!\d{3}(?!\d))", cell))
    if len(figures) != 1 or figures[0].value is None:
        return None
    return -figures[0].value if re.match(r"[^\d]*[-−(]", cell) else figures[0].value


def spelled(value: float) -> str:
    decimals = 2 if abs(value) >= 1 else 4
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
