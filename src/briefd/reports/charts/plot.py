"""Lines and standing bars, whose labels run along the bottom."""

from decimal import Decimal
from itertools import groupby

from briefd.reports.charts.chart import Chart
from briefd.reports.charts.lettering import LINE, shortened, width_of
from briefd.reports.charts.numbers import ZERO, axis_of, drawn
from briefd.reports.charts.sequences import for_an_axis, positions_of
from briefd.reports.charts.shapes import LOOKS, Canvas, visible_end

_GAP = 8
_WIDEST_LABEL = 124
_WIDEST_BAR = 56
# Points that are closer than this go without markers.
_ROOM_FOR_A_MARKER = 14


class Plot:
    def __init__(self, canvas: Canvas, chart: Chart) -> None:
        self._canvas, self._chart = canvas, chart
        self._axis = axis_of(chart, 5, from_zero=not chart.is_line)
        self._labels = [shortened(label, _WIDEST_LABEL) for label in for_an_axis(chart.labels, chart.words)]
        self._label_width = max(map(width_of, self._labels))
        self._left = max(map(width_of, self._axis.labels)) + _GAP
        self._slot = (canvas.width - self._left) / len(chart.labels)
        canvas.legend([series.name for series in chart.series], of_lines=chart.is_line)
        self._top = canvas.height + (10 if chart.is_line else 20)
        self._bottom = self._top + (230 if canvas.width > 500 else 190)
        self._xs = self._point_places() if chart.is_line else self._bar_places()

    def draw(self) -> None:
        canvas = self._canvas
        for tick, label in zip(self._axis.ticks, self._axis.labels, strict=True):
            canvas.rule(self._left, self._y(tick), canvas.width, self._y(tick), is_strong=not tick)
            canvas.text(self._left - _GAP, self._y(tick), label, "end", is_faint=True)
        if self._chart.is_line:
            self._lines()
        else:
            self._bars()
        self._bottom_labels()

    def _y(self, value: Decimal) -> float:
        return self._bottom - self._axis.share(value) * (self._bottom - self._top)

    def _bar_places(self) -> list[float]:
        return [self._left + (row + 0.5) * self._slot for row in range(len(self._labels))]

    def _point_places(self) -> list[float]:
        """Dates and numbers stand as far apart as they are."""
        positions = positions_of(self._chart.labels) or list(range(len(self._labels)))
        first, span = positions[0], positions[-1] - positions[0]
        left = max(self._left + _GAP, self._label_width / 2)
        length = self._canvas.width - max(_GAP, self._label_width / 2) - left
        return [left + length * ((position - first) / span if span else 0.5) for position in positions]

    def _lines(self) -> None:
        """An empty cell breaks the line. A point that stands alone always has its marker."""
        for series, look in zip(self._chart.series, LOOKS, strict=False):
            places = zip(self._xs, series.values, strict=True)
            points = [None if value is None else (x, self._y(value)) for x, value in places]
            for _, run in groupby(points, bool):
                stretch = list(filter(None, run))
                if len(stretch) > 1:
                    self._canvas.line(stretch, look)
                if len(stretch) == 1 or self._slot >= _ROOM_FOR_A_MARKER:
                    self._canvas.markers(stretch, look)

    def _bars(self) -> None:
        chart, zero = self._chart, self._y(ZERO)
        count = len(chart.series)
        pitch = min(self._slot * 0.74 / count, _WIDEST_BAR)
        half = pitch * (0.5 if count == 1 else 0.42)
        widest_value = max(width_of(drawn(value, chart.unit)) for value in chart.values)
        shows_values = widest_value <= (self._slot - 2 if count == 1 else pitch)
        for number, (series, look) in enumerate(zip(chart.series, LOOKS, strict=False)):
            for middle, value in zip(self._xs, series.values, strict=True):
                if value is None:
                    continue
                x, end = middle + (number - (count - 1) / 2) * pitch, visible_end(zero, self._y(value))
                self._canvas.bar((x - half, x + half), (zero, end), look)
                if shows_values:
                    self._canvas.text(x, min(zero, end) - 10, drawn(value, chart.unit), "middle")

    def _bottom_labels(self) -> None:
        """As many as have room."""
        canvas, half = self._canvas, self._label_width / 2
        spacing = _GAP if self._slot >= self._label_width + _GAP else 2 * _GAP
        free_from = 0.0
        for x, label in zip(self._xs, self._labels, strict=True):
            if x - half >= free_from - 0.1 and x + half <= canvas.width + 0.1:
                canvas.rule(x, self._bottom, x, self._bottom + 4, is_strong=True)
                canvas.text(x, self._bottom + LINE, label, "middle", is_faint=True)
                free_from = x + half + spacing
        canvas.height = self._bottom + LINE + 10
