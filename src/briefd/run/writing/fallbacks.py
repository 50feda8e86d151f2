"""Getting the report written: by the task's model, else by each fallback in turn, else as headlines."""

from loguru import logger

from briefd.agent.deadline import Deadline
from briefd.agent.model_client import open_model
from briefd.agent.spending import CostLimitReached
from briefd.audit.calls import abandon_calls
from briefd.audit.events import GaveUp, SessionBegan, payloads
from briefd.audit.transitions import switch_model
from briefd.core.clock import now
from briefd.core.errors import Failure, StorageError
from briefd.core.items import Gathered
from briefd.core.outcomes import WarningCode
from briefd.run.editing.edition import Edition
from briefd.run.job import Job
from briefd.run.outcome import will_retry
from briefd.run.preflight import card_for
from briefd.run.writing.brief import write_top_headlines
from briefd.run.writing.digest import write_headlines
from briefd.run.writing.draft import Draft, NothingNew
from briefd.run.writing.kinds import write_in
from briefd.run.writing.session import Session

# Of the time left, what a slow model leaves its fallbacks under `deliver_by`.
_KEPT_FOR_FALLBACKS = 0.25
# And what a silent request leaves for the headlines, or for the other items.
_KEPT_FOR_THE_REST = 0.1


async def write_report(job: Job, gathered: Gathered, edition: Edition | None) -> Draft | NothingNew:
    items = (edition or gathered).items
    failures: dict[str, Failure] = {}
    for number, key in enumerate(job.model_keys, _earlier_sessions(job) + 1):
        session = f"{job.run.id}-{number}"
        if past := job.ledger.recorded(GaveUp, session):
            failures[key] = Failure(past.cause, past.message, passing=past.passing)
            continue
        if failures and job.deadline.seconds_left <= 0:
            break
        _begin_session(job, key, session, failures)
        try:
            card = card_for(job.home, job.task, key, job.cards)
            async with open_model(job.context_for(card, _deadline_for(job, key)), session) as model:
                return await write_in(Session(job, model, items, gathered.footnotes), gathered, edition)
        except StorageError:
            raise
        except Failure as failure:
            failures[key] = failure
            _give_up(job, key, session, failure)

    overall = _overall(failures)
    if job.task.on_model_failure == "headlines" and gathered.items and not will_retry(job, overall):
        if edition:
            return write_top_headlines(job, edition, overall.cause)
        return write_headlines(job, gathered, overall.cause)
    raise overall


def _deadline_for(job: Job, key: str) -> Deadline:
    """A model that is writing may go on. A silent one gets an equal share with all that may follow it."""
    task, deadline = job.task, job.deadline
    fallbacks = len(job.model_keys) - job.model_keys.index(key) - 1
    can_do_without = task.on_model_failure == "headlines" or task.each or task.top
    patience = min(1 / (1 + fallbacks), 1 - _KEPT_FOR_THE_REST if can_do_without else 1)
    if not job.delivery_time:
        return deadline.with_patience(patience)
    until_delivery = (job.delivery_time.stop_at - now()).total_seconds()
    if job.retries_left:
        share_beside_a_retry = until_delivery / (2 + fallbacks)
        patience = min(patience, share_beside_a_retry / max(deadline.seconds_left, 1))
    if fallbacks and until_delivery < task.timeout.total_seconds():
        deadline = deadline.share(1 - _KEPT_FOR_FALLBACKS)
    return deadline.with_patience(patience)


def _earlier_sessions(job: Job) -> int:
    """Sessions are numbered through all of a run's attempts."""
    return len(payloads(job.ledger.history, SessionBegan)) - len(payloads(job.ledger.progress, SessionBegan))


def _begin_session(job: Job, key: str, session: str, failures: dict[str, Failure]) -> None:
    if not job.ledger.recorded(SessionBegan, session):
        with job.ledger.write():
            if failures:
                failed, failure = list(failures.items())[-1]
                message = f'"{failed}" failed ({failure.cause}), so "{key}" takes over.'
                job.ledger.warn(WarningCode.MODEL_FALLBACK, message)
            switch_model(job.ledger, key)
            job.ledger.append(SessionBegan(key), session)
    logger.info("Asking {}", key)


def _give_up(job: Job, key: str, session: str, failure: Failure) -> None:
    limit = failure.limit if isinstance(failure, CostLimitReached) else None
    with job.ledger.write():
        abandon_calls(job.db, job.run.id)
        job.ledger.append(GaveUp(key, failure.cause, failure.message, failure.passing, limit), session)


def _overall(failures: dict[str, Failure]) -> Failure:
    """The first model's cause. Another attempt is worth making if any of them may do better."""
    (_, first), *others = failures.items()
    also = "".join(f' Then "{key}" failed too ({other.cause}).' for key, other in others)
    passing = any(failure.passing for failure in failures.values())
    retry_after = None if others else first.retry_after
    return Failure(first.cause, first.message + also, passing=passing, retry_after=retry_after)
