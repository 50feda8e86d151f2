import sys
from datetime import UTC, datetime
from pathlib import Path

from briefd.config.home import Home
from briefd.store.opening import open_database
from briefd.store.tables import runs
from tests.support.provider import call, calls, error, say
from tests.support.site import article, rss

SERVER = {"command": [sys.executable, str(Path(__file__).parents[1] / "support/mcp_server.py")]}


def test_todays_text_runs_on_the_old_inputs_and_leaves_no_trace(home, provider, site, hook):
    keys = {"sources": [{"url": site.serve("/feed", rss([{"title": "Tides"}]))}], "notify": [hook.channel]}
    home.task(output="brief.md", **keys)
    provider.script(say("Long words."), say("Short."))
    original = home.run()
    site.serve("/feed", rss([{"title": "Storms"}]))
    home.task(output="brief.md", instruction="Be short.", **keys)
    home.card("dear", cost_input=1, cost_output=1)

    replayed = home.json("replay", "brief", "--model", "dear")

    assert (replayed["status"], replayed["model"]) == ("succeeded", "dear")
    assert replayed["original"]["id"] == original["id"]
    assert replayed["usage"]["cost"] > replayed["original"]["usage"]["cost"]
    assert replayed["diff"].splitlines()[-2:] == ["-Long words.", "+Short."]
    prompt = provider.requests[1].messages[0]["text"]
    assert "Tides" in prompt
    assert prompt.endswith("Be short.")
    assert (len(site.requests), len(hook.received)) == (1, 1)
    assert [file.read_text().strip() for file in home.reports()] == ["Long words."]


def test_it_sees_the_originals_date_and_notes(home, provider):
    home.task(tools=["remember"])
    for notes in ("first notes", "second notes"):
        provider.script(calls(call("remember", {"notes": notes})), say("Hi."))
        original = home.run()
    db = open_database(Home(home.root))
    db.execute(
        runs.update().where(runs.c.id == original["id"]).values(created_at=datetime(2020, 3, 4, tzinfo=UTC))
    )
    db.close()
    provider.script(say("Hi."))

    replayed = home.json("replay", original["id"])

    assert "Today is Wednesday, 2020-03-04" in provider.requests[-1].system
    assert "first notes" in provider.requests[-1].system
    assert replayed["report"].endswith("2020-03-04.html")


def test_a_fetch_is_answered_from_the_recording_or_not_at_all(home, provider, site):
    read, unread = (
        site.serve(path, article("Spring tide."), content_type="text/html") for path in ("/a", "/b")
    )
    home.task(tools=["web_fetch"], allow_hosts=["127.0.0.1"])
    provider.script(calls(call("web_fetch", {"url": read})), say(f"See {read}"))
    replayed = home.run()
    fetches = calls(call("web_fetch", {"url": read, "offset": 0}), call("web_fetch", {"url": unread}))

    for _ in ("the run", "its replay"):
        provider.script(fetches, say(f"See {read}"))
        replayed = home.json("replay", replayed["id"])

        recorded, refused = provider.requests[-1].results
        assert "Spring tide." in recorded
        assert "made no such call" in refused
        assert replayed["report"]
    assert [request.path for request in site.requests] == ["/a"]


def test_no_mcp_server_is_started(home, provider):
    home.settings(mcp={"test": SERVER})
    home.task(tools=["test.*"])
    provider.script(*[calls(call("test__search", {"query": "tides"})), say("Hi.")] * 2)
    home.run()
    (home.root / "mcp_server.pid").unlink()

    outcome = home.cli("replay", "brief")

    assert outcome.code == 0
    assert provider.requests[-1].results == ["For tides see https://example.org/found"]
    assert not (home.root / "mcp_server.pid").exists()


def test_a_failed_replay_exits_with_1_and_raises_no_alert(home, provider, hook):
    home.task(alert=[hook.channel])
    provider.script(say("Hi."), error(401, {"error": {"message": "Incorrect API key provided."}}))
    home.run()

    outcome = home.cli("replay", "brief")

    assert outcome.code == 1
    assert [line.split()[3] for line in outcome.out.splitlines()[1:3]] == ["succeeded", "failed"]
    assert hook.received == []


def test_a_run_that_never_read_its_sources_cannot_be_replayed(home):
    home.task(sources=[{"path": "news.txt"}], tools=["file_wrte"])
    home.run()

    outcome = home.cli("replay", "brief")

    assert outcome.code == 2
    assert "--dry-run" in outcome.err
