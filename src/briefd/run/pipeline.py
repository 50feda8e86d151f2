"""A run's five stages, and its outer edge. `briefd run` and the daemon both come through here."""

import asyncio
import traceback
from typing import Any

from loguru import logger

from briefd.audit.charges import settle_lost
from briefd.audit.lease import HEARTBEAT
from briefd.audit.ledger import Kind, LeaseLost
from briefd.audit.runs import RELEASED, get_run
from briefd.core.clock import now
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.core.text import counted
from briefd.delivery.announce import announce_start
from briefd.run import publishing
from briefd.run.draft import Draft
from briefd.run.fingerprint import fingerprint
from briefd.run.job import Job
from briefd.run.outcome import fail
from briefd.run.preflight import preflight
from briefd.run.writing import write_report
from briefd.sources.gather import gather
from briefd.sources.items import Gathered


async def _stages(job: Job) -> None:
    plan = next(iter(job.recorded(Kind.REPORT)), None)
    if plan is None:
        _begin(job)
        gathered = await _gather(job)
        if job.task.sources and not gathered.items:
            draft = Draft(None, ["Every source was read, and nothing is new."])
        else:
            draft = await write_report(job, gathered)  # converse and check
        plan = publishing.record(job, draft, gathered)
    publishing.publish(job, plan)  # which fills the outbox that the courier delivers


async def execute(job: Job) -> Failure | None:
    """Take a run as far as it goes. Cancelling hands it back to the queue, to be resumed.

    Returns a failure only if the ledger would not take it. The caller must then tell the user
    another way, and may try `outcome.fail` again later.
    """
    with logger.contextualize(run=job.run.id):
        pulse = asyncio.create_task(_keep_lease(job, asyncio.current_task())) if job.db.shared else None
        try:
            return _record_failure(job, await _attempt(job))
        except LeaseLost:
            logger.warning("Another process has taken over this run")
            return None
        except asyncio.CancelledError:
            _hand_back(job)
            raise
        finally:
            if pulse:
                pulse.cancel()


async def _attempt(job: Job) -> Failure | None:
    try:
        await _stages(job)
        logger.info("{} {}", job.task.name, get_run(job.db, job.run.id).status)
    except Failure as failure:
        return failure
    except LeaseLost:
        raise
    except Exception as error:  # noqa: BLE001
        logger.debug("{}", traceback.format_exc())
        return Failure(
            Cause.INTERNAL,
            f"briefd has a bug: {type(error).__name__}: {error}. "
            f"Please report it, with the traceback in {job.home.log_file}.",
        )
    return None


def _begin(job: Job) -> None:
    logger.info("{} {}", "Resuming" if job.done_so_far else "Starting", job.task.name)
    if not job.done_so_far:
        made_with = fingerprint(job.home, job.task, job.model_keys, job.cards)
        patience = job.task.catch_up_from(job.run.slot, job.settings)
        with job.ledger.write():
            job.ledger.append(Kind.ATTEMPT, {"number": job.run.attempt, "output": job.output, **made_with})
            job.ledger.update(model=job.model_keys[0], resume_until=now() + patience)
            if job.run.is_real and job.run.attempt == 1:
                announce_start(job.db, job.run, job.task, job.settings)
    preflight(job.home, job.task, job.model_keys[0], job.settings, job.cards)


async def _gather(job: Job) -> Gathered:
    saved: dict[str, Any] | None = next(iter(job.recorded(Kind.GATHERED)), None)
    if job.run.trigger is Trigger.REPLAY:
        saved = next(event.data for event in job.history if event.kind is Kind.GATHERED)
    if saved:
        gathered = Gathered.from_json(saved)
    else:
        async with job.in_time("reading the sources"):
            gathered = await gather(job.task, job.db)
        job.ledger.append(Kind.GATHERED, gathered.to_json())
    if gathered.failed:
        raise Failure(Cause.SOURCES_FAILED, " ".join(gathered.gaps))
    if gathered.coverage:
        logger.info(
            "{} from {}", counted(len(gathered.items), "item"), counted(len(gathered.coverage), "source")
        )
    return gathered


def _record_failure(job: Job, failure: Failure | None) -> Failure | None:
    if failure is None:
        return None
    logger.error("{} failed ({}): {}", job.task.name, failure.cause, failure.message)
    try:
        fail(job, failure)
    except StorageError as error:
        return error if failure.cause is not Cause.STORAGE else failure
    return None


def _hand_back(job: Job) -> None:
    try:
        with job.ledger.write():
            settle_lost(job.db, job.run.id)
            job.ledger.append(Kind.RESUMED, {"crashed": False})
            job.ledger.update(status=Status.QUEUED, **RELEASED)
    except (StorageError, LeaseLost) as error:
        logger.warning("Left for recovery: {!r}", error)


async def _keep_lease(job: Job, worker: asyncio.Task[Any] | None) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT.total_seconds())
        try:
            job.ledger.beat()
        except StorageError as error:
            logger.warning("{}", error)
        except LeaseLost:
            if worker:
                worker.cancel()
            return
