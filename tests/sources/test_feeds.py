import json

import pytest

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
        f"See [this]({blog}/two) too.\n\n![Cat]({site.url}/c%20d.png)\n\nAttached: {blog}/one.mp3"
    )
    assert first.links == [f"{blog}/one", f"{blog}/two", f"{site.url}/c%20d.png", f"{blog}/one.mp3"]
    assert (second.title, second.url, second.published) == ("Vec<T> in Rust", None, None)


@pytest.mark.parametrize(
    ("encoding", "declared", "content_type"),
    [
        ("gb18030", "gb2312", "text/xml"),
        ("gbk", "utf-8", "text/xml; charset=gbk"),
        ("utf-16", "utf-16", None),
        ("utf-8-sig", "utf-8", "text/plain"),
    ],
)
def test_encodings(read, site, encoding, declared, content_type):
    body = rss([{"title": "今日新闻"}]).replace("utf-8", declared).encode(encoding)
    assert read(site.serve("/a", body, content_type=content_type)).items[0].title == "今日新闻"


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
        (rss(STORIES).replace("Story 1", "<![CDATA[Story 1"), "broken"),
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
