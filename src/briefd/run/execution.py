"""A run's outer edge: whatever happens inside ends as an outcome. `briefd run` and the daemon both come here."""

import asyncio
import traceback
from typing import Any

from loguru import logger

from briefd.audit.ledger import LeaseLost, Ledger
from briefd.audit.runs import get_run
from briefd.config.home import Home
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import Cause
from briefd.run.job import Job
from briefd.run.outcome import fail, leave_unfinished
from briefd.run.pipeline import run_stages
from briefd.store.lease import HEARTBEAT


async def execute(job: Job) -> Failure | None:
    """Take a run as far as it goes. Cancelling hands it back to the queue, to be resumed.

    Returns a failure only if the ledger would not take it. The caller must then tell the user
    another way, and may try `outcome.fail` again later.
    """
    with logger.contextualize(run=job.run.id):
        pulse = asyncio.create_task(keep_lease(job.ledger, asyncio.current_task())) if job.db.shared else None
        try:
            return _record_failure(job, await _attempt(job))
        except LeaseLost:
            logger.warning("Another process has taken over this run")
            return None
        except asyncio.CancelledError:
            leave_unfinished(job)
            raise
        finally:
            if pulse:
                pulse.cancel()


async def _attempt(job: Job) -> Failure | None:
    try:
        await run_stages(job)
        logger.info("{} {}", job.task.name, get_run(job.db, job.run.id).status)
    except Failure as failure:
        return failure
    except LeaseLost:
        raise
    except Exception as error:  # noqa: BLE001
        logger.debug("{}", traceback.format_exc())
        return bug_failure(error, job.home)
    return None


def bug_failure(error: Exception, home: Home) -> Failure:
    return Failure(
        Cause.INTERNAL,
        f"briefd has a bug: {type(error).__name__}: {error}. "
        f"Please report it, with the traceback in {home.log_file}.",
    )


def _record_failure(job: Job, failure: Failure | None) -> Failure | None:
    if failure is None:
        return None
    logger.error("{} failed ({}): {}", job.task.name, failure.cause, failure.message)
    try:
        fail(job, failure)
    except StorageError as error:
        return error if failure.cause is not Cause.STORAGE else failure
    return None


async def keep_lease(ledger: Ledger, worker: asyncio.Task[Any] | None) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT.total_seconds())
        try:
            ledger.beat()
        except StorageError as error:
            logger.warning("{}", error)
        except LeaseLost:
            if worker:
                worker.cancel()
            return
