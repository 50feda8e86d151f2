"""One attempt in this process, to a final status, as `briefd run`, `briefd replay` and a preview make it."""

import asyncio
import signal
from contextlib import suppress

from briefd.audit.runs import get_run
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, Status
from briefd.run.execution import execute
from briefd.run.job import Job
from briefd.run.outcome import end_unheld


async def execute_until_stopped(job: Job) -> Failure | None:
    """Ctrl-C or SIGTERM ends the run. Returns a failure only if the ledger would not take it."""
    work = asyncio.create_task(execute_to_its_end(job, "The command was stopped before the run had ended."))
    for stop in (signal.SIGINT, signal.SIGTERM):
        # Windows and threads have no such handlers. There a stopped run is left to recovery.
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(stop, work.cancel)
    await asyncio.wait([work])
    return None if work.cancelled() else work.result()


async def execute_to_its_end(job: Job, if_stopped: str) -> Failure | None:
    """Cancelling ends the run with that message, and leaves nothing for a daemon to resume."""
    try:
        return await execute(job)
    except asyncio.CancelledError:
        run = get_run(job.db, job.run.id)
        if run.status is Status.QUEUED:
            reason = Failure(Cause.INTERRUPTED, if_stopped)
            end_unheld(job.db, run, Status.FAILED, reason, job.task, job.settings)
        raise
