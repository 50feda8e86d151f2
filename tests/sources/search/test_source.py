"""A `search` source, from one day's run to the next."""

import json
import re
from datetime import timedelta

import pytest

from briefd.core.clock import now
from tests.support.provider import say
from tests.support.search import KEY, SERVICES, Reply, Result, SearchService, tavily_error
from tests.support.site import article, rss

OTTERS = Result(
    "Otters come back to the city river", "https://post.example/otters", "Three families live there."
)
TRAINS = Result("Night trains return to the coast", "https://wire.example/trains", "They run from 12 May.")


@pytest.fixture
def search(home, provider):
    provider.respond = lambda _: say("The news.")
    with SearchService() as service:
        service.set_up(home)
        home.task(sources=[{"search": "otters"}])
        yield service


def links_given(provider):
    return re.findall(r'<item .*url="(.*?)"', provider.requests[-1].messages[0]["text"])


@pytest.mark.parametrize("name", SERVICES)
def test_a_report_may_cite_a_result_and_the_next_day_is_quiet(home, provider, name):
    with SearchService(name) as search:
        search.set_up(home)
        search.results = [OTTERS, TRAINS]
        home.task(sources=[{"search": "city"}])
        provider.script(say(f"[Trains]({TRAINS.url}) run from 12 May."))
        assert [home.run()["status"] for _ in range(2)] == ["succeeded", "quiet"]
    assert TRAINS.url in home.reports()[0].read_text()


@pytest.mark.parametrize(
    "link",
    [
        OTTERS.url,
        "http://www.post.example/otters/",
        f"{OTTERS.url}?srsltid=AfmBOo1&utm_source=bing",
        f"{OTTERS.url}#:~:text=Three%20families",
        f"{OTTERS.url}#History",
    ],
)
def test_a_link_that_was_told_is_old_however_it_is_rewritten(home, provider, search, link):
    search.results = [OTTERS]
    home.run()
    search.results = [Result("River otters | Post", link, "… filmed at night …", now()), TRAINS]
    home.task(sources=[{"search": "other words"}])
    home.run()
    assert links_given(provider) == [TRAINS.url]


def test_the_routes_of_a_one_page_site_are_different_pages(home, provider, search):
    links = ["https://app.example/#/news/1", "https://app.example/#/news/2"]
    search.results = [Result("News", link) for link in links]
    home.run()
    assert links_given(provider) == links


def test_without_only_new_a_result_comes_again(home, search):
    search.results = [OTTERS]
    home.task(sources=[{"search": "otters", "only_new": False}])
    assert [home.run()["status"] for _ in range(2)] == ["succeeded", "succeeded"]


def test_a_link_from_two_searches_and_a_feed_appears_once(home, provider, search):
    home.write("feed.xml", rss([{"title": "Otters!", "link": OTTERS.url, "description": "From the feed."}]))
    search.results = {
        "otters": [OTTERS, OTTERS],
        "river": [Result("River", OTTERS.url, "Other words."), TRAINS],
    }
    home.task(sources=[{"search": "otters"}, {"search": "river"}, {"path": "feed.xml"}])
    home.run()
    assert links_given(provider) == [OTTERS.url, TRAINS.url]
    assert home.run()["status"] == "quiet"


@pytest.mark.parametrize("first", ["feed", "search"])
def test_a_feed_and_a_search_know_what_the_other_has_told(home, search, first):
    def publish(*places):
        home.write("feed.xml", rss([{"title": OTTERS.title, "link": OTTERS.url}] if "feed" in places else []))
        search.results = [Result(f"{OTTERS.title} - The Post", OTTERS.url)] if "search" in places else []

    home.task(sources=[{"search": "otters"}, {"path": "feed.xml"}])
    publish(first)
    assert home.run()["status"] == "succeeded"
    publish("feed", "search")
    assert home.run()["status"] == "quiet"


def test_the_filters_of_a_feed_apply(home, provider, search):
    def result(title, hours):
        return Result(title, f"https://post.example/{hours}", "", now() - timedelta(hours=hours))

    search.results = [result("Otter cubs", 9), result("Otter film", 3), result("Otter count", 70)]
    search.results += [result("Sponsored: otter toys", 1), result("Beavers", 2)]
    filters = {"max_age": "2d", "include": ["otter"], "exclude": ["sponsor"], "max_items": 1}
    home.task(sources=[{"search": "otters", **filters}])
    for hours in (3, 9):
        home.run()
        assert links_given(provider) == [f"https://post.example/{hours}"]
    assert home.run()["status"] == "quiet"


def test_a_brief_names_each_results_site_and_reads_its_article(home, provider, search, site):
    page = site.serve("/otters", article("Three families live there. They have five cubs."))
    search.results = {"otters": [Result(OTTERS.title, page, OTTERS.text)], "river": [Result("Otters", page)]}
    sources = [{"search": "otters", "name": "Wildlife"}, {"search": "river"}]
    home.task(
        instruction=None,
        top=3,
        output="{date}.json",
        sources=sources,
        full_text=True,
        allow_hosts=[site.host],
    )
    provider.respond = lambda seen: say("1" if "<headlines>" in seen.messages[0]["text"] else "A summary.")
    assert home.run()["status"] == "succeeded"
    [story] = json.loads(home.reports()[0].read_text())["stories"]
    assert {outlet["source"] for outlet in story["outlets"]} == {site.host}
    assert any("five cubs" in seen.messages[0]["text"] for seen in provider.requests)


def test_results_are_not_one_story_for_holding_the_searched_words(home, provider, search):
    def result(site, title, text):
        return Result(title, f"https://{site}.example/{len(title)}", text)

    def stories():
        return sorted(
            sorted(item["source"] for item in each["items"]) for each in home.json("stories", "brief")
        )

    search.results = [
        result(
            "wire", "Fujian plant starts making sodium-ion cells", "The sodium-ion cells reach 175 Wh/kg."
        ),
        result("post", "Sodium-ion cells leave new Fujian plant", "The plant's cells reach 175 Wh/kg."),
        result("wiki", "Sodium-ion battery", "A sodium-ion battery is a rechargeable battery."),
        result("grid", "Colorado gets a sodium-ion battery", "The sodium-ion battery runs with no fans."),
    ]
    home.task(instruction=None, top=5, sources=[{"search": "sodium-ion battery"}])
    assert stories() == [["grid.example"], ["post.example", "wire.example"], ["wiki.example"]]

    provider.respond = lambda seen: say(
        "1, 2, 3" if "<headlines>" in seen.messages[0]["text"] else "A summary."
    )
    home.run()
    search.results = [
        result("road", "A scooter with a sodium-ion battery", "Its sodium-ion battery is light.")
    ]
    assert [each["told"] for each in home.json("stories", "brief")] == [None]


def test_a_result_that_cannot_be_read_is_named_once(home, search):
    search.results = [OTTERS, Result("Click", "javascript:alert(1)", "Today.")]
    assert home.run()["status"] == "degraded"
    assert "Web search “otters” lacks 1 item" in home.reports()[0].read_text()
    search.results = [OTTERS, Result("Click here", "javascript:alert(1)", "Reworded.")]
    assert home.run()["status"] == "quiet"


def test_a_search_that_fails_is_no_quiet_day_and_why_points_at_the_settings(home, provider, search):
    search.reply = Reply(403)
    run = home.run()
    assert (run["status"], run["cause"], provider.requests) == ("failed", "sources_failed", [])
    why = " ".join(home.cli("why", run["id"]).out.split())
    assert "search.formats" in why and "under [search] in config/briefd.toml" in why
    assert "Web search “otters” could not be read" in why
    assert "Correct or remove the source" not in why


def test_a_key_that_the_service_repeats_goes_nowhere(home, provider):
    provider.respond = lambda seen: say(f"It says: {seen.messages[0]['text']}".replace("<", "("))
    with SearchService("tavily") as search:
        search.set_up(home)
        home.task(sources=[{"search": "otters"}])
        search.next_replies = [tavily_error(403, f"{'Long. ' * 18}{KEY} is blocked")]
        shown = [home.cli("run", "brief")]
        search.results = [
            Result(f"Key {KEY}", OTTERS.url, f"<b>{KEY[:9]}</b>{KEY[9:]}"),
            Result("", TRAINS.url, f"{'Long. ' * 11}{KEY}"),
            Result("Link", f"https://post.example/?k={KEY.replace('-', '%2D')}"),
        ]
        shown.append(home.cli("run", "brief"))
    assert "Key ***" in home.reports()[0].read_text()
    files = [file for file in home.root.rglob("*") if file.is_file() and file.name != ".env"]
    assert [file for file in files if KEY[:9].encode() in file.read_bytes()] == []
    assert KEY[:9] not in f"{shown} {[seen.body for seen in provider.requests]}"
