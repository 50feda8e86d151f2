"""A run started from the command line: one attempt, in this process, to a final status."""

import asyncio
import signal
from contextlib import suppress
from dataclasses import replace
from typing import Any

from briefd.audit.ledger import Kind, append_event, latest, read_events
from briefd.audit.runs import Run, create_run, get_run, open_runs, take_run
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.core.secrets import seal
from briefd.delivery.courier import Courier, send_now
from briefd.run.fingerprint import fingerprint
from briefd.run.job import Job
from briefd.run.outcome import change_unheld, end_unheld
from briefd.run.pipeline import execute
from briefd.run.setup import Setup
from briefd.store.database import Database


async def run_by_hand(
    setup: Setup, task: Task, trigger: Trigger, model: str | None = None, inputs: dict[str, Any] | None = None
) -> Run:
    """`inputs` are the gathered sources that a replay starts from."""
    setup.sweep()
    try:
        with setup.db.write():
            run = (_cut_off_run(setup, task, model) if trigger is Trigger.MANUAL else None) or _new_run(
                setup.db, task, trigger, model, inputs
            )
            taken = take_run(setup.db, run) if not _rival(setup.db, run) else None
            if not taken:
                return _overlapped(setup.db, run)
    except StorageError as error:
        await _tell_without_ledger(setup, task, trigger, error)
        raise
    if unsaved := await _execute_until_stopped(
        setup, Job(setup.db, taken, task, setup.settings, setup.cards)
    ):
        await _tell_without_ledger(setup, task, trigger, unsaved)
        return replace(
            taken, status=Status.FAILED, cause=unsaved.cause, message=unsaved.message, finished_at=now()
        )
    await deliver(setup, task, taken.id)
    return get_run(setup.db, taken.id)


async def deliver(setup: Setup, task: Task, run_id: str) -> None:
    await Courier(setup.db, lambda: (setup.settings, {task.name: task})).flush(run_id)


def _new_run(
    db: Database, task: Task, trigger: Trigger, model: str | None, inputs: dict[str, Any] | None
) -> Run:
    run = create_run(db, task.name, trigger, model=model)
    assert run, "only a slot can have a record already"
    if inputs:
        append_event(db, run.id, Kind.GATHERED, inputs)
    return run


def _cut_off_run(setup: Setup, task: Task, model: str | None) -> Run | None:
    """A manual run of this task whose process died. It is continued if it would be made the same way today."""
    for run in open_runs(setup.db):
        if (run.task, run.trigger, run.status) != (
            task.name,
            Trigger.MANUAL,
            Status.QUEUED,
        ) or not run.started_at:
            continue
        began = latest(read_events(setup.db, run.id, Kind.ATTEMPT), Kind.ATTEMPT)
        today = seal(
            fingerprint(setup.home, task, [model] if model else task.model_keys(setup.settings), setup.cards)
        )
        if not began or all(began.data[part] == today[part] for part in ("task", "cards")):
            return run
        reason = Failure(Cause.INTERRUPTED, "Its process died, and the task or its model has changed since.")
        end_unheld(setup.db, run, Status.FAILED, reason, task, setup.settings)
    return None


def _rival(db: Database, run: Run) -> Run | None:
    running = (other for other in open_runs(db) if other.status is Status.RUNNING and other.is_real)
    return next((other for other in running if other.task == run.task), None) if run.is_real else None


def _overlapped(db: Database, run: Run) -> Run:
    """Whoever typed the command sees this, so it raises no alert."""
    message = (
        f"{run.task} is running already, and a task never overlaps itself. `briefd runs {run.task}` shows it."
    )
    change_unheld(db, run, status=Status.FAILED, cause=Cause.OVERLAP, message=message, finished_at=now())
    return get_run(db, run.id)


async def _execute_until_stopped(setup: Setup, job: Job) -> Failure | None:
    work = asyncio.create_task(execute(job))
    for stop in (signal.SIGINT, signal.SIGTERM):
        # Windows and threads have no such handlers. There a stopped run is left to recovery.
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(stop, work.cancel)
    await asyncio.wait([work])
    if not work.cancelled():
        return work.result()
    if (run := get_run(setup.db, job.run.id)).status is Status.QUEUED:
        reason = Failure(Cause.INTERRUPTED, "The command was stopped before the run had ended.")
        end_unheld(setup.db, run, Status.FAILED, reason, job.task, setup.settings)
    return None


async def _tell_without_ledger(setup: Setup, task: Task, trigger: Trigger, failure: Failure) -> None:
    if trigger is Trigger.MANUAL:
        await send_now(f"{task.name} failed: {failure.cause}", failure.message, task, setup.settings)
