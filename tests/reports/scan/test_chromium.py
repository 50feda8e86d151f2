"""Chromium is the judge of what a page loads and runs. ODD_PAGES=20000 makes it a longer search."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from briefd.config.task import Task
from briefd.core.links import KnownLinks
from briefd.reports.checks import check_report
from tests.reports.scan.odd_markup import odd_page

SEEDS = range(int(os.environ.get("ODD_PAGES", "700")))
AT_ONCE = 40
TASK = Task(name="news", instruction="Write.")
NAMES = ("chromium", "chromium-browser", "google-chrome")
ONLY_LOOPBACK = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# An animation takes effect at the next frame.
FOLLOW_A_LINK = """addEventListener("load", () => requestAnimationFrame(() => setTimeout(() => {
    document.querySelector("a")?.dispatchEvent(new MouseEvent("click"));
})))"""


@pytest.fixture
def tab():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if not program:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=ONLY_LOOPBACK)
        opened = browser.new_page(viewport={"width": 400, "height": 400})
        opened.add_init_script(FOLLOW_A_LINK)
        yield opened
        browser.close()


def sorted_pages(site):
    passed, refused = [], []
    for seed in SEEDS:
        name, text = odd_page(seed, site.serve(f"/{seed}/", "a"))
        problems = check_report(text, name, TASK, KnownLinks(), markdown=False)
        (refused if problems else passed).append((name, text))
    return passed, refused


def open_all(tab, files, folder):
    """Gives what the pages' scripts logged. Each file is a document in its own frame, which is quicker than a tab."""
    logged = []
    tab.on("console", lambda message: logged.append(message.text))
    for start in range(0, len(files), AT_ONCE):
        batch = files[start : start + AT_ONCE]
        for name, text in batch:
            (folder / name).write_bytes(text.encode())
        frames = "".join(f'<iframe src="{name}" width="40" height="40"></iframe>' for name, _ in batch)
        (folder / "frames.html").write_text(frames)
        tab.goto((folder / "frames.html").as_uri(), timeout=120_000)
        tab.wait_for_timeout(500)
    return [line for line in logged if line.startswith("7357 ")]


def test_only_pages_that_are_refused_call_a_server_or_run_a_script(tab, site, tmp_path):
    passed, refused = sorted_pages(site)
    for ending in (".html", ".svg"):
        assert sum(name.endswith(ending) for name, _ in passed) >= 15

    scripts = open_all(tab, passed, tmp_path)
    assert ([request.path for request in site.requests], scripts) == ([], [])

    for ending in (".html", ".svg"):
        site.requests.clear()
        of_this_kind = [page for page in refused if page[0].endswith(ending)]
        callers = [page for page in of_this_kind if "7357," not in page[1]]
        runners = [page for page in of_this_kind if "7357," in page[1]]
        scripts = open_all(tab, callers[:10] + runners[:10], tmp_path)
        assert site.requests and scripts
