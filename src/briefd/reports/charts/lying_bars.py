"""Bars that lie in rows, which leaves room for names of any length and for every value."""

from briefd.reports.charts.chart import Chart
from briefd.reports.charts.lettering import LINE, width_of, wrapped
from briefd.reports.charts.numbers import ZERO, axis_of, drawn
from briefd.reports.charts.shapes import LOOKS, Canvas, visible_end

# Names that need more of the width than this stand above their bars.
_SHARE_FOR_NAMES = 0.3
_GAP = 6


class LyingBars:
    def __init__(self, canvas: Canvas, chart: Chart) -> None:
        self._canvas, self._chart = canvas, chart
        widest_name = max(map(width_of, chart.labels))
        self._has_names_above = widest_name > canvas.width * _SHARE_FOR_NAMES
        self._axis = axis_of(chart, 5 if canvas.width > 500 else 4, from_zero=True)
        overhang = width_of(self._axis.labels[0]) / 2 if self._axis.ticks[0] else 1
        self._left = overhang if self._has_names_above else max(overhang, widest_name + 2 * _GAP)
        self._length = self._longest_axis()
        self._zero = self._x(self._axis.share(ZERO))

    def draw(self) -> None:
        canvas = self._canvas
        canvas.legend([series.name for series in self._chart.series], of_lines=False)
        for row, name in enumerate(self._chart.labels):
            self._row(row, name)
        self._scale()

    def _longest_axis(self) -> float:
        """That leaves room for each value to the right of its bar."""
        room = self._canvas.width - self._left
        lengths = [room - width_of(self._axis.labels[-1]) / 2]
        for value in self._chart.values:
            if share := self._axis.share(max(value, ZERO)):
                lengths.append((room - _GAP - width_of(drawn(value, self._chart.unit))) / share)
        return min(lengths)

    def _x(self, share: float) -> float:
        return self._left + share * self._length

    def _row(self, row: int, name: str) -> None:
        canvas, count = self._canvas, len(self._chart.series)
        thickness = 20 if count == 1 and not self._has_names_above else 14
        height = count * (thickness + 3) - 3
        margin = 2 if self._has_names_above else 6
        if self._has_names_above:
            for line in wrapped(name, canvas.width):
                canvas.text(0, canvas.height + LINE / 2, line)
                canvas.height += LINE + 2
        else:
            canvas.text(self._left - 2 * _GAP, canvas.height + margin + height / 2, name, "end")
        top, bottom = canvas.height, canvas.height + height + 2 * margin
        canvas.rule(self._zero, top, self._zero, bottom, is_strong=True)
        self._bars(row, top + margin, thickness)
        canvas.height = bottom + (9 if self._has_names_above else 0)

    def _bars(self, row: int, top: float, thickness: int) -> None:
        zero = self._zero
        for series, look in zip(self._chart.series, LOOKS, strict=False):
            value, middle = series.values[row], top + thickness / 2
            if value is None:
                self._canvas.text(zero + _GAP, middle, "–", is_faint=True)
            else:
                end = visible_end(zero, self._x(self._axis.share(value)))
                self._canvas.bar((zero, end), (top, top + thickness), look)
                self._canvas.text(max(zero, end) + _GAP, middle, drawn(value, self._chart.unit))
            top += thickness + 3

    def _scale(self) -> None:
        """There is no grid, which would run through the values. Crowded labels are thinned out from zero."""
        canvas, axis = self._canvas, self._axis
        spacing = self._length / (len(axis.ticks) - 1)
        every = int((max(map(width_of, axis.labels)) + 2 * _GAP) // spacing) + 1
        y = canvas.height
        canvas.rule(self._x(0), y, self._x(1), y, is_strong=True)
        for position, (tick, label) in enumerate(zip(axis.ticks, axis.labels, strict=True)):
            x = self._x(axis.share(tick))
            canvas.rule(x, y, x, y + 4, is_strong=True)
            if (position - axis.ticks.index(ZERO)) % every == 0:
                canvas.text(max(x, width_of(label) / 2), y + LINE, label, "middle", is_faint=True)
        canvas.height = y + LINE + 10
