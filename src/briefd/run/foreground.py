"""One attempt in this process, to a final status, as `briefd run` and `briefd replay` make it."""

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
    work = asyncio.create_task(execute(job))
    for stop in (signal.SIGINT, signal.SIGTERM):
        # Windows and threads have no such handlers. There a stopped run is left to recovery.
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(stop, work.cancel)
    await asyncio.wait([work])
    if not work.cancelled():
        return work.result()
    run = get_run(job.db, job.run.id)
    if run.status is Status.QUEUED:
        reason = Failure(Cause.INTERRUPTED, "The command was stopped before the run had ended.")
        end_unheld(job.db, run, Status.FAILED, reason, job.task, job.settings)
    return None
