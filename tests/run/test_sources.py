import json
import sys
from importlib.resources import files

import pytest

from tests.run.shorthand import BAD_KEY, codes, feed, outcome, report
from tests.support.provider import error, say
from tests.support.site import rss

DOWN = {"path": "absent/*.txt", "name": "Archive"}
TABLE = "region,total\n" + "north,12345\n" * 3000


def prompt(seen):
    return seen.messages[0]["text"]


def test_only_a_published_story_counts_as_seen(home, provider):
    home.task(sources=[feed(home, "a")])
    provider.script(BAD_KEY, say("News."), say("More news."))
    assert [home.run()["status"] for _ in range(3)] == ["failed", "succeeded", "quiet"]
    assert len(provider.requests) == 2
    feed(home, "a", "b")
    home.run()
    assert ("Story a" in prompt(provider.requests[2]), "Story b" in prompt(provider.requests[2])) == (
        False,
        True,
    )


@pytest.mark.parametrize("output", ["a.html", "a.md", "a.txt"])
def test_a_source_that_is_down_is_named_in_the_message_and_the_file(home, provider, output):
    home.task(sources=[feed(home, "a"), DOWN], output=output)
    provider.script(say("News."))
    run = home.run()
    assert run["status"] == "degraded"
    assert "Archive could not be read" in run["message"]
    assert "Archive could not be read" in report(run)


def test_degraded_json_still_parses(home, provider):
    home.task(sources=[feed(home, "a"), DOWN], output="a.json")
    provider.script(say("[1]"))
    run = home.run()
    assert (run["status"], json.loads(report(run))) == ("degraded", [1])


@pytest.mark.parametrize(("stories", "required"), [((), False), (("a",), True)])
def test_an_outage_never_passes_for_a_quiet_day(home, provider, stories, required):
    home.task(sources=[feed(home, *stories), DOWN | {"required": required}])
    assert outcome(home.run()) == ("failed", "sources_failed")
    assert provider.requests == []


@pytest.mark.parametrize("card_window", [16_000, 128_000])
def test_the_longest_prose_is_shortened_only_as_far_as_it_must_be(home, provider, card_window):
    home.card(context_window=card_window, max_tokens=2000)
    provider.window = 16_000
    for name, words in {"long": 20_000, "longer": 25_000, "short": 200}.items():
        home.write(f"in/{name}.txt", f"{name[-1]}{name[-1]}_ " * words)
    home.task(sources=[{"path": "in/*.txt"}])
    provider.script(say("News."))
    run = home.run()
    assert run["status"] == "degraded"
    assert "2 items had to be shortened" in report(run)
    sent = provider.requests[-1]
    assert prompt(sent).count("tt_") == 200
    assert prompt(sent).count("gg_") == prompt(sent).count("rr_")
    assert sent.input_tokens > 13_000


@pytest.mark.parametrize(
    "source", [{"path": "t.csv"}, {"command": [sys.executable, "-c", "print('1,2 ' * 9000)"]}]
)
def test_figures_are_never_shortened(home, provider, source):
    home.card(context_window=8000, max_tokens=1000)
    provider.window = 8000
    home.write("t.csv", TABLE)
    home.task(sources=[source])
    assert outcome(home.run()) == ("failed", "context_overflow")
    assert min(len(prompt(seen)) for seen in provider.requests) > 35_000


def test_an_estimate_alone_never_fails_a_run(home, provider):
    home.card(context_window=16_000, max_tokens=1000)
    provider.window, provider.chars_per_token = 16_000, 4
    home.write("t.csv", TABLE)
    home.task(sources=[{"path": "t.csv"}])
    provider.script(say("Totals."))
    assert outcome(home.run()) == ("succeeded", None)


@pytest.mark.parametrize(
    ("file", "ending"), [("t.txt", ("degraded", None)), ("t.csv", ("failed", "context_overflow"))]
)
def test_a_dropped_prompt_warns_and_with_figures_fails(home, provider, file, ending):
    home.write(file, TABLE)
    home.task(sources=[{"path": file}])
    provider.script(say("Totals.", usage=(2048, 5)))
    run = home.run()
    assert (outcome(run), codes(run)) == (ending, ["prompt_dropped"])


@pytest.mark.parametrize("card_window", [4000, 128_000])
def test_each_reads_all_of_a_long_item_in_parts(home, provider, card_window):
    home.card(context_window=card_window, max_tokens=500)
    provider.window = 4000
    words = [f"w{number}" for number in range(5000)]
    home.write("paper.txt", " ".join(words))
    home.task(instruction=None, each="Sum up.", sources=[{"path": "paper.txt"}])
    answered = []

    def respond(seen):
        answered.extend(prompt(seen).split())
        return say("Altogether." if "A part." in prompt(seen) else "A part.")

    provider.respond = respond
    run = home.run()
    assert outcome(run) == ("succeeded", None)
    assert "Altogether." in report(run)
    assert set(words) <= set(answered)


@pytest.mark.parametrize(
    "bad", [say("No", finish="content_filter"), error(400, {"error": {"message": "Bad input."}})]
)
def test_one_bad_item_costs_that_item_only(home, provider, bad):
    home.task(instruction=None, each="Sum up.", sources=[feed(home, "a", "b", "c")])
    provider.respond = lambda seen: bad if "About b" in prompt(seen) else say("Summed up.")
    run = home.run()
    assert (run["status"], report(run).count("Summed up.")) == ("degraded", 2)
    assert "1 of 3 items" in run["message"]
    assert "Story b" in report(run)


def test_the_instruction_gets_the_answers_of_each(home, provider):
    home.task(each="Sum up.", sources=[feed(home, "a")], output="a.md")
    provider.script(say("The gist."), say("The brief."))
    assert report(home.run()) == "The brief."
    assert "The gist." in prompt(provider.requests[1])
    assert "About a" not in prompt(provider.requests[1])


def test_headlines_go_out_when_every_model_has_failed(home, provider):
    home.task(sources=[feed(home, "a")], on_model_failure="headlines")
    provider.script(BAD_KEY)
    run = home.run()
    assert outcome(run) == ("degraded", "auth")
    assert all(words in report(run) for words in ("Headlines only", "Story a", "https://example.org/a"))


def test_a_broken_entry_fails_one_quiet_day(home):
    home.write("a.xml", rss([{"title": "Old"}, {"title": "X"}]).replace("X", "&#xD800;"))
    home.task(sources=[{"path": "a.xml", "exclude": "old"}])
    assert [outcome(home.run()) for _ in range(2)] == [("failed", "sources_failed"), ("quiet", None)]


def test_dates_are_read_in_a_machines_zone_that_has_no_name(home, provider, monkeypatch):
    zone = home.write("localtime", files("tzdata").joinpath("zoneinfo/Asia/Tokyo").read_bytes())
    monkeypatch.setenv("TZ", f":{zone}")
    home.write("config/briefd.toml", 'default_model = "scripted"')
    home.write("a.xml", rss([{"title": "One", "published": "2026-12-24 09:00"}]))
    home.task(sources=[{"path": "a.xml"}])
    provider.script(say("News."))
    assert home.start("run", "brief").wait() == 0
    assert "2026-12-24T09:00:00+09:00" in prompt(provider.requests[0])


def test_an_item_is_dated_in_the_tasks_zone(home, provider):
    home.write("a.xml", rss([{"title": "One", "published": "Wed, 23 Dec 2026 23:00:00 +0000"}]))
    home.task(sources=[{"path": "a.xml"}], timezone="Asia/Kathmandu")
    provider.script(say("News."))
    home.run()
    assert "2026-12-24T04:45:00+05:45" in prompt(provider.requests[0])
