"""A chart's values in words, for wherever its drawing cannot be seen."""

from html import escape

from briefd.reports.charts.chart import Chart
from briefd.reports.charts.drawing import as_drawn
from briefd.reports.charts.numbers import exact
from briefd.reports.layout import inline

_EMPTY = "–"
_MOST_VALUES_SPOKEN = 12


def as_lines(chart: Chart) -> list[str]:
    return [" | ".join(row) for row in _rows(chart)]


def as_text(chart: Chart) -> str:
    return "\n".join([chart.caption[0], *as_lines(chart)])


def as_markdown(chart: Chart) -> str:
    head, *body = ([inline(cell) for cell in row] for row in _rows(chart))
    rule = ["---", *["---:"] * len(chart.series)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
    return f"**{inline(chart.caption[0])}**\n\n{table}"


def as_table(chart: Chart) -> str:
    head, *body = _rows(chart)
    rows = "".join(_table_row("td", row) for row in body)
    return (
        '<div style="overflow-x:auto"><table style="width:100%;border-collapse:collapse">'
        f"<thead>{_table_row('th', head)}</thead><tbody>{rows}</tbody></table></div>"
    )


def name_of(chart: Chart) -> str:
    return chart.words.say("line_chart" if as_drawn(chart).is_line else "bar_chart", subject=chart.subject)


def described(chart: Chart) -> str:
    """For a picture's `alt`: every value of a small chart, and the range of a large one."""
    words, values = chart.words, chart.values
    if len(values) > _MOST_VALUES_SPOKEN:
        low, high = exact(min(values), chart.unit), exact(max(values), chart.unit)
        content = words.say("chart_range", count=len(values), low=low, high=high)
    else:
        rows = (f"{label} {' / '.join(cells)}" for label, *cells in _rows(chart)[1:])
        content = words.say("semicolon").join(rows)
    return f"{name_of(chart)} {content}"


def _rows(chart: Chart) -> list[list[str]]:
    columns = [
        [series.name, *(_EMPTY if value is None else exact(value, chart.unit) for value in series.values)]
        for series in chart.series
    ]
    return [list(row) for row in zip([chart.x_name, *chart.labels], *columns, strict=True)]


def _table_row(tag: str, row: list[str]) -> str:
    label, *cells = map(escape, row)
    rest = "".join(f'<{tag} style="text-align:right">{cell}</{tag}>' for cell in cells)
    return f'<tr><{tag} style="text-align:left">{label}</{tag}>{rest}</tr>'
