"""Finding runs whose process is gone, and queueing them to be continued or ending them."""

from collections.abc import Callable
from datetime import datetime, timedelta

from briefd.audit.history import standstill_of
from briefd.audit.runs import Run, open_runs
from briefd.audit.transitions import requeue_dead
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, Status
from briefd.delivery.alerts import time_for
from briefd.run.outcome import MOST_CRASHES, end_unheld
from briefd.run.waiting import drop_retry
from briefd.store.database import Database
from briefd.store.lease import is_alive

# Another machine may have claimed a slot this very second.
_MOMENT = timedelta(seconds=5)


def recover(db: Database, settings: Settings, task_named: Callable[[str], Task | None]) -> None:
    for run in open_runs(db):
        has_died = run.status is Status.RUNNING and not is_alive(db, run.owner, run.heartbeat)
        is_waiting_to_resume = run.status is Status.QUEUED and run.started_at and run.resume_until
        # A process that lives on may have been unable to record the end.
        is_overdue = run.is_standalone and run.resume_until and now() > run.resume_until
        if not (has_died or is_waiting_to_resume or is_overdue):
            continue
        task = task_named(run.task)
        if reason := _why_not_resume(db, run, has_died, task, settings):
            end_unheld(db, run, Status.FAILED, Failure(Cause.INTERRUPTED, reason), task, settings)
        elif has_died:
            requeue_dead(db, run, "Its process died. `briefd serve`, or the next `briefd run`, continues it.")


def expire_waiting(db: Database, settings: Settings, task_named: Callable[[str], Task | None]) -> None:
    """After a stop or a sleep: the slots and retries that were waiting, and are too old to begin now."""
    under_way = [run for run in open_runs(db) if not run.is_standalone]
    if db.shared and any(is_alive(db, run.owner, run.heartbeat) for run in under_way):
        return  # other machines are at work, and these only wait for a place
    for run in under_way:
        task, is_unstarted = task_named(run.task), run.scheduled_for and not run.started_at
        if task and run.not_before and _is_too_late_to_retry(task, run, run.not_before, settings):
            drop_retry(
                db, run, "briefd was stopped or asleep, and was back too late for its retry.", task, settings
            )
        elif task and is_unstarted and now() - run.slot > _patience(task, run, settings):
            late = Failure(
                Cause.TOO_LATE, "briefd was stopped before this run began, and was back after its catch_up."
            )
            end_unheld(db, run, Status.MISSED, late, task, settings)


def _is_too_late_to_retry(task: Task, run: Run, due: datetime, settings: Settings) -> bool:
    """Once a later slot has come, the retry would take that slot's items under its own date."""
    is_overtaken = any(slot <= now() - _MOMENT for slot in task.next_fires(due, settings))
    return is_overtaken or now() - due > _patience(task, run, settings)


def _patience(task: Task, run: Run, settings: Settings) -> timedelta:
    return max(task.catch_up_from(run.slot, settings), _MOMENT)


def _why_not_resume(
    db: Database, run: Run, has_died: bool, task: Task | None, settings: Settings
) -> str | None:
    if run.is_standalone:
        return "Its process was stopped, or could not record how it ended."
    if not run.is_real:
        return "Its process was stopped, and a trial is not resumed."
    standstill = standstill_of(db, run.id)
    if has_died and standstill.crashes >= MOST_CRASHES:
        return (
            f"briefd died {MOST_CRASHES + 1} times at the same step of this run, so it is not resumed again. "
            "Look for a lack of memory, or a tool that kills the process."
        )
    # A report that is recorded only needs putting in place, however late.
    if run.resume_until and now() > run.resume_until and not standstill.has_report:
        last_moment = time_for(task, settings, run.resume_until)
        return f"briefd was stopped during this run and was not back by {last_moment}, when its catch_up ran out."
    return None
