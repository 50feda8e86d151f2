"""Adding up the totals of a source's files."""

from dataclasses import replace

from briefd.core.text import counted
from briefd.net.document import Unreadable
from briefd.sources.parsing.tables.currencies import are_one_currency, takes_the_rows_currency
from briefd.sources.parsing.tables.header import listed
from briefd.sources.parsing.tables.totals import Measure, Totals

_MOST_NAMED = 30
_MOST_REMARKS = 20


def joined(parts: list[Totals]) -> Totals:
    currencies = list(dict.fromkeys(currency for part in parts for currency in part.currencies))
    if not are_one_currency(currencies):
        raise Unreadable(
            f"its column of currencies has {listed(currencies)}, which cannot be added together. "
            "Add that column to group_by, to get the totals of each."
        )
    first = parts[0]
    measures = [_measure(parts, position, currencies) for position in range(len(first.measures))]
    if len(parts) == 1:
        return replace(first, measures=measures)
    totals = replace(
        first,
        measures=measures,
        groups={grouping: {} for grouping in first.groups if all(grouping in part.groups for part in parts)},
        currencies=currencies,
        title=_title(parts),
        remarks=_capped([f"{part.title}: {remark}" for part in parts for remark in part.remarks]),
        doubts=_capped(
            _copies(parts) + [f"{part.title}: {doubt}" for part in parts for doubt in part.doubts]
        ),
        garbled=sum(part.garbled for part in parts),
    )
    for part in parts:
        for grouping, groups in part.groups.items():
            for group in groups.values():
                totals.add(grouping, group)
    return totals


def _measure(parts: list[Totals], position: int, currencies: list[str]) -> Measure:
    name = parts[0].measures[position].name
    units = {part.measures[position].unit: part.title for part in parts if part.measures[position].unit}
    if not are_one_currency(units):
        where = ", ".join(f"{unit} in {title}" for unit, title in units.items())
        raise Unreadable(
            f'column "{name}" mixes currencies: {where}. Give each currency a source of its own.'
        )
    of_rows = currencies[0][:12] if currencies and takes_the_rows_currency(name) else ""
    return Measure(name, next(iter(units), of_rows), sum(part.measures[position].empty for part in parts))


def _title(parts: list[Totals]) -> str:
    named = [f"{part.title} ({counted(part.whole.rows, 'row')})" for part in parts[:_MOST_NAMED]]
    more = f" and {len(parts) - len(named):,} more" if len(parts) > len(named) else ""
    return f"{len(parts):,} files together: {', '.join(named)}{more}"


def _copies(parts: list[Totals]) -> list[str]:
    doubts, titles = [], dict[str, str]()
    for part in parts:
        twin = titles.setdefault(part.content, part.title)
        if twin != part.title and part.whole.rows:
            doubts.append(f"{part.title} is a copy of {twin}, and both were counted.")
    return doubts


def _capped(remarks: list[str]) -> list[str]:
    more = len(remarks) - _MOST_REMARKS
    return [*remarks[:_MOST_REMARKS], f"{more:,} more notes are not shown."] if more > 0 else remarks
