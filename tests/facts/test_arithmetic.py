import pytest

from briefd.core.facts import SourceText, Support
from briefd.facts.evidence import Evidence

ROWS = [
    ("day", "region", "units", "revenue", "margin"),
    ("2026-11-02", "North", "110", "1200.50", "0.125"),
    ("2026-11-03", "South", "220", "2310.25", "0.31"),
    ("2026-12-04", "North", "345", "4020.00", "0.27"),
    ("2026-12-05", "South", "17", "-150.00", "0.4"),
    ("2026-12-06", "North", "41", "733.10", "0.09"),
]
CSV = "\n".join(map(",".join, ROWS))
TABLES = {
    "csv": CSV,
    "tsv": CSV.replace(",", "\t"),
    "spaces": CSV.replace(",", "   "),
    "european": CSV.replace(",", ";").replace(".", ","),
    "quoted": CSV.replace("1200.50", '"$1,200.50"'),
    "with a total": f"{CSV}\nTotal,,733,,",
    "workbook": f"## Sheet: Notes\nnote\r\nok\r\n## Sheet: Sales\n{CSV}",
    "document": "Sales\n" + "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 5, *ROWS[1:]]),
}


def last_fact(report, source, is_table=False):
    return Evidence([SourceText("sales", source, is_table=is_table)]).check(report)[-1]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("report", "support"),
    [
        ("Revenue was $8,113.85.", Support.COMPUTED),
        ("Revenue was $8,114.", Support.COMPUTED),
        ("Revenue was $8.1k.", Support.COMPUTED),
        ("There were 5 orders.", Support.COMPUTED),
        ("North | 496", Support.COMPUTED),
        ("北区收入5,953.60元", Support.COMPUTED),
        ("November sold 330 units.", Support.COMPUTED),
        ("North made 73.4% of revenue.", Support.COMPUTED),
        ("The average order was $1,622.77.", Support.COMPUTED),
        ("The margin was 12.5%.", Support.STATED),
        ("One order was $2,310.25.", Support.STATED),
        ("Revenue was $8,213.85.", Support.NOT_FOUND),
        ("South | 496", Support.NOT_FOUND),
        ("South | $5,953.60", Support.NOT_FOUND),
    ],
)
def test_a_tables_totals_are_found(table, report, support) -> None:
    assert last_fact(report, TABLES[table], is_table=True).support is support


def test_a_total_says_how_it_was_computed() -> None:
    fact = last_fact("North sold 496 units.", CSV, is_table=True)
    assert (fact.passage, fact.source) == ("The total of units where region is North is 496", "sales")


def test_only_a_table_is_added_up() -> None:
    assert not last_fact("Revenue was $8,113.85.", CSV).is_found


def test_commas_between_cells_do_not_join_them() -> None:
    assert not last_fact("It was 100,200.", "a,b\n100,200\n300,400", is_table=True).is_found


def test_a_heading_gives_its_column_a_scale() -> None:
    table = "firm,revenue ($m)\nAcme,4.2\nBolt,9.7"
    assert last_fact("Acme made $4.2 million.", table, is_table=True).is_found
    assert not last_fact("Acme made $4.2 billion.", table, is_table=True).is_found


@pytest.mark.parametrize(
    ("report", "passage"),
    [
        ("From 400 to 520, or 120 more.", "520 − 400 = 120"),
        ("With 400 and 520, that is 920.", "520 + 400 = 920"),
        ("From 400 to 520, up 30%.", "The change from 400 to 520 = 30%"),
        ("Visits reached 520, up 30%.", "The change from 400 to 520 = 30%"),
        ("400 of 520, or 77%.", "400 / 520 = 76.92%"),
        ("520 against 400, or 1.3 times as many.", "520 / 400 = 1.3"),
        ("400, 520 and 75 make 995.", "75 + 520 + 400 = 995"),
        ("Before | 400\nAfter | 520\nTotal | 920", "520 + 400 = 920"),
    ],
)
def test_a_figure_may_be_worked_out_from_those_beside_it(report, passage) -> None:
    fact = last_fact(report, "Visits rose from 400 to 520. Staff number 75.")
    assert (fact.support, fact.passage) == (Support.COMPUTED, passage)


@pytest.mark.parametrize(
    "report", ["From 400 to 520, up 35%.", "From 400 to 520, or 130 more.", "From 400 to 520.\nIt was 920."]
)
def test_wrong_or_distant_arithmetic_is_not_found(report) -> None:
    assert not last_fact(report, "Visits rose from 400 to 520.").is_found


def test_quantities_are_multiplied_by_prices() -> None:
    fact = last_fact("Revenue was $350.", "item,quantity,price\nNut,10,5\nBolt,20,15", is_table=True)
    assert fact.passage == "The total of quantity × price over 2 rows is 350"


@pytest.mark.parametrize(
    ("report", "right", "wrong"),
    [
        ("LPR由3.10%降至3.00%，下调{}个基点", "10", "20"),
        ("The rate fell from 3.10% to 3.00%, by {} basis points.", "10", "15"),
        ("毛利率为43.5%，提升{}个百分点", "2.3", "3.2"),
    ],
)
def test_a_change_in_points_is_worked_out(report, right, wrong) -> None:
    source = "The rate fell from 3.10% to 3.00%. 毛利率由41.2%升至43.5%。"
    supports = [last_fact(report.format(figure), source).support for figure in (right, wrong)]
    assert supports == [Support.COMPUTED, Support.NOT_FOUND]


def test_a_groups_mean_belongs_to_that_group() -> None:
    reports = ("The South averaged 118.5 units.", "South | 118.5", "The North averaged 118.5 units.")
    assert [last_fact(report, CSV, is_table=True).is_found for report in reports] == [True, True, False]
