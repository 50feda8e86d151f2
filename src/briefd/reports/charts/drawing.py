"""Which form a chart takes, and its drawing at one width."""

from dataclasses import replace

from briefd.core.items import digest
from briefd.reports.charts.chart import Chart, Series
from briefd.reports.charts.lying_bars import LyingBars
from briefd.reports.charts.plot import Plot
from briefd.reports.charts.sequences import are_periods
from briefd.reports.charts.shapes import Canvas

_MOST_LYING_ROWS = 30
_MOST_STANDING_BARS = 100
# A pattern needs a wider bar than a solid colour does.
_MOST_PATTERNED_BARS = 36


def as_drawn(chart: Chart) -> Chart:
    """Too many periods for bars make a line. Of too many names, those with the largest values are drawn."""
    rows, count = len(chart.labels), len(chart.series)
    if chart.is_line:
        # One point makes no line, and a bar shows its value.
        return replace(chart, is_line=rows > 1)
    if are_periods(chart.labels):
        most = _MOST_STANDING_BARS if count == 1 else _MOST_PATTERNED_BARS
        return replace(chart, is_line=rows * count > most)
    if rows <= _MOST_LYING_ROWS:
        return chart
    cells_by_row = zip(*(series.values for series in chart.series), strict=True)
    sizes = [max(-1 if value is None else abs(value) for value in cells) for cells in cells_by_row]
    largest = sorted(range(rows), key=lambda row: sizes[row], reverse=True)
    return with_rows(chart, largest[:_MOST_LYING_ROWS])


def with_rows(chart: Chart, rows: list[int]) -> Chart:
    series = [Series(each.name, [each.cells[row] for row in rows]) for each in chart.series]
    return replace(chart, labels=[chart.labels[row] for row in rows], series=series)


def draw(chart: Chart, width: int) -> Canvas:
    canvas, shown = Canvas(width, f"chart-{digest(chart.as_json())[:8]}-{width}"), as_drawn(chart)
    is_over_time = len(shown.labels) > 1 and are_periods(shown.labels)
    layout = Plot if shown.is_line or is_over_time else LyingBars
    layout(canvas, shown).draw()
    return canvas
