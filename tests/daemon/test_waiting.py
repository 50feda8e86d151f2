"""Retries and messages that wait, while the owner acts, the daemon is down or the clock is wrong."""

import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.home import wait_for
from tests.support.provider import say
from tests.support.serving import ended, schedule_soon
from tests.web.served import Served

SOURCES = [{"path": "news.txt"}]
SLOT = datetime(2031, 3, 3, 7, tzinfo=UTC)
ON_ANOTHER_CLOCK = """
import runpy, sys
import briefd.delivery.services, briefd.run.execution, freezegun
with freezegun.freeze_time(sys.argv.pop(1), tick=True, real_asyncio=True):
    runpy.run_module("briefd", run_name="__main__")
"""


@pytest.fixture(autouse=True)
def a_willing_model(provider):
    provider.respond = lambda seen: say("News.")


@pytest.fixture
def waiting(home, hook):
    """A dashboard, and a run that waits an hour for its retry although its source is back."""
    web = Served(home)
    schedule_soon(home, retry_delay="1h", sources=SOURCES, only_new=False, alert=[hook.channel])
    wait_for(lambda: home.json("status")["attention"])
    home.write("news.txt", "Tides turn.")
    return web


@contextmanager
def serving_at(home, moment):
    command = [sys.executable, "-c", ON_ANOTHER_CLOCK, moment.isoformat(), "serve", "--home", home.root]
    output = home.write("daemon.txt", "")
    with output.open("a") as sink, subprocess.Popen(command, stderr=sink) as daemon:
        try:
            wait_for(lambda: "Serving" in output.read_text())
            yield
        finally:
            daemon.terminate()


def outcomes(home):
    return [(run["status"], run["cause"]) for run in home.runs()]


def test_run_now_brings_the_retry_forward(home, waiting):
    (run,) = home.runs()

    assert waiting.post("/tasks/brief/run").headers["location"] == f"/runs/{run['id']}"

    wait_for(lambda: ended(home))
    assert (outcomes(home), len(home.reports())) == ([("succeeded", None)], 1)


def test_a_good_run_by_hand_takes_the_place_of_the_retry(home, waiting):
    home.run("brief", "--dry-run")
    assert outcomes(home)[-1] == ("queued", "sources_failed")

    home.run()

    by_hand, _, replaced = home.runs()
    assert (replaced["status"], replaced["notices"]) == ("failed", [])
    assert by_hand["id"] in replaced["message"]
    assert home.json("status")["attention"] == []


def test_pause_ends_the_retry_at_once(home, waiting, hook):
    waiting.post("/tasks/brief/pause")

    assert outcomes(home) == [("failed", "sources_failed")]
    wait_for(lambda: hook.received)


@pytest.mark.parametrize("catch_up", [None, "7d"])
def test_a_retry_that_waited_for_days_leaves_todays_items_to_todays_run(home, catch_up):
    home.task(schedule="0 7 * * *", sources=SOURCES, catch_up=catch_up)
    with serving_at(home, SLOT - timedelta(hours=1)):
        assert outcomes(home) == []
    with serving_at(home, SLOT):
        wait_for(lambda: outcomes(home) == [("queued", "sources_failed")])
    home.write("news.txt", "Tides turn.")

    with serving_at(home, SLOT + timedelta(days=3, minutes=10)):
        wait_for(lambda: len(ended(home)) == 3)

    assert outcomes(home) == [("succeeded", None), ("missed", "too_late"), ("failed", "sources_failed")]
    assert [file.name for file in home.reports()] == ["2031-03-06.html"]


def test_after_a_year_on_a_wrong_clock_the_next_slot_runs_and_the_waiting_report_goes(home, hook):
    home.task(schedule="0 7 * * *", notify=[hook.channel])
    hook.status = 503
    with serving_at(home, SLOT - timedelta(hours=2)):
        assert outcomes(home) == []
    with serving_at(home, SLOT + timedelta(days=365, minutes=10)):
        wait_for(lambda: "The report to" in home.log)
    assert outcomes(home) == [("succeeded", None), ("missed", "too_late")]
    hook.status = 200

    with serving_at(home, SLOT - timedelta(hours=1)):
        wait_for(lambda: home.runs()[0]["deliveries"][-1]["status"] == "sent")
    with serving_at(home, SLOT):
        wait_for(lambda: len(ended(home)) == 3)

    latest = home.runs()[0]
    assert (latest["status"], datetime.fromisoformat(latest["scheduled_for"])) == ("succeeded", SLOT)


def test_a_start_on_a_clock_that_is_far_behind_rewrites_no_history(home):
    home.task(schedule="0 7 * * *")
    with serving_at(home, SLOT - timedelta(hours=1)):
        assert outcomes(home) == []
    with serving_at(home, SLOT):
        before = wait_for(lambda: ended(home))

    with serving_at(home, datetime(2020, 1, 1, tzinfo=UTC)):
        assert home.runs() == before
    with serving_at(home, datetime(2020, 1, 1, 7, tzinfo=UTC)):
        wait_for(lambda: len(ended(home)) == 2)

    with serving_at(home, SLOT + timedelta(hours=3)):
        wait_for(lambda: len(ended(home)) > 2)
    assert outcomes(home) == [("missed", "too_late"), ("succeeded", None), ("succeeded", None)]
    assert home.runs()[-1] == before[0]
