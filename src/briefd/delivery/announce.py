"""What a run's start and end put in the outbox."""

from datetime import datetime, timedelta
from functools import partial

from briefd.audit.runs import Run, find_runs
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.outcomes import BAD, OPEN, PUBLISHED, REAL, Status
from briefd.core.text import counted
from briefd.delivery.alerts import clear_alert, raise_alert, tell
from briefd.delivery.channels import ping_address
from briefd.delivery.message import Signal
from briefd.delivery.outbox import queue_ping, queue_report
from briefd.store.database import Database
from briefd.store.tables import runs


def announce_start(db: Database, run: Run, task: Task | None, settings: Settings) -> None:
    queue_ping(db, ping_address(task, settings), Signal.START, run.id, run.task)


def announce(
    db: Database, run: Run, task: Task | None, settings: Settings, *, model_failed: bool = False
) -> None:
    """Call this in the transaction that commits the run's final status."""
    subject = f"task {run.task}"
    if task and run.status in PUBLISHED:
        queue_report(db, run, task)
    if run.status in BAD or model_failed:
        is_news = partial(_has_new_cause, db, run)
        raise_alert(
            db, subject, _trouble(run), _explanation(run), task, settings, run_id=run.id, is_news=is_news
        )
    else:
        clear_alert(db, subject, f"{run.task} has recovered", task, settings, run_id=run.id)
    if task and run.status is Status.QUIET:
        _notice_long_quiet(db, run, task, settings)
    signal = Signal.FAIL if run.status in BAD else Signal.SUCCESS
    queue_ping(db, ping_address(task, settings), signal, run.id, run.task)


def _has_new_cause(db: Database, run: Run, since: datetime) -> bool:
    """An alert about a missed slot, or an outage, must not hide a bad key that follows it."""
    if run.status is Status.MISSED:
        return False
    # The run that raised the alert ended a moment before it did.
    alike = (runs.c.task == run.task, runs.c.id != run.id, runs.c.cause == run.cause)
    return not find_runs(db, *alike, runs.c.finished_at >= since - timedelta(seconds=10), limit=1)


def _trouble(run: Run) -> str:
    what = {Status.FAILED: "failed", Status.MISSED: f"missed {counted(run.slots, 'run')}"}
    return f"{run.task} {what.get(run.status, 'has headlines only')}" + (
        f": {run.cause}" if run.cause else ""
    )


def _explanation(run: Run) -> str:
    # The command comes before the message, which a chat service may have to shorten.
    lines = [run.cause and f"Cause: {run.cause}", f"To see why, run: briefd why {run.id}"]
    return "\n\n".join(filter(None, ["\n".join(filter(None, lines)), run.message]))


def _notice_long_quiet(db: Database, run: Run, task: Task, settings: Settings) -> None:
    if not task.quiet_notice:
        return
    # The concatenation keeps SQLite off the status index, which would have it read every task's runs.
    ended = (runs.c.task == run.task, runs.c.trigger.in_(REAL), (runs.c.status + "").not_in(OPEN))
    earlier = find_runs(db, *ended, runs.c.number < run.number, limit=task.quiet_notice)
    quiet = [True, *(each.status is Status.QUIET for each in earlier), False]
    if quiet.index(False) == task.quiet_notice:
        title = f"{run.task} has been quiet for {counted(task.quiet_notice, 'run')}"
        body = (
            "Its sources were read and had nothing new. If that is a surprise, check the sources and their "
            f"filters: briefd why {run.id}\n\nTo turn this notice off, set quiet_notice = 0 in the task."
        )
        tell(db, title, body, task, settings, run.id)
