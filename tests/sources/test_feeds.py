import json
from datetime import timedelta
from html import escape

import pytest

from briefd.core.clock import now
from briefd.core.gap_words import describe_gap
from tests.support.site import rss

STORIES = [{"title": f"Story {n}", "link": f"https://example.org/{n}", "id": n} for n in (1, 2)]
ATOM = """<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?><!-- made by hand -->
<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><entry>
  <title type="html">Tom &amp;amp; &lt;b&gt;Jerry&lt;/b&gt;</title><link href="one"/><id>1</id>
  <link rel="enclosure" href="one.mp3"/><updated>2026-03-01T08:00:00+08:00</updated><summary>Short</summary>
  <content type="html"><![CDATA[<p>See <a href="two">this</a> <a href="javascript:x()">too</a>.
    <script>x()</script><p><img src="/c d.png" alt="Cat">]]></content>
</entry><entry><title>Vec&lt;T&gt; in Rust</title></entry></feed>"""


@pytest.mark.parametrize("content_type", ["application/atom+xml", "text/html", "text/plain", None])
def test_atom_is_read_whatever_its_label(read, site, content_type):
    first, second = read(site.serve("/a", "\n" + ATOM, content_type=content_type)).items
    blog = f"{site.url}/blog"
    assert (first.title, first.url) == ("Tom & Jerry", f"{blog}/one")
    assert first.published == "2026-03-01T00:00:00+00:00"
    assert first.text == (
        f"Short\n\nSee [this]({blog}/two) too.\n\n![Cat]({site.url}/c%20d.png)\n\nAttached: {blog}/one.mp3"
    )
    assert first.links == [f"{blog}/one", f"{blog}/two", f"{site.url}/c%20d.png", f"{blog}/one.mp3"]
    assert (second.title, second.url, second.published) == ("Vec<T> in Rust", None, None)


def test_json_feed(read, site):
    entries = [
        {"id": 7, "url": "/7", "content_html": "<p>Untitled</p>", "date_published": "2026-03-01T08:00+01:00"},
        {"id": "8", "title": "Eight", "content_text": "a < b", "image": "/8.png", "date_published": "soon"},
    ]
    feed = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": entries})
    first, second = read(site.serve("/a", feed, content_type="text/plain")).items
    assert (first.title, first.url) == ("Untitled", f"{site.url}/7")
    assert first.published == "2026-03-01T07:00:00+00:00"
    assert (second.text, second.published) == (f"a < b\n\nAttached: {site.url}/8.png", None)


@pytest.mark.parametrize(
    ("element", "url"),
    [
        ("<link>javascript:alert(1)</link>", None),
        ("<link>file:///etc/hostname</link>", None),
        ("<guid>17</guid>", None),
        ("<guid>https://example.org/17</guid>", "https://example.org/17"),
    ],
)
def test_an_items_url_is_a_real_web_link_or_nothing(read, site, element, url):
    feed = f"<rss><channel><item><title>A</title>{element}</item></channel></rss>"
    assert read(site.serve("/a", feed)).items[0].url == url


def test_a_stray_ampersand_is_forgiven(read, site):
    gathered = read(site.serve("/a", rss(STORIES).replace("Story 1", "R & D")))
    assert [item.title for item in gathered.items] == ["R & D", "Story 2"]


def test_a_feed_without_entries_is_a_quiet_day(read, site):
    gathered = read(site.serve("/a", rss([])))
    assert (gathered.items, gathered.failed) == ([], False)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (rss(STORIES)[:-60], "cut off"),
        (rss(STORIES[:1]).replace("Story 1", "<![CDATA[Story 1"), "broken"),
        ('{"version": "https://jsonfeed.org/version/1", "items": [{"id": ', "cut off"),
        ('{"version": "https://jsonfeed.org/version/1"}', "no list"),
        (" \n", "empty"),
        (rss([{}] * 50_001), "50,000 entries"),
        (f'<!DOCTYPE rss [\n<!ENTITY a "{"x" * 9000}">\n]><rss>{"&a;" * 9000}</rss>', "limit of 20 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_feed_is_down(read, site, body, message):
    gathered = read(site.serve("/a", body))
    assert gathered.failed
    assert message in gathered.coverage[0].error


def test_a_feed_cannot_pull_in_a_local_file(read, site, tmp_path):
    (tmp_path / "private").write_text("local words")
    doctype = f'<!DOCTYPE rss [\n<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">\n]>'
    feed = f"{doctype}<rss><channel><item><title>A &x;</title></item></channel></rss>"
    (item,) = read(site.serve("/a", feed)).items
    assert "local words" not in item.title


def one_entry(markup: str) -> str:
    return f"<rss><channel><item><title>A</title>{markup}</item></channel></rss>"


@pytest.mark.parametrize(
    "description",
    [
        "for $p&lt;n$ it halves. Code is public.",
        "for $p<n$ it halves. Code is public.",
        "<![CDATA[<p>for $p<n$ it halves. Code is public.</p>]]>",
    ],
)
def test_an_abstract_goes_on_after_a_less_than_sign(read, site, description):
    (item,) = read(site.serve("/a", one_entry(f"<description>{description}</description>"))).items
    assert item.text == "for $p<n$ it halves. Code is public."


def test_an_entry_with_only_content_is_text_for_the_model_and_the_filters(read, site):
    content = '<h2>Fixes</h2><p class="note">See <a rel="sponsored" href="/pull/7">the change</a>.</p>'
    feed = (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><content type="html">{escape(content)}</content>'
    )
    (item,) = read({"url": site.serve("/a", f"{feed}</entry></feed>"), "exclude": "sponsor"}).items
    assert item.text == f"Fixes\n\nSee [the change]({site.url}/pull/7)."


def test_the_model_sees_no_tracking(read, site):
    text = '<a href="/b?id=2&utm_source=x">b</a> and https://example.org/c?fbclid=1.'
    feed = rss([{"title": "A", "link": "https://example.org/a?utm_medium=rss#ref=rss", "description": text}])
    (item,) = read(site.serve("/a", feed)).items
    assert item.text == f"[b]({site.url}/b?id=2) and https://example.org/c."
    assert item.links == [item.url, f"{site.url}/b?id=2", "https://example.org/c"]
    assert item.url == "https://example.org/a"


def test_a_sloppy_feed_without_entries_is_a_quiet_day(read, site):
    gathered = read(site.serve("/a", rss([]).replace("A feed", "Harbour&nbsp;News")))
    assert (gathered.items, gathered.failed, gathered.gaps) == ([], False, [])


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("Tue, 07 Jan 2020 09:00:00 GMT+7", "2020-01-07T02:00:00+00:00"),
        ("2026-12-24 09:00:00", "2026-12-24T01:00:00+00:00"),
        ("Thu, 24 Dec 2026 8:30 PM EST", "2026-12-25T01:30:00+00:00"),
        ("2026/12/24 09:00:00 +0800", "2026-12-24T01:00:00+00:00"),
        ("2026年12月24日 下午3:00", "2026-12-24T07:00:00+00:00"),
        ("03/04/2026", None),
    ],
)
def test_a_date_without_a_zone_is_in_the_tasks(read, site, written, moment):
    url = site.serve("/a", rss([{"title": "A", "published": written}]))
    assert read(url, timezone="Asia/Shanghai").items[0].published == moment


@pytest.mark.parametrize(("days", "kept"), [(1, 1), (5, 0)])
def test_max_age_reads_a_date_with_slashes(read, site, days, kept):
    feed = rss([{"title": "A", "published": f"{now() - timedelta(days=days):%Y/%m/%d} 09:00:00"}])
    assert len(read({"url": site.serve("/a", feed), "max_age": "3d"}).items) == kept


@pytest.mark.parametrize(
    "odd",
    [
        '<content a="1"/>',
        "<links>x</links>",
        '<comments a="1"/>',
        '<summary_detail a="1"/>',
        "<title_detail>x</title_detail>",
        '<pubDate a="1">99999999999999999999</pubDate>',
        "<link>http://[</link>",
        '<media_content a="1"/>',
    ],
)
def test_an_odd_element_costs_no_other_entry(read, site, odd):
    gathered = read(site.serve("/a", rss(STORIES).replace("Story 1</title>", f"Story 1</title>{odd}")))
    assert gathered.items[-1].title == "Story 2"
    assert len(gathered.items) + len(gathered.gaps) == 2


@pytest.mark.parametrize("odd", ["&#xD800;", "&#99999999999;", "<![CDATA["])
def test_a_broken_entry_is_a_gap_until_a_report_has_named_it(read, site, odd):
    whole = rss([*STORIES, {"title": "Story 3"}])
    read(site.serve("/a", rss(STORIES[:1])), publish=True)
    url = site.serve("/a", rss(STORIES).replace("Story 2", f"{odd}Story 2"))
    assert read(url).failed  # since it may be the news

    site.serve("/a", whole.replace("Story 2", f"{odd}Story 2"))
    gathered = read(url, publish=True)
    assert [item.title for item in gathered.items] == ["Story 3"]
    assert describe_gap(gathered.gaps[0]).startswith("A feed lacks 1 item that could not be read (")
    assert (read(url).failed, read(url).gaps) == (False, [])


def test_an_odd_item_of_a_json_feed_is_a_gap(read, site):
    feed = json.dumps({"version": "https://jsonfeed.org/version/1", "items": [None, {"title": "One"}]})
    gathered = read(site.serve("/a", feed))
    assert ([item.title for item in gathered.items], gathered.gaps[0].count) == (["One"], 1)


def test_a_feed_is_called_by_its_title_unless_it_is_named(read, site, tmp_path):
    (tmp_path / "saved.xml").write_text(rss([{"title": "Two"}]).replace("A feed", "R&amp;D"))
    untitled = site.serve("/b", one_entry(""))
    gathered = read(
        site.serve("/a", rss([{"title": "One"}])),
        {"path": "saved.xml"},
        {"url": site.serve("/c", rss([{"title": "Three"}])), "name": "Mine"},
        untitled,
    )
    names = ["A feed", "R&D", "Mine"]
    assert [item.source for item in gathered.items] == [*names, untitled.split("/")[2]]
    assert [each.source for each in gathered.coverage] == [*names, untitled]


def test_an_opml_file_is_no_news(read, tmp_path):
    (tmp_path / "feeds.xml").write_text(
        '<?xml version="1.0"?><opml><body><outline xmlUrl="x"/></body></opml>'
    )
    assert "OPML file, which lists feeds" in read({"path": "feeds.xml"}).coverage[0].error


def test_a_comment_that_is_never_closed_hides_no_entry(read, site):
    feed = (
        rss([*STORIES, {"title": "Story 3"}])
        .replace("Story 1", "a <!-- b")
        .replace("</rss>", "<!-- end --></rss>")
    )
    assert [item.title for item in read(site.serve("/a", feed)).items] == ["a <!-- b", "Story 2", "Story 3"]


@pytest.mark.parametrize(
    ("summary", "text"), [("Fixes a security hole.", "Fixes a security hole.\n\n"), ("Upgrade today […]", "")]
)
def test_a_summary_stays_unless_the_content_says_the_same(read, site, summary, text):
    content = '<content:encoded><![CDATA[Upgrade today, as <a href="#note">noted</a>.]]></content:encoded>'
    feed = one_entry(f"<link>https://example.org/a</link><description>{summary}</description>{content}")
    (item,) = read(site.serve("/a", feed)).items
    assert item.text == f"{text}Upgrade today, as [noted](https://example.org/a#note)."


def test_a_bare_ampersand_leaves_a_link_as_it_is(read, site):
    link = "https://example.org/?a=1&copy=2&reg=3"
    assert read(site.serve("/a", one_entry(f"<link>{link}</link>"))).items[0].url == link


@pytest.mark.parametrize(
    "odd",
    [
        "<title>B<link>https://example.org/b</link><description>Two</description>",
        "<title>B</title><description>Two",
        "<title>B</title><description><![CDATA[Two</description>",
    ],
)
@pytest.mark.parametrize("last", ["Three", "<![CDATA[Three]]>"])
def test_an_element_that_is_left_open_is_a_gap_and_costs_no_other_entry(read, site, odd, last):
    entries = ["<title>A</title>", odd, f"<title>C</title><description>{last}</description>"]
    feed = f"<rss><channel>{''.join(f'<item>{entry}</item>' for entry in entries)}</channel></rss>"
    gathered = read(site.serve("/a", feed))
    assert [(item.title, item.text) for item in gathered.items] == [("A", ""), ("C", "Three")]
    assert [gap.count for gap in gathered.gaps] == [1]


def test_a_json_feeds_text_that_is_a_list_is_a_gap(read, site):
    items = [{"title": "One"}, {"title": "Two", "content_html": ["Body"]}]
    gathered = read(
        site.serve("/a", json.dumps({"version": "https://jsonfeed.org/version/1", "items": items}))
    )
    assert [gap.reason for gap in gathered.gaps] == ['its "content_html" is no text']


@pytest.mark.parametrize(
    "data", ["<feed><product>Kettle</product></feed>", "<rdf:RDF><rdf:Description about='Kettle'/></rdf:RDF>"]
)
def test_data_under_a_feeds_root_is_no_empty_feed(read, site, data):
    assert [(item.text, item.exact) for item in read(site.serve("/a", data)).items] == [(data, True)]
