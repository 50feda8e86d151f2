"""Runs that are killed at awkward moments, and the outcomes that need more than one part of briefd."""

import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import call, calls, error, say, stall
from tests.support.site import rss

MCP_SERVER = str(Path(__file__).parents[1] / "support" / "mcp_server.py")


def stories(home, count):
    items = [
        {"title": f"Story {n}", "link": f"https://example.org/{n}", "description": "Text."}
        for n in range(count)
    ]
    home.write("feed.xml", rss(items))
    return [{"path": "feed.xml"}]


def kill_when(home, condition):
    process = home.start("run", "brief")
    wait_for(condition)
    process.kill()
    process.wait()


def test_a_tool_with_outside_effects_is_not_repeated_and_the_model_is_told(home, provider):
    home.settings(mcp={"shop": {"command": sys.executable, "args": [MCP_SERVER]}})
    home.task(tools=["shop.hang", "shop.search"])
    provider.script(calls(call("shop__hang", {}), call("shop__search", {"query": "tides"})), say("The news."))
    kill_when(home, lambda: provider.requests and home.json("audit"))

    run = home.run()
    assert run["status"] == "degraded"
    assert "A call for shop.hang failed" in run["message"]
    assert [(call["tool"], call["status"]) for call in home.json("audit")] == [
        ("shop.hang", "unknown"),
        ("shop.search", "success"),
    ]
    assert "may have taken effect" in provider.requests[1].results[0]


def test_items_that_were_answered_are_not_asked_again(home, provider):
    home.task(instruction=None, each="Summarise.", sources=stories(home, 6))
    provider.respond = lambda seen: stall() if "Story 5" in seen.messages[0]["text"] else say("Summary.")
    kill_when(home, lambda: len(provider.requests) == 6 and "[5/6]" in home.output)
    provider.respond = lambda seen: say("Summary.")
    assert home.run()["status"] == "succeeded"
    assert (len(provider.requests), home.reports()[0].read_text().count("Summary.")) == (7, 6)


@pytest.mark.parametrize("was_renamed", [False, True])
def test_a_recorded_report_is_published_once_however_late(home, provider, was_renamed):
    home.task(catch_up=False)
    provider.script(say("The news."))
    run = home.run()
    page = Path(run["report"]).read_bytes()
    # Turn the ledger back to the moment before the outcome was committed.
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        db.execute("UPDATE runs SET status = 'running', owner = 'dead', report = NULL, finished_at = NULL")
    if not was_renamed:
        Path(run["report"]).unlink()

    assert home.run()["id"] == run["id"]
    assert ([file.read_bytes() for file in home.reports()], len(provider.requests)) == ([page], 1)


def test_headlines_reach_the_reader_together_with_the_alert(home, provider):
    provider.respond = lambda seen: error(401, {"error": {"message": "Bad key."}})
    with Webhook() as reader, Webhook() as pager:
        home.task(
            sources=stories(home, 2),
            on_model_failure="headlines",
            notify=[reader.channel],
            alert=[pager.channel],
        )
        assert home.run()["status"] == "degraded"
    assert "https://example.org/1" in reader.received[0].json["message"]
    assert pager.received[0].json["title"] == "brief has headlines only: auth"


def test_retry_after_is_waited_out(home, provider):
    home.task()
    asked = []

    def respond(seen):
        asked.append(time.monotonic())
        is_early = asked[-1] - asked[0] < 2
        return (
            error(429, {"error": {"message": "Slow down."}}, {"retry-after": "2"})
            if is_early
            else say("News.")
        )

    provider.respond = respond
    assert (home.run()["status"], len(asked)) == ("succeeded", 2)


def test_a_name_that_a_cut_off_run_is_about_to_publish_is_taken(home, provider):
    home.task(output="{date}.md")
    provider.script(say("The scheduled one."), say("The manual one."))
    promised = Path(home.run()["report"])
    promised.unlink()
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        db.execute("UPDATE runs SET trigger = 'schedule', status = 'running', owner = 'dead', report = NULL")

    assert home.run()["report"] != str(promised)
    home.start("serve")
    wait_for(promised.exists)
    assert {file.read_text() for file in home.reports()} == {"The scheduled one.", "The manual one."}
