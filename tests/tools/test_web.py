import asyncio
import re

import pytest

from briefd.core.links import KnownLinks
from briefd.core.outcomes import Cause
from briefd.net.guard import Reach
from briefd.tools.tool import Output, Tool, ToolError
from briefd.tools.web import web_fetch
from tests.support.site import Site, article, pdf, rss


def call(tool: Tool, url: str, size: int = 10_000, **more) -> Output:
    return asyncio.run(tool.run({"url": url, **more}, size))


def open_to(site: Site, *known: str) -> Tool:
    return web_fetch(KnownLinks(known), Reach([site.host]), "UTC")


def test_a_page_gives_its_text_and_its_links(site):
    final = site.serve("/post", article('See <a href="https://example.org/next">this</a>.'))
    output = call(open_to(site), site.redirect("/short", final))
    assert "See [this](https://example.org/next)" in output.text
    assert output.links == [f"{site.url}/short", final, "https://example.org/next"]


def test_pdfs_and_feeds_are_read_too(site):
    assert call(open_to(site), site.serve("/a", pdf("Some words"))).text == "Some words"
    output = call(open_to(site), site.serve("/b", rss([{"title": "One", "link": "https://example.org/1"}])))
    assert output.text == "One\nhttps://example.org/1"
    assert "https://example.org/1" in output.links


def test_a_feed_is_dated_in_the_tasks_zone(site):
    tool = web_fetch(KnownLinks([]), Reach([site.host]), "Asia/Kathmandu")
    feed = site.serve("/b", rss([{"title": "One", "published": "Wed, 23 Dec 2026 23:00:00 +0000"}]))
    assert call(tool, feed).text == "One\n2026-12-24T04:45:00+05:45"


def test_parts_fit_the_size_and_add_up_to_the_whole(site):
    whole = " ".join(map(str, range(500)))
    tool, url, parts, offset = open_to(site), site.serve("/a", whole), [], 0
    while more := re.search(r"\n\n\[.*offset=(\d+)\.\]$", text := call(tool, url, 300, offset=offset).text):
        assert len(text) <= 300
        parts.append(text[: more.start()])
        offset = int(more[1])
    assert "".join(parts) + text == whole
    assert len(parts) > 5
    assert len(site.requests) == 1
    with pytest.raises(ToolError, match="outside the page"):
        call(tool, url, offset=len(whole))


def test_a_known_link_is_fetched_as_it_was_given(site):
    url = site.serve("/a", "words")
    call(open_to(site, f"{url}?utm_source=feed"), f"{url}/#anything")
    assert [request.path for request in site.requests] == ["/a?utm_source=feed"]


def test_a_link_that_gained_data_is_not_fetched(site):
    url = site.serve("/a", "words")
    with pytest.raises(ToolError, match="not a link that this run was given"):
        call(web_fetch(KnownLinks([url]), Reach(), "UTC"), f"{url}?notes=private")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_being_known_does_not_open_a_private_address(site, host):
    url = site.serve("/a", "words").replace("127.0.0.1", host)
    with pytest.raises(ToolError, match="private address"):
        call(web_fetch(KnownLinks([url]), Reach(), "UTC"), url)
    assert site.requests == []


def test_a_redirect_does_not_open_a_private_address(site):
    with Site() as private, pytest.raises(ToolError, match="private address"):
        call(open_to(site), site.redirect("/a", private.serve("/admin", "words")))
    assert private.requests == []


@pytest.mark.parametrize("url", ["{site}/gone", "file:///.env", ".env", "http://[bad"])
def test_a_failure_is_a_failed_source(site, url):
    with pytest.raises(ToolError) as raised:
        call(open_to(site), url.format(site=site.url))
    assert raised.value.cause is Cause.SOURCES_FAILED
