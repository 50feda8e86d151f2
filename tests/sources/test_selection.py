from datetime import timedelta

import pytest

from briefd.core.clock import now
from briefd.sources.seen import already_seen, mark_seen
from tests.support.site import rss


def story(title: str, hours_old: int = 1, **more) -> dict:
    published = now() - timedelta(hours=hours_old)
    return {"title": title, "link": f"https://example.org/{title}", "published": published, **more}


def titles(gathered) -> list[str]:
    return [item.title for item in gathered.items]


def test_each_filter_counts_what_it_leaves_out(read, site):
    read(site.serve("/a", rss([story("rust-seen")])), publish=True)
    stories = [story("rust-old", 50), story("go"), story("rust-sponsored"), story("rust-seen")]
    stories += [story("rust-3", 3), story("rust-1", 1), story("rust-1", 1), story("rust-2", 2)]
    filters = {"max_age": "1d", "include": "Rust", "exclude": "sponsor", "max_items": 2}
    gathered = read({"url": site.serve("/a", rss(stories)), **filters})
    assert titles(gathered) == ["rust-1", "rust-2"]
    (coverage,) = gathered.coverage
    assert (coverage.found, coverage.kept) == (8, 2)
    assert coverage.left_out == {
        "older than max_age": 1,
        "not matching include": 1,
        "matching exclude": 1,
        "seen before": 1,
        "duplicate": 1,
        "over max_items": 1,
    }


@pytest.mark.parametrize(
    ("term", "matched"),
    [("AI", ["New AI", "用AI写作"]), ("写作", ["用AI写作"]), ("c++", ["C++26"]), ("example", [])],
)
def test_a_term_matches_words_and_not_links(read, site, term, matched):
    all_titles = ("New AI", "He said air", "用AI写作", "C++26")
    feed = rss({"title": title, "description": "https://example.org/x"} for title in all_titles)
    assert titles(read({"url": site.serve("/a", feed), "include": term})) == matched


def test_items_are_used_up_only_by_publishing_and_only_for_that_task(read, site):
    url = site.serve("/a", rss([story("a"), {"title": "no id, no link"}]))
    assert len(read(url).items) == len(read(url, publish=True).items) == 2
    assert read(url).items == []
    assert len(read(url, name="other").items) == 2


@pytest.mark.parametrize(
    ("task", "source", "count"), [(False, None, 1), (True, False, 1), (False, True, 0), (True, None, 0)]
)
def test_only_new_on_a_source_overrides_the_tasks(read, site, task, source, count):
    url = site.serve("/a", rss([story("a")]))
    read(url, publish=True)
    assert len(read({"url": url, "only_new": source}, only_new=task).items) == count


def test_a_merged_story_is_remembered_under_every_sources_keys(read, site):
    one = site.serve("/1", rss([story("a", id="x")]))
    copy = {"id": "y", "description": "Why", "published": now()}
    two = site.serve("/2", rss([story("a", **copy)]))
    assert titles(read(one, two, publish=True)) == ["a"]
    assert read(site.serve("/2", rss([story("moved", **copy)]))).items == []


def test_a_story_that_one_source_has_no_room_for_goes_to_the_next(read, site):
    one = {"url": site.serve("/1", rss([story("a"), story("b", 2)])), "max_items": 1}
    assert titles(read(one, site.serve("/2", rss([story("a"), story("b", 2)])))) == ["a", "b"]


def test_the_same_id_in_two_feeds_is_two_stories(read, site):
    urls = [site.serve(f"/{name}", rss([story(name, id="1")])) for name in "ab"]
    assert titles(read(*urls)) == ["a", "b"]


@pytest.mark.parametrize("link", ["https://example.org/status", "https://example.org/changes#v{}"])
def test_entries_that_share_a_page_are_separate_stories(read, site, link):
    entries = [{"title": f"Entry {n}", "link": link.format(n), "id": n} for n in range(3)]
    assert len(read(site.serve("/a", rss(entries[:2])), publish=True).items) == 2
    assert titles(read(site.serve("/a", rss(entries)))) == ["Entry 2"]


def test_other_sources_are_read_afresh_unless_only_new_lets_their_content_decide(read, tmp_path):
    notes, watched = tmp_path / "notes.txt", {"path": "notes.txt", "only_new": True}
    notes.write_text("one")
    read(watched, publish=True)
    assert len(read({"path": "notes.txt"}).items) == 1
    assert read(watched).items == []
    notes.write_text("two")
    assert read(watched).items[0].text == "two"


def test_many_keys_can_be_marked_twice_and_asked_for_at_once(db):
    keys = [str(number) for number in range(1200)]
    mark_seen(db, "news", keys[::2])
    mark_seen(db, "news", keys[::4])
    assert already_seen(db, "news", keys) == set(keys[::2])
