"""`runs`, `audit`, `report`, `transcript` and `costs`."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from briefd.audit.runs import get_run
from briefd.config.home import Home
from briefd.core.clock import now
from briefd.review.timeline import budgets
from briefd.store.opening import open_database
from briefd.store.tables import runs
from tests.support.provider import call, calls, error, say, write
from tests.support.terminal import Terminal

PAGE = "<html><body>\n<p>All is well.</p>\n</body></html>"


@pytest.fixture
def db(home):
    home.cli("runs")
    opened = open_database(Home(home.root))
    yield opened
    opened.close()


@pytest.fixture
def written(home, provider):
    """A run that had a write refused, and came through."""
    home.card(max_tokens=300, cost_input=1, cost_output=2)
    home.task(tools=["file_write", "file_read"], output="brief.html")
    provider.script(
        write("brief.html", "HEAD" + "x" * 999),
        write("brief.html", PAGE),
        calls(call("file_read", {"path": "brief.html"})),
        say("Done.\x1b[2J"),
    )
    return home.run()


@pytest.fixture
def failed(home, provider, written):
    home.task("other")
    provider.script(error(401, {"error": {"message": "Incorrect API key provided."}}))
    return home.run("other")


def test_runs_are_listed_newest_first_and_filtered(home, db, written, failed):
    def listed(*flags):
        return [run["id"] for run in home.json("runs", *flags)]

    db.execute(runs.update().where(runs.c.id == written["id"]).values(created_at=now() - timedelta(days=2)))

    assert listed() == [failed["id"], written["id"]]
    assert listed("brief") == [written["id"]]
    assert listed("--status", "failed") == listed("--limit", 1) == listed("--since", "1d") == [failed["id"]]
    assert {failed["id"], "other", "failed", "auth"} <= set(home.cli("runs").out.splitlines()[1].split())


def test_the_audit_is_filtered_and_shows_a_refused_calls_head(home, written):
    def listed(*flags):
        return [(each["tool"], each["status"]) for each in home.json("audit", *flags)]

    assert listed(written["id"][:6], "--status", "refused") == [("file_write", "refused")]
    assert listed("--tool", "file_read") == listed("--limit", 1) == [("file_read", "success")]
    refused = home.cli("audit", "brief").out.splitlines()[1]
    assert "HEADxxx" in refused
    assert refused.endswith("so this call was not run.")


def test_the_audit_shows_each_calls_task_and_its_time_in_that_tasks_zone(home, written):
    home.task(timezone="Asia/Tokyo")

    (call,) = home.json("audit", "--limit", 1)
    in_tokyo = datetime.fromisoformat(call["started_at"]).astimezone(ZoneInfo("Asia/Tokyo"))

    assert call["task"] == "brief"
    assert home.cli("audit").out.splitlines()[-1].startswith(f"{in_tokyo:%Y-%m-%d %H:%M:%S}  brief ")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("runs", "breif"), 'Did you mean "brief"'),
        (("runs", "--since", "soon"), "write a duration"),
        (("audit", "breif"), 'Did you mean "brief"'),
        (("why", "brief"), "has not run yet"),
    ],
)
def test_a_wrong_call_exits_with_2(home, command, words):
    home.task()

    outcome = home.cli(*command)

    assert outcome.code == 2
    assert words in outcome.err


@pytest.mark.usefixtures("failed")
def test_a_report_is_printed_from_the_ledger(home):
    home.reports()[0].unlink()

    assert home.cli("report", "brief").out == PAGE
    assert home.cli("report", "other").code == 2


@pytest.mark.usefixtures("written")
def test_the_transcript_holds_the_full_text_and_no_control_codes(home):
    text = home.cli("transcript", "brief").out
    results = [entry for entry in home.json("transcript", "brief") if entry["kind"] == "result"]

    for words in ("Write the brief.", "HEADxxx", "content: <html><body>\n    <p>All", "Done.\ufffd[2J"):
        assert words in text
    assert [(entry["step"], entry["tone"]) for entry in results] == [(1, "warning"), (2, "good"), (3, "good")]


def test_each_requests_budget_is_paired_with_its_reply(db, provider, written, failed):
    requests = budgets(db, get_run(db, written["id"]))

    assert [(each.step, each.input_tokens, each.budget) for each in requests] == [
        (step, seen.input_tokens, 300) for step, seen in enumerate(provider.requests[:4], 1)
    ]
    assert requests[0].output_tokens == 300
    assert [each.output_tokens for each in budgets(db, get_run(db, failed["id"]))] == [None]


def test_costs_add_up_and_an_unpriced_model_is_not_free(home, db, provider, written):
    home.card("unpriced", cost_input=None, cost_output=None)
    home.task("other", model="unpriced")
    provider.script(say("Hi."))
    home.run("other")
    db.execute(runs.update().where(runs.c.id == written["id"]).values(created_at=now() - timedelta(days=2)))
    spent = (written["usage"]["input_tokens"] + 2 * written["usage"]["output_tokens"]) / 1e6

    by_model = [(row["model"], row["requests"], row["cost"]) for row in home.json("costs", "--by", "model")]

    assert by_model == [("scripted", 4, pytest.approx(spent)), ("unpriced", 1, None)]
    assert [row["task"] for row in home.json("costs", "--since", "1d")] == ["other"]
    assert home.cli("costs", "--by", "day").out.split()[-1] == "unpriced"


def test_a_narrow_terminal_cuts_no_id_or_name_in_two(home, provider, monkeypatch):
    home.task(tools=["file_write"], output="brief.html")
    provider.script(write("brief.html", PAGE), say("Done."))
    run = home.json("run", "brief")
    monkeypatch.setenv("COLUMNS", "50")

    def shown(command):
        with Terminal(command, "--home", home.root) as terminal:
            assert terminal.wait() == 0
            return re.sub(r"\x1b\[\d+m", "", terminal.screen)

    listed, audited = shown("runs"), shown("audit")

    assert {run["id"], "succeeded", run["model"]} <= set(listed.split())
    assert max(map(len, listed.splitlines())) <= 50
    assert "Tool: file_write" in audited and "Status: success" in audited
