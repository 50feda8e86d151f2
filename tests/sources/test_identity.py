"""Which entries of a feed are new, given what the task has published from it."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.audit.transitions import create_run
from briefd.core.clock import now
from briefd.core.items import digest
from briefd.core.outcomes import Status, Trigger
from briefd.sources.parsing.marks import Traits, feed_marks
from briefd.sources.seen import mark_seen
from tests.support.site import rss

LINK = "https://example.org/downloads"
MONDAY, TUESDAY = "Mon, 21 Dec 2026 08:00:00 GMT", "Tue, 22 Dec 2026 08:00:00 GMT"
FIRST = {"title": "Firmware 3.1", "link": LINK, "description": "Fixes the compass."}
NEXT = {"title": "Firmware 3.2", "link": LINK, "description": "Adds night mode."}
BARE = {"title": "Firmware 3.1", "link": LINK, "published": MONDAY}


@pytest.fixture
def news(read, site):
    """Serves these entries, publishes, and gives the titles of those that were new."""

    def news(*entries: dict, path: str = "/a") -> list[str]:
        return [item.title for item in read(site.serve(path, rss(entries)), publish=True).items]

    return news


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FIRST, NEXT),
        (FIRST | {"id": "31"}, NEXT | {"id": "32"}),
        (FIRST | {"id": "latest"}, NEXT | {"id": "latest"}),
        (FIRST | {"id": "31"}, FIRST | {"id": "32", "description": "Again."}),
        (FIRST | {"id": "31"}, FIRST | {"id": "32", "title": "Firmware 3.2"}),
        (FIRST | {"id": "31", "published": MONDAY}, FIRST | {"id": "32", "published": TUESDAY}),
        (
            BARE | {"id": "now", "description": "Rain."},
            BARE | {"id": "now", "description": "Sun.", "published": TUESDAY},
        ),
        (BARE, BARE | {"title": "Firmware 3.2", "published": TUESDAY}),
        (FIRST | {"published": MONDAY}, FIRST | {"published": TUESDAY, "title": "Firmware 3.2"}),
        (
            {"title": "Release 1", "description": "See the log."},
            {"title": "Release 2", "description": "See the log."},
        ),
        (
            FIRST | {"id": "1", "published": MONDAY},
            FIRST | {"id": "1", "published": TUESDAY, "title": "Tender B", "link": f"{LINK}/b"},
        ),
        ({"title": "Backup done", "id": "1"}, {"title": "Backup done", "id": "2"}),
        ({"title": "Flood", "id": "1", "link": LINK}, {"title": "Storm", "id": "1", "link": f"{LINK}/2"}),
        ({"title": "All is up", "id": "1", "link": LINK}, {"title": "Outage", "id": "1", "link": LINK}),
        (FIRST | {"id": "1"}, FIRST | {"id": "1", "link": f"{LINK}/2", "description": "On fire."}),
        (FIRST | {"link": f"{LINK}#v1"}, FIRST | {"link": f"{LINK}#v2"}),
        (FIRST | {"link": f"{LINK}#id=1"}, FIRST | {"link": f"{LINK}#id=2"}),
        (FIRST | {"link": f"{LINK}#/post?id=1"}, FIRST | {"link": f"{LINK}#/post?id=2"}),
    ],
)
@pytest.mark.parametrize("still_listed", [True, False])
def test_a_new_entry_under_a_used_name_is_new_once(news, before, after, still_listed):
    feed = [after, before] if still_listed else [after]
    assert [news(before), news(*feed), news(*feed)] == [[before["title"]], [after["title"]], []]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FIRST, FIRST | {"title": "Retitled"}),
        (FIRST | {"id": "31"}, FIRST | {"id": "31", "title": "Retitled", "link": f"{LINK}/moved"}),
        (
            FIRST | {"id": "31", "published": MONDAY},
            FIRST | {"id": "31", "published": TUESDAY, "title": "Retitled"},
        ),
        (FIRST | {"published": MONDAY}, FIRST | {"published": TUESDAY}),
        (BARE, BARE | {"title": "Retitled"}),
        (BARE, BARE | {"description": "Edited.", "published": "2026-12-21T09:00:00+01:00"}),
        (
            FIRST | {"description": "<p>Fixes.</p><p>The post A appeared first on Blog.</p>"},
            FIRST | {"description": "<p>Fixes.</p><p>The post B appeared first on Blog.</p>", "title": "B"},
        ),
        (FIRST | {"id": "31"}, FIRST | {"id": "31", "description": "Fixes the compass. 12 comments"}),
        (FIRST | {"id": "31"}, FIRST | {"id": "another scheme"}),
        (FIRST, FIRST | {"link": "http://EXAMPLE.org/downloads/?utm_term=x&ref=rss#xtor=RSS-1"}),
        (FIRST | {"id": LINK}, FIRST | {"id": f"{LINK}?utm_source=rss", "title": "Retitled"}),
        (
            {"title": "A", "description": f"{LINK}?utm_id=1"},
            {"title": "A", "description": f"{LINK}?utm_id=2"},
        ),
    ],
)
def test_an_old_entry_stays_old(news, before, after):
    assert [news(before), news(after)] == [[before["title"]], []]


@pytest.mark.parametrize("own_link", [LINK, f"{LINK}/3.1"])
def test_an_old_entry_stays_old_when_its_feed_starts_sharing_a_link(news, own_link):
    news(FIRST | {"link": own_link})
    assert news(NEXT, FIRST) == ["Firmware 3.2"]


def test_another_feeds_copy_is_old_but_its_own_entry_under_that_link_is_not(news):
    news(FIRST | {"id": "31"})
    assert news(FIRST | {"id": "7", "description": "Comments"}, path="/b") == []
    assert news(NEXT | {"id": "8"}, path="/b") == ["Firmware 3.2"]


def test_two_feeds_entries_under_one_link_are_one_item_that_says_both(read, site):
    (item,) = read(site.serve("/a", rss([FIRST])), {"url": site.serve("/b", rss([NEXT])), "name": "B"}).items
    assert item.text == "Fixes the compass.\n\nAlso in B: Firmware 3.2\nAdds night mode."


def test_also_under_one_title(read, site):
    copy = {"url": site.serve("/b", rss([FIRST | {"description": "Breaks the clock."}])), "name": "B"}
    (item,) = read(site.serve("/a", rss([FIRST])), copy).items
    assert item.text == "Fixes the compass.\n\nAlso in B: Firmware 3.1\nBreaks the clock."


def test_a_copy_that_format_0001_knew_by_its_link_is_old(news, db):
    mark_seen(db, "news", [digest("link", "example.org/downloads")])
    create_run(db, "news", Trigger.SCHEDULE, status=Status.QUIET)
    copy = FIRST | {"id": "7", "published": now() - timedelta(hours=1)}
    assert [news(copy), news(copy)] == [[], []]
    assert news(NEXT | {"id": "8", "published": now() - timedelta(hours=1)}) == ["Firmware 3.2"]


def test_what_format_0001_remembered_is_old_and_hides_nothing_later(news, db, site):
    status = {"link": "https://example.org/status", "description": "<ul><li>up<li><p>again</p></ul>"}
    old = [FIRST, {"title": "Hours", "id": "h"}, status | {"title": "One"}, status | {"title": "Two"}]
    keys = [digest("link", "example.org/downloads"), digest("id", f"{site.url}/a", "h")]
    keys += [digest("link", "example.org/status", title, "- up\n-\n\nagain") for title in ("One", "Two")]
    mark_seen(db, "news", keys)
    assert news(*old) == []
    assert news(NEXT, *old[1:]) == ["Firmware 3.2"]


def test_a_new_id_is_new_although_format_0001_remembered_its_link(news, db, site):
    mark_seen(db, "news", [digest("link", "example.org/downloads"), digest("id", f"{site.url}/a", "31")])
    assert news(NEXT | {"id": "32"}) == ["Firmware 3.2"]


@pytest.mark.parametrize(("more", "is_new"), [("", False), ("<nav>Menu</nav>", False), ("<p>$39</p>", True)])
def test_a_page_that_format_0001_published_is_old(read, site, db, more, is_new):
    url = site.serve("/a", f"<html><body><div>Open</div><div>today</div>{more}</body></html>")
    mark_seen(db, "news", [digest("content", url, "Open\n\ntoday")])
    assert bool(read({"url": url, "only_new": True}).items) is is_new


NAMES = st.tuples(
    st.sampled_from(["", "1", "2", LINK]),
    st.sampled_from(["", LINK, f"{LINK}#a"]),
    st.sampled_from(["", MONDAY]),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.lists(NAMES, max_size=4), st.integers(0, 5)), max_size=6))
def test_whatever_names_a_feed_reuses_each_entry_is_new_exactly_once(days):
    seen, feed, count = set(), [], 0
    for names, kept in days:
        fresh = [
            Traits(entry_id, link, f"Title {number}", f"Text {number}", date)
            for number, (entry_id, link, date) in enumerate(names, count)
        ]
        feed, count = fresh + feed[:kept], count + len(fresh)
        marked = feed_marks(feed, "place", None)
        assert [
            entry for entry, (_, marks) in zip(feed, marked, strict=True) if not marks.are_in(seen)
        ] == fresh
        mergeable = [mark for _, marks in marked for mark in marks.shared_by_copies]
        assert len(mergeable) == len(set(mergeable))
        seen.update(key for keys, _ in marked[: len(fresh)] for key in keys)
