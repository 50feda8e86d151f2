"""The one answer to "what needs attention", for `status`, `why`, the dashboard and the metrics."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from briefd.audit.runs import open_runs, runs_by_id, still_degraded
from briefd.control.homes import OpenHome
from briefd.control.troubles import (
    AwaitingRetry,
    BrokenElsewhere,
    BrokenFile,
    CannotRun,
    IncompleteReport,
    MoreNotDelivered,
    NoReport,
    NotDelivered,
    NotStarted,
    SourcesStayDown,
    StorageDown,
    Trouble,
)
from briefd.core.clock import now
from briefd.core.outcomes import Status
from briefd.core.text import printable
from briefd.delivery.alerts import Alert, AlertKind, standing_alerts
from briefd.delivery.arrivals import Missing, missing_reports
from briefd.review.zones import zone_of_task
from briefd.store.database import Database
from briefd.store.task_state import paused_tasks, slot_accounts

# A first send that takes longer is late.
_TIME_TO_ARRIVE = timedelta(minutes=1)
# For each task and channel.
_MOST_LISTED = 10


def needs_attention(opened: OpenHome) -> list[Trouble]:
    return [*_troubles_of_the_home(opened), *_troubles_of_runs(opened)]


def _troubles_of_runs(opened: OpenHome) -> list[Trouble]:
    """Newest first."""
    alerts = standing_alerts(opened.db)
    found = [
        *_without_a_whole_report(opened.db, alerts),
        *_not_delivered(opened),
        *_staying_down(opened.db, alerts),
    ]
    found.sort(key=lambda trouble: trouble.run.number if trouble.run else 0, reverse=True)
    # A task that is gone has no run to come that could end its trouble.
    tasks = _present_tasks(opened, alerts)
    return [trouble for trouble in found if trouble.task in tasks]


def _troubles_of_the_home(opened: OpenHome) -> Iterator[Trouble]:
    """Those that stand in the way of runs."""
    if outage := opened.outage:
        yield StorageDown(None, None, outage)
    yield from _broken_files(opened)
    paused = paused_tasks(opened.db)
    for task, errors in sorted(opened.obstacles.items()):
        if task not in paused and opened.home.task_file(task).exists():
            yield CannotRun(task, None, errors)
    yield from _not_started(opened)


def _not_started(opened: OpenHome) -> Iterator[Trouble]:
    if opened.is_served and not opened.outage:
        return
    # The slot of a run that was handed back is the earlier one, so it goes in last.
    slots = dict(_unclaimed_slots(opened))
    for run in open_runs(opened.db):
        if run.scheduled_for and run.status is Status.QUEUED and not run.waits_for_retry:
            slots[run.task] = run.scheduled_for
    for name, slot in sorted(slots.items()):
        if task := opened.task_if_sound(name):
            yield NotStarted(name, None, slot, task.zone(opened.settings))


def _unclaimed_slots(opened: OpenHome) -> Iterator[tuple[str, datetime]]:
    for account in slot_accounts(opened.db):
        task = None if account.paused else opened.task_if_sound(account.task)
        if task and task.enabled and task.schedule == account.schedule and account.accounted_to:
            following = task.next_fires(account.accounted_to, opened.settings)
            yield from ((task.name, slot) for slot in following if slot < now())


def _broken_files(opened: OpenHome) -> Iterator[Trouble]:
    problems = opened.problems
    yield from (BrokenFile(problem.task, None, problem) for _, problem in sorted(problems.items()))
    if opened.db.shared and opened.is_served:
        elsewhere = _alerted(standing_alerts(opened.db), AlertKind.FILE).keys() - map(printable, problems)
        yield from (BrokenElsewhere(None, None, file) for file in sorted(elsewhere))


def _present_tasks(opened: OpenHome, alerts: list[Alert]) -> set[str]:
    """In a cluster, also those that only other machines have."""
    db, tasks = opened.db, set(opened.home.task_names())
    if db.shared:
        tasks.update(account.task for account in slot_accounts(db) if account.schedule)
        tasks.update(_alerted(alerts, AlertKind.TASK), _alerted(alerts, AlertKind.DELIVERY))
    return tasks


def _without_a_whole_report(db: Database, alerts: list[Alert]) -> Iterator[Trouble]:
    # Going by the alerts, this ends just when the user is told that the task has recovered.
    alerted = _alerted(alerts, AlertKind.TASK)
    runs = runs_by_id(db, [run_id for run_id in alerted.values() if run_id])
    yield from (NoReport(task, runs.get(run_id or "")) for task, run_id in alerted.items())
    yield from (IncompleteReport(run.task, run) for run in still_degraded(db) if run.task not in alerted)
    yield from (AwaitingRetry(run.task, run) for run in open_runs(db) if run.waits_for_retry)


def _not_delivered(opened: OpenHome) -> Iterator[Trouble]:
    by_channel: dict[tuple[str, str], list[Missing]] = {}
    missing = missing_reports(opened.db, opened.task_if_sound)
    is_served = bool(missing) and opened.is_served
    for each in missing:
        is_late = now() - each.delivery.queued_at > _TIME_TO_ARRIVE
        if each.has_failed_before or is_late or not is_served:
            by_channel.setdefault((each.delivery.task or "", each.delivery.channel), []).append(each)
    for (task, channel), reports in by_channel.items():
        zone = zone_of_task(opened.db, task, opened.task_if_sound(task), opened.settings)
        older, listed = reports[:-_MOST_LISTED], reports[-_MOST_LISTED:]
        runs = runs_by_id(opened.db, [each.delivery.run for each in listed if each.delivery.run])
        yield from (NotDelivered(task, runs.get(each.delivery.run or ""), each, zone) for each in listed)
        if older:
            yield MoreNotDelivered(task, None, channel, len(older))


def _staying_down(db: Database, alerts: list[Alert]) -> Iterator[Trouble]:
    for alert in alerts:
        if alert.subject.kind is AlertKind.SOURCES:
            run_id = alert.run or ""
            yield SourcesStayDown(alert.subject.name, runs_by_id(db, [run_id]).get(run_id), alert)


def _alerted(alerts: list[Alert], kind: AlertKind) -> dict[str, str | None]:
    """The tasks or files on which an alert stands, each with its run's id."""
    return {alert.subject.name: alert.run for alert in alerts if alert.subject.kind is kind}
