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
