"""Totals from run to run, through the command line."""

import os
import sys
import time

import pytest

from briefd.core.clock import now
from briefd.core.tables import Column
from briefd.store.versions import keep_versions
from tests.support.provider import error, say

FIRST = "Region,Product,Units,Sales\nNorth,Tea,4,€1200.50\nSouth,Mug,1,€800\nEast,Tea,2,€300\nIsle,Tea,0,€0\n"
SECOND = (
    "Region,Product,Units,Sales\nnorth,Tea,5,€15000.75\nSouth,Mug,1,€640\nWest,Mug,3,€2359\nIsle,Tea,1,€9\n"
)
SOURCE = {"path": "sales.csv", "sum": "Sales", "group_by": "Region"}


@pytest.fixture
def run(home, provider):
    def run(content, report="Sales were reported.", **keys):
        home.write("sales.csv", content)
        home.task(sources=[SOURCE | keys])
        provider.respond = lambda _: say(report)
        return home.run()

    return run


def prompt(provider):
    return provider.requests[-1].messages[-1]["text"]


def test_the_change_since_the_last_report(run, provider):
    run(FIRST)
    assert "no earlier totals" in prompt(provider)
    run(SECOND)
    assert f"""Exact totals, added up by code from sales.csv.
"Before" is the report of {now():%Y-%m-%d}.

Overall:
- Rows: 4. Unchanged
- Sales in all: €18,008.75. Before: €2,300.50, so up €15,708.25 (+682.8%)

Sales by Region (4 groups, largest first):
- north: €15,000.75 (83.3% of the total, 1 row). Before: €1,200.50, so up €13,800.25 (+1,149.5%)
- West: €2,359.00 (13.1% of the total, 1 row). New, no rows before
- South: €640.00 (3.6% of the total, 1 row). Before: €800.00, so down €160.00 (-20.0%)
- Isle: €9.00 (0.05% of the total, 1 row). Before: €0.00, so up €9.00
- East: gone, no rows now. Before: €300.00
</item>""" in prompt(provider)


@pytest.mark.parametrize(
    "report",
    [
        "Sales rose 682.8% to €18,008.75, up €15,708.25 from €2,300.50.\n\n"
        "North had 83.3%, about €15,000. South fell 20% (€160) to €640.\n\n"
        "| Region | Sales | Change |\n|---|---|---|\n| North | 15,000.75 | +1,149.5% |\n| South | 640 | -20.0% |",
        "本周销售额为18,008.75欧元，约1.8万欧元，较上期的2300.5欧元增长682.8%。\n\n北区占83.3%，南区下降20%，减少160欧元。",
    ],
    ids=["English", "Chinese"],
)
def test_the_figures_pass_the_fact_check_and_others_do_not(run, report):
    run(FIRST)
    facts = run(SECOND, report)["facts"]
    assert facts["checked"] >= 7 and facts["unsupported"] == 0
    assert run(SECOND, "Sales were €18,108.75.")["facts"]["unsupported"] == 1


@pytest.mark.parametrize(
    "name",
    [
        "Общество с ограниченной ответственностью по продаже чая и кофе",
        "Haus der Kunst und der Musik",
        "a,b;c",
    ],
)
def test_the_names_of_groups_do_not_change_how_figures_are_read(run, name):
    rows = "".join(f'"{name} {letter}",{1234 + 1111 * n}\n' for n, letter in enumerate("ABCDEFGH"))
    facts = run(f"Region,Sales\n{rows}", "The largest sold 9,011.\n\nThe smallest sold 1234.")["facts"]
    assert facts == {"checked": 2, "unsupported": 0}


@pytest.mark.parametrize("key", ["watch", "only_new"])
def test_unchanged_totals_are_nothing_new(run, key):
    respelled = FIRST.replace(",", ";").replace("1200.50", "1.200,5")
    statuses = [run(content, **{key: True})["status"] for content in (FIRST, respelled, SECOND, FIRST)]
    assert statuses == ["succeeded", "quiet", "succeeded", "succeeded"]


def test_a_failed_run_loses_no_change(run, home, provider):
    run(FIRST)
    home.write("sales.csv", SECOND)
    provider.respond = lambda _: error(401, {"error": {"message": "bad key"}})
    assert home.run()["status"] == "failed"
    run(SECOND)
    assert "Before: €2,300.50" in prompt(provider)


@pytest.mark.parametrize("keys", [{"sum": "Units"}, {"group_by": "Product"}])
def test_other_columns_are_not_compared(run, provider, keys):
    run(FIRST)
    run(FIRST, **keys)
    assert "Before" not in prompt(provider)


def test_another_currency_is_not_compared(run, provider):
    run(FIRST)
    run(FIRST.replace("€", "$"))
    assert "had another currency" in prompt(provider) and "Before" not in prompt(provider)


def test_this_weeks_exports_are_compared_with_the_last(read, db, tmp_path):
    source = SOURCE | {"path": "sales-*.csv", "max_age": "3d"}
    (tmp_path / "sales-51.csv").write_text(FIRST)
    keep_versions(db, "news", read(source).versions, now())
    os.utime(tmp_path / "sales-51.csv", (time.time() - 7 * 86_400,) * 2)
    (tmp_path / "sales-52a.csv").write_text("Region,Sales\nNorth,€1\n")
    (tmp_path / "sales-52b.csv").write_text("sales;region\n2,5;NORTH\n")
    (item,) = read(source).items
    assert "2 files together: sales-52a.csv (1 row), sales-52b.csv (1 row)." in item.text
    assert item.tables[0].name == "Sales by Region"
    assert item.tables[0].columns == [
        Column("Region", ["North", "South", "East", "Isle"]),
        Column("Sales", ["3.50", "0.00", "0.00", "0.00"], is_number=True, unit="€"),
        Column("Sales before", ["1200.50", "800.00", "300.00", "0.00"], True, "€", "before"),
        Column("Sales change", ["-1197.00", "-800.00", "-300.00", "0.00"], True, "€", "change"),
    ]


@pytest.mark.parametrize(
    ("cell", "said"), [("?", 'b.csv: in column "Sales", line 2 has "?"'), ("$1", "€ in a.csv, $ in b.csv")]
)
def test_one_bad_file_puts_the_source_down(read, tmp_path, cell, said):
    (tmp_path / "a.csv").write_text(FIRST)
    (tmp_path / "b.csv").write_text(f"Region,Sales\nNorth,{cell}\n")
    gathered = read(SOURCE | {"path": "*.csv"})
    assert gathered.failed and said in gathered.coverage[0].error


def test_a_copy_among_the_files_is_pointed_out(read, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(FIRST)
    assert "b.csv is a copy of a.csv" in read(SOURCE | {"path": "*.csv"}).items[0].text


def test_an_address_and_a_command(read, site):
    url = site.serve("/export", FIRST, headers={"Content-Type": "text/plain; charset=utf-8"})
    command = [sys.executable, "-c", r"print('Region\tSales\nNorth\t2,5')"]
    login = site.serve("/a.csv", "<html><body>Sign in</body></html>")
    gathered = read(
        *({"sum": "Sales"} | where for where in ({"url": url}, {"command": command}, {"url": login}))
    )
    assert [item.tables[0].columns[1].cells for item in gathered.items] == [["2300.50"], ["2.50"]]
    assert "perhaps an error or a login" in gathered.coverage[2].error


@pytest.mark.parametrize(
    ("keys", "said"),
    [({"group_by": "sales"}, "name a column twice"), ({"exclude": "void"}, "Remove exclude")],
)
def test_keys_that_would_mislead_are_refused(home, keys, said):
    home.task(sources=[SOURCE | keys])
    outcome = home.cli("check")
    assert outcome.code and said in " ".join((outcome.out + outcome.err).split())


def test_a_doubt_reaches_the_owner_and_the_reader_whatever_the_model_writes(run, home):
    finished = run(f"{FIRST}Total,,,€2000\n")
    assert finished["status"] == "degraded" and "line 6" in finished["message"]
    assert "may be wrong" in home.reports("brief")[-1].read_text()
    assert "briefd sources brief" in home.cli("why", "brief").out


@pytest.mark.parametrize("head", ["单位：万元\n地区,销售额", "地区,销售额（万元）"])
def test_a_unit_of_ten_thousands_stays_with_its_figures(run, provider, head):
    finished = run(
        f"{head}\n华东,12.5\n华南,218.25\n", "本周销售额 230.75 万元。", sum="销售额", group_by="地区"
    )
    assert "230.75 万元" in prompt(provider)
    assert (finished["status"], finished["facts"]) == ("succeeded", {"checked": 1, "unsupported": 0})


@pytest.mark.parametrize("latest", [{"max_age": "3d"}, {"max_items": 1}])
def test_the_latest_export_and_all_of_them_have_each_their_own_history(read, db, tmp_path, latest):
    (tmp_path / "b.csv").write_text("Region,Sales\nNorth,100\n")
    os.utime(tmp_path / "b.csv", (time.time() - 7 * 86_400,) * 2)
    (tmp_path / "a.csv").write_text("Region,Sales\nNorth,5\n")
    sources = [SOURCE | {"path": "*.csv"} | choice for choice in (latest, {})]
    keep_versions(db, "news", read(*sources).versions, now())
    week, month = read(*sources).items
    assert "in all: 5. Unchanged" in week.text and "in all: 105. Unchanged" in month.text


def test_a_command_that_prints_no_table_is_down(read):
    assert "no values" in read({"command": [sys.executable, "-c", ""], "sum": "Sales"}).coverage[0].error
