import asyncio
import gzip
import itertools
import socket

import pytest

from briefd.net.document import LARGEST, Document, Unreadable
from briefd.net.fetch import Fetch, fetch, parse_url
from tests.support.site import Site


@pytest.fixture
def other():
    with Site() as site:
        yield site


def get(url: str, **options) -> Document:
    return asyncio.run(fetch(Fetch(parse_url(url), trusted=True, **options))).document


def test_a_passing_error_is_tried_again(site):
    site.serve("/a", status=503, once=True)
    assert get(site.serve("/a", "news")).body == b"news"


@pytest.mark.parametrize(
    ("status", "headers", "tries"),
    [(500, {}, 3), (404, {}, 1), (304, {}, 1), (429, {"Retry-After": "3600"}, 1)],
)
def test_an_error_names_its_status(site, status, headers, tries):
    with pytest.raises(Unreadable, match=f"answered {status}"):
        get(site.serve("/a", status=status, headers=headers))
    assert len(site.requests) == tries


@pytest.mark.parametrize(
    "page",
    [
        {"body": lambda: itertools.repeat(b"x" * 65536)},
        {"body": "x", "headers": {"Content-Length": str(100 * 10**6)}},
        {"body": gzip.compress(bytes(LARGEST + 1)), "headers": {"Content-Encoding": "gzip"}},
    ],
    ids=["endless", "announced", "compressed"],
)
def test_too_much_is_refused_at_the_limit(site, page):
    with pytest.raises(Unreadable, match="limit of 20 MB"):
        get(site.serve("/a", **page))
    assert len(site.requests) == 1


def test_the_body_of_a_redirect_is_not_read(site):
    site.serve("/b", "there")
    url = site.serve("/a", lambda: itertools.repeat(b"x" * 65536), status=302, headers={"Location": "b"})
    document = get(url)
    assert (document.body, document.url) == (b"there", f"{site.url}/b")


def test_a_trickle_ends_at_the_deadline(site):
    def trickle():
        while not site.closed.wait(0.02):
            yield b"x"

    with pytest.raises(Unreadable, match=r"within 0\.3s"):
        get(site.serve("/a", trickle), seconds=0.3)


def test_a_body_that_stops_short_is_an_error(site):
    with pytest.raises(Unreadable, match="connection failed"):
        get(site.serve("/a", "half", headers={"Content-Length": "8"}))


@pytest.mark.parametrize(
    ("target", "message"),
    [("/a", "redirects more than"), ("file:///nothing", "http://"), ("http://127.0.0.1:99999/", "address")],
)
def test_a_redirect_that_leads_nowhere_is_an_error(site, target, message):
    with pytest.raises(Unreadable, match=message):
        get(site.redirect("/a", target))


def test_headers_and_passwords_stay_with_their_origin(site, other):
    site.redirect("/b", other.serve("/c", "there"))
    site.redirect("/a", "/b")
    get(f"http://me:word@{site.host}/a", headers={"X-Key": "k"})
    sent = [(r.headers["X-Key"], r.headers["Authorization"]) for r in site.requests + other.requests]
    assert sent == [("k", "Basic bWU6d29yZA=="), ("k", "Basic bWU6d29yZA=="), (None, None)]


def test_a_name_is_looked_up_once_and_still_sent_as_the_host(site, monkeypatch):
    resolve, asked = socket.getaddrinfo, []

    def lookup(host, *args, **kwargs):
        asked.append(host)
        return resolve("127.0.0.1", *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    url = site.serve("/a", "news").replace("127.0.0.1", "news.test")
    assert get(url).url == url
    assert asked == [b"news.test"]
    assert site.requests[0].headers["Host"] == site.host.replace("127.0.0.1", "news.test")


def test_proxy_variables_are_honoured_and_open_no_private_address(site, other, monkeypatch):
    url = site.serve("/a", "direct")
    other.serve(url, "by proxy")
    monkeypatch.setenv("http_proxy", other.url)
    monkeypatch.setenv("no_proxy", "")
    assert get(url).body == b"by proxy"
    with pytest.raises(Unreadable, match="private address"):
        asyncio.run(fetch(Fetch(parse_url(url))))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert get(url).body == b"direct"
