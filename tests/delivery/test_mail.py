"""A report as it reaches a mailbox, and the subject that it goes under."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from briefd.reports.brief import Brief, BriefStory, Outlet, render_brief
from briefd.reports.heading import Heading
from tests.delivery.test_channels import LONG, deliver
from tests.support.provider import say, write
from tests.support.site import rss

STORIES = [
    {"title": "Tides & {task}", "description": "The tide turns.", "link": "https://example.org/a?x=1&y=2"},
    {"title": "Otters return", "description": "Otters swim again.", "link": "https://example.org/b"},
]
THEMED = """<!doctype html><html><head><title>News</title><style>
:root { --ink: #222 } body { color: var(--ink) } li > a { color: green }
@media (prefers-color-scheme: dark) { :root { --ink: #eee } body { background: #000 } }
@media (max-width: 500px) { li > a { color: red } }
</style></head><body><ul><li><a href="https://example.org/a">Tides</a></li></ul></body></html>"""


def part(box, kind):
    return box.messages[-1].get_body([kind]).get_content()


def look(page, selector, name):
    return page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{name}")


@pytest.fixture
def mailed(home, provider, box):
    def run(**keys):
        home.write("news.xml", rss(STORIES))
        home.task(**{"sources": [{"path": "news.xml"}], "notify": [box.channel], **keys})
        assert home.start("run", "brief").wait(60) == 0, home.output
        return box.messages[-1]

    provider.respond = lambda seen: say("1\n2" if "<headlines>" in seen.messages[0]["text"] else "A summary.")
    return run


def test_a_brief_keeps_its_look_where_style_elements_are_dropped(mailed, box, page):
    mailed(top=2, instruction=None)
    html = part(box, "html")

    page.set_content(re.sub(r"(?s)<style.*?</style>", "", html))
    assert (look(page, ".page", "maxWidth"), look(page, ".headline", "fontSize")) == ("660px", "23px")
    assert re.search(r'(?s)\[if mso\]><table [^>]*width="660".*class="page".*\[if mso\]></td>', html)

    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.set_content(html)
    assert look(page, ".headline", "fontSize") == "21px"
    assert look(page, "body", "backgroundColor") == "rgb(24, 23, 21)"
    assert look(page, ".headline a", "color") == "rgb(232, 227, 218)"


def test_a_page_with_variables_stays_readable_on_a_dark_screen(mailed, provider, box, page):
    provider.script(write("a.html", THEMED), say("Done."))
    mailed(tools=["file_write"], output="a.html", check_links=False)

    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.set_content(part(box, "html"))

    assert look(page, "body", "color") == "rgb(34, 34, 34)"
    assert look(page, "body", "backgroundColor") == "rgba(0, 0, 0, 0)"
    assert look(page, "a", "color") == "rgb(255, 0, 0)"


@pytest.mark.parametrize("output", ["a.html", "a.md"])
def test_the_text_part_has_the_links_and_no_markup(mailed, box, output):
    mailed(top=2, instruction=None, output=output)

    text = part(box, "plain")
    assert "Tides & {task} (https://example.org/a?x=1&y=2)" in text
    assert not re.search(r"[<\\#]|&amp;|hidden|Past reports", text)
    assert 'href="https://example.org/b"' in part(box, "html")


def test_an_updates_badge_is_set_off_from_its_headline_in_the_text(box):
    story = BriefStory("Tides", "They turn.", None, True, [Outlet("Post", "Tides", None, None)], False, [])
    heading = Heading("News", datetime.now(UTC), None, [])
    deliver(box.channel, render_brief(Brief(None, [story], [], 1, 1, []), "a.html", heading))
    assert "Update · Tides" in part(box, "plain")


def test_a_long_page_arrives_whole(box):
    assert deliver(box.channel, LONG, title="新闻") is None
    assert box.messages[0]["Subject"] == "新闻"
    for kind in ("html", "plain"):
        assert (part(box, kind).count("请慢慢看"), "The end." in part(box, kind)) == (4000, True)


def test_inlining_does_not_take_a_page_past_the_size_that_gmail_clips(box):
    deliver(box.channel, "<style>p { margin: 0 0 16px; color: #24211d }</style>" + "<p>Tides.</p>" * 4000)
    assert len(part(box, "html").encode()) < 100_000


def test_a_page_that_lists_its_gaps_gets_no_second_notice(mailed, box):
    mailed(sources=[{"path": "news.xml"}, {"path": "gone.xml"}])
    assert part(box, "plain").count("gone.xml") == 1


def test_a_mail_says_what_the_page_lacks(box):
    deliver(box.channel, note="<Wire> is down.")
    html = part(box, "html")
    assert html.index("<body>") < html.index("&lt;Wire&gt; is down.") < html.index("<h1>")
    assert part(box, "plain").startswith("<Wire> is down.")


@pytest.mark.parametrize("css", ["p { color", "} p {{{", "@media {", "@import url(x);", "p:no(x) { a: b }"])
def test_styles_that_do_not_parse_cost_no_mail(box, css):
    assert deliver(box.channel, f'<style>{css}</style><p style="{css}">Tides.</p>') is None
    assert "Tides." in part(box, "html")


@pytest.mark.parametrize(
    "markup",
    [
        "<style>div p { color: red }</style>" + "<div>" * 20_000,
        "<style>@media screen { p { a:" + "(" * 20_000 + "</style>",
    ],
    ids=["elements", "brackets"],
)
def test_nesting_too_deep_to_inline_costs_no_mail(box, markup):
    assert deliver(box.channel, f"{markup}<p>Tides.</p>") is None
    assert "Tides." in part(box, "html")


def test_text_in_a_style_stays_there(box):
    css = r'@media screen { p::after { content: "\3c/style>\3c b>" } }'
    deliver(box.channel, f"<style>{css}</style><p>Tides.</p>")
    assert part(box, "plain").strip() == "Tides."


OWN_PAGE = """<!doctype html><html><head><title>News</title></head><body><h1>News</h1><h2>Nature</h2>
<h3><a href="https://example.org/b">Otters &amp; us</a></h3><p>Otters swim again.</p></body></html>"""


@pytest.mark.parametrize(
    ("keys", "replies", "lead"),
    [
        ({"top": 2, "instruction": None, "interests": "Tides"}, [], "Tides & {task}"),
        ({"each": "Sum it up.", "instruction": None}, [], "Tides & {task}"),
        ({}, [say("# News\n\nThe **tide**\nturns.")], "The tide turns."),
        (
            {"tools": ["file_write"], "output": "a.html"},
            [write("a.html", OWN_PAGE), say("Done.")],
            "Otters & us",
        ),
        ({"output": "a.json"}, [say('{"tide": "turns"}')], "Morning"),
    ],
)
def test_the_subject_has_the_tasks_day_and_the_lead(home, provider, mailed, keys, replies, lead):
    provider.script(*replies)
    zone = "Pacific/Kiritimati"

    mail = mailed(subject="{task} {date}: {lead}", description="Morning", timezone=zone, **keys)

    day = datetime.fromisoformat(home.runs()[0]["started_at"]).astimezone(ZoneInfo(zone)).date()
    assert mail["Subject"] == f"brief {day}: {lead}"


def test_a_mistyped_placeholder_is_named(home):
    home.task(subject="{leed}")
    assert 'Did you mean "lead"?' in home.cli("check").out
    home.task(subject="{lead")
    assert "a brace has no partner" in home.cli("check").out
