from datetime import UTC, datetime

from briefd.reports.pages import Heading, render_answer
from tests.support.provider import say, write
from tests.web.served import Served

TABLE = """
|公司|地区|日期|说明|评级|行业|负责人|
|-|-|-|-|-|-|-|
|华虹半导体有限公司|上海|2027-01-04|先进制程产能继续扩张，第四季度订单好于预期|增持|半导体|王小明|
"""


def test_a_reports_link_to_its_index_leads_to_the_tasks_page(home, provider, page):
    home.task(tools=["file_write"], output="a.html", check_links=False)
    provider.script(write("a.html", '<html><body><a href="index.html">Past</a></body></html>'), say("Done."))
    assert home.start("run", "brief").wait(40) == 0
    web = Served(home)
    page.goto(web.link)
    page.goto(f"{web.address}/runs/{home.runs()[0]['id']}/report")
    with page.expect_navigation() as arrival:
        page.get_by_role("link", name="Past").click()
    assert (arrival.value.status, page.url) == (200, f"{web.address}/tasks/brief")


def test_a_wide_table_scrolls_on_a_phone_and_squeezes_no_column(page):
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_content(
        render_answer(TABLE, "a.html", Heading("表", datetime(2027, 1, 5, tzinfo=UTC), None, []))
    )
    lines = page.locator("td").evaluate_all(
        """cells => cells.map(cell => {
            const text = document.createRange();
            text.selectNodeContents(cell);
            return new Set([...text.getClientRects()].map(box => box.bottom)).size;
        })"""
    )
    assert max(lines) <= 2
    assert page.locator(".wide").evaluate("box => box.scrollWidth > box.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_models_bare_page_is_readable_on_a_phone_and_says_what_it_lacks(home, provider, page):
    home.write("a.txt", "The ferry carried 6,760 people.")
    sources = [{"path": "a.txt"}, {"path": "gone.txt", "name": "Tides"}]
    home.task(tools=["file_write"], output="a.html", sources=sources)
    provider.script(
        write("a.html", "<html><body><p>渡轮运送了7,670人。</p></body></html>"), *[say("Done.")] * 2
    )
    assert home.start("run", "brief").wait(40) == 0
    web, run = Served(home), home.runs()[0]["id"]
    phone = page.context.browser.new_page(viewport={"width": 360, "height": 800}, is_mobile=True)
    phone.goto(web.link)
    phone.goto(f"{web.address}/runs/{run}/report")
    shown = phone.inner_text("body")
    assert all(
        part in shown for part in ("渡轮运送了", "Tides could not be read", "Not found in the sources: 7,670")
    )
    assert phone.locator("html").bounding_box()["width"] == 360
    phone.goto(f"{web.address}/runs/{run}")
    assert "The ferry carried 6,760 people." in phone.inner_text(".evidence")
    phone.close()


def test_a_browser_gets_markdown_as_a_page_and_a_script_gets_it_as_written(home, provider, page):
    home.task(output="a.md", tools=["file_write"])
    written = "# Tides\n\n1. **High** at noon <b id=planted>\n"
    provider.script(write("a.md", written), say("Done."))
    assert home.start("run", "brief").wait(40) == 0
    web = Served(home)

    page.goto(web.link)
    page.goto(f"{web.address}/runs/brief/report")

    assert page.locator("h1").all_inner_texts() == ["Tides"]
    assert page.locator("ol strong").inner_text() == "High"
    assert page.locator("#planted").count() == 0
    assert web.get("/runs/brief/report").text == written
