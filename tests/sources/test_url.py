import os
import threading

import pytest

from briefd.core.gap_words import describe_gap, describe_gaps
from briefd.sources.cache import Cache
from tests.support.site import Site, article, pdf, rss

FEED = rss([{"title": "One", "link": "/one", "description": "A summary."}])
LOGIN = "<html><body><h1>Sign in</h1><form><input type='password'></form></body></html>"


def test_sources_are_read_side_by_side_and_listed_in_order(read, site):
    both_asked = threading.Barrier(2, timeout=10)

    def meeting(text: bytes):
        return lambda: [text] if both_asked.wait() >= 0 else []

    gathered = read(site.serve("/a", meeting(b"first")), site.serve("/b", meeting(b"second")))
    assert [item.text for item in gathered.items] == ["first", "second"]


def test_a_source_that_is_down_costs_only_itself(read, site):
    gathered = read({"url": f"{site.url}/gone", "name": "Gone"}, "${NEVER_SET}", site.serve("/a", FEED))
    assert (len(gathered.items), gathered.failed) == (1, False)
    assert describe_gaps(gathered.gaps) == [
        "Gone could not be read: the server answered 404 Not Found. Check the address.",
        "${NEVER_SET} could not be read: ${NEVER_SET} is not set. Add NEVER_SET=... to the home's .env file.",
    ]


@pytest.mark.parametrize("validator", [{"ETag": '"1"'}, {"Last-Modified": "Sun, 01 Mar 2026 08:00:00 GMT"}])
def test_not_modified_still_gives_the_items_that_were_never_published(read, site, validator):
    url = site.serve("/a", FEED, headers=validator)
    assert read(url).items == read(url, publish=True).items != []
    assert read(url).coverage[0].left_out == {"seen before": 1}
    assert [request.status for request in site.requests] == [200, 304, 304]


def test_a_damaged_or_unwritable_cache_costs_only_a_download(read, site, db):
    url, folder = site.serve("/a", FEED, headers={"ETag": '"1"'}), db.home.state / "cache"
    folder.write_text("in the way")
    assert read(url).items
    folder.unlink()
    read(url)
    next(folder.iterdir()).write_text("damaged")
    assert read(url).items


def test_the_cache_drops_the_unused_and_then_the_oldest(tmp_path):
    for name, days in (("new", 0), ("older", 1), ("ancient", 100)):
        (file := tmp_path / name).write_text("12345")
        os.utime(file, (0, file.stat().st_mtime - days * 86400))
    Cache(tmp_path).prune()
    assert {file.name for file in tmp_path.iterdir()} == {"new", "older"}
    Cache(tmp_path).prune(largest=9)
    assert {file.name for file in tmp_path.iterdir()} == {"new"}


@pytest.mark.parametrize("outage", [article("We are down."), '{"error": "down"}', "Back soon"], ids=len)
def test_a_feed_that_turns_into_something_else_is_down_until_it_is_back(read, site, outage):
    url = site.serve("/news", FEED)
    read(url)
    for _ in range(2):
        site.serve("/news", outage, once=True)
        assert "used to give a feed" in read(url).coverage[0].error
    assert read(url).items


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/feed.xml", article("We are down."), "not the feed or file"),
        ("/blog/rss/", "Back soon", "not the feed or file"),
        ("/sales.csv", article("We are down."), "not the feed or file"),
        ("/news", LOGIN, "login page"),
        ("/app", "<html><body><script>render()</script></body></html>", "no text"),
        ("/a.json", '{"total": 1', "broken or cut off"),
        ("/a.pdf", pdf("Some words")[:200], "PDF is damaged"),
        ("/a.png", b"\x89PNG\r\n\0\0", "not text"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_outage_is_not_taken_for_news_on_the_first_read(read, site, path, body, message):
    assert message in read(site.serve(path, body)).coverage[0].error


def test_a_page_gives_its_main_text_with_links(read, site):
    page = article('Café <a href="next_one?a=1&amp;b=2">next</a>.').encode("latin-1")
    url = site.serve("/blog/post", page, content_type="text/html; charset=latin-1")
    (item,) = read(url).items
    assert (item.title, item.url, item.exact) == ("An article", url, False)
    assert f"Café [next]({site.url}/blog/next_one?a=1&b=2)" in item.text
    assert item.links == [url, f"{site.url}/blog/next_one?a=1&b=2"]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (article("Run <code>a_b</code> at https://example.org/a_b"), "Run a_b at https://example.org/a_b\n"),
        ("<ul><li><a href='https://example.org/a_b'>A post</a></ul>", "- [A post](https://example.org/a_b)"),
    ],
    ids=["article", "list"],
)
def test_a_pages_links_stay_as_they_are(read, site, page, text):
    (item,) = read(site.serve("/a", page, content_type="text/html")).items
    assert item.text.startswith(text)
    assert item.links[1:] == ["https://example.org/a_b"]


def test_json_and_tables_are_exact_and_a_pdf_is_prose(read, site):
    data = '{"price": 1.10, "url": "https:\\/\\/example.org\\/a"}'
    json, table, paper = read(
        site.serve("/a", data, content_type="text/html"),
        site.serve("/b", "a,b\n1,2\n", content_type="text/csv"),
        site.serve("/c", pdf("Some words")),
    ).items
    assert (json.text, json.exact, json.links[1:]) == (data, True, ["https://example.org/a"])
    assert (table.text, table.exact) == ("a,b\n1,2\n", True)
    assert (paper.text, paper.exact) == ("Some words", False)


def test_a_variable_in_an_address_reaches_the_server_and_nothing_else(read, site, db, monkeypatch):
    monkeypatch.setenv("FEED_TOKEN", "feed-secret-value")
    feed = rss([{"title": "One", "link": "one"}]).replace("A feed", "feed-secret-value")
    site.serve("/feed-secret-value/a", feed, headers={"ETag": '"1"'})
    site.serve("/feed-secret-value/b", article('<a href="next">Next</a>'))
    gathered = read(*(site.url + "/${FEED_TOKEN}/" + name for name in "abc"))
    assert [bool(source.error) for source in gathered.coverage] == [False, False, True]
    cached = [file.read_text() for file in (db.home.state / "cache").iterdir()]
    assert "feed-secret-value" not in repr([gathered, cached])


def test_full_text_reads_the_feeds_own_origin_and_no_other_private_one(read, site):
    with Site() as private:
        inside = private.serve("/admin", article("Private words."))
        links = [site.serve("/one", article("The whole story.")), inside, site.redirect("/two", inside)]
        url = site.serve("/a", rss({"title": link, "link": link, "description": "Short"} for link in links))
        source = {"url": url, "full_text": True, "headers": {"X-Key": "k"}}

        gathered = read(source)
        assert "The whole story." in gathered.items[0].text
        assert [item.text for item in gathered.items[1:]] == ["Short", "Short"]
        assert "only the summary of 2 articles" in describe_gap(gathered.gaps[0])
        assert private.requests == []

        assert read(source, allow_hosts=[private.host]).gaps == []
        assert {request.headers["X-Key"] for request in private.requests} == {None}
        assert {request.headers["X-Key"] for request in site.requests} == {"k"}


def test_a_hung_article_leaves_its_summary(read, site):
    site.serve("/one", lambda: [b"late" * site.closed.wait()])
    gathered = read({"url": site.serve("/a", FEED), "full_text": True}, timeout="6s")
    assert gathered.items[0].text == "A summary."
    assert "time for articles ran out" in describe_gap(gathered.gaps[0])
