"""What a run's start and end put in the outbox."""

from datetime import datetime, timedelta
from functools import partial

from briefd.audit.charges import has_asked_a_model
from briefd.audit.runs import Run, find_runs, has_failed_alike, has_failed_with
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.outcomes import BAD, GOOD, OPEN, PUBLISHED, Cause, Status
from briefd.core.text import counted
from briefd.delivery.alerts import AlertKind, Subject, clear_alert, raise_alert, standing_alert, tell
from briefd.delivery.channels import ping_address
from briefd.delivery.message import Signal
from briefd.delivery.outbox import queue_ping, queue_report
from briefd.store.database import Database

_NEED_MENDING = (Cause.AUTH, Cause.QUOTA, Cause.UNKNOWN_MODEL)
# The run that raised an alert ended at most this long before the alert began.
_A_MOMENT = timedelta(seconds=10)


def announce_start(db: Database, run: Run, task: Task | None, settings: Settings) -> None:
    queue_ping(db, ping_address(task, settings), Signal.START, run.id, run.task)


def announce(db: Database, run: Run, task: Task | None, settings: Settings) -> None:
    """Call this in the transaction that commits the run's final status. A trial sends nothing."""
    if not run.is_real:
        return
    subject = Subject(AlertKind.TASK, run.task)
    if task and run.status in PUBLISHED:
        queue_report(db, run, task, task.notify)
    if run.status in BAD or run.has_headlines_only:
        is_news = partial(_has_new_cause, db, run)
        raise_alert(
            db, subject, trouble_title(run), _explanation(run), task, settings, run_id=run.id, is_news=is_news
        )
    elif not _leaves_it_open(db, run, subject):
        clear_alert(db, subject, f"{run.task} has recovered", task, settings, run_id=run.id)
    if task and run.status is Status.QUIET:
        _notice_long_quiet(db, run, task, settings)
    signal = Signal.FAIL if run.status in BAD else Signal.SUCCESS
    queue_ping(db, ping_address(task, settings), signal, run.id, run.task)


def _leaves_it_open(db: Database, run: Run, subject: Subject) -> bool:
    """A run that had nothing to ask the model does not show that its key, account or id was mended."""
    if run.status is not Status.QUIET or has_asked_a_model(db, run.id):
        return False
    alert = standing_alert(db, subject)
    return alert is not None and has_failed_with(db, run.task, _NEED_MENDING, alert.since - _A_MOMENT)


def _has_new_cause(db: Database, run: Run, since: datetime) -> bool:
    """An alert about a missed slot, or an outage, must not hide a bad key that follows it."""
    if run.status is Status.MISSED:
        return False
    return not has_failed_alike(db, run, since - _A_MOMENT)


def late_title(run: Run) -> str:
    return f"{run.task} is late"


def trouble_title(run: Run) -> str:
    if run.status in OPEN:
        return late_title(run)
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
    earlier = find_runs(db, run.task, (*GOOD, *BAD), real=True, before=run.number, limit=task.quiet_notice)
    quiet = [True, *(each.status is Status.QUIET for each in earlier), False]
    if quiet.index(False) == task.quiet_notice:
        title = f"{run.task} has been quiet for {counted(task.quiet_notice, 'run')}"
        body = (
            "Its sources were read and had nothing new. If that is a surprise, check the sources and their "
            f"filters: briefd why {run.id}\n\nTo turn this notice off, set quiet_notice = 0 in the task."
        )
        tell(db, title, body, task, settings, run.id)
