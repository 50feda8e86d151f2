"""A page that refreshes itself keeps the reader's place, and says when it cannot."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.filler import words
from tests.support.home import wait_for
from tests.support.provider import error, say, stall, write
from tests.web.served import Served

GONE = "The daemon is not answering"


def top_of(element):
    return element.bounding_box()["y"]


@pytest.fixture
def busy(home, provider):
    """Thirty tasks, one of them running, so that the overview is long and refreshes often."""
    for number in range(30):
        home.task(f"task-{number:02}", schedule="@yearly", retries=0)
    provider.script(stall())
    web = Served(home)
    web.post("/tasks/task-00/run")
    wait_for(lambda: provider.requests)
    return web


def test_pause_keeps_the_place_the_filter_and_the_focus(home, busy, page):
    page.goto(busy.link)
    page.goto(f"{busy.address}/?q=task")
    page.get_by_role("searchbox").fill("task-2")
    row = page.locator(".task", has_text="task-25")
    row.scroll_into_view_if_needed()
    place = top_of(row)

    # The second click comes once the buttons have moved, and may land on any of them.
    row.get_by_role("button", name="Pause").click()
    for name in ("Resume", "Run"):
        box = row.get_by_role("button", name=name).bounding_box()
        page.mouse.move(box["x"] + 9, box["y"] + 9)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    expect(row.get_by_role("button", name="Resume")).to_be_focused()
    assert (page.url, top_of(row)) == (f"{busy.address}/?q=task", place)
    expect(page.get_by_role("searchbox")).to_have_value("task-2")
    assert home.json("tasks")[25]["state"] == "paused"


def test_pause_without_scripts_keeps_a_tasks_filter(home):
    home.task(schedule="@yearly")
    web = Served(home)

    response = web.post("/tasks/brief/pause", Referer=f"{web.address}/tasks/brief?status=failed")

    assert response.headers["location"] == "/tasks/brief?status=failed"


def test_a_refresh_goes_on_under_half_typed_input(busy, page):
    page.goto(busy.link)
    search = page.get_by_role("searchbox")
    search.press_sequentially("tsk")
    search.press("ArrowLeft")
    search.press("ArrowLeft")

    busy.post("/tasks/task-01/pause")

    expect(page.locator(".badge.paused")).to_have_count(1)
    page.keyboard.type("a")
    expect(search).to_have_value("task")


def test_a_trouble_that_appears_above_does_not_move_what_is_being_read(provider, busy, page):
    page.goto(busy.link)
    row = page.locator(".task", has_text="task-20")
    row.get_by_role("button", name="Pause").focus()
    place = top_of(row)

    provider.script(error(401, {"error": {"message": "No."}}))
    busy.post("/tasks/task-29/run")

    expect(page.locator("h1")).to_have_text("1 thing needs attention")
    assert top_of(row) == pytest.approx(place, abs=1)
    expect(row.get_by_role("button", name="Pause")).to_be_focused()


def test_a_refresh_keeps_what_is_open_shut_and_scrolled(home, provider, page):
    home.task(tools=["file_write"], output="brief.txt", instruction=words(200, 1))
    may_finish = threading.Event()
    provider.script(write("brief.txt", f"Tuesday. {words(900)}"))
    provider.respond = lambda _: may_finish.wait(40) and say("Done.")
    web = Served(home)
    page.goto(web.link)
    page.goto(web.address + web.post("/tasks/brief/run").headers["location"])
    opened = page.locator("details", has_text="Tuesday.")
    opened.locator("summary").click()
    opened.locator("pre").evaluate("box => box.scrollTop = 120")

    may_finish.set()

    expect(page.locator(".verdict")).to_have_text("succeeded")
    assert opened.locator("pre").evaluate("box => box.scrollTop") == 120
    expect(opened.locator("summary")).to_be_focused()
    expect(page.locator(".timeline details[open]")).to_have_count(1)


def test_the_banner_comes_and_goes_with_the_daemon_while_the_reader_types(home, page):
    for number in range(9):
        home.task(f"task-{number}")
    web = Served(home)
    page.goto(web.link)
    page.get_by_role("searchbox").press_sequentially("ta")

    web.process.terminate()
    expect(page.get_by_text(GONE)).to_be_in_viewport()

    web.process.wait(40)
    home.task("task-new")
    Served(home, web.port)
    expect(page.get_by_text(GONE)).to_be_hidden()
    expect(page.get_by_role("link", name="task-new")).to_be_visible()


def test_pause_without_a_daemon_stays_on_the_page_and_says_so(busy, page):
    page.goto(busy.link)
    busy.process.kill()
    busy.process.wait(40)

    page.get_by_role("button", name="Pause").last.click()

    expect(page.get_by_text(GONE)).to_be_in_viewport()
    expect(page.locator(".badge.paused")).to_have_count(0)


def test_a_page_that_a_living_daemon_refuses_says_why_and_does_not_blame_the_daemon(busy, page):
    page.goto(busy.link)

    with page.expect_response(lambda response: response.status == 401):
        page.context.clear_cookies()

    expect(page.get_by_role("status").filter(visible=True)).to_contain_text("needs its token")
    expect(page.get_by_text(GONE)).to_be_hidden()
