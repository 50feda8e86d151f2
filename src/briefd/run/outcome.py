"""Ending a run. Its status and the messages about it are committed together."""

from datetime import datetime, timedelta

from loguru import logger

from briefd.audit.history import standstill_of
from briefd.audit.ledger import LeaseLost
from briefd.audit.reports import kept_report
from briefd.audit.runs import Run
from briefd.audit.transitions import abandon_run, fail_run, hand_back, schedule_retry
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now, spell_duration
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import Status, Trigger
from briefd.delivery.announce import announce
from briefd.reports.publish import is_in_place
from briefd.run.job import Job
from briefd.store.database import Database
from briefd.store.errors import DatabaseError

# How often a run is resumed without having got any further.
MOST_CRASHES = 3
# A provider may ask for a day's wait. By then the report would be stale, and the user should know.
_LONGEST_WAIT = timedelta(hours=2)
_TIME_TO_END = timedelta(seconds=1)


def will_retry(job: Job, failure: Failure) -> bool:
    """Asked before the attempt has ended. A yes must still hold then."""
    return _retry_wait(job, failure, now() + _TIME_TO_END) is not None


def fail(job: Job, failure: Failure) -> None:
    """End the attempt: for good, or until it is resumed or retried."""
    with job.ledger.write(durable=True):
        if _can_go_on(job, failure):
            hand_back(job.ledger, crash=failure)
        elif (delay := _retry_wait(job, failure, now())) is not None:
            schedule_retry(job.ledger, failure, not_before=now() + delay)
            logger.info("Trying again in {}", spell_duration(delay))
        else:
            announce(job.db, fail_run(job.ledger, failure), job.task, job.settings)


def end_unheld(
    db: Database, run: Run, status: Status, failure: Failure, task: Task | None, settings: Settings
) -> None:
    """End a run that no living process holds, unless another process has got to it first."""
    with db.write(durable=True):
        ended = abandon_run(db, run, status, failure)
        if not ended:
            return
        announce(db, ended, task, settings)
    logger.bind(run=run.id).error("{} {} ({}): {}", run.task, status, failure.cause, failure.message)


def _retry_wait(job: Job, failure: Failure, at: datetime) -> timedelta | None:
    """None if there is to be no retry."""
    if (
        not (job.retries_left and failure.passing)
        or (failure.retry_after or 0) > _LONGEST_WAIT.total_seconds()
    ):
        return None
    usual, asked = job.task.retry_delay, timedelta(seconds=failure.retry_after or 0)
    if job.delivery_time:
        return job.delivery_time.retry_wait(at, usual, asked, job.retries_left)
    return max(usual, asked)


def _can_go_on(job: Job, failure: Failure) -> bool:
    """After a database's hiccup, a report that is out must be recorded, and a cluster's run is resumed."""
    if not isinstance(failure, DatabaseError) or standstill_of(job.db, job.run.id).crashes >= MOST_CRASHES:
        return False
    report = kept_report(job.db, job.run.id)
    is_out = report is not None and is_in_place(job.home, report)
    return is_out or (job.db.shared and job.run.trigger is Trigger.SCHEDULE)


def leave_unfinished(job: Job) -> None:
    """For a run that was told to stop. It is queued again, and that counts as no crash."""
    try:
        hand_back(job.ledger)
    except (StorageError, LeaseLost) as error:
        logger.warning("Left for recovery: {!r}", error)
