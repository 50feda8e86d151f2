import asyncio
import time
from datetime import timedelta

import pytest
from pydantic import TypeAdapter, ValidationError

from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.items import Item, LeftOut
from briefd.net.document import Document, Unreadable
from briefd.sources.articles import with_articles
from briefd.sources.parsing.feed_links import feed_links
from briefd.sources.parsing.opml import MOST_FEEDS, ListedFeed, parse_opml
from tests.support.site import Site, article, opml, rss

EXPORT = """<?xml version="1.0" encoding="ISO-8859-1"?>
<opml version="1.0"><head><title>Mine</title></head><body>
<outline text="Tech & more"><outline text="Deeper">
  <outline text="t" title="Café's R&D > news" XMLURL="https://a.example/f?x=1&copy=2&amp;y=3"/>
  <outline text='Q &amp; A&#33;' xmlurl=' feed://b.example/rss '></outline>
</outline></outline>
<!-- <outline text="Gone" xmlUrl="https://gone.example/"/> -->
<outline text="A bookmark" type="link" url="https://c.example/" xmlUrl=""/>
<outline text="Again" xmlUrl="http://b.example/rss"/>
<outline xmlUrl="feed:https://d.example/atom"/>
<outline text="The "Wire" <b>" xmlUrl="https://e.example/rss"/>
</body></opml>"""


def story(name, days=None, **more):
    dated = {} if days is None else {"published": now() - timedelta(days=days)}
    return {"title": name, "link": f"https://example.org/{name}", "description": f"On {name}."} | dated | more


def titles(gathered):
    return [item.title for item in gathered.items]


def test_an_export_is_read_as_feed_readers_write_it():
    assert parse_opml(Document(EXPORT.encode("latin-1"))) == [
        ListedFeed("https://a.example/f?x=1&copy=2&y=3", "Café's R&D > news"),
        ListedFeed("http://b.example/rss", "Q & A!"),
        ListedFeed("https://d.example/atom", ""),
        ListedFeed("https://e.example/rss", ""),
    ]


def test_too_many_feeds_are_refused():
    feeds = {str(number): f"https://example.org/{number}" for number in range(MOST_FEEDS + 1)}
    with pytest.raises(Unreadable, match="limit of 1,000 feeds"):
        parse_opml(Document(opml(feeds).encode()))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "there is no file"),
        (opml({}), "lists no feed"),
        (EXPORT[:300], "cut short"),
        (rss([]), "not an OPML"),
    ],
)
def test_a_list_that_cannot_be_used_is_down_and_never_optional(read, site, tmp_path, content, reason):
    if content:
        (tmp_path / "a.opml").write_text(content)
    gathered = read({"opml": "a.opml", "optional": True}, site.serve("/a", rss([])))
    assert (gathered.failed, gathered.footnotes) == (True, [])
    assert reason in gathered.gaps[0].reason


def test_each_listed_feed_is_an_optional_source_with_the_lists_keys(read, site, tmp_path):
    feeds = {
        "One": site.serve("/a", rss([story("chips"), story("crypto")])),
        "Dead": f"{site.url}/gone",
        "Parked": site.serve("/parked", article("For sale.")),
        "": f"{site.url}/gone?token=abc",
    }
    (tmp_path / "a.opml").write_text(opml(feeds))
    gathered = read({"opml": "a.opml", "exclude": "crypto"}, {"opml": "./a.opml", "exclude": "crypto"})
    assert [(item.source, item.title) for item in gathered.items] == [("One", "chips")]
    assert (gathered.gaps, gathered.footnotes) == ([], ["Dead", "Parked", site.host])
    assert len(read({"opml": "a.opml", "optional": False}).gaps) == 3
    assert read({"opml": "a.opml", "required": True}).failed


def test_a_remote_list_shares_its_headers_and_its_trust_with_its_own_host_alone(read, site, monkeypatch):
    monkeypatch.setenv("LIST_KEY", "a-long-secret")
    with Site() as other:
        feeds = {"Own": site.serve("/a", rss([story("a")])) + "?k=${LIST_KEY}"}
        feeds["Other"] = other.serve("/b", rss([story("b")]))
        source = {"opml": site.serve("/list", opml(feeds)), "headers": {"X-Key": "${LIST_KEY}"}}
        assert "a private address" in read(source).coverage[1].error
        assert other.requests == []
        assert titles(read(source, allow_hosts=[other.host])) == ["a", "b"]
        assert other.requests[0].headers["X-Key"] is None
    assert {request.headers["X-Key"] for request in site.requests} == {"a-long-secret"}
    assert not any("a-long-secret" in request.path for request in site.requests)


def test_optional_and_required_exclude_each_other():
    with pytest.raises(ValidationError, match="both optional and required"):
        Source(path="a", optional=True, required=True)


def test_the_tasks_filters_hold_where_a_source_has_none_of_its_own(read, site):
    first = site.serve("/a", rss([story("ad-one"), story("old", 3), story("fresh", 1)]))
    second = site.serve("/b", rss([story("ad-two"), story("older", 4)]))
    gathered = read(first, {"url": second, "exclude": []}, exclude="ad", max_age="2d")
    assert titles(gathered) == ["fresh", "ad-two"]


def test_with_top_every_copy_is_kept_and_articles_wait_for_the_choice(read, site, db, tmp_path):
    entry = story("a", link=site.serve("/story", article("The whole of it.")))
    lost = story("b", link=f"{site.url}/gone")
    (tmp_path / "a.opml").write_text(opml({"Listed": site.serve("/a", rss([entry, lost]))}))
    sources = [{"opml": "a.opml"}, {"url": site.serve("/b", rss([entry])), "full_text": False}]
    gathered = read(*sources, top=3, full_text=True)
    assert titles(gathered) == ["a", "b", "a"]
    assert sorted(request.path for request in site.requests) == ["/a", "/b"]
    stored = TypeAdapter(list[Item])
    chosen = stored.validate_json(stored.dump_json(gathered.items[::-1]))
    task = Task.model_validate({"name": "news", "top": 3, "full_text": True, "sources": sources})
    items, gaps = asyncio.run(with_articles(task, Settings(timezone="UTC"), chosen, time.monotonic() + 60))
    assert ["The whole of it." in item.text for item in items] == [False, False, True]
    assert [(gap.source, gap.count) for gap in gaps] == [("Listed", 1)]


def test_with_top_the_first_read_takes_a_week_and_the_rest_never_comes(read, site):
    entries = [story("new", 6), story("old", 8), story("undated")]
    url = site.serve("/a", rss(entries))
    assert read(url, top=3).coverage[0].left_out == {LeftOut.BACKLOG: 1}
    assert titles(read(url, top=3, publish=True)) == ["new", "undated"]
    assert titles(read(url, top=3, only_new=False)) == ["new", "undated"]
    site.serve("/a", rss([*entries, story("backdated", 30)]))
    assert titles(read(url, top=3)) == ["backdated"]


def test_a_pages_feeds_are_found_without_those_for_comments():
    page = """<html><head><base href="/blog/">
    <link rel="alternate" type="application/json" href="/wp-json/">
    <link rel="alternate" type="application/rss+xml" href="/comments/feed/">
    <link rel="alternate" type="application/rss+xml" title="A post » Comments Feed" href="/post/feed/">
    <link rel="alternate" type="application/rss+xml" href="/feed?k=${KEY}">
    <LINK REL="home Alternate" TYPE="application/atom+xml; charset=utf-8" HREF="atom?a=1&amp;b=2">
    """
    found = feed_links(Document(page.encode(), "https://example.org/"))
    assert found == ["https://example.org/blog/atom?a=1&b=2"]
