"""Charts as a browser shows them."""

from calendar import month_abbr, month_name
from datetime import date, timedelta
from decimal import Decimal
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.reports.charts.chart import Chart, Series
from briefd.reports.charts.drawing import draw
from briefd.reports.charts.numbers import axis_of
from tests.support.charts import CHINESE, SALES, block, published, table

DAYS = [str(date(2027, 1, 1) + timedelta(days)) for days in range(300)]
HOSTILE = ["</text></svg><script>document.title='x'</script>", '"><img src=x onerror=alert(1)>', "&amp; ]]>"]
CASES = [
    ("y: Revenue, Before", SALES),
    ("", CHINESE),
    ("", table(HOSTILE, N=[1, 2, 3])),
    ("", table(["A very long name of a product " * 6, "内蒙古自治区" * 12, "W" * 70], N=[-5, -1200000, -3])),
    ("type: line\ny: A, B", table(DAYS, A=range(300), B=range(9000, 9300))),
    ("", table(DAYS[:14], unit="$", N=range(-3000, 11000, 1000))),
    (
        "type: line",
        table(["The first of the long names", "The second one", "Third"], N=["0.001", "", "0.004"]),
    ),
]
LABELS = """figure => {
    const box = element => element.getBoundingClientRect(), frame = box(figure.querySelector('svg'));
    const shown = [...figure.querySelectorAll('text')].filter(text => box(text).width);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    return shown.map(text => ({
        words: text.textContent,
        size: 13 * text.getScreenCTM().a,
        colour: getComputedStyle(text).fill,
        fits: box(text).left > frame.left - 1 && box(text).right < frame.right + 1,
        is_clear: !shown.some(other => other != text && overlap(box(text), box(other))),
    }));
}"""


def shapes(chart, tag):
    return fromstring(f"<svg>{draw(chart, 612).svg}</svg>").findall(tag)


def one_series(labels, cells, *, is_line=False, language=None):
    return Chart(is_line, "", "x", labels, [Series("y", [str(cell) for cell in cells])], "", language)


@pytest.mark.parametrize(
    ("width", "scheme", "ink"), [(375, "dark", "rgb(232, 227, 218)"), (900, "light", "rgb(36, 33, 29)")]
)
def test_every_label_is_legible(page, width, scheme, ink):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    for keys, data in CASES:
        page.set_content(published(block(keys), data))

        labels = page.locator("figure").evaluate(LABELS)
        assert len(labels) > 4
        assert [
            each for each in labels if not (each["fits"] and each["is_clear"] and each["size"] > 12)
        ] == []
        assert {each["colour"] for each in labels} == {ink}
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator("script, img").count() == 0
        assert page.locator("tbody td:first-child").count() == len(data.columns[0].cells)


def test_bars_start_at_zero_and_are_as_long_as_their_values():
    up, down, half = shapes(one_series(["a", "b", "c"], [1000, -500, 500]), "rect")
    x, width = (lambda bar: float(bar.get("x"))), (lambda bar: float(bar.get("width")))
    assert x(up) == x(half) == pytest.approx(x(down) + width(down), abs=0.2)
    assert width(up) / 2 == pytest.approx(width(half), abs=0.2) == width(down)


def test_an_empty_cell_breaks_a_line_and_dates_keep_their_distance():
    days = [DAYS[day] for day in (0, 1, 4, 5, 6, 7)]
    first, second = shapes(one_series(days, [1, 2, 3, "", 5, 6], is_line=True), "polyline")
    a, b, c = (float(point.split(",")[0]) for point in first.get("points").split())
    assert (c - b) / (b - a) == pytest.approx(3, abs=0.01)
    assert len(second.get("points").split()) == 2


@pytest.mark.parametrize(
    ("cells", "language", "labels"),
    [
        ([48250, 1200], None, "0 10k 20k 30k 40k 50k"),
        ([1284000, 5], "zh", "0 50万 100万 150万"),
        ([1, 2], None, "0 1 2"),
        (["-0.3", "0.12"], None, "−0.3 −0.2 −0.1 0 0.1 0.2"),
        ([1000001, 1000003], None, "1,000,001 1,000,002 1,000,003"),
        ([0, 0], None, "0 1"),
    ],
)
def test_ticks_are_round(cells, language, labels):
    assert (
        axis_of(one_series(["a", "b"], cells, language=language), 5, from_zero=False).labels == labels.split()
    )


def test_one_point_shows_its_value():
    chart = one_series([DAYS[0]], [412], is_line=True)
    assert len(shapes(chart, "rect")) == 1
    assert "412" in [text.text for text in shapes(chart, "text")]


def test_every_month_of_a_year_has_its_label():
    labels = {text.text for text in shapes(one_series(month_name[1:], range(12)), "text")}
    assert labels >= set(month_abbr[1:])


def test_rows_that_are_not_drawn_are_counted_and_listed():
    page = published(block(""), table([f"Shop {number}" for number in range(120)], N=range(120)))
    assert "The chart shows the 30 largest of 120 rows." in page
    assert ">Shop 119</text>" in page and ">Shop 3</text>" not in page and ">Shop 3</td>" in page


@settings(deadline=None, max_examples=150)
@given(
    st.lists(st.none() | st.decimals(-(10**35), 10**35, places=8), min_size=1, max_size=40),
    st.booleans(),
    st.booleans(),
)
def test_any_values_can_be_drawn(values, is_line, are_days):
    cells = ["" if value is None else f"{value:f}" for value in [*values, values[0] or Decimal(0)]]
    labels = DAYS[: len(cells)] if are_days else [f"Row {row}" for row in range(len(cells))]
    chart = one_series(labels, cells, is_line=is_line)
    assert all(float(bar.get("width")) >= 0 and float(bar.get("x")) >= 0 for bar in shapes(chart, "rect"))
    assert len(axis_of(chart, 5, from_zero=False).ticks) in range(2, 9)
