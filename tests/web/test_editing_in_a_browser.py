import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.support.archive import CHIP, OTTERS, publish_brief, writer
from tests.support.provider import say
from tests.support.site import opml, rss
from tests.web.served import Served
from tests.web.test_contrast import MEASURE


def keys_in(home, name):
    return tomllib.loads((home.root / f"tasks/{name}.toml").read_text())


def assert_fit_for_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    unlabelled = "all => all.filter(each => !each.labels.length).map(each => each.name)"
    assert page.locator("input:not([type=hidden]), select, textarea").evaluate_all(unlabelled) == []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert [each for each in page.evaluate(MEASURE) if each["ratio"] < each["least"]] == []


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).press("Enter")


def test_a_task_is_made_from_an_opml_file_previewed_and_tuned(home, provider, page, site, public, tmp_path):
    site.serve("/chips.xml", rss([CHIP]))
    site.serve("/nature.xml", rss([OTTERS]))
    feeds = {
        "Chips": f"{public}/chips.xml",
        "Nature": f"{public}/nature.xml",
        "Intranet": f"{site.url}/a.xml",
    }
    (tmp_path / "feeds.opml").write_text(opml(feeds))
    provider.respond = writer
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(Served(home).link)

    page.get_by_role("link", name="New task").press("Enter")
    page.get_by_label("Name").fill("morning")
    page.get_by_label("Title").fill("Morning brief")
    page.get_by_label("OPML file").set_input_files(tmp_path / "feeds.opml")
    page.get_by_label("Interests").fill("Chips.\nWildlife.")
    page.get_by_label("Schedule").fill("when I wake")
    page.get_by_label("Schedule").press("Enter")
    expect(page.get_by_label("Schedule")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.locator("#notes")).to_contain_text("Intranet was left out")
    assert_fit_for_a_phone(page)

    page.get_by_label("Schedule").fill("weekdays 07:30")
    press(page, "Preview")
    expect(page.frame_locator("#report").locator(".entry")).to_have_count(2)
    assert not (home.root / "tasks/morning.toml").exists()
    press(page, "Save")
    expect(page.locator("#notes")).to_have_text("Saved.")

    page.get_by_role("link", name="Edit").press("Enter")
    page.get_by_label("Number of stories").fill("2")
    assert_fit_for_a_phone(page)
    press(page, "Preview")
    otters = page.locator(".entries li", has_text="Otters")
    press(page, "Less like this", otters)
    expect(otters.get_by_role("button", pressed=True)).to_have_text("Less like this")
    expect(otters.get_by_role("button", pressed=True)).to_be_focused()
    assert_fit_for_a_phone(page)
    press(page, "Save")

    page.get_by_label("A new wish").fill("less crypto")
    page.get_by_label("A new wish").press("Enter")
    expect(page.locator(".wishes li")).to_have_count(2)
    assert_fit_for_a_phone(page)
    press(page, "Forget", page.locator(".wishes li", has_text="crypto"))
    expect(page.locator(".wishes li")).to_have_count(1)
    keys = keys_in(home, "morning")
    assert [source["name"] for source in keys.pop("sources")] == ["Chips", "Nature"]
    assert keys == {
        "description": "Morning brief",
        "schedule": "weekdays 07:30",
        "interests": "Chips.\nWildlife.",
        "top": 2,
        "wishes": [f'Less like this: "{OTTERS["title"]}"'],
    }
    assert errors == []


def test_a_task_is_previewed_tuned_and_saved_without_javascript(home, provider, page):
    home.write("feed.xml", rss([CHIP, OTTERS]))
    home.task(instruction=None, top=5, interests="Chips.\nWildlife.\n", sources=[{"path": "feed.xml"}])
    before, may_write, web = keys_in(home, "brief"), threading.Event(), Served(home)
    provider.respond = lambda seen: may_write.wait(40) and writer(seen)
    page = page.context.browser.new_page(java_script_enabled=False)
    page.goto(web.link)

    page.goto(f"{web.address}/tasks/brief/edit")
    page.get_by_label("Title").fill("Plain")
    press(page, "Preview")
    expect(page.locator("#outcome")).to_contain_text("running")
    may_write.set()
    press(page, "More like this", page.locator(".entries li", has_text="Chip"))
    expect(page.get_by_role("button", pressed=True)).to_have_count(1)
    press(page, "Save")

    expect(page.locator("h1")).to_have_text("Plain")
    wishes = [f'More like this: "{CHIP["title"]}"']
    assert keys_in(home, "brief") == {**before, "description": "Plain", "wishes": wishes}


def test_search_ask_and_tune_a_published_brief(home, provider, page):
    page.set_viewport_size({"width": 360, "height": 740})
    with ThreadPoolExecutor() as apart:  # from Playwright's event loop
        apart.submit(publish_brief, home, provider).result()
    provider.script(say("It cost **10 billion** euros [1].", delay=1))
    page.goto(Served(home).link)

    page.get_by_role("link", name="Ask", exact=True).press("Enter")
    page.get_by_label("Question").fill("What did the chip plant cost?")
    press(page, "Ask")
    expect(page.locator(".answer strong")).to_have_text("10 billion")
    page.reload()
    expect(page.locator(".answer strong")).to_have_text("10 billion")
    assert_fit_for_a_phone(page)

    page.get_by_role("link", name="Search").press("Enter")
    page.get_by_label("Words").fill("otters")
    page.get_by_label("Words").press("Enter")
    expect(page.locator(".entries h3")).to_have_text(OTTERS["title"])
    assert_fit_for_a_phone(page)
    page.get_by_role("link", name="Report", exact=True).press("Enter")
    page.get_by_role("link", name="Tune").press("Enter")
    press(page, "More like this", page.locator(".entries li", has_text="Otters"))
    expect(page.locator(".entries li", has_text="Otters")).to_contain_text("Noted: more")
    assert_fit_for_a_phone(page)
    assert [run["trigger"] for run in home.runs()] == ["ask", "manual"]


def test_back_from_a_preview_leads_to_the_form(home, provider, page):
    provider.respond = lambda _: say("A report.")
    page.goto(Served(home).link)
    page.get_by_role("link", name="New task").press("Enter")
    page.get_by_label("Name").fill("morning")
    page.get_by_label("Instruction").fill("Write.")
    with page.expect_navigation():
        press(page, "Check")
    press(page, "Preview")
    expect(page.locator("#report")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Instruction")).to_have_value("Write.")


def test_a_second_click_on_save_and_two_addresses_on_a_line(home, public):
    web = Served(home)
    form, addresses = web.get("/new-task"), f"{public}/a.xml, {public}/b.xml，{public}/c.xml"
    with ThreadPoolExecutor() as clicks:
        pages = clicks.map(lambda _: web.submit(form, name="morning", addresses=addresses), range(2))
    assert [each.url.path for each in pages] == ["/tasks/morning"] * 2
    assert [each["url"][-5:] for each in keys_in(home, "morning")["sources"]] == ["a.xml", "b.xml", "c.xml"]
