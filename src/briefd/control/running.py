"""Starting a run by hand."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from briefd.archive.indexing import Indexing
from briefd.audit.events import AttemptBegan, Payload
from briefd.audit.history import read_latest
from briefd.audit.ledger import append_event
from briefd.audit.runs import Run, busy_tasks, get_run, last_run, open_runs
from briefd.audit.transitions import bring_retry_forward, create_run, refuse_overlap, take_run
from briefd.config.home import Home
from briefd.config.task import Task
from briefd.control.history import RunSummary, summarise
from briefd.control.homes import CommandHome, OpenHome
from briefd.control.opening import open_to_act
from briefd.core.clock import now
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.direct import send_now
from briefd.review.zones import home_zone
from briefd.run.fingerprint import as_stored, fingerprint
from briefd.run.job import Job
from briefd.run.outcome import end_unheld

if TYPE_CHECKING:
    from briefd.control.serving import ServedHome

_DOUBLE_CLICK = timedelta(seconds=1)


def queue_run(served: "ServedHome", name: str, *, is_a_click: bool = False) -> Run:
    """Have the daemon run the task, and return at once. A run that is under way or waiting is that run."""
    db, task = served.db, served.task(name)
    with db.write():
        db.take_turns("slots")
        under_way = [run for run in open_runs(db) if run.task == name and run.is_real]
        run = max(under_way, key=lambda run: (not run.waits_for_retry, run.number), default=None)
        if run and run.waits_for_retry:
            bring_retry_forward(db, run)
        if not run and is_a_click:
            run = _just_started(served, name)
        run = run or create_run(db, task.name, Trigger.MANUAL)
    served.wake()
    return run


def _just_started(opened: OpenHome, name: str) -> Run | None:
    """A quiet run can end between the two halves of a double click."""
    latest = last_run(opened.db, name)
    return latest if latest and abs(now() - latest.created_at) < _DOUBLE_CLICK else None


def open_to_run(given: Path | None, name: str, *, dry_run: bool) -> CommandHome:
    """If storage will not open, the task's channels hear of it, as they would of a run that failed."""
    try:
        return open_to_act(given)
    except StorageError as error:
        if not dry_run:
            config = LiveConfig(Home.find(given), keeps_copies=False)
            if task := config.tasks.get(name):
                asyncio.run(send_now(f"{name} failed: {error.cause}", error.message, task, config.settings))
        raise


async def run_task(opened: CommandHome, name: str, model: str | None, *, dry_run: bool) -> RunSummary:
    task = task_for(opened, name, model)
    ended = await run_here(opened, task, Trigger.DRY_RUN if dry_run else Trigger.MANUAL, model)
    return summarise(opened, [ended])[0]


async def run_here(
    opened: CommandHome,
    task: Task,
    trigger: Trigger,
    model: str | None = None,
    inputs: Sequence[Payload] = (),
) -> Run:
    """One attempt in this process. A run that would overlap is recorded as failed, with no alert."""
    from briefd.run.foreground import execute_until_stopped

    opened.sweep()
    try:
        run = _take_a_run(opened, task, trigger, model, inputs)
    except StorageError as error:
        await _tell_without_ledger(opened, task, trigger, error)
        raise
    if run.status is not Status.RUNNING:
        return run
    unsaved = await execute_until_stopped(Job(opened.db, run, task, opened.settings, opened.cards))
    if unsaved:
        await _tell_without_ledger(opened, task, trigger, unsaved)
        return replace(
            run, status=Status.FAILED, cause=unsaved.cause, message=unsaved.message, finished_at=now()
        )
    await opened.deliver(task, run.id)
    if run.is_real:
        await Indexing(opened.db, home_zone(opened.settings), since=run.created_at).finish_in_turns()
    return get_run(opened.db, run.id)


def refuse_if_busy(opened: OpenHome, task: Task) -> None:
    """For a caller that tries again. A refusal on record would pass for the task's latest run."""
    with opened.db.write():
        is_busy = _would_overlap(opened, task)
    if is_busy:
        raise Failure(Cause.OVERLAP, _busy(task))


def task_for(opened: CommandHome, name: str, model: str | None) -> Task:
    task = opened.task(name)
    if model:
        opened.cards.card(model)  # a wrong name is a wrong call, and gets no run
    return task


def _take_a_run(
    opened: CommandHome, task: Task, trigger: Trigger, model: str | None, inputs: Sequence[Payload]
) -> Run:
    db, is_real = opened.db, trigger is Trigger.MANUAL
    with db.write():
        cut_off = _cut_off_run(opened, task, model) if is_real else None
        if is_real and _would_overlap(opened, task, apart_from=cut_off):
            return refuse_overlap(db, task.name, model, _busy(task))
        run = cut_off or create_run(db, task.name, trigger, model=model)
        for given in inputs:
            append_event(db, run.id, given)
        taken = take_run(db, run)
    # On PostgreSQL a node may have just taken a run of the task, which can abort the transaction above.
    return taken or refuse_overlap(db, task.name, model, _busy(task))


def _would_overlap(opened: OpenHome, task: Task, apart_from: Run | None = None) -> bool:
    """The answer holds until the open transaction ends."""
    opened.db.take_turns("slots")
    others = [run for run in open_runs(opened.db) if run.task == task.name and run != apart_from]
    return bool(others and busy_tasks(others, is_served=opened.is_served))


def _busy(task: Task) -> str:
    return (
        f"{task.name} is queued or running already, and a task never overlaps itself. "
        f"`briefd runs {task.name}` shows it."
    )


def _cut_off_run(opened: CommandHome, task: Task, model: str | None) -> Run | None:
    """A manual run of this task whose process died. It is continued if it would be made the same way today."""
    for run in open_runs(opened.db):
        is_cut_off = run.trigger is Trigger.MANUAL and run.status is Status.QUEUED and run.started_at
        if run.task != task.name or not is_cut_off:
            continue
        began = read_latest(opened.db, run.id, AttemptBegan)
        models = [model] if model else task.model_keys(opened.settings)
        today = as_stored(fingerprint(opened.home, task, models, opened.cards))
        if not began or began.has_same_task_and_cards(today):
            return run
        reason = Failure(Cause.INTERRUPTED, "Its process died, and the task or its model has changed since.")
        end_unheld(opened.db, run, Status.FAILED, reason, task, opened.settings)
    return None


async def _tell_without_ledger(opened: CommandHome, task: Task, trigger: Trigger, failure: Failure) -> None:
    if trigger is Trigger.MANUAL:
        await send_now(f"{task.name} failed: {failure.cause}", failure.message, task, opened.settings)
