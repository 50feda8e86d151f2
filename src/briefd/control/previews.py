"""A dry run, inside the daemon, of a task that need not be in any file."""

from briefd.audit.runs import Run
from briefd.audit.transitions import create_run, take_run
from briefd.config.task import Task
from briefd.control.homes import OpenHome
from briefd.core.outcomes import Trigger
from briefd.run.job import Job


def begin_preview(opened: OpenHome, task: Task) -> Run:
    """Taken as it is recorded. A worker that found it queued would run the saved task."""
    with opened.db.write():
        run = take_run(opened.db, create_run(opened.db, task.name, Trigger.DRY_RUN))
    assert run, "a trial does not hold its task, so nothing can be in its way"
    return run


async def make_preview(opened: OpenHome, run: Run, task: Task) -> None:
    """Cancelling ends the run. Raises a failure only if the ledger would not take it."""
    from briefd.run.foreground import execute_to_its_end

    # Or there would be nothing to tune by, just after a run.
    task = task.model_copy(update={"only_new": False}) if task.top else task
    job = Job(opened.db, run, task, opened.settings, opened.cards)
    if unsaved := await execute_to_its_end(job, "The daemon was stopped before the preview had ended."):
        raise unsaved
