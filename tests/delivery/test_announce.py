import asyncio
from datetime import timedelta

import pytest

from briefd.config.settings import Settings
from briefd.core.outcomes import Cause, Status
from briefd.delivery.alerts import AlertKind, Subject, clear_alert, raise_alert, standing_alerts
from briefd.delivery.direct import send_now


def titles(hook):
    return [request.json["title"] for request in hook.accepted]


def paths(hook):
    return [request.path for request in hook.accepted]


def test_a_failure_is_told_once_then_daily_then_when_it_has_passed(office, pager, clock):
    office.configure(alert=pager.channel)
    first = office.finish(Status.FAILED, cause=Cause.AUTH, message="The key was refused.")
    for _ in range(5):
        clock.tick(timedelta(hours=6))
        office.finish(Status.FAILED, cause=Cause.AUTH)
    assert [alert.title for alert in standing_alerts(office.db)] == ["news failed: auth"]
    office.finish()
    office.finish()
    office.serve()
    assert titles(pager) == ["news failed: auth", "Reminder: news failed: auth", "news has recovered"]
    assert f"briefd why {first.id}" in pager.received[0].json["message"]
    assert "The key was refused." in pager.received[0].json["message"]
    assert standing_alerts(office.db) == []


@pytest.mark.parametrize(
    ("own", "shared", "path"), [(1, 1, "/hook/own"), (0, 1, "/hook/shared"), (0, 0, "/hook")]
)
def test_an_alert_takes_the_nearest_channel(office, hook, own, shared, path):
    office.configure(notify=hook.channel, alert=[f"{hook.channel}/own"] * own)
    office.settings = Settings(alert=[f"{hook.channel}/shared"] * shared)
    office.finish(Status.MISSED, cause=Cause.TOO_LATE, slots=3)
    office.serve()
    assert (paths(hook), titles(hook)) == ([path], ["news missed 3 runs: too_late"])


def test_a_recovery_notice_does_not_overtake_its_alert(office, pager, clock):
    office.configure(alert=pager.channel)
    pager.status = 503
    office.finish(Status.FAILED, cause=Cause.AUTH)
    office.serve()
    office.finish()
    office.serve()
    pager.status = 200
    for _ in range(3):
        clock.tick(1)
        office.serve()
    assert titles(pager) == ["news failed: auth", "news has recovered"]


def test_headlines_only_are_delivered_and_alerted(office, hook, pager):
    office.configure(notify=hook.channel, alert=pager.channel)
    office.finish(Status.DEGRADED, message="Every model failed.", cause=Cause.AUTH)
    office.serve()
    assert hook.received[0].json["message"].startswith("今日")
    assert titles(pager) == ["news has headlines only: auth"]


@pytest.mark.parametrize(("quiet_notice", "notices"), [(3, 2), (0, 0)])
def test_each_long_quiet_is_noticed_once(office, pager, quiet_notice, notices):
    office.configure(alert=pager.channel, quiet_notice=quiet_notice)
    for streak in (2, 7, 3):
        for _ in range(streak):
            office.finish(Status.QUIET)
        office.finish()
    office.serve()
    assert titles(pager) == ["news has been quiet for 3 runs"] * notices


def test_a_quiet_run_pings_and_sends_nothing(office, hook, monitor):
    office.configure(notify=hook.channel)
    office.settings = Settings(ping=monitor.url)
    office.finish(Status.QUIET, started=True)
    office.finish(Status.FAILED, cause=Cause.AUTH)
    office.serve()
    assert paths(monitor) == ["/hook/start", "/hook", "/hook/fail"]
    assert titles(hook) == ["news failed: auth"]


def test_a_late_start_ping_never_follows_the_final_one(office, monitor, clock):
    office.configure(ping=monitor.url)
    monitor.status = 503
    office.finish(started=True)
    office.serve()
    monitor.status = 200
    clock.tick(60)
    office.serve()
    assert paths(monitor) == ["/hook"]


def test_trouble_outside_a_run_follows_the_same_policy(office, pager):
    office.settings = Settings(alert=pager.channel)
    for _ in range(2):
        raise_alert(office.db, Subject(AlertKind.FILE, "x"), "x is broken", "Mend it.", None, office.settings)
    for _ in range(2):
        clear_alert(office.db, Subject(AlertKind.FILE, "x"), "x loads again", None, office.settings)
    office.serve()
    assert titles(pager) == ["x is broken", "x loads again"]


def test_an_alert_needs_no_database(office, pager, monitor):
    office.configure(alert=["nosuch://x", pager.channel], ping=monitor.url)
    asyncio.run(send_now("The disk is full", "Free some space.", office.task, office.settings))
    assert (titles(pager), paths(monitor)) == (["The disk is full"], ["/hook/fail"])


@pytest.mark.parametrize(
    ("causes", "stands"),
    [([Cause.AUTH], True), ([Cause.SOURCES_FAILED], False), ([Cause.AUTH, Cause.SOURCES_FAILED], True)],
)
def test_a_quiet_run_shows_nothing_about_a_model_that_it_did_not_ask(office, causes, stands):
    for cause in causes:
        office.finish(Status.FAILED, cause=cause)
    office.finish(Status.QUIET)
    assert bool(standing_alerts(office.db)) == stands
    office.finish()
    assert not standing_alerts(office.db)
