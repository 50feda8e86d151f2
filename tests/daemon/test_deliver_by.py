"""`deliver_by`, through the real daemon."""

import threading
from datetime import UTC, datetime, time, timedelta

import pytest

from briefd.config.settings import Settings
from briefd.config.task import Task
from tests.run.shorthand import feed, outcome
from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import error, say, stall
from tests.support.serving import ended, schedule_soon, serve

WINDOW = timedelta(seconds=24)


def serve_warm(home, provider):
    """A slot that is set seconds ahead gives the daemon no time to load its libraries, so a run does."""
    provider.script(say("Warm."))
    serve(home)
    with Webhook() as elsewhere:
        schedule_soon(home, "warm-up", sources=[feed(home, "a")], notify=[elsewhere.channel])
        wait_for(lambda: elsewhere.received)
    provider.requests.clear()


def promise(home, hook, name="brief", **keys):
    """Schedule a task that is to be delivered soon after its slot, and give that time."""
    due = datetime.now(UTC).replace(microsecond=0) + WINDOW
    schedule_soon(home, name, deliver_by=f"{due:%H:%M:%S}", notify=[hook.channel], **keys)
    return due


@pytest.mark.parametrize(
    ("on_model_failure", "status", "title"),
    [("headlines", "degraded", "brief"), ("fail", "failed", "brief failed: timeout")],
)
def test_the_headlines_or_the_alert_come_in_time_from_silent_models(
    home, provider, hook, on_model_failure, status, title
):
    provider.respond = lambda seen: stall()
    home.card("spare")
    serve_warm(home, provider)
    keys = {"fallback_models": ["spare"], "on_model_failure": on_model_failure}
    due = promise(home, hook, sources=[feed(home, "a")], **keys)

    wait_for(lambda: title in hook.titles)

    (run,) = home.runs("brief")
    assert outcome(run) == (status, "timeout")
    assert datetime.fromisoformat(run["finished_at"]) < due
    assert {seen.body["model"] for seen in provider.requests} == {"scripted", "spare"}
    advice = home.cli("why", "brief").out.partition("What to do")[2]
    assert "deliver_by" in advice and "timeout" not in advice


def test_a_model_that_never_stops_writing_leaves_time_for_its_fallback(home, provider, hook):
    home.card("spare")
    serve_warm(home, provider)
    provider.script(stall({"choices": [{"delta": {"content": "on and "}}]}), say("The news."))
    promise(home, hook, fallback_models=["spare"])

    (run,) = wait_for(lambda: ended(home, "brief"))

    assert (run["status"], run["model"], run["attempt"]) == ("succeeded", "spare", 1)


def test_a_retry_comes_sooner_than_its_delay_so_as_to_be_in_time(home, provider, hook):
    serve_warm(home, provider)
    provider.script(stall(), say("The news."))
    promise(home, hook, retry_delay="1h")

    (run,) = wait_for(lambda: ended(home, "brief"))

    assert (run["status"], run["attempt"]) == ("succeeded", 2)


def test_a_wait_that_the_provider_asks_for_past_the_time_gives_the_headlines_at_once(home, provider, hook):
    serve_warm(home, provider)
    provider.script(error(429, {"error": {"message": "Slow down."}}, {"retry-after": "600"}))
    promise(home, hook, sources=[feed(home, "a")], on_model_failure="headlines")

    (run,) = wait_for(lambda: ended(home, "brief"))

    assert (outcome(run), run["attempt"]) == (("degraded", "rate_limit"), 1)


def test_a_run_that_gets_no_place_in_time_is_said_to_be_late_and_still_comes(home, provider, hook):
    release = threading.Event()
    provider.respond = lambda seen: release.wait(120) and say("The news.")
    home.settings(max_concurrent_runs=1)
    serve(home)
    schedule_soon(home, "hog")
    wait_for(lambda: provider.requests)
    promise(home, hook)

    wait_for(lambda: hook.titles)

    assert [each["message"] for each in home.json("status")["attention"]] == ["brief is late"]
    release.set()
    wait_for(lambda: len(hook.received) == 3)
    assert sorted(hook.titles) == ["brief", "brief has recovered", "brief is late"]


def test_a_distant_time_takes_nothing_from_a_slow_model(home, provider):
    serve_warm(home, provider)
    provider.script(say("The news.", delay=7))
    far = datetime.now(UTC) + timedelta(hours=5)
    schedule_soon(home, deliver_by=f"{far:%H:%M}", timeout="12s")

    (run,) = wait_for(lambda: ended(home, "brief"))

    assert (run["status"], run["attempt"]) == ("succeeded", 1)


def test_a_run_by_hand_is_not_held_to_it(home, provider):
    soon = datetime.now(UTC) + timedelta(seconds=1)
    home.task(schedule="@yearly", deliver_by=f"{soon:%H:%M:%S}")
    provider.script(say("The news.", delay=2))

    assert home.run()["status"] == "succeeded"


@pytest.mark.parametrize(
    ("written", "slot", "due"),
    [
        ("07:30", "2027-01-05T07:00+01:00", "2027-01-05T07:30+01:00"),
        (time(7, 30), "2027-01-05T07:00+01:00", "2027-01-05T07:30+01:00"),
        ("7.30pm", "2027-01-05T19:00+01:00", "2027-01-05T19:30+01:00"),
        ("早上7点半", "2027-01-05T07:00+01:00", "2027-01-05T07:30+01:00"),
        ("00:15", "2027-01-05T23:45+01:00", "2027-01-06T00:15+01:00"),
        ("02:30", "2027-03-28T01:45+01:00", "2027-03-28T03:00+02:00"),
    ],
)
def test_it_is_the_first_such_time_after_the_slot_on_the_tasks_clock(written, slot, due):
    task = Task(name="brief", instruction="Write.", timezone="Europe/Berlin", deliver_by=written)

    assert task.due_after(datetime.fromisoformat(slot), Settings()) == datetime.fromisoformat(due)


@pytest.mark.parametrize("written", ["30m", "25:00", "07:30:61", "7 and 8", "7:30 on Mondays", "", 730, True])
def test_what_is_no_time_of_day_is_refused(home, written):
    home.task(deliver_by=written)

    (finding,) = home.json("check")["findings"]

    assert "deliver_by" in finding["message"] and 'such as "07:30"' in finding["message"]


@pytest.mark.parametrize(
    ("schedule", "warning"),
    [
        ("07:00", None),
        ("07:00 and 18:00", None),
        ("07:30", "1d after"),
        ("8:00", "23h30m"),
        (None, "no schedule"),
    ],
)
def test_check_warns_of_a_time_that_can_hardly_be_meant(home, hook, schedule, warning):
    home.task(schedule=schedule, deliver_by="07:30", alert=[hook.channel])

    found = [finding["message"] for finding in home.json("check")["findings"]]

    assert [warning in message for message in found] == ([True] if warning else [])
