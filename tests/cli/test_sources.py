"""`briefd sources`."""

from datetime import timedelta

from briefd.core.clock import now
from tests.support.provider import say
from tests.support.site import rss


def entry(title, days_old=0):
    link = f"https://example.org/{title.replace(' ', '-')}"
    return {
        "title": title,
        "link": link,
        "description": f"On {title}.",
        "published": now() - timedelta(days=days_old),
    }


def test_it_shows_what_the_model_gets_and_what_each_filter_left_out(home, provider, site):
    entries = [entry("Ferries"), entry("Glaciers", 1), entry("Sponsored post"), entry("Old news", 9)]
    feed = site.serve("/feed.xml", rss(entries))
    home.task(
        sources=[{"name": "News", "url": feed, "exclude": ["sponsor"], "max_age": "3d", "max_items": 1}]
    )

    (source,) = home.json("sources", "brief")
    shown = home.cli("sources", "brief")

    assert (source["source"], source["kind"], source["found"], source["kept"]) == ("News", "url", 4, 1)
    assert [(item["title"], item["url"], item["text"]) for item in source["items"]] == [
        ("Ferries", "https://example.org/Ferries", "On Ferries.")
    ]
    assert {each["reason"]: [item["title"] for item in each["items"]] for each in source["left_out"]} == {
        "older than max_age": ["Old news"],
        "matching exclude": ["Sponsored post"],
        "over max_items": ["Glaciers"],
    }
    assert shown.code == 0 and "== News: 1 of 4 items for the model" in shown.out
    assert "Left out, matching exclude: 1\n   Sponsored post" in shown.out and "   On Ferries." in shown.out
    assert provider.requests == [] and home.runs() == []


def test_it_uses_up_nothing_and_knows_what_was_published(home, provider, site):
    home.task(sources=[{"url": site.serve("/feed.xml", rss([entry("Ferries")]))}])
    provider.script(say("Ferries run."))

    home.cli("sources", "brief")
    assert home.run()["status"] == "succeeded"

    (source,) = home.json("sources", "brief")
    assert (source["items"], source["left_out"][0]["reason"]) == ([], "seen before")


def test_a_copy_is_left_out_under_the_later_source(home, site):
    feeds = [site.serve(f"/{number}.xml", rss([entry("Ferries")])) for number in (1, 2)]
    home.task(sources=[{"url": feed} for feed in feeds])

    first, second = home.json("sources", "brief")

    assert (first["kept"], first["left_out"]) == (1, [])
    assert [(each["reason"], each["items"][0]["title"]) for each in second["left_out"]] == [
        ("duplicate", "Ferries")
    ]


def test_a_source_that_is_down_is_named_beside_the_others(home):
    home.write(".env", "SHOP_TOKEN=s3cr3t-value-of-the-shop\n")
    home.write("notes.txt", "Sign in with s3cr3t-value-of-the-shop. \x1b[2J")
    home.task(sources=[{"path": "notes.txt"}, {"path": "lost.txt"}])

    shown = home.cli("sources", "brief")

    assert (
        shown.code == 1
        and "Sign in with" in shown.out
        and "== lost.txt is down: no file matches" in shown.out
    )
    assert "s3cr3t" not in shown.out + home.cli("sources", "brief", "--json").out and "\x1b" not in shown.out


def test_a_task_without_sources_is_told_so(home):
    home.task()

    shown = home.cli("sources", "brief")

    assert shown.code == 2 and "has no [[sources]]" in shown.err
