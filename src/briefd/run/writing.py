"""Getting the report written: by the task's model, else by each fallback in turn, else as headlines."""

from loguru import logger

from briefd.audit.calls import abandon_calls
from briefd.audit.ledger import Kind
from briefd.core.errors import Failure, StorageError
from briefd.core.outcomes import Cause
from briefd.reports.pages import Heading, render_digest
from briefd.run.draft import Draft
from briefd.run.job import Job
from briefd.run.outcome import will_retry
from briefd.run.session import digest_item, hold_session
from briefd.sources.items import Gathered


async def write_report(job: Job, gathered: Gathered) -> Draft:
    failures = [
        Failure(Cause(past["cause"]), past["message"], passing=past["passing"])
        for past in job.recorded(Kind.GAVE_UP)
    ]
    for key in job.model_keys[len(failures) :]:
        if failures and job.seconds_left <= 0:
            break
        session = _open_session(job, key, failures)
        try:
            async with job.in_time(f'waiting for the model "{key}" or its tools'):
                return await hold_session(job, gathered, key, session)
        except StorageError:
            raise
        except Failure as failure:
            failures.append(failure)
            ending = {
                "model": key,
                "cause": failure.cause,
                "message": failure.message,
                "passing": failure.passing,
            }
            with job.ledger.write():
                abandon_calls(job.db, job.run.id)
                job.ledger.append(Kind.GAVE_UP, ending, session)
    overall = _overall(failures, job.model_keys)
    if job.task.on_model_failure == "headlines" and gathered.items and not will_retry(job, overall):
        return _headlines(job, gathered, overall)
    raise overall


def _open_session(job: Job, key: str, failures: list[Failure]) -> str:
    """The name of the session for `key`, which is recorded unless it is being resumed."""
    before_this_attempt = job.history[: len(job.history) - len(job.done_so_far)]
    number = sum(event.kind is Kind.SESSION for event in before_this_attempt) + len(failures) + 1
    session = f"{job.run.id}-{number}"
    if len(job.recorded(Kind.SESSION)) <= len(failures):
        with job.ledger.write():
            if failures:
                failed = job.model_keys[len(failures) - 1]
                job.ledger.warn(
                    "model_fallback", f'"{failed}" failed ({failures[-1].cause}), so "{key}" takes over.'
                )
            job.ledger.update(model=key)
            job.ledger.append(Kind.SESSION, {"model": key}, session)
    logger.info("Asking {}", key)
    return session


def _overall(failures: list[Failure], keys: list[str]) -> Failure:
    """The first model's cause. Another attempt is worth making if any of them may do better."""
    first, *others = failures
    also = "".join(
        f' Then "{key}" failed too ({other.cause}).' for key, other in zip(keys[1:], others, strict=False)
    )
    passing = any(failure.passing for failure in failures)
    return Failure(
        first.cause, first.message + also, passing=passing, retry_after=None if others else first.retry_after
    )


def _headlines(job: Job, gathered: Gathered, failure: Failure) -> Draft:
    gaps = [f"Headlines only: no model could write this report ({failure.cause}).", *gathered.gaps]
    heading = Heading(job.task.title, job.slot, None, gaps, label="Headlines only")
    content = render_digest(list(map(digest_item, gathered.items)), job.output, heading)
    return Draft(content, gaps, cause=failure.cause)
