import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.filler import words
from tests.support.home import wait_for
from tests.support.provider import error, say, stall

SERVER = {"command": [sys.executable, str(Path(__file__).parents[1] / "support/mcp_server.py")]}


def found(home, level, *flags):
    outcome = home.cli("check", "--json", *flags)
    findings = outcome.json["findings"]
    has_error = any(finding["level"] == "error" for finding in findings)
    assert (outcome.code, outcome.json["ok"]) == (int(has_error), not has_error)
    return [finding["message"] for finding in findings if finding["level"] == level]


def test_a_sound_home_passes_and_nothing_is_contacted(home, provider, site, hook):
    home.task(schedule="@daily", notify=[hook.channel], sources=[{"url": site.serve("/", "news")}])

    assert home.json("check") == {"ok": True, "findings": []}
    assert provider.requests == site.requests == hook.received == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"max_stps": 3}, 'Did you mean "max_steps"'),
        ({"tools": ["file_wrte"]}, 'Did you mean "file_write"'),
        ({"tools": ["files.read"]}, "[mcp.files]"),
        ({"model": "scriptd"}, 'Did you mean "scripted"'),
        ({"top": 3, "choosing_model": "scriptd", "sources": [{"path": "a"}]}, 'Did you mean "scripted"'),
        ({"sources": [{"opml": "absent.opml"}]}, "sources[1]: there is no OPML file"),
        ({"sources": [{"opml": "${UNSET_URL}"}]}, "sources[1]: ${UNSET_URL}"),
        ({"fallback_models": ["keyed"]}, "MY_API_KEY is not set"),
        ({"notify": ["nonsense://x"]}, "notify: nonsense#"),
        ({"alert": ["${UNSET_URL}"]}, "${UNSET_URL} is not set"),
        ({"ping": "${UNSET_URL}"}, "${UNSET_URL} is not set"),
        ({"sources": [{"url": "${UNSET_URL}"}]}, "sources[1]: ${UNSET_URL}"),
        ({"sources": [{"task": "breif"}]}, 'Did you mean "brief"'),
        ({"schedule": "@daily"}, "nowhere to send an alert"),
    ],
)
def test_a_mistake_is_an_error_only_in_an_enabled_task(home, keys, words):
    home.card("keyed", api_key_env="MY_API_KEY")
    home.task(**keys)
    home.task("sound")

    (finding,) = home.json("check")["findings"]

    assert (finding["level"], finding["task"]) == ("error", "brief")
    assert words in finding["message"]
    home.task(**keys, enabled=False)
    assert found(home, "error") == []


@pytest.mark.parametrize("file", ["config/briefd.toml", "config/custom_models.toml", ".env"])
def test_a_broken_shared_file_is_a_finding_beside_the_others(home, file):
    home.write(file, "a b = 'c")
    home.task("sound")
    home.task(max_stps=3)

    shared, own = sorted(found(home, "error"))

    assert file in shared
    assert "max_stps" in own


@pytest.mark.parametrize(
    ("limit", "is_enough"), [({"max_tokens": 6000}, True), ({"max_tokens": 4999}, False)]
)
def test_a_budget_is_held_against_what_past_runs_needed(home, provider, limit, is_enough):
    home.task()
    provider.script(say(words(2000)), say("Brief."))
    home.run()
    home.card(**limit)

    assert ["needed 5000 tokens" in each for each in found(home, "error")] == ([] if is_enough else [True])
    assert f"max_tokens: 8192 → {limit['max_tokens']}" in found(home, "warning")[0]
    home.run()
    assert home.json("check")["findings"] == []


def test_a_window_too_small_for_the_usual_input(home, provider):
    home.task(instruction="news " * 8000)
    provider.script(say("Brief."))
    home.run()
    home.card(context_window=16_000)

    assert "leaves a budget of 0" in found(home, "error")[0]


def test_a_max_cost_below_the_last_runs_cost(home, provider):
    home.card(cost_input=10, cost_output=10)
    home.task()
    provider.script(say(words(2000)))
    home.run()
    home.task(max_cost=0.01)

    assert "above max_cost = 0.01" in found(home, "error")[0]


def test_a_cut_run_is_an_error_until_something_changes(home, provider):
    home.card(max_tokens=50)
    home.task()
    provider.respond = lambda _: say("tide " * 2000)
    home.run()

    assert "ran out of budget" in found(home, "error")[0]
    home.card(max_tokens=8192)
    assert found(home, "error") == []


def test_a_new_default_model_is_a_warning(home, provider):
    home.card("other")
    home.task()
    provider.script(say("Hi."))
    home.run()
    home.settings(default_model="other")

    assert '"scripted" → "other"' in found(home, "warning")[0]


def test_it_leaves_an_abandoned_run_alone(home, provider):
    home.task()
    provider.script(stall())
    home.start("run", "brief")
    wait_for(lambda: provider.requests)
    home.stop_processes()

    home.cli("check")

    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db:
        assert db.execute("SELECT status FROM runs").fetchall() == [("running",)]


def test_online_tries_each_source_model_and_server(home, provider, site):
    home.settings(mcp={"test": SERVER})
    home.task("one", sources=[{"url": site.serve("/up", "news")}, {"url": f"{site.url}/gone"}])
    home.task("two", tools=["test.serch"])
    provider.script(error(401, {"error": {"message": "Incorrect API key provided."}}))

    model, server, source = found(home, "error", "--online")

    assert "Incorrect API key" in model
    assert 'Did you mean "search"' in server
    assert "404" in source
    assert len(provider.requests) == 1
    assert home.runs() == []


@pytest.mark.parametrize("status", [200, 404])
def test_send_tests_each_channel_once(home, hook, status):
    home.settings(alert=[hook.channel])
    home.task(notify=[hook.channel])
    hook.status = status

    assert len(found(home, "error", "--send")) == (status != 200)
    assert [request.json["title"] for request in hook.received] == ["A test from briefd"]
    assert ("Look for “A test" in home.cli("check", "--send").err) == (status == 200)
