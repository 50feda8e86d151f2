"""`since` on a `task` source."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from briefd.config.schedule import parse_schedule
from briefd.sources.period import Period
from tests.support.days import at
from tests.support.provider import error, say, write

SUNDAY_EVENING = "2027-01-10 18:00"


@pytest.fixture
def daily(home, provider):
    """Gives the task "daily" a report, a failure or a quiet run on a day of January 2027."""

    def run(day, outcome="report"):
        source = {"path": "today.txt", "only_new": True}
        home.task("daily", **{"schedule": "daily 07:00", "sources": [source], **run.keys})
        if outcome != "quiet":
            home.write("today.txt", f"Output was {day}00 tonnes, says https://example.org/{day}")
        failure = error(401, {"error": {"message": "Invalid API key"}})
        text = f"Output was {day}00 tonnes. [More](https://example.org/{day})"
        provider.respond = lambda _: failure if outcome == "failed" else say(text)
        with at(f"2027-01-{day:02} 07:00:05"):
            assert home.run("daily")["status"] == {"report": "succeeded"}.get(outcome, outcome)

    run.keys = {}
    return run


def roll_up(home, provider, answer="A steady week.", when=SUNDAY_EVENING, source=None, **keys):
    home.task("week", sources=[{"task": "daily", "since": "7d", **(source or {})}], **keys)
    provider.respond = lambda _: say(answer)
    with at(when):
        return home.run("week")


def prompt(provider):
    return provider.requests[-1].messages[0]["text"]


def days_given(provider):
    return [int(day) for day in re.findall(r'title="daily, \w+ 2027-01-(\d+)"', prompt(provider))]


def test_every_report_of_the_period_is_given_oldest_first(home, provider, daily):
    for day in range(2, 11):
        daily(day)

    run = roll_up(home, provider, "From 400 to 1,000 tonnes. [Monday](https://example.org/4)", max_age="2d")

    assert (run["status"], run["facts"]) == ("succeeded", {"checked": 2, "unsupported": 0})
    assert days_given(provider) == [4, 5, 6, 7, 8, 9, 10]
    assert "Made with briefd" not in prompt(provider) and "Past reports" not in prompt(provider)


def test_days_without_a_report_are_named_and_a_quiet_day_is_no_gap(home, provider, daily):
    for day, outcome in ((4, "report"), (5, "quiet"), (6, "failed"), (10, "report")):
        daily(day, outcome)

    run = roll_up(home, provider)

    assert run["status"] == "degraded"
    assert run["message"] == (
        "daily has no report for 2027-01-06 (failed: auth), 2027-01-07 to 2027-01-09 (it did not run)."
    )
    page = home.reports("week")[0].read_text()
    assert "daily has no report for 6 Jan, 7 Jan to 9 Jan." in page and "auth" not in page
    assert "There was nothing new to report on Tuesday 2027-01-05." in prompt(provider)
    advice = home.cli("why", "week").out
    assert "briefd runs daily" in advice and "Correct or remove" not in advice


def test_readers_hear_of_the_gap_in_their_language(home, provider, daily):
    for day in (4, 5, 6, 7, 8, 10):
        daily(day)

    roll_up(home, provider, "本周平稳。", source={"name": "日报"}, language="zh")

    assert "日报 缺少 1月9日的报告。" in home.reports("week")[0].read_text()


@pytest.mark.parametrize(
    ("schedule", "message"),
    [("weekdays 07:00", None), (None, "daily has no report for 2027-01-09 (it did not run).")],
)
def test_only_a_day_on_which_a_report_was_due_is_a_gap(home, provider, daily, schedule, message):
    daily.keys = {"schedule": schedule}
    for day in range(4, 9):
        daily(day)

    assert roll_up(home, provider)["message"] == message


def test_a_failure_that_was_made_good_on_its_day_is_no_gap(home, provider, daily):
    daily(10, "failed")
    daily(10)

    assert roll_up(home, provider, source={"since": "1d"})["status"] == "succeeded"


def test_a_period_of_quiet_days_is_quiet_and_one_of_failures_fails(home, provider, daily):
    daily(8)
    daily(9, "quiet")
    assert roll_up(home, provider, when="2027-01-09 18:00", source={"since": "1d"})["status"] == "quiet"

    daily(10, "failed")
    run = roll_up(home, provider, source={"since": "2d"})

    assert (run["status"], run["cause"]) == ("failed", "sources_failed")
    assert "no report in the last 2d: 2027-01-10 (failed: auth)" in run["message"]


def test_max_items_keeps_the_newest_in_their_order(home, provider, daily):
    for day in (8, 9, 10):
        daily(day)

    roll_up(home, provider, source={"since": "3d", "max_items": 2})

    assert days_given(provider) == [9, 10]


def test_a_broken_task_file_costs_none_of_its_reports(home, provider, daily):
    daily(10)
    home.write("tasks/daily.toml", "schedule = ")

    assert roll_up(home, provider, source={"since": "1d"})["status"] == "succeeded"


def test_a_period_longer_than_the_history_says_so(home, provider, daily):
    home.settings(keep_runs_for="2d")
    daily(9)
    daily(10)

    message = roll_up(home, provider)["message"]

    assert "2027-01-04 to 2027-01-08 (runs are kept for only 2d; raise keep_runs_for)" in message


@pytest.mark.parametrize("since", [{}, {"since": "1h"}])
def test_what_a_models_own_file_lacks_is_passed_on(home, provider, since):
    home.write("notes.txt", "All is well.")
    sources = [{"path": "notes.txt"}, {"path": "lost.txt"}]
    home.task("daily", sources=sources, tools=["file_write"], output="day.md")
    provider.script(write("day.md", "All is well today."), say("Done."), say("All was well."))
    assert home.run("daily")["status"] == "degraded"

    home.task("week", sources=[{"task": "daily", **since}])
    home.run("week")

    assert "This report is incomplete. lost.txt could not be read." in prompt(provider)


def test_since_needs_a_task(home):
    home.task(sources=[{"path": "a.txt", "since": "7d"}])

    assert "since is for a source with task" in home.cli("run", "brief").err


def test_a_slot_that_falls_with_the_roll_ups_own_belongs_to_the_next_period():
    end = datetime(2027, 1, 11, 7, tzinfo=UTC)
    period = Period(
        end - timedelta(days=7), end, ZoneInfo("UTC"), parse_schedule("daily 07:00"), timedelta(days=90)
    )

    assert [(days.first, days.last) for days in period.missing([])] == [("2027-01-04", "2027-01-10")]


def test_the_end_of_summer_time_loses_no_report(home, provider):
    home.settings(timezone="Europe/Berlin")
    home.task("daily", schedule="sunday 07:00")
    provider.respond = lambda _: say("The last Sunday of summer.")
    with at("2026-10-18 05:00:05"):
        home.run("daily")

    roll_up(home, provider, when="2026-10-25 05:30")

    assert "The last Sunday of summer." in prompt(provider)
