"""Ending the queued runs that are no longer wanted."""

from loguru import logger

from briefd.audit.runs import Run, open_runs
from briefd.audit.transitions import abandon_run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, Status
from briefd.run.outcome import end_unheld
from briefd.store.database import Database


def drop_queued_runs(db: Database, name: str, task: Task | None, settings: Settings) -> None:
    """Of a task that is being paused. One that was cut off in the middle of an attempt may still finish."""
    for run in open_runs(db):
        if run.task == name and run.is_real and (run.waits_for_retry or not run.started_at):
            drop_turned_off(db, run, task, settings)


def drop_turned_off(db: Database, run: Run, task: Task | None, settings: Settings) -> None:
    if run.waits_for_retry:
        drop_retry(db, run, "The task was turned off before its retry.", task, settings)
        return
    # Its owner asked for this, so there is no alert.
    reason = Failure(Cause.INTERRUPTED, "The task was turned off before this run began.")
    if abandon_run(db, run, Status.MISSED, reason):
        logger.bind(run=run.id).info("{}: {}", run.task, reason.message)


def drop_retry(db: Database, run: Run, reason: str, task: Task | None, settings: Settings) -> None:
    end_unheld(db, run, Status.FAILED, _last_failure(run, reason), task, settings)


def replace_retries(db: Database, by_hand: Run) -> None:
    """A run by hand has ended well, so a retry would give a second report, and there is nothing to alert of."""
    reason = f"Run {by_hand.id}, which was started by hand, took the place of its retry."
    for run in open_runs(db):
        if run.task == by_hand.task and run.waits_for_retry:
            abandon_run(db, run, Status.FAILED, _last_failure(run, reason))


def _last_failure(run: Run, reason: str) -> Failure:
    assert run.cause, "only a run that has failed waits for a retry"
    return Failure(run.cause, f"{run.message} {reason}")
