import json
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from briefd.config.task import Task
from briefd.core.gaps import AsWritten
from briefd.core.links import KnownLinks
from briefd.reports.checks import check_report
from briefd.reports.html_scan import scan_html
from briefd.reports.index_page import new_rows, render_index
from briefd.reports.link_check import unknown_links
from briefd.reports.pages import DigestItem, Heading, render_answer, render_digest

MORNING = datetime(2027, 1, 5, 7, 4, tzinfo=ZoneInfo("Asia/Shanghai"))
HEADING = Heading("Daily brief", MORNING, "flash", [AsWritten("Wire is down.")])
STORY = DigestItem(
    "Tides turn", "https://news.example/a_(b)", "Post", "2027-01-04T20:00:00+00:00", "They **did**."
)
HOSTILE = "<script>go()</script><img src=x onerror=go()>"


def test_a_digest_passes_the_checks_that_a_model_must():
    page = render_digest([STORY, replace(STORY, summary=None, missing="Timed out.")], "a.html", HEADING)
    task = Task(name="news", instruction="Write.")
    assert check_report(page, "a.html", task, KnownLinks([STORY.url]), markdown=False) == []
    for shown in (
        "Tuesday, 5 January 2027",
        "Post · 5 Jan",
        "<strong>did</strong>",
        "Wire is down.",
        "Timed out.",
    ):
        assert shown in page


def test_foreign_text_stays_text():
    heading = Heading(HOSTILE, MORNING, HOSTILE, [AsWritten(HOSTILE)], HOSTILE)
    entry = DigestItem(
        HOSTILE, "javascript:go()", HOSTILE, HOSTILE, f"{HOSTILE} [x](javascript:go())", HOSTILE
    )
    for page in (render_digest([entry], "a.html", heading), render_answer(HOSTILE, "a.html", heading)):
        assert "<script" not in page
        assert scan_html(page).links == []
        assert "&lt;script&gt;go()" in page


def test_an_answer_with_its_own_title_has_only_that_one():
    page = render_answer("# Q&A *today*\n\nText.", "a.html", HEADING)
    assert page.count("<h1") == 1
    assert "<title>Q&amp;A today</title>" in page
    assert "<h1>Daily brief</h1>" in render_answer("Text.", "a.html", HEADING)


def test_tables_are_laid_out_and_images_are_not_loaded():
    page = render_answer("| a |\n|--:|\n| 1 |\n\n![Chart](https://news.example/c.png)", "a.html", HEADING)
    assert '<td style="text-align:right">1</td>' in page
    assert "<img" not in page
    assert scan_html(page).links == ["https://news.example/c.png"]


def test_bold_works_beside_chinese_punctuation():
    page = render_answer("**要点：**正文 `**代码：**不变`", "a.html", HEADING)
    assert "<strong>要点：</strong>正文 <code>**代码：**不变</code>" in page


def test_a_markdown_answer_is_left_as_it_is_below_its_gaps():
    assert render_answer("# <b>Hi</b>\n", "a.md", HEADING) == "> **Missing:** Wire is down.\n\n# <b>Hi</b>\n"


def test_a_page_names_its_cjk_language():
    assert '<html lang="zh">' in render_answer("今天的新闻很多。", "a.html", HEADING)
    assert '<html lang="ja">' in render_answer("今日のニュースです。", "a.html", HEADING)
    assert "<html>" in render_answer("Plenty of news from 北京 today.", "a.html", HEADING)


def test_a_title_forges_no_link_in_a_markdown_digest():
    text = render_digest([replace(STORY, title="x](/elsewhere) [y")], "a.md", HEADING)
    assert unknown_links(text, "a.md", KnownLinks([STORY.url]), markdown=True) == []
    assert "Wire is down." in text
    assert "They **did**." in text


def test_a_json_digest_carries_its_gaps():
    digest = json.loads(render_digest([STORY], "a.json", HEADING))
    assert digest["gaps"] == ["Wire is down."]
    assert digest["items"][0]["url"] == STORY.url


def test_the_index_lists_the_newest_first():
    files = [("old #1.html", MORNING.replace(year=2026)), ("new.html", MORNING)]
    assert scan_html(render_index("News", new_rows(files, None, {}), None, "")).links == [
        "new.html",
        "old%20%231.html",
    ]


def test_short_rows_under_wide_headings_do_not_become_millions_of_cells():
    table = "|h" * 250 + "\n" + "|-" * 250 + "\n" + "row\n" * 250 + "\n"
    page = render_answer(table * 50, "a.html", HEADING)
    assert page.count("<td>") == 50 * 1000
    assert page.partition("<body")[2].count("row") == 50 * 250


def test_optional_sources_that_are_down_are_a_footnote():
    heading = replace(HEADING, footnotes=["Blog"])
    for name in ("a.html", "a.md", "a.txt"):
        for page in (render_digest([STORY], name, heading), render_answer("Text.", name, heading)):
            assert "Could not be read this time: Blog." in page
    assert render_answer("a,b", "a.csv", heading) == "a,b"


def test_a_json_digest_keeps_its_released_fields():
    digest = json.loads(render_digest([STORY], "a.json", HEADING))
    assert set(digest) >= {"title", "date", "model", "gaps", "label", "items"}
    assert list(digest["items"][0])[:6] == ["title", "url", "source", "published", "summary", "missing"]
