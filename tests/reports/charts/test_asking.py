"""What a model may write to get a chart, and what it is told when that cannot be drawn."""

import pytest

from briefd.core.html_text import html_text
from briefd.core.tables import Column, DataTable
from briefd.reports.answers.unwrapping import unwrapped
from briefd.reports.charts.figure import charts_in
from tests.support.charts import SALES, block, charts, published, table

STOCK = DataTable(
    "Stock",
    [
        Column("Shop", ["A", "A", "B", "B"]),
        Column("Item", ["Tea", "Jam", "Tea", "Jam"]),
        Column("Price, net", ["1", "2", "3", "4"], True, "€"),
        Column("Units", ["5", "6", "7", "8"], True),
    ],
)


@pytest.mark.parametrize(
    "asked",
    [
        block("type: bar\ntable: Sales\nx: Region\ny: Revenue, Before"),
        block('TYPE = "Bar chart"\nTable = "sales"\nX axis = REGION\ny = ["revenue", "before"]'),
        block("- y: Revenue (€) and Before\n- color: red\n# the rest is clear"),
        block("y:\n  - Revenue\n  - Before"),
        block("类型：柱状图\ny：Revenue、Before"),
        block('{"type": "bar", "x": "Region", "y": ["Revenue", "Before"]}'),
        block('{\n "type": "bar",\n "y": [\n  "Revenue",\n  "Before"\n ]\n}'),
        block("y: Revenue, Before").replace("\n", "\r\n"),
        "```chart type: bar, y: Revenue, Before```",
        "~~~Chart\ny: Revenue, Before\n~~~",
        "```yaml\ntype: bar\ny: Revenue, Before\n```",
        "1. First\n   ```chart\n   y: Revenue, Before\n   ```",
        "> ```chart\n> y: Revenue, Before\n> ```",
        "```chart\ny: Revenue, Before\n",
    ],
)
def test_a_block_is_understood_as_models_write_it(asked):
    page = published(f"Sales rose.\n{asked}\nThat is the week.", SALES)

    (chart,) = charts_in(page)
    assert (chart.is_line, chart.labels) == (False, ["North", "South"])
    assert [series.cells for series in chart.series] == [["48250.50", "-1900"], ["41000", ""]]
    assert "<code" not in page and "<p>That is the week.</p>" in page


def test_a_shortened_name_will_do_if_it_fits_one_table():
    by_region, by_shop = (
        DataTable(f"Revenue and units by {each}", SALES.columns) for each in ("region", "shop")
    )

    def drawn(name):
        asked = block(f"table: {name}\ny: Revenue")
        return charts_in(published(f"Up.\n\n{asked}", by_region, by_shop))

    assert drawn("revenue by region")
    assert not drawn("revenue and units") and not drawn("costs by region")


@pytest.mark.parametrize("label", ["markdown", "", "text"])
def test_a_block_survives_a_fence_around_the_answer(label):
    answer = f"Here is the report:\n\n```{label}\n# Sales\n\n{block()}\n\nUp.\n\n{block('y: Before')}\n```"
    assert len(charts_in(published(unwrapped(answer, "a.html"), SALES))) == 2


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        (block("table: Sales\ny: Revenue\ndata: [1, 2]"), "the values and the rows come from the table"),
        (block("table: Sales\ny: Revenue\nNorth: 5"), "“North: 5”"),
        (block("table: Sales\ny: 1, 2"), '"Revenue" (€), "Before" (€)'),
        (block("table: Costs"), '"Stock", 4 rows'),
        (block("type: line"), "It names no table"),
        (block("table: Stock\ny: Units"), 'For x, choose from: "Shop", "Item"'),
        (block("table: Stock\nx: Shop\ny: Units"), "a chart adds nothing up"),
        (block("x: Shop, Item\ny: Price, net, Units"), "Give each unit a chart of its own"),
        (block("type: pie\ny: Revenue"), "Choose bar or line"),
        ('```mermaid\npie title Sales\n"North": 5\n```', "```chart"),
        ("```js\nnew Chart(canvas, {})\n```", '"Sales", 2 rows'),
        ('```json\n{"data": {"datasets": [{"data": [1]}]}}\n```', "holds no values"),
    ],
)
def test_a_bad_block_is_answered_with_the_choices_and_never_shown(asked, told):
    answer = f"Sales rose.\n\n{asked}"

    (fault,) = charts(SALES, STOCK).faults(answer)
    assert told in fault
    assert charts(SALES, STOCK).problems(answer) == []
    assert charts(SALES, STOCK).problems(asked) == [fault]
    assert published(answer, SALES, STOCK, name="a.txt") == (
        "Sales rose.\n\nA chart was meant to be here, but could not be drawn.\n"
    )


def test_several_columns_can_name_the_rows():
    (chart,) = charts_in(published(block("x: shop, item\ny: price, net"), SALES, STOCK))
    assert (chart.labels[1], chart.subject) == ("A · Jam", "Price, net (€) by Shop · Item")


def test_a_heading_is_found_without_its_unit_unless_two_would_be_alike():
    numbers = {"Revenue (€)": "1", "Cost (€)": "2", "Cost ($)": "3", "Units (old)": "4", "Units": "5"}
    columns = [Column(name, [cell], True) for name, cell in numbers.items()]
    shops = DataTable("Shops", [Column("Shop", ["A"]), *columns])

    (chart,) = charts_in(published(block("y: revenue, Units, Cost ($)"), shops))

    assert [series.cells for series in chart.series] == [["1"], ["5"], ["3"]]
    assert '"Cost (€)", "Cost ($)"' in charts(shops).faults(block("y: Cost"))[0]


def test_other_code_is_left_alone():
    answer = f"```mermaid\nsequenceDiagram\nA->>B: hi\n```\n\n````text\n{block()}\n````\n\nDone."
    assert published(answer, SALES, name="a.md") == answer
    without_tables = '```mermaid\npie title Sales\n"North": 5\n```'
    assert published(without_tables, name="a.md") == without_tables
    assert "no table of numbers" in charts().faults(block())[0]


def test_tables_of_one_name_are_told_apart():
    other = table(["East"], Revenue=[7])
    assert charts(SALES, other).tables.listed()[1].startswith('"Sales (file2.csv)"')
    (chart,) = charts_in(published(block("table: sales (file2.csv)"), SALES, other))
    assert chart.labels == ["East"]


def test_the_limits_are_named():
    wide = table(["a"], **{name: [1] for name in "ABCDEFG"})
    assert "at most 6" in charts(wide).faults(block("y: A, B, C, D, E, F, G"))[0]
    assert "1,001 rows" in charts(table(map(str, range(1001)), N=range(1001))).faults(block(""))[0]
    assert charts(SALES).faults("\n".join([block()] * 9)) == [
        "Chart 9 cannot be drawn. A report may have 8 charts. Remove the rest."
    ]


def test_dates_are_put_in_order():
    days = table(["2027-01-10", "2027/1/9", "2026-12-31"], Visits=[3, 2, 1])
    (chart,) = charts_in(published(block("type: line"), days))
    assert (chart.labels[0], chart.series[0].cells) == ("2026-12-31", ["1", "2", "3"])


@pytest.mark.parametrize(
    "periods",
    [
        "January,February,March,April",
        "Nov,Dec,Jan,Feb",
        "Q3 2026,Q4 2026,Q1 2027,Q2 2027",
        "Jan-26,Feb-26,Dec-26,Jan-27",
        "Jan 30,Jan 31,Feb 01,Feb 02",
        "2026年第3季度,2026年第4季度,2027年第1季度,2027年第2季度",
        "Mon,Tue,Fri,Sun",
        "W8,W9,W10,W11",
        "9月,10月,11月,12月",
        "周一,周二,周六,周日",
        "30/01/2027,31/01/2027,01/02/2027,02/02/2027",
        "12/30/2026,12/31/2026,1/1/2027,1/2/2027",
    ],
)
def test_totals_that_come_largest_first_are_drawn_in_the_order_of_time(periods):
    in_time = periods.split(",")
    ranked = table([in_time[row] for row in (2, 0, 3, 1)], Sales=[40, 30, 20, 10])
    (chart,) = charts_in(published(block("type: line"), ranked))
    assert (chart.labels, chart.series[0].cells) == (in_time, ["30", "10", "40", "20"])


def test_markdown_and_text_get_the_values():
    hostile = table(["<b>a|b</b>", "[x](y)"], unit="kg", Weight=["1200.5", ""])
    assert published(block("title: Load"), hostile, name="a.md").splitlines() == [
        *("**Load**", "", "| Region | Weight |", "| --- | ---: |"),
        *(r"| \<b\>a\|b\</b\> | 1,200.5 kg |", r"| \[x\](y) | – |"),
    ]
    assert published(block(), SALES, name="a.txt").splitlines()[2:] == [
        "North | €48,250.50",
        "South | −€1,900",
    ]


def test_another_task_reads_the_values_once_and_no_ticks():
    text, _ = html_text(published(block(), SALES), "")
    assert (text.count("48,250.50"), text.count("North")) == (1, 1)
    assert "20k" not in text and "container" not in text


def test_a_models_own_page_keeps_its_own_boxes():
    own = '<div class="chart">Rising</div>'
    page = f'<html><body>{own}<pre class="chart">\ny: Revenue\n</pre></body></html>'
    filled = charts(SALES, is_file=True).placed(page, str)
    assert own in filled and "<pre" not in filled and len(charts_in(filled)) == 1
    assert "copies a chart" in charts(SALES, is_file=True).problems(filled)[0]
