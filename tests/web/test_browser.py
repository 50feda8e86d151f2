import re
import threading

from playwright.sync_api import expect

from tests.support.filler import words
from tests.support.inbox import Webhook
from tests.support.provider import call, calls, error, say, write
from tests.support.site import rss
from tests.web.served import Served

MARKUP = "<img src=x onerror=alert(1)><b id=planted>"


def test_find_a_failed_run_read_why_and_run_it_again(home, provider, page):
    home.card(max_tokens=131_072, context_window=1_000_000)
    home.task(description="Morning brief", tools=["file_write"], output="brief.txt", retries=0)
    provider.script(write("brief.txt", "Monday."), say("Done."))
    assert home.start("run", "brief").wait(40) == 0
    home.card(max_tokens=4096)
    provider.respond = lambda _: write("brief.txt", "news " * 4000)
    assert home.start("run", "brief").wait(40) == 1
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)

    page.goto(Served(home).link)
    assert "token" not in page.url
    page.get_by_role("link", name="See why").click()

    expect(page.locator(".verdict")).to_have_text("failed output_truncated")
    expect(page.locator(".changes li", has_text="max_tokens")).to_contain_text("131072 → 4096")
    expect(page.locator(".fixes")).to_contain_text("briefd models probe")
    expect(page.locator("figcaption")).to_contain_text("3 of 3 requests")
    zone, cut = page.locator("rect.zone").bounding_box(), page.locator("rect.spent").first.bounding_box()
    assert (cut["y"], cut["height"]) == (zone["y"], zone["height"])

    may_finish = threading.Event()
    provider.script(write("brief.txt", f"Tuesday. {words(88)}"))
    provider.respond = lambda _: may_finish.wait(40) and say("Done.")
    page.get_by_role("button", name="Run again").click()
    expect(page.locator(".verdict")).to_have_text("running")
    opened = page.locator("details", has_text="Tuesday.")
    opened.locator("summary").click()
    may_finish.set()

    expect(page.locator(".verdict")).to_have_text("succeeded")
    expect(opened.locator("pre")).to_be_visible()
    assert complaints == []
    page.get_by_role("link", name="Read the report").click()
    expect(page.locator("body")).to_contain_text("Tuesday.")


def test_markup_in_a_title_a_tool_name_and_an_error_stays_text(home, provider, page):
    home.task(description=f"Title {MARKUP}", tools=["file_read"], retries=0)
    provider.script(calls(call(MARKUP, {"path": MARKUP})), error(400, {"error": {"message": f"`{MARKUP}`"}}))
    assert home.start("run", "brief").wait(40) == 1
    web = Served(home)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(web.link)

    for path in ("/", "/runs", "/tasks/brief", "/runs/brief"):
        page.goto(web.address + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("img, #planted").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("h1")).to_have_text(f"Title {MARKUP}")
    expect(page.locator(".timeline")).to_contain_text("Call to _img_src_x")


def test_a_report_runs_no_script_and_has_no_origin(home, provider, page):
    home.task(tools=["file_write"], output="brief.html", allow_scripts=True)
    report = "<html><body><p>Untouched</p><script>document.body.innerText = 'Ran'</script></body></html>"
    provider.script(write("brief.html", report), say("Done."))
    assert home.start("run", "brief").wait(40) == 0

    page.goto(Served(home).link)
    page.get_by_role("link", name="Reports").click()
    page.locator("h3 a").click()

    expect(page.locator("p")).to_have_text("Untouched")
    assert page.evaluate("window.origin") == "null"


def test_pause_and_resume_a_task_with_an_awkward_name(home, page):
    home.task("早报 #1", schedule="@daily")
    page.goto(Served(home).link)

    page.get_by_role("button", name="Pause").click()
    expect(page.locator(".task .badge")).to_have_text("paused")
    page.get_by_role("link", name="早报 #1").click()
    page.get_by_role("button", name="Resume").click()

    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("h1")).to_have_text("早报 #1")


def test_a_double_click_resends_one_lost_report_and_another_is_dismissed(home, provider, page):
    provider.respond = lambda _: say("News.")
    with Webhook() as hook:
        hook.status = 404
        home.task(notify=[hook.channel])
        for _ in range(2):
            home.start("run", "brief").wait(40)
        hook.status = 200
        page.goto(Served(home).link)
        expect(page.locator(".task .trouble")).to_contain_text("gave up")

        page.get_by_role("link", name="See why").first.click()
        page.get_by_role("button", name="Resend").dblclick()
        expect(page.locator(".deliveries li", has_text="sent Report")).to_contain_text(re.compile(r"\d:\d\d"))
        expect(page.get_by_role("button", name="Resend")).to_have_count(0)
        assert [each.json["title"] for each in hook.accepted].count("brief") == 1

        page.get_by_role("link", name="brief", exact=True).click()
        page.get_by_role("link", name="See why").click()
        page.get_by_role("button", name="Dismiss").click()
        expect(page.locator(".deliveries")).to_contain_text("dismissed")
        page.get_by_role("link", name="Tasks").click()
        expect(page.locator("h1")).to_have_text("All is well")


def test_a_double_click_on_run_now_leads_to_the_one_run(home, page):
    home.write("empty.xml", rss([]))
    home.task(sources=[{"path": "empty.xml"}])
    page.goto(Served(home).link)

    page.get_by_role("button", name="Run now").dblclick()

    expect(page.locator(".verdict")).to_have_text("quiet")
    assert [page.url.rpartition("/")[2]] == [run["id"] for run in home.runs()]
