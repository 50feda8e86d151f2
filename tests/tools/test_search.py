from datetime import UTC, datetime

import pytest

from tests.support.home import wait_for
from tests.support.provider import call, calls, say, stall
from tests.support.search import Reply, Result, SearchService
from tests.support.site import Site, article

OTTERS = Result(
    "Otters are back",
    "https://post.example/otters",
    "Cameras counted 48 otters.",
    datetime(2026, 3, 1, 9, tzinfo=UTC),
)
REPORT = say(f"Cameras counted [48 otters]({OTTERS.url}).")


@pytest.fixture
def search(home):
    with SearchService() as service:
        service.set_up(home)
        service.results = [OTTERS]
        home.task(tools=["web_search", "nothing_new"])
        yield service


def searching(query="otters", **more):
    return calls(call("web_search", {"query": query, **more}))


def test_its_results_may_be_cited_and_count_as_read(home, provider, search):
    provider.script(searching(), REPORT)
    run = home.run()
    assert (run["status"], run["facts"]) == ("succeeded", {"checked": 1, "unsupported": 0})
    assert provider.requests[-1].results == [f"{OTTERS.title}\n{OTTERS.url}\n2026-03-01\n{OTTERS.text}"]
    assert [(each["tool"], each["status"]) for each in home.json("audit")] == [("web_search", "success")]
    assert OTTERS.url in home.cli("evidence", run["id"], "--json").out


def test_its_query_does_not_count_as_read(home, provider, search):
    made_up = say("Cameras counted 7,300 otters.")
    provider.script(searching("7,300 otters"), made_up, made_up)
    assert home.run()["facts"]["unsupported"] == 1


def test_a_link_that_it_did_not_find_is_sent_back(home, provider, search):
    provider.script(searching(), say("See https://post.example/beavers"), REPORT)
    home.run()
    assert "https://post.example/beavers" in provider.requests[-1].messages[-1]["text"]


def test_web_fetch_may_follow_a_result_but_not_to_a_private_host(home, provider, search):
    with Site() as site:
        page = site.serve("/otters", article("They have cubs."))
        search.results = [Result("Otters", page)]
        home.task(tools=["web_search", "web_fetch"])
        fetching = calls(call("web_fetch", {"url": page}))
        provider.script(fetching, searching(), fetching, say("The news."))
        home.run()
    before, _, after = provider.requests[-1].results
    assert "not a link that this run was given" in before
    assert ("a private address" in after, site.requests) == (True, [])


def test_recency_is_passed_on_and_no_results_may_be_nothing_new(home, provider, search):
    search.results = []
    provider.script(
        searching(recency="week"), calls(call("nothing_new", {"reason": "No news."})), say("Done.")
    )
    assert home.run()["status"] == "quiet"
    assert search.requests[0].period == "week"


def test_results_are_few_short_and_whole(home, provider, search):
    search.results = [
        Result(f"Story {n}", f"https://post.example/{n // 2}", "Otters: 12,345. " * 200) for n in range(40)
    ]
    for window, fewest, most in ((128_000, 10, 10), (4096, 1, 9)):
        home.card(context_window=window, max_tokens=512)
        provider.script(searching(), say("The news."))
        home.run()
        blocks = provider.requests[-1].results[0].split("\n\n")
        assert fewest <= len({block.splitlines()[1] for block in blocks}) == len(blocks) <= most
        assert all(len(block) < 560 and block.endswith((" 12,345. …", " Otters: …")) for block in blocks)


def test_a_failed_search_is_a_gap_that_another_search_does_not_fill(home, provider, search):
    search.next_replies = [Reply(403)]
    nothing_new = calls(call("nothing_new", {"reason": "No news."}))
    provider.script(searching("beavers"), searching(), nothing_new, REPORT)
    run = home.run()
    assert run["status"] == "degraded"
    assert "beavers" in run["message"] and "search.formats" in run["message"]
    assert "there may well be news" in provider.requests[-1].results[-1]
    page = home.reports()[0].read_text()
    assert "Web search could not be read." in page and "search.formats" not in page
    assert "check --online" in home.cli("why", run["id"]).out


def test_the_same_search_makes_a_failed_one_good(home, provider, search):
    search.next_replies = [Reply(403)]
    provider.script(searching("Otters "), searching(), REPORT)
    assert home.run()["status"] == "succeeded"


@pytest.mark.parametrize(
    "wrong", [searching(" "), searching("word " * 51), searching("beavers", recency="hour"), searching(["a"])]
)
def test_a_wrong_call_is_not_sent_and_any_good_one_mends_it(home, provider, search, wrong):
    provider.script(wrong, searching(), REPORT)
    assert (home.run()["status"], len(search.requests)) == ("succeeded", 1)


def test_a_resumed_run_keeps_its_results(home, provider, search):
    provider.script(searching(), stall(), REPORT)
    process = home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 2)
    process.kill()
    process.wait()
    run = home.run()
    assert (run["status"], run["facts"]["checked"], len(search.requests)) == ("succeeded", 1, 1)


def test_a_replay_answers_from_the_recording_and_needs_no_service(home, provider, search):
    provider.script(searching(), REPORT)
    original = home.run()
    home.settings()
    provider.script(searching("Otters"), searching("beavers"), REPORT)
    assert home.json("replay", original["id"])["report"]
    recorded, refused = provider.requests[-1].results
    assert OTTERS.text in recorded and "made no such call" in refused
    assert "otters" in provider.requests[-1].body["tools"][-1]["function"]["description"]
    assert len(search.requests) == 1
