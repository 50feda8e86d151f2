"""The accounting of slots, on a real database under a frozen clock."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time

from briefd.config.home import Home
from briefd.daemon.file_alerts import report_problems
from briefd.daemon.live_config import LiveConfig
from briefd.daemon.pruning import prune
from briefd.daemon.slots import adopt_schedules, claim_slots, scheduled
from briefd.store.opening import open_database
from briefd.store.tables import outbox
from tests.support.inbox import Webhook
from tests.support.provider import say


def wake(home, at):
    """What a daemon does when it starts."""
    with freeze_time(at):
        files = LiveConfig(Home(home.root))
        files.home.prepare()
        db = open_database(files.home)
        schedules = scheduled(files.tasks, files.settings)
        adopt_schedules(db, files, datetime.now(UTC))
        claim_slots(db, [files.tasks[name] for name in schedules], files.settings, datetime.now(UTC))
    return [
        (run["status"], run["cause"], run["scheduled_for"][5:16], run["slots"])
        for run in reversed(home.runs())
    ]


def test_a_new_task_is_not_backfilled(home):
    home.task(schedule="0 7 * * *")
    assert wake(home, "2027-01-01 07:05") == []


def test_after_downtime_the_latest_slot_runs_and_the_others_share_a_row(home):
    home.task(schedule="0 7 * * *")
    wake(home, "2027-01-01 08:00")
    expected = [("missed", "too_late", "01-02T07:00", 3), ("queued", None, "01-05T07:00", 1)]
    assert wake(home, "2027-01-05 18:59") == expected
    assert wake(home, "2027-01-05 19:00") == expected


@pytest.mark.parametrize(("catch_up", "back_at"), [(None, "19:01"), ("10m", "07:11"), (False, "07:00:02")])
def test_a_slot_past_catch_up_is_missed(home, catch_up, back_at):
    home.task(schedule="0 7 * * *", catch_up=catch_up)
    wake(home, "2027-01-01 08:00")
    wake(home, f"2027-01-02 {back_at}")
    assert wake(home, f"2027-01-03 {back_at}") == [("missed", "too_late", "01-02T07:00", 2)]


def test_slots_that_come_during_a_run_are_missed_as_overlap(home):
    home.task(schedule="@hourly")
    for at in ("00:30", "01:00", "02:00", "03:00"):
        records = wake(home, f"2027-01-01 {at}")
    assert records == [("queued", None, "01-01T01:00", 1), ("missed", "overlap", "01-01T02:00", 2)]


@pytest.mark.parametrize("absence", ["paused", "disabled", "deleted"])
def test_a_task_has_no_slots_while_it_is_off(home, absence):
    home.task(schedule="0 7 * * *")
    wake(home, "2027-01-01 08:00")
    if absence == "paused":
        home.cli("tasks", "pause", "brief")
    elif absence == "disabled":
        home.task(schedule="0 7 * * *", enabled=False)
    else:
        (home.root / "tasks/brief.toml").unlink()
    wake(home, "2027-01-03 07:01")
    home.task(schedule="0 7 * * *")
    with freeze_time("2027-01-05 08:00"):
        home.cli("tasks", "resume", "brief")
    assert wake(home, "2027-01-05 08:00") == []
    assert wake(home, "2027-01-06 07:01") == [("queued", None, "01-06T07:00", 1)]


def test_a_schedule_edited_during_downtime_keeps_its_earlier_slots(home):
    home.task(schedule="0 7 * * *")
    wake(home, "2017-01-01 08:00")
    home.task(schedule="5 7 * * *")
    assert wake(home, "2017-01-04 08:00") == [("missed", "too_late", "01-02T07:00", 3)]


def test_a_stored_schedule_that_is_now_refused_stops_nothing(home):
    home.task(schedule="0 7 * * *")
    wake(home, "2017-01-01 08:00")
    with closing(sqlite3.connect(next((home.root / "state").glob("*.db")))) as db, db:
        db.execute("UPDATE tasks SET schedule = 'every 1M'")
    assert wake(home, "2017-01-04 08:00") == []
    assert wake(home, "2017-01-05 07:01") == [("queued", None, "01-05T07:00", 1)]


def test_a_rare_task_that_failed_reminds_daily(home, provider):
    with Webhook() as hook:
        home.task(schedule="0 7 29 2 *", notify=[hook.channel])
        assert home.run()["status"] == "failed"
        files = LiveConfig(Home(home.root))
        db = open_database(files.home)
        for hours in (1, 24, 25, 48):
            with freeze_time(datetime.now(UTC) + timedelta(hours=hours)):
                report_problems(db, files)
    assert [row.title[:8] for row in db.rows(outbox.select().order_by(outbox.c.id))] == [
        "brief fa",
        "Reminder",
        "Reminder",
    ]


def test_a_clock_that_was_far_ahead_does_not_silence_the_task(home):
    home.task(schedule="0 7 * * *")
    wake(home, "2037-01-01 08:00")
    wake(home, "2027-01-01 08:00")
    assert wake(home, "2027-01-02 07:01") == [("queued", None, "01-02T07:00", 1)]


def test_pruning_takes_history_and_workspaces_but_no_report(home, provider):
    home.task()
    provider.respond = lambda seen: say("News.")
    old, latest = home.run(), home.run()
    with freeze_time(datetime.now(UTC) + timedelta(days=91)):
        prune(open_database(Home(home.root)), timedelta(days=90))
    assert [run["id"] for run in home.runs()] == [latest["id"]]
    assert not (home.root / "state/runs" / old["id"]).exists()
    assert len(home.reports()) == 2
