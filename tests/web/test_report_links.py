"""Getting from a report to its run, its task and its neighbours, and finding one in the list."""

import re
from contextlib import closing
from datetime import datetime

import pytest
from playwright.sync_api import expect

from briefd.audit.reports import keep_report
from briefd.audit.transitions import create_run
from briefd.config.home import Home
from briefd.core.outcomes import Status, Trigger
from briefd.store.opening import open_database
from tests.support.provider import error, say, write
from tests.web.served import Served

MARKUP = "<b id=planted>"


def past_reports(home, *reports):
    """Each is a task, a time in UTC and a status. Gives their runs' ids."""
    Home(home.root).prepare()
    made = []
    with closing(open_database(Home(home.root))) as db, db.write():
        for task, time, status in reports:
            slot, path = datetime.fromisoformat(f"{time}Z"), f"reports/{task}/a.md"
            run = create_run(db, task, Trigger.MANUAL, status=status, created_at=slot, report=path)
            keep_report(db, run.id, path, "News.")
            made.append(run.id)
    return made


def listed(page_text):
    return re.findall(r'<h3><a href="/runs/(\w+)/report', page_text)


@pytest.mark.parametrize("output", ["a.html", "a.md", "a.txt"])
def test_a_report_leads_to_its_neighbours_its_run_and_its_task(home, provider, page, output):
    home.task(output=output, description=f"Brief {MARKUP}")
    home.task("other")
    provider.script(say("Monday."), say("Other."), error(401, {"error": {"message": "No."}}), say("Tuesday."))
    for task in ("brief", "other", "brief", "brief"):
        home.start("run", task).wait(40)
    tuesday = home.runs()[0]["id"]
    web = Served(home)
    page.goto(web.link)
    page.goto(f"{web.address}/runs/{tuesday}")
    page.get_by_role("link", name="Read the report").click()
    bar = page.get_by_role("navigation")

    expect(page.get_by_text("Tuesday.")).to_be_visible()
    assert bar.get_by_role("link", name="Newer").count() == page.locator("#planted").count() == 0
    bar.get_by_role("link", name="Older").click()
    expect(page.get_by_text("Monday.")).to_be_visible()
    assert bar.get_by_role("link", name="Older").count() == 0
    assert page.evaluate("window.origin") == "null"
    bar.get_by_role("link", name="Newer").click()
    bar.get_by_role("link", name="Run", exact=True).click()
    expect(page).to_have_url(f"{web.address}/runs/{tuesday}")
    page.go_back()
    bar.get_by_role("link", name="Task").click()
    expect(page).to_have_url(f"{web.address}/tasks/brief")


def test_a_models_own_styles_and_the_bar_leave_each_other_alone(home, provider, page):
    home.task(tools=["file_write"], output="a.html")
    style = "<style>a, nav, div { display: none } body { display: flex; margin: 0 }</style>"
    report = f"<html><head>{style}</head><body><p>Tides are high.</p></body></html>"
    provider.script(write("a.html", report), say("Done."))
    assert home.start("run", "brief").wait(40) == 0
    web = Served(home)
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto(web.link)

    response = page.goto(f"{web.address}/runs/brief/report")

    for name in ("Run", "Task", "Reports"):
        expect(page.get_by_role("link", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert page.get_by_text("Tides are high.").bounding_box()["x"] == 0
    for_a_script = web.get("/runs/brief/report", Accept="text/html")
    assert response.headers["content-security-policy"] == for_a_script.headers["content-security-policy"]
    assert "/tasks/brief" not in for_a_script.text


def test_a_data_file_stays_plain_text_unless_a_page_is_asked_for(home, provider):
    home.task(tools=["file_write"], output="a.json")
    written = f'{{"tide": "{MARKUP}"}}'
    provider.script(write("a.json", written), say("Done."))
    home.run()
    web = Served(home)

    plain, shown = (web.get(f"/runs/brief/report{query}", Accept="text/html") for query in ("", "?as=page"))

    assert (plain.text, plain.headers["content-type"]) == (written, "text/plain; charset=utf-8")
    assert "&lt;b id=planted&gt;" in shown.text
    assert shown.headers["content-disposition"].endswith("a.json.html")
    assert "a.json as plain text" in shown.text
    assert shown.headers["content-security-policy"].startswith("sandbox")


def test_the_list_is_filtered_by_task_day_and_status(home, page):
    home.task(description="Morning brief", timezone="Asia/Tokyo")
    home.task("other")
    first, other, second = past_reports(
        home,
        ("brief", "2020-03-01 14:00", Status.SUCCEEDED),
        ("other", "2020-03-01 15:00", Status.DEGRADED),
        ("brief", "2020-03-01 16:00", Status.SUCCEEDED),
    )
    home.settings(keep_runs_for="9000d")
    web = Served(home)
    page.goto(web.link)
    page.get_by_role("link", name="Reports").click()

    def filtered():
        with page.expect_navigation():
            page.get_by_role("button", name="Filter").click()
        return listed(page.content())

    page.get_by_label("Task").select_option("brief")
    assert filtered() == [second, first]
    page.get_by_label("Up to").fill("2020-03-01")
    assert filtered() == [first]
    page.get_by_label("Status").select_option("degraded")
    assert filtered() == []
    expect(page.locator(".empty")).to_contain_text("No report matches")
    assert listed(web.get("/reports?status=degraded").text) == [other]
    for wrong in ("until=soon", "until=9999-12-31", "until=0001-01-01"):
        assert web.get(f"/reports?{wrong}").status_code == 400


def test_older_reports_keep_the_filter(home):
    home.settings(keep_runs_for="9000d")
    tasks = ["a&b", "other"] * 55
    made = past_reports(home, *((task, "2020-03-01 12:00", Status.SUCCEEDED) for task in tasks))
    web = Served(home)

    newest = web.get("/reports?task=a%26b").text
    onward = re.search(r'class="onward" href="(.+?)"', newest)[1].replace("&amp;", "&")

    assert listed(newest) + listed(web.get(f"/reports{onward}").text) == made[::2][::-1]
