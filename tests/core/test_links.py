import pytest

from briefd.core.links import KnownLinks, find_links, without_tracking


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://e.org/a, or (https://e.org/b).", ["https://e.org/a", "https://e.org/b"]),
        ("[x](https://e.org/Rome_(city))", ["https://e.org/Rome_(city)"]),
        ("见https://e.org/a。再见https://e.org/a", ["https://e.org/a"]),
        ("http://[::1]:80/a, ftp://e.org and https://", ["http://[::1]:80/a"]),
    ],
)
def test_links_are_found_without_the_punctuation_around_them(text, links):
    assert find_links(text) == links


def test_only_tracking_parameters_are_dropped():
    assert without_tracking("https://e.org/?utm_source=x&id=1&fbclid=y#top") == "https://e.org/?id=1#top"


def test_a_known_link_may_lose_its_tracking_but_gain_none():
    given = "https://e.org/caf%C3%A9/?utm_source=feed"
    known = KnownLinks([given])

    assert known.as_given("https://E.org/café#top") == given
    assert "https://e.org/café?utm_source=stolen" not in known
    assert "https://e.org/Café" not in known


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("http://site.example/@other.example/", "http://site.example%2F@other.example/"),
        ("http://site.example/?@other.example", "http://site.example%3F@other.example"),
        ("http://a%5C@site.example/", "http://a\\@site.example/"),
        ("http://User@site.example/", "http://user@site.example/"),
        ("http://site.example/a%2F..%2Fb", "http://site.example/a/../b"),
        ("http://site.example/a%5Cb", "http://site.example/a\\b"),
        ("http://site.example/a%23b", "http://site.example/a#b"),
        ("http://site.example/a?b", "http://site.example/a%3Fb"),
        ("http://site.example/?a=b%26c", "http://site.example/?a=b&c"),
        ("http://site.example/a%2Fb", "http://site.example/a%252Fb"),
        ("http://site.example/%FF", "http://site.example/%FE"),
        ("http://site.example/a", "http://site.example/a//"),
    ],
)
def test_links_that_a_browser_tells_apart_are_not_one(given, written):
    assert written not in KnownLinks([given])
    assert given not in KnownLinks([written])


def test_escapes_that_change_nothing_may_differ():
    assert "https://e.org/a_(b)%2fc%20d?q=北" in KnownLinks(["https://e.org/a_%28b%29%2Fc d?q=%E5%8C%97"])
