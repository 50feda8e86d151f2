"""Totals as the model reads them. Each line says what its figures are, so that none has to be looked up."""

from dataclasses import dataclass
from decimal import Decimal

from briefd.core.text import counted
from briefd.sources.parsing.tables.comparing import Breakdown, Line, has_several_currencies
from briefd.sources.parsing.tables.figures import decimals_for, percent, rounded, spelled
from briefd.sources.parsing.tables.totals import MOST_LISTED, Totals


@dataclass(frozen=True)
class Style:
    """How the figures of one summed column are written."""

    position: int
    name: str
    unit: str
    decimals: int

    def __call__(self, value: Decimal) -> str:
        return spelled(value, self.unit, self.decimals)


def styles_of(totals: Totals, before: Totals | None, breakdowns: list[Breakdown]) -> list[Style]:
    lines = [line for breakdown in breakdowns for line in breakdown.lines]
    groups = [
        totals.whole,
        before and before.whole,
        *(each for line in lines for each in (line.now, line.before)),
    ]
    return [
        Style(
            position, measure.name, measure.unit, decimals_for(each.sums[position] for each in groups if each)
        )
        for position, measure in enumerate(totals.measures)
    ]


def describe(
    totals: Totals, before: Totals | None, comparison: str, breakdowns: list[Breakdown], styles: list[Style]
) -> str:
    """`comparison` says what `before` is, or why there is none."""
    opening = [f"Exact totals, added up by code from {totals.title}.", comparison]
    sections = [opening, _overall(totals, before, styles)]
    sections += [_section(totals, breakdown, style) for breakdown in breakdowns for style in styles]
    notes = _notes(totals)
    if notes:
        sections.append(["Notes:", *(f"- {note}" for note in notes)])
    return "\n\n".join("\n".join(section) for section in sections)


def _overall(totals: Totals, before: Totals | None, styles: list[Style]) -> list[str]:
    now, earlier = totals.whole, before.whole if before else None
    rows = f"- Rows: {now.rows:,}"
    if earlier:
        rows += _change(Decimal(now.rows), Decimal(earlier.rows), Style(0, "", "", 0))
    if has_several_currencies(totals):
        return ["Overall:", rows, "- The rows are in several currencies, so there is no overall total."]
    lines = ["Overall:", rows]
    for style in styles:
        value = now.sums[style.position]
        change = _change(value, earlier.sums[style.position], style) if earlier else ""
        lines.append(f"- {style.name} in all: {style(value)}{change}")
    return lines


def _section(totals: Totals, breakdown: Breakdown, style: Style) -> list[str]:
    values = [line.now.sums[style.position] for line in breakdown.lines if line.now]
    # Beside a negative total, a share could pass 100%.
    has_shares = not has_several_currencies(totals) and any(values) and min(values) >= 0
    whole = totals.whole.sums[style.position] if has_shares else None
    lines = sorted(breakdown.lines, key=lambda line: _rank(line, style.position))
    heading = f"{style.name} by {' and '.join(breakdown.names)} ({counted(breakdown.count, 'group')}, largest first):"
    return [heading, *(_line(line, style, whole, breakdown.is_compared) for line in lines)]


def _rank(line: Line, position: int) -> tuple[bool, bool, Decimal]:
    return line.now is None, line.count > 1, -line.latest_sum(position)


def _line(line: Line, style: Style, whole: Decimal | None, is_compared: bool) -> str:
    earlier = line.before.sums[style.position] if line.before else None
    if line.now is None:
        return f"- {line.label}: gone, no rows now. Before: {style(earlier or Decimal(0))}"
    value = line.now.sums[style.position]
    beside = [f"{percent(value, whole)} of the total"] if whole else []
    if not style.position:
        beside.append(counted(line.now.rows, "row"))
    text = f"- {line.label}: {style(value)}" + (f" ({', '.join(beside)})" if beside else "")
    if not is_compared:
        return text
    return f"{text}. New, no rows before" if earlier is None else text + _change(value, earlier, style)


def _change(value: Decimal, earlier: Decimal, style: Style) -> str:
    change = rounded(value) - rounded(earlier)
    if not change:
        return ". Unchanged"
    direction, sign = ("up", "+") if change > 0 else ("down", "-")
    # From zero or less, a percentage means nothing.
    relative = f" ({sign}{percent(change, earlier)})" if rounded(earlier) > 0 else ""
    return f". Before: {style(earlier)}, so {direction} {style(abs(change))}{relative}"


def _notes(totals: Totals) -> list[str]:
    notes = [
        f"{measure.name} is empty in {counted(measure.empty, 'row')}, which adds nothing."
        for measure in totals.measures
        if measure.empty
    ]
    count = len(totals.group_names)
    if count > 1 and not any(len(grouping) == count for grouping in totals.groups):
        names = " and ".join(totals.group_names)
        notes.append(f"{names} have over {MOST_LISTED} combinations, which are not listed.")
    return [*notes, *totals.remarks, *(f"{doubt} Tell the reader." for doubt in totals.doubts)]
