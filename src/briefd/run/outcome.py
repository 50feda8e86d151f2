"""Ending a run. Its status and the messages about it are committed together."""

from datetime import timedelta
from typing import Any

from loguru import logger

from briefd.audit.calls import abandon_calls
from briefd.audit.charges import settle_lost
from briefd.audit.ledger import Kind, append_event
from briefd.audit.reports import kept_report
from briefd.audit.runs import RELEASED, Run, get_run
from briefd.audit.stops import MOST_CRASHES, standstill_of
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now, spell_duration
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.delivery.announce import announce
from briefd.reports.publish import is_in_place
from briefd.run.job import Job
from briefd.store.database import Database, DatabaseError
from briefd.store.tables import runs

# A provider may ask for a day's wait. By then the report would be stale, and the user should know.
_LONGEST_WAIT = timedelta(hours=2)


def will_retry(job: Job, failure: Failure) -> bool:
    has_attempts = job.run.trigger is Trigger.SCHEDULE and job.run.attempt <= job.task.retries
    return has_attempts and failure.passing and (failure.retry_after or 0) <= _LONGEST_WAIT.total_seconds()


def conclude(job: Job, status: Status, cause: Cause | None, message: str | None, **values: Any) -> None:
    with job.ledger.write(durable=True):
        job.ledger.update(
            status=status, cause=cause, message=message, finished_at=now(), **RELEASED, **values
        )
        if job.run.is_real:
            headlines_only = status is Status.DEGRADED and cause is not None
            announce(job.db, get_run(job.db, job.run.id), job.task, job.settings, model_failed=headlines_only)


def fail(job: Job, failure: Failure) -> None:
    """End the attempt: for good, or until its retry."""
    with job.ledger.write(durable=True):
        if _can_go_on(job, failure):
            settle_lost(job.db, job.run.id)
            job.ledger.append(Kind.RESUMED, {"crashed": True})
            job.ledger.update(status=Status.QUEUED, message=failure.message, **RELEASED)
            return
        _close_books(job.db, job.run, failure)
        if not will_retry(job, failure):
            conclude(job, Status.FAILED, failure.cause, failure.message)
            return
        delay = max(job.task.retry_delay, timedelta(seconds=failure.retry_after or 0))
        waiting = {"attempt": job.run.attempt + 1, "not_before": now() + delay, "resume_until": None}
        job.ledger.update(
            status=Status.QUEUED, cause=failure.cause, message=failure.message, **waiting, **RELEASED
        )
    logger.info("Trying again in {}", spell_duration(delay))


def end_unheld(
    db: Database, run: Run, status: Status, failure: Failure, task: Task | None, settings: Settings
) -> None:
    """End a run that no living process holds, unless another process has got to it first."""
    ending = {"status": status, "cause": failure.cause, "message": failure.message, "finished_at": now()}
    with db.write(durable=True):
        if not change_unheld(db, run, **ending):
            return
        _close_books(db, run, failure)
        if run.is_real:
            announce(db, get_run(db, run.id), task, settings)
    logger.bind(run=run.id).error("{} {} ({}): {}", run.task, status, failure.cause, failure.message)


def change_unheld(db: Database, run: Run, **values: Any) -> bool:
    """Change a run only if it is still as it was read."""
    as_read = (runs.c.status == run.status, runs.c.owner == run.owner, runs.c.heartbeat == run.heartbeat)
    change = runs.update().where(runs.c.id == run.id, runs.c.attempt == run.attempt, *as_read)
    return bool(db.execute(change.values(**values, **RELEASED)).rowcount)


def _can_go_on(job: Job, failure: Failure) -> bool:
    """After a database's hiccup, a report that is out must be recorded, and a cluster's run is resumed."""
    if not isinstance(failure, DatabaseError) or standstill_of(job.db, job.run.id).crashes >= MOST_CRASHES:
        return False
    report = kept_report(job.db, job.run.id)
    is_out = report is not None and is_in_place(job.home, report)
    return is_out or (job.db.shared and job.run.trigger is Trigger.SCHEDULE)


def _close_books(db: Database, run: Run, failure: Failure) -> None:
    abandon_calls(db, run.id)
    settle_lost(db, run.id)
    append_event(db, run.id, Kind.FAILED, {"cause": failure.cause, "message": failure.message})
