"""Zones, missed slots, items and costs, as the pages show them."""

import re
from contextlib import closing
from datetime import UTC, datetime

from playwright.sync_api import expect

from briefd.audit.transitions import miss_slots
from briefd.config.home import Home
from briefd.core.outcomes import Cause
from briefd.store.opening import open_database
from tests.support.provider import error, say, write
from tests.support.site import rss
from tests.web.served import Served

FEED = rss([{"title": "Tides run high"}, {"title": "Otters <b id=planted> return"}])


def run(home, task="brief"):
    home.start("run", task).wait(40)
    return home.runs()[0]["id"]


def test_a_tasks_own_zone_and_its_missed_slots_are_shown(home, page):
    home.task(schedule="0 7 1 1 *", timezone="Asia/Tokyo")
    Home(home.root).prepare()
    with closing(open_database(Home(home.root))) as db:
        miss_slots(db, "brief", datetime(2020, 3, 1, 22, tzinfo=UTC), 12, Cause.TOO_LATE, "Too late.")
    web = Served(home)
    page.goto(web.link)

    assert re.search(r"NEXT\s+[^\n]+ 07:00 JST", page.inner_text(".task"))
    for path in ("/", "/tasks/brief", "/runs/brief", "/runs"):
        page.goto(web.address + path)
        shown = page.inner_text("main").lower()
        assert "2 mar 2020 07:00 jst" in shown, path
        assert "12 slots" in shown, path
        assert "asia/tokyo" in shown or path == "/runs", path


def test_an_unpriced_model_is_nowhere_shown_as_free(home, provider, page):
    home.card(cost_input=None, cost_output=None)
    home.card("priced", cost_input=1000, cost_output=0, max_tokens=5000)
    for name in ("brief", "refused", "unused"):
        home.task(name)
    home.task("priced", model="priced", max_cost=5)
    provider.script(say("News."), error(401, {"error": {"message": "No."}}), say("News.", usage=(100, 7)))
    answered, refused = run(home), run(home, "refused")
    web = Served(home)
    page.goto(web.link)

    for path in ("/", "/runs", "/tasks/brief", "/tasks/refused", f"/runs/{answered}", f"/runs/{refused}"):
        page.goto(web.address + path)
        assert "$0.00" not in page.inner_text("main"), path
    assert "$0.00" not in home.cli("runs").out + home.cli("costs").out

    run(home, "priced")
    page.goto(web.address)
    expect(page.locator(".facts")).to_contain_text("$0.10 + unpriced")
    assert "$0.1000 + unpriced" in home.cli("costs", "--by", "day").out


def test_the_steps_of_each_name_their_item(home, provider, page):
    home.write("a.xml", FEED)
    home.task(instruction=None, each="Sum it up.", sources=[{"path": "a.xml"}])
    refusal = error(400, {"error": {"message": "Not that."}})
    provider.respond = lambda seen: refusal if "Otters" in str(seen.messages) else say("Very high.")
    run(home)
    web = Served(home)
    page.goto(web.link)
    page.goto(f"{web.address}/runs/brief")

    otters = "Item 2: Otters <b id=planted> return"
    assert "Item 1: Tides run high" in page.locator(".timeline li", has_text="Reply:").inner_text()
    assert otters in page.locator(".timeline li", has_text="The request failed").inner_text()
    assert otters in page.locator(".chain li", has_text="provider").first.inner_text()
    assert otters in page.locator("figure").text_content()
    assert page.locator("#planted").count() == 0
    assert otters in home.cli("transcript", "brief").out


def test_the_steps_of_an_edited_brief_name_their_story(home, provider):
    home.write("a.xml", FEED)
    home.task(top=2, sources=[{"path": "a.xml"}])
    provider.script(say("2, 1"))
    provider.respond = lambda _: say("It happened.")
    home.run()

    prompts = [row for row in home.json("transcript", "brief") if row["kind"] == "prompt"]

    choice, *stories, opening = prompts
    assert (choice["about"], opening["about"]) == ("The choice of stories", "The opening lines")
    assert sorted(row["about"] for row in stories) == [
        "Story 1: Otters <b id=planted> return",
        "Story 2: Tides run high",
    ]
    assert all(row["about"].split()[2] in row["detail"] for row in stories)
    assert "Story 2: Tides run high" in Served(home).get("/runs/brief").text


def test_the_run_page_shows_an_earlier_change_and_drops_advice_that_was_followed(home, provider, page):
    home.task(tools=["file_write"], output="brief.txt", retries=0)
    provider.script(*[write("brief.txt", "Monday."), say("Done.")] * 2)
    before_the_edit = run(home)
    home.card(max_tokens=4500)
    run(home)
    provider.respond = lambda _: write("brief.txt", "news " * 6000)
    run(home)
    page.goto(Served(home).link)
    page.get_by_role("link", name="See why").click()

    assert "8192 → 4500" in page.inner_text(".why")
    heading = page.locator(".why h3", has_text="Changed")
    expect(heading).to_contain_text("with 1 good run since")
    assert heading.locator("a").get_attribute("href") == f"/runs/{before_the_edit}"
    expect(page.locator(".fixes")).to_contain_text("max_tokens 8192")

    home.card(max_tokens=8192)
    page.reload()
    expect(page.locator(".chain")).to_contain_text("4500 → 8192")
    expect(page.locator(".fixes")).not_to_contain_text("max_tokens")
