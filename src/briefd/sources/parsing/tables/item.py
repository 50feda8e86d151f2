"""One item from the totals of a source's files, and from those of the last report."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal, localcontext

from briefd.core.gaps import TotalsInDoubt
from briefd.core.items import Item, LeftOut, Version
from briefd.core.tables import Column, DataTable
from briefd.sources.parsing.found import Candidate, Found, Label
from briefd.sources.parsing.kinds import DocumentKind
from briefd.sources.parsing.marks import Marks
from briefd.sources.parsing.tables.amounts import EXACT
from briefd.sources.parsing.tables.comparing import Breakdown, Line, breakdowns, is_comparable, is_unchanged
from briefd.sources.parsing.tables.figures import rounded
from briefd.sources.parsing.tables.joining import joined
from briefd.sources.parsing.tables.totals import Group, Totals, totals_from_json
from briefd.sources.parsing.tables.wording import Style, describe, styles_of


@dataclass(frozen=True)
class LastReport:
    content: str
    day: date


def totals_item(
    parts: list[Totals], label: Label, name: str, key: str, last: LastReport | None, only_changes: bool
) -> Found:
    """`name` is the owner's for the source, and `key` that of its version."""
    with localcontext(EXACT):
        totals = joined(parts)
        before, comparison = _before(totals, last)
        told = breakdowns(totals, before)
        styles = styles_of(totals, before, told)
        text = describe(totals, before, comparison, told, styles)
        tables = [_table(breakdown, styles) for breakdown in told or [_all_rows(totals, before)]]
    item = Item(
        source=label.source,
        title=label.title,
        text=text,
        url=label.url,
        published=label.published.isoformat(timespec="seconds") if label.published else None,
        exact=True,
        links=[label.url] if label.url else [],
        version=key,
        tables=tables,
    )
    is_old = only_changes and before and is_unchanged(totals, before)
    return Found(
        documents=[Candidate(item, Marks(), LeftOut.UNCHANGED if is_old else None)],
        kind=DocumentKind.TABLE,
        garbled=totals.garbled,
        gaps=[TotalsInDoubt(name, totals.doubts[:3])] if totals.doubts and not is_old else [],
        # Totals that a report leaves out must not become what "the last report" said.
        versions=[] if is_old else [Version(key, totals.to_json(), needs_a_report=True)],
    )


def _before(totals: Totals, last: LastReport | None) -> tuple[Totals | None, str]:
    if last is None:
        return None, "There are no earlier totals to compare with."
    before = totals_from_json(last.content)
    if not is_comparable(totals, before):
        return None, f"The report of {last.day} had another currency or decimal mark, so nothing is compared."
    return before, f'"Before" is the report of {last.day}.'


def _all_rows(totals: Totals, before: Totals | None) -> Breakdown:
    return Breakdown(
        [], [Line(("All rows",), totals.whole, before.whole if before else None)], bool(before), 1
    )


def _table(breakdown: Breakdown, styles: list[Style]) -> DataTable:
    """A combination has one column of labels, as a chart needs."""
    lines, names = breakdown.lines, breakdown.names
    columns = [Column(" / ".join(names) or "Rows", [line.label for line in lines])]
    for style in styles:
        now = [_value(line.now, style) for line in lines]
        columns.append(_numbers(style.name, now, style))
        if breakdown.is_compared:
            before = [_value(line.before, style) for line in lines]
            changes = [new - old for new, old in zip(now, before, strict=True)]
            columns += [
                replace(_numbers(f"{style.name} {relation}", values, style), relation=relation)
                for relation, values in (("before", before), ("change", changes))
            ]
    summed = " and ".join(style.name for style in styles)
    return DataTable(f"{summed} by {' and '.join(names)}" if names else summed, columns)


def _value(group: Group | None, style: Style) -> Decimal:
    return rounded(group.sums[style.position] if group else Decimal(0), style.decimals)


def _numbers(name: str, values: list[Decimal], style: Style) -> Column:
    return Column(name, [f"{value:f}" for value in values], is_number=True, unit=style.unit)
