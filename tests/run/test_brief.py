"""The edited brief, from feeds to the page."""

import json
import re
import threading
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.run.shorthand import BAD_KEY, codes, outcome, report
from tests.support.home import wait_for
from tests.support.provider import say, stall, write
from tests.support.site import article, rss

EVENTS = {
    "tidal": (
        "Tidal station opens in the north bay",
        "The tidal station in the north bay supplies 40,000 homes.",
    ),
    "trains": (
        "Night trains return to the coast line",
        "Night trains run on the coast line after twelve years.",
    ),
    "otters": (
        "Otters come back to the city river",
        "Cameras filmed three otter families in the city river.",
    ),
    "library": ("Library stops charging late fees", "Readers returned 9,000 missing books to the library."),
    "tidal-reworded": (
        "North bay tidal station now supplies 40,000 homes",
        "A tidal station has opened in the north bay, and its power goes to 40,000 homes.",
    ),
    "fault": (
        "Tidal station in the north bay shut after turbine fire",
        "The tidal station in the north bay was shut when a turbine caught fire. Repairs will cost 12 million.",
    ),
}
OUTLETS = ("Post", "Wire", "Herald")


def publish(home, **carried):
    """Each outlet's feed now lists these events."""
    for outlet in OUTLETS:
        entries = [
            {
                "title": EVENTS[name][0],
                "description": EVENTS[name][1],
                "link": f"https://{outlet.lower()}.example/{name}",
            }
            for name in carried.get(outlet, "").split()
        ]
        home.write(f"{outlet}.xml", rss(entries).replace("A feed", outlet))


def edited(home, **keys):
    sources = [{"path": f"{outlet}.xml"} for outlet in OUTLETS]
    home.task(**{"instruction": None, "top": 5, "output": "{date}.json", "sources": sources, **keys})


def asked(seen):
    return seen.messages[0]["text"]


def step_of(seen):
    return "choose" if "<headlines>" in asked(seen) else "open" if "lead today" in asked(seen) else "write"


def editor(seen):
    """Chooses all that it is shown."""
    if step_of(seen) == "choose":
        return say("\n".join(re.findall(r"(?m)^(\d+)\. ", asked(seen))))
    return say("The opening." if step_of(seen) == "open" else "A summary.")


def told(run):
    names = {title: name for name, (title, _) in EVENTS.items()}
    stories = json.loads(report(run))["stories"]
    return {names[story["headline"]] + "*" * story["is_update"]: len(story["outlets"]) for story in stories}


@pytest.fixture(autouse=True)
def a_willing_editor(home, provider):
    provider.respond = editor
    edited(home)
    publish(home, Post="tidal trains", Wire="tidal")


def test_five_days_tell_no_story_twice_and_each_development_once(home, provider):
    assert told(home.run()) == {"tidal": 2, "trains": 1}

    publish(home, Post="tidal trains", Wire="tidal trains", Herald="tidal-reworded")
    provider.requests.clear()
    assert (outcome(home.run()), provider.requests) == (("quiet", None), [])

    publish(home, Post="fault otters", Wire="otters trains", Herald="trains")
    provider.respond = lambda _: BAD_KEY
    assert outcome(home.run()) == ("failed", "auth")

    provider.respond = editor
    assert told(home.run()) == {"fault*": 1, "otters": 2}
    (update,) = [
        seen for seen in provider.requests[-4:] if step_of(seen) == "write" and "<told>" in asked(seen)
    ]
    assert "Tidal station opens in the north bay. A summary." in asked(update)

    publish(home, Post="fault", Wire="fault library", Herald="fault otters")
    assert told(home.run()) == {"library": 1}


@pytest.mark.parametrize("step", ["choose", "read", "write", "open"])
def test_a_kill_at_each_step_resumes_to_the_same_brief(home, provider, site, step):
    reached = threading.Event()

    def page():
        if step == "read" and not reached.is_set():
            reached.set()
            site.closed.wait()
        yield article("The otters have cubs.").encode()

    def respond(seen):
        if step_of(seen) == step and not reached.is_set():
            reached.set()
            return stall()
        return say("2\n1") if step_of(seen) == "choose" else editor(seen)

    otters = {"title": EVENTS["otters"][0], "link": site.serve("/otters", page)}
    sources = [
        {"path": "Post.xml"},
        {"path": "Wire.xml"},
        {"url": site.serve("/a", rss([otters])), "full_text": True},
    ]
    edited(home, sources=sources, interests="No trains.", top=2)
    provider.respond = respond
    process = home.start("run", "brief")
    wait_for(reached.is_set)
    process.kill()
    process.wait()
    publish(home, Post="library")

    run = home.run()
    assert (list(told(run)), len(home.runs())) == (["otters", "tidal"], 1)
    assert sum(step_of(seen) == "choose" for seen in provider.requests) == 1 + (step == "choose")
    assert any("The otters have cubs." in asked(seen) for seen in provider.requests)


@pytest.mark.parametrize(
    "answer", [say("1\n7"), say("Both look fine to me."), say("2\n", finish="length"), say(""), BAD_KEY]
)
def test_a_bad_choice_never_loses_the_brief(home, provider, answer):
    provider.respond = lambda seen: answer if step_of(seen) == "choose" else editor(seen)
    run = home.run()
    assert (run["status"], list(told(run))) == ("succeeded", ["tidal", "trains"])
    assert "ranking_fallback" in codes(run)


def test_the_model_orders_merges_and_files_the_stories(home, provider):
    publish(home, Post="tidal trains otters library", Wire="tidal")
    edited(home, sections=["Nature"], choosing_model="cheap")
    home.card("cheap")
    order = [story["title"] for story in home.json("stories", "brief")]
    provider.respond = lambda seen: say("3 Nature\n1+2") if seen.body["model"] == "cheap" else editor(seen)
    run = home.run()
    stories = json.loads(report(run))["stories"]
    assert [(each["headline"], each["section"], len(each["outlets"])) for each in stories] == [
        (order[2], "Nature", 1),
        (order[0], None, 3),
    ]
    fates = [story["fate"] for story in home.json("stories", "--run", run["id"])]
    assert fates == ["chosen", "merged", "chosen", "passed_over"]
    assert home.run()["status"] == "quiet"


def test_choosing_none_is_quiet_and_uses_the_items_up(home, provider):
    provider.respond = lambda _: say("NONE")
    assert [home.run()["status"] for _ in range(2)] == ["quiet", "quiet"]
    assert len(provider.requests) == 1


def test_choosing_none_does_not_hide_an_outage(home, provider):
    provider.respond = lambda _: say("NONE")
    (home.root / "Herald.xml").unlink()
    assert outcome(home.run()) == ("failed", "sources_failed")


def test_the_writer_may_skip_only_what_was_told(home, provider):
    home.run()
    publish(home, Post="fault otters")
    provider.respond = lambda seen: say("SKIP") if step_of(seen) == "write" else editor(seen)
    run = home.run()
    assert (told(run), "SKIP" in report(run)) == ({"otters": 1}, False)
    assert "the writer found nothing new" in home.cli("stories", "--run", run["id"]).out


def test_headlines_are_codes_top_stories_and_count_as_told(home, provider):
    edited(home, top=1, on_model_failure="headlines")
    provider.respond = lambda _: BAD_KEY
    run = home.run()
    assert (outcome(run), told(run)) == (("degraded", "auth"), {"tidal": 2})
    publish(home, Herald="tidal")
    assert home.run()["status"] == "quiet"


def test_a_replay_tells_the_same_stories_although_they_are_now_told(home, provider):
    provider.respond = lambda seen: say("2") if step_of(seen) == "choose" else editor(seen)
    run = home.run()
    provider.respond = editor
    assert home.cli("replay", run["id"]).code == 0
    assert list(told(home.runs()[0])) == list(told(run)) == ["trains"]


def test_a_preview_and_a_dry_run_remember_nothing(home, provider):
    first, second = home.json("stories", "brief")
    assert (first["told"], first["score"] > second["score"], provider.requests) == (None, True, [])
    assert {(item["source"], item["url"]) for item in first["items"]} == {
        ("Post", "https://post.example/tidal"),
        ("Wire", "https://wire.example/tidal"),
    }
    home.run("brief", "--dry-run")
    assert told(home.run()) == {"tidal": 2, "trains": 1}


def test_a_story_is_forgotten_after_remember_for(home):
    edited(home, remember_for="0.001s")
    home.run()
    publish(home, Herald="tidal")
    assert told(home.run()) == {"tidal": 1}


def test_with_file_write_the_model_gets_only_the_chosen_stories(home, provider):
    edited(home, top=1, tools=["file_write"], output="page.html")
    provider.respond = None
    provider.script(
        say("1"),
        write("page.html", '<html><a href="https://wire.example/tidal">Tides</a></html>'),
        say("Done."),
    )
    assert outcome(home.run()) == ("succeeded", None)
    assert "Night trains" not in asked(provider.requests[1])
    publish(home, Herald="tidal")
    assert home.run()["status"] == "quiet"


def test_in_another_language_the_writer_gives_the_headline(home, provider):
    edited(home, top=1, language="zh", output="a.html")
    provider.respond = lambda seen: (
        say("**标题：北湾潮汐电站启用**\n\n供电四万户。") if step_of(seen) == "write" else editor(seen)
    )
    assert ">北湾潮汐电站启用</a>" in report(home.run())
    assert "Write in Simplified Chinese." in provider.requests[-1].system


def test_a_thousand_long_items_cost_a_bounded_number_of_characters(home, provider):
    entries = [
        {"title": f"{n}a {n}b {n}c " * 12, "description": f"{n}word " * 2500, "id": n} for n in range(1000)
    ]
    home.write("Post.xml", rss(entries[:500]))
    home.write("Wire.xml", rss(entries[500:]))
    edited(home, top=10)
    assert len(json.loads(report(home.run()))["stories"]) == 10
    assert sum(len(seen.system + asked(seen)) for seen in provider.requests) < 150_000


@pytest.mark.parametrize("skipped", [["Night"], ["Night", "Tidal"]])
def test_each_may_skip_an_item(home, provider, skipped):
    home.task(instruction=None, each="Sum up what is on energy.", sources=[{"path": "Post.xml"}])
    provider.respond = lambda seen: say(
        "SKIP" if any(word in asked(seen) for word in skipped) else "Skip hire is up."
    )
    run = home.run()
    assert run["status"] == ("quiet" if "Tidal" in skipped else "succeeded")
    assert not run["report"] or ("Night" not in report(run) and "Skip hire is up." in report(run))
    assert (home.run()["status"], len(provider.requests)) == ("quiet", 2)


def test_a_development_among_many_copies_reaches_the_writer_and_the_page(home, provider):
    home.run()
    title, text = EVENTS["tidal"]
    copies = [{"title": title, "description": text, "link": f"https://herald.example/{n}"} for n in range(6)]
    fire = {
        "title": EVENTS["fault"][0],
        "description": EVENTS["fault"][1],
        "link": "https://herald.example/fire",
    }
    home.write("Herald.xml", rss([*copies, fire]))
    edited(home, output="a.html")
    page = report(home.run())
    assert any("caught fire" in asked(seen) for seen in provider.requests)
    assert all(entry["link"] in page for entry in [*copies, fire])


def test_a_skipped_update_does_not_use_up_the_story_whose_place_it_took(home, provider):
    home.run()
    edited(home, top=1, interests="Tidal stations.", language="zh")
    publish(home, Post="fault otters")
    provider.respond = lambda seen: say("潮汐电站\nSKIP") if "already knows" in asked(seen) else editor(seen)
    assert home.run()["status"] == "quiet"
    assert told(home.run()) == {"otters": 1}


# At any moment, the day in one of these is not that of UTC.
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_the_day_on_which_a_story_was_told_is_the_tasks(home, zone):
    edited(home, timezone=zone)
    day = datetime.fromisoformat(home.run()["started_at"]).astimezone(ZoneInfo(zone)).date()
    publish(home, Post="otters", Herald="tidal-reworded")

    assert f"told on {day}" in " ".join(home.cli("stories", "brief").out.split())
    assert f"told on {day}" in " ".join(home.cli("stories", "--run", home.run()["id"]).out.split())
