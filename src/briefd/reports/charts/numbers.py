"""Spelling a chart's numbers, and finding round ones for its axis."""

from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor
from unicodedata import category

from briefd.reports.charts.chart import Chart

ZERO = Decimal(0)
_ROUND_STEPS = (Decimal(1), Decimal(2), Decimal(5), Decimal(10))
_LONGEST_DRAWN = 16
_SHORTENED_FROM = 10_000


@dataclass(frozen=True)
class Axis:
    ticks: list[Decimal]
    labels: list[str]

    def share(self, value: Decimal) -> float:
        """0 at the first tick, and 1 at the last."""
        return float((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]))


def axis_of(chart: Chart, steps: int, *, from_zero: bool) -> Axis:
    """In about so many `steps`."""
    low, high = min(chart.values), max(chart.values)
    is_near_zero = min(abs(low), abs(high)) <= high - low
    is_flat = high - low <= abs(high) / 10**9
    if from_zero or is_near_zero or is_flat:
        low, high = min(low, ZERO), max(high, ZERO)
    if low == high:
        high = Decimal(1)
    least = (high - low) / steps
    if all(value == value.to_integral_value() for value in chart.values):
        least = max(least, Decimal(1))
    sizes = (step.scaleb(least.adjusted()) for step in _ROUND_STEPS)
    step = next(size for size in sizes if size >= least)
    ticks = [step * count for count in range(floor(low / step), ceil(high / step) + 1)]
    return Axis(ticks, _tick_labels(ticks, step, chart))


def exact(value: Decimal, unit: str) -> str:
    return _with_unit(f"{value:,f}", unit)


def drawn(value: Decimal, unit: str) -> str:
    """Beside a bar. A value with endless decimals is rounded, and says so."""
    digits = f"{value:,f}"
    if len(digits) <= _LONGEST_DRAWN:
        return _with_unit(digits, _sign_in(unit))
    rounded = f"{value:,.2f}" if 1 <= abs(value) < 10**12 else f"{value:.4g}"
    return "≈" + _with_unit(rounded, _sign_in(unit))


def _tick_labels(ticks: list[Decimal], step: Decimal, chart: Chart) -> list[str]:
    largest = max(map(abs, ticks))
    power, suffix = 0, ""
    for short_form in chart.words.say("chart_powers").split():
        exponent, name = short_form.split("=")
        size = 10 ** int(exponent)
        if largest >= max(size, _SHORTENED_FROM) and step * 10 >= size:
            power, suffix = int(exponent), name
    numbers = (tick.scaleb(-power).normalize() for tick in ticks)
    spelled = (f"{number:,f}" if abs(number.adjusted()) < 12 else f"{number:g}" for number in numbers)
    return [_with_unit(digits + suffix, _sign_in(chart.unit)) if digits != "0" else "0" for digits in spelled]


def _sign_in(unit: str) -> str:
    """A unit that is a word stands in the caption, and not at each number."""
    return unit if unit == "%" or _is_currency(unit) else ""


def _is_currency(unit: str) -> bool:
    return bool(unit) and category(unit[-1]) == "Sc"


def _with_unit(number: str, unit: str) -> str:
    sign, digits = ("−", number[1:]) if number.startswith("-") else ("", number)
    if _is_currency(unit):
        return f"{sign}{unit}{digits}"
    return f"{sign}{digits}{unit}" if unit in ("", "%") else f"{sign}{digits} {unit}"
