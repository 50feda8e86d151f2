"""The one answer to "what needs attention", for `status`, `why`, the dashboard and the metrics."""

from collections.abc import Iterator

from briefd.audit.runs import open_runs, runs_by_id, still_degraded
from briefd.control.homes import OpenHome
from briefd.control.troubles import (
    AwaitingRetry,
    BrokenFile,
    IncompleteReport,
    NoReport,
    NotDelivered,
    Trouble,
)
from briefd.delivery.alerts import AlertKind, standing_alerts
from briefd.delivery.outbox import given_up, still_failing
from briefd.store.database import Database


def needs_attention(opened: OpenHome) -> Iterator[Trouble]:
    """The troubles of runs, newest first, and then the broken files, which a command reads only if asked."""
    # A task that is gone has no run to come that could end its trouble.
    tasks = set(opened.home.task_names())
    of_runs = [*_without_a_whole_report(opened.db), *_not_delivered(opened.db)]
    of_runs.sort(key=lambda trouble: trouble.run.number if trouble.run else 0, reverse=True)
    yield from (trouble for trouble in of_runs if trouble.task in tasks)
    for _, problem in sorted(opened.problems.items()):
        yield BrokenFile(problem.task, None, problem)


def _without_a_whole_report(db: Database) -> Iterator[Trouble]:
    # Going by the alerts, this ends just when the user is told that the task has recovered.
    alerted = {
        alert.subject.name: alert.run or ""
        for alert in standing_alerts(db)
        if alert.subject.kind is AlertKind.TASK
    }
    runs = runs_by_id(db, list(alerted.values()))
    yield from (NoReport(task, runs.get(run_id)) for task, run_id in alerted.items())
    yield from (IncompleteReport(run.task, run) for run in still_degraded(db) if run.task not in alerted)
    yield from (AwaitingRetry(run.task, run) for run in open_runs(db) if run.waits_for_retry)


def _not_delivered(db: Database) -> Iterator[Trouble]:
    for deliveries, has_given_up in ((given_up(db), True), (still_failing(db), False)):
        latest = {(delivery.task, delivery.channel): delivery for delivery in deliveries}.values()
        runs = runs_by_id(db, [delivery.run for delivery in latest if delivery.run])
        for delivery in latest:
            yield NotDelivered(delivery.task, runs.get(delivery.run or ""), delivery, has_given_up)
