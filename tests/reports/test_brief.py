import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from briefd.core.gaps import HeadlinesOnly
from briefd.core.html_text import plain_text
from briefd.core.links import KnownLinks
from briefd.core.outcomes import Cause
from briefd.reports.brief import Brief, BriefStory, Outlet, render_brief
from briefd.reports.heading import HEADLINES_LABEL
from briefd.reports.html_scan import scan_html
from briefd.reports.link_check import unknown_links
from briefd.reports.pages import Heading

HEADING = Heading("Morning", datetime(2027, 1, 5, 7, tzinfo=UTC), "flash", [], footnotes=["Blog", "Zine"])
POST = Outlet("Post", "Tides turn", "https://post.example/1", "2027-01-04")
TIDES = BriefStory("Tides turn", "They did.", "World", False, [POST])
CHIPS = BriefStory("Chips shrink", None, "Technology", True, [POST], missing=True)
STRAY = BriefStory("Cat found", "At home.", "Pets", False, [POST])
BRIEF = Brief("A calm day.", [STRAY, CHIPS, TIDES], ["World", "Sport", "Technology"], 1687, 40)


def text_of(brief, name, heading=HEADING):
    page = render_brief(brief, name, heading)
    return plain_text(page) if name.endswith(".html") else page


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.txt"])
def test_sections_come_in_the_tasks_order_and_other_stories_last(name):
    text = text_of(BRIEF, name)
    parts = [
        *("3 stories from 1,687 items of 40 sources", "A calm day.", "World", "Tides turn", "Technology"),
        *("Update · ", "Chips shrink", "No summary", "More stories", "Cat found", "Blog, Zine."),
    ]
    assert sorted(parts, key=text.index) == parts
    assert "Sport" not in text


def test_a_brief_without_sections_is_one_list():
    text = text_of(Brief(None, [TIDES], [], 1, 1), "a.html")
    assert "1 story from 1 item of 1 source" in text
    assert "More stories" not in text


def test_each_copy_has_its_link_however_many_there_are():
    others = [Outlet(f"Paper {number}", "Tides", f"https://{number}.example/", None) for number in range(40)]
    outlets = [POST, replace(POST, url="https://post.example/2"), *others]
    page = render_brief(replace(BRIEF, stories=[replace(TIDES, outlets=outlets)]), "a.html", HEADING)
    assert scan_html(page).links == [POST.url, *(outlet.url for outlet in outlets), "index.html"]


def test_a_brief_that_is_the_index_does_not_lead_to_itself():
    assert "index.html" not in render_brief(BRIEF, "Index.html", HEADING)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_briefds_words_follow_the_language(name):
    heading = replace(HEADING, language="zh", label=HEADLINES_LABEL, gaps=[HeadlinesOnly(Cause.AUTH)])
    text = text_of(BRIEF, name, heading)
    for words in ("2027年1月5日", "3 条要闻", "没有模型", "新进展", "没有摘要", "1月4日", "Blog、Zine"):
        assert words in text
    assert "Headlines" not in text


def test_foreign_text_stays_text():
    odd = '"><script>go()</script> x](/elsewhere)'
    story = BriefStory(
        odd, odd, odd, False, [Outlet(odd, odd, "javascript:go()", odd), replace(POST, title=odd)]
    )
    brief, heading = Brief(odd, [story], [odd], 1, 1), replace(HEADING, footnotes=[odd])
    found = scan_html(render_brief(brief, "a.html", heading))
    assert (found.scripts, set(found.links)) == ([], {POST.url, "index.html"})
    text = render_brief(brief, "a.md", heading)
    assert "<script>" not in text
    assert unknown_links(text, "a.md", KnownLinks([POST.url]), markdown=True) == []


def test_json_has_the_stories_in_the_pages_order():
    brief = json.loads(render_brief(BRIEF, "a.json", HEADING))
    assert [story["headline"] for story in brief["stories"]] == ["Tides turn", "Chips shrink", "Cat found"]
    assert brief["sections"] == ["World", "Technology"]
    assert (brief["items_read"], brief["sources_read"], brief["footnotes"]) == (1687, 40, ["Blog", "Zine"])


def test_an_open_fence_in_one_summary_is_closed():
    brief = replace(BRIEF, opening=None, stories=[replace(TIDES, summary="```\ncode")])
    assert "```\ncode\n```\n" in render_brief(brief, "a.md", HEADING)
