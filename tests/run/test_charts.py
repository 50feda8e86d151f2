"""From a file of sales to a chart on the page, in the dashboard and in a mailbox."""

import pytest

from briefd.reports.charts.figure import charts_in
from tests.run.shorthand import codes, feed, last_told, outcome, report
from tests.run.test_resuming import kill_when
from tests.sources.parsing.tables.test_sheets import workbook
from tests.support.charts import block, installed_font, only_fonts
from tests.support.inbox import Mailbox
from tests.support.provider import say, stall, write
from tests.web.served import Served

ROWS = "Region,Revenue\nNorth,100.50\nSouth,40\nNorth,20\n"
SOURCE = {"path": "sales.csv", "group_by": ["Region"], "sum": ["Revenue"]}
GOOD = f"The North leads the week.\n\n{block('type: bar')}"
BAD = f"The North leads the week.\n\n{block('y: Profit')}"
OWN_PAGE = "<!doctype html><html><body><p>The North leads.</p>{}</body></html>"


@pytest.fixture
def sales(home):
    def task(rows=ROWS, **keys):
        home.write("sales.csv", rows)
        home.task(**{"sources": [SOURCE], **keys})

    task()
    return task


def drawn(run):
    (chart,) = charts_in(report(run))
    return dict(zip(chart.labels, map(float, chart.series[0].cells), strict=True))


def test_the_model_chooses_and_code_supplies_the_values(home, provider, sales):
    provider.script(say(f"```markdown\n{GOOD}\n```"), say(GOOD))
    run = home.run()

    assert (outcome(run), codes(run)) == (("succeeded", None), [])
    assert 'Labels: "Region". Numbers: "Revenue"' in last_told(provider)
    assert drawn(run) == {"North": 120.5, "South": 40}

    home.write("sales.csv", "Region,Revenue\nWest,1\n")
    assert home.cli("replay", run["id"]).code == 0
    (replayed,) = home.root.glob("state/runs/*/report/*.html")
    assert drawn({"report": replayed}) == drawn(run)


def test_a_run_without_tables_or_for_a_program_is_told_nothing_of_charts(home, provider, sales):
    provider.script(say('{"leader": "North"}'), say("A story."))
    sales(output="a.json")
    home.run()
    home.task(sources=[feed(home, "a")])
    home.run()
    assert [request for request in provider.requests if "chart" in request.messages[0]["text"]] == []


def test_a_bad_chart_is_sent_back_once_and_then_left_out(home, provider, sales):
    provider.script(say(BAD), say(GOOD), say(BAD), say(BAD))
    assert drawn(home.run("brief", "--dry-run"))["South"] == 40
    assert 'choose from these numbers: "Revenue"' in last_told(provider)

    run = home.run()
    assert (outcome(run), codes(run)) == (("succeeded", None), ["chart_left_out"])
    assert "could not be drawn" in report(run) and "Profit" not in report(run)


def test_a_mend_that_is_only_the_block_does_not_replace_the_report(home, provider, sales):
    provider.script(say(BAD), say(block("y: Revenue")), say(GOOD))
    run = home.run()
    assert outcome(run) == ("succeeded", None)
    assert "The North leads the week." in report(run)


def test_a_title_is_checked_like_any_text(home, provider, sales):
    provider.respond = lambda _: say(f"The North leads.\n\n{block('title: North sold 7,777 units')}")
    run = home.run()
    assert (run["status"], run["facts"]["unsupported"]) == ("degraded", 1)
    assert ">7,777</mark> units</b>" in report(run)

    linked = block("y: Revenue\ntitle: See https://example.org/made-up")
    provider.respond = lambda _: say(f"The North leads.\n\n{linked}")
    sales(f"{ROWS}West,1\n", output="a.md")
    assert outcome(home.run()) == ("failed", "report_invalid")


def test_a_plain_table_is_drawn_after_each_and_in_a_resumed_run(home, provider, sales):
    sales("Day,Visits\n2027-01-02,7\n2027-01-01,5\n", sources=[{"path": "sales.csv"}], each="Sum it up.")
    provider.script(say("Visits rose."), stall())
    kill_when(home, lambda: len(provider.requests) == 2)
    home.write("sales.csv", "Day,Visits\n2027-01-03,9\n")

    provider.respond = lambda _: say(f"Visits rose.\n\n{block('type: line')}")
    assert drawn(home.run()) == {"2027-01-01": 5, "2027-01-02": 7}


def test_a_models_own_page_has_its_placeholder_filled(home, provider, sales):
    sales(tools=["file_write"], output="a.html")
    provider.script(write("a.html", OWN_PAGE.format('<pre class="chart">type: bar</pre>')), say("Done."))
    run = home.run()
    assert '<pre class="chart">' in provider.requests[0].messages[0]["text"]
    assert (outcome(run), drawn(run)["North"]) == (("succeeded", None), 120.5)


def test_a_placeholder_cannot_bring_markup_past_the_checks(home, provider, sales):
    sales(tools=["file_write"], output="a.html")
    hidden = '<p title="```chart type: bar``` <script>alert(1)</script>">Sales</p>'
    provider.script(write("a.html", OWN_PAGE.format(hidden)), *[say("Done.")] * 3)
    assert outcome(home.run()) == ("failed", "report_invalid")
    assert "may not run scripts" in last_told(provider)


def test_the_dashboard_shows_it(home, provider, sales, page):
    provider.script(say(GOOD))
    assert home.start("run", "brief").wait(60) == 0
    served = Served(home)
    page.goto(f"{served.address}/runs/{home.runs()[0]['id']}/report?token={served.token}")

    assert page.get_by_role("img", name="Bar chart: Revenue by Region").is_visible()
    assert page.locator("figure rect:visible").count() == 2
    page.get_by_text("Values").click()
    assert page.get_by_role("cell", name="120.5").is_visible()


def test_a_missing_font_is_named_and_a_resend_has_the_picture(home, provider, sales, tmp_path, monkeypatch):
    installed_font("NotoSansCJK*")
    provider.script(say(f"华东领先。\n\n{block('type: bar')}"))
    with Mailbox() as box:
        source = {"path": "sales.csv", "group_by": ["地区"], "sum": ["销售额"]}
        sales("地区,销售额\n华东,12\n华南,7\n", sources=[source], notify=[box.channel])
        with monkeypatch.context() as patch:
            only_fonts(tmp_path / "fonts", patch, installed_font("DejaVuSans.ttf"))
            assert "fonts-noto-cjk" in home.cli("check").out
            run = home.run()
        assert codes(run) == ["chart_not_in_mail"] and "fonts-noto-cjk" in run["warnings"][0]["message"]
        assert "fonts-noto-cjk" not in home.cli("check").out

        (home.root / "sales.csv").unlink()
        home.cli("resend", run["id"])
    assert [mail.get_content_type() for mail in box.messages] == [
        "multipart/alternative",
        "multipart/related",
    ]


def test_a_shortened_name_finds_the_table_that_adds_least_to_it(home, provider, sales):
    rows = "Region,Product,Revenue,Units\nNorth,Tea,5,1\nNorth,Mug,7,2\nSouth,Tea,3,1\n"
    sales(rows, sources=[SOURCE | {"group_by": ["Region", "Product"], "sum": ["Revenue", "Units"]}])
    provider.script(say("The North leads.\n\n" + block("table: Revenue by Region\ny: Revenue")))
    assert drawn(home.run()) == {"North": 12, "South": 3}


def test_a_ranking_is_never_drawn_as_a_line(home, provider, sales):
    sales("Region,Revenue\nJanuar,1\nFebruar,9\nMärz,4\n")
    provider.script(say("It went up and down.\n\n" + block("type: line")))
    assert not charts_in(report(home.run()))[0].is_line


def test_the_legend_is_in_the_readers_language(home, provider, sales):
    sales(language="zh")
    provider.script(say("北部领先。"), say("北部领先。\n\n" + block("y: Revenue, Revenue before")))
    home.run()
    assert [series.name for series in charts_in(report(home.run()))[0].series] == ["Revenue", "上期Revenue"]


def test_a_secret_is_no_label(home, provider, sales):
    key = "sk-ABCDEFGH12345678ijklmnop98765432qrstuvwx"
    home.write(".env", f"MY_API_KEY={key}\n")
    sales(f"Region,Revenue\n{key},100\nSouth,7\n")
    provider.script(say(GOOD))
    run = home.run()
    assert drawn(run)["South"] == 7 and "ABCDEFGH" not in report(run)


def test_an_ignored_row_of_a_workbook_is_not_drawn(home, provider):
    home.write("pay.xlsx", workbook(Pay=[["Name", "Pay"], ["Sales", 10], ["Support", 20], ["Private", 999]]))
    home.task(sources=[{"path": "pay.xlsx", "ignore": ["private"]}])
    provider.respond = lambda _: say(GOOD)
    assert "Private" not in report(home.run())
