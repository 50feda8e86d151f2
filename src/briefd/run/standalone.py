"""One audited conversation that belongs to no task's report, such as a question or the draft of a task.

It is a run of its own, under a name that is no task's. It is made in this process or not at all: it is
never queued, retried or resumed, and it sends nothing.
"""

import asyncio
import math
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta

from loguru import logger

from briefd.agent.assignment import Assignment
from briefd.agent.context import Context, Limits
from briefd.agent.conversation import Conversation
from briefd.agent.deadline import Deadline
from briefd.agent.model_client import ModelClient, open_model
from briefd.agent.spending import CostLimitReached
from briefd.audit.events import AttemptBegan, GaveUp, SessionBegan
from briefd.audit.ledger import LeaseLost, Ledger
from briefd.audit.transitions import begin_attempt, fail_run, finish_run, start_standalone_run
from briefd.config.settings import Settings
from briefd.core.clock import now, spell_duration
from briefd.core.errors import ConfigError, Failure, StorageError
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.models.registry import Registry
from briefd.run.execution import bug_failure, keep_lease
from briefd.run.fingerprint import fingerprint
from briefd.run.preflight import usable_card
from briefd.store.database import Database

DEFAULT_MAX_COST = 0.5
_TIMEOUT = timedelta(minutes=10)
# After this much more, recovery ends the run even if its process lives.
_GRACE = timedelta(minutes=1)
_MOST_REPLIES = 8


class StandaloneFailure(Failure):
    def __init__(self, run_id: str, failure: Failure) -> None:
        super().__init__(failure.cause, f"{failure.message} For more, run `briefd why {run_id}`.")
        self.run_id = run_id


@dataclass
class Standalone:
    model: ModelClient
    # What the run ends as, unless it fails.
    status: Status = Status.SUCCEEDED
    message: str | None = None

    @property
    def ledger(self) -> Ledger:
        return self.model.ledger

    async def converse(self, assignment: Assignment) -> str:
        """The model's checked answer. The `problems` of the assignment's checks go back to it twice at most."""
        answer = await Conversation(self.model, assignment).hold()
        assert answer is not None, "only a tool can say that nothing is new"
        return answer


@asynccontextmanager
async def standalone_run(
    db: Database,
    trigger: Trigger,
    model: str,
    settings: Settings,
    cards: Registry,
    *,
    max_cost: float = DEFAULT_MAX_COST,
) -> AsyncIterator[Standalone]:
    """The run ends with the block. Any error in it is recorded, and raised as a `StandaloneFailure`."""
    if not (math.isfinite(max_cost) and max_cost >= 0):
        raise ConfigError(f"The most that it may cost is {max_cost}. Give US dollars, such as 0.5.")
    card = usable_card(db.home, model, cards)  # a wrong name is a wrong call, and gets no run
    ledger = _begin(db, trigger, model, cards)
    session = f"{ledger.run.id}-1"
    deadline = Deadline.after(_TIMEOUT, f"the limit of {spell_duration(_TIMEOUT)}", "use a faster model")
    context = Context(
        ledger, card, deadline, Limits(_MOST_REPLIES, max_cost, "the command (--max-cost)", settings)
    )
    pulse = asyncio.create_task(keep_lease(ledger, None)) if db.shared else None
    try:
        with logger.contextualize(run=ledger.run.id):
            ledger.append(SessionBegan(model), session)
            async with open_model(context, session) as client:
                work = Standalone(client)
                yield work
            with ledger.write(durable=True):
                finish_run(ledger, work.status, None, work.message)
    except (asyncio.CancelledError, KeyboardInterrupt):
        _end(
            ledger,
            model,
            session,
            Failure(Cause.INTERRUPTED, "It was stopped before the model had answered."),
        )
        raise
    except Exception as error:
        failure = _as_failure(error, db)
        _end(ledger, model, session, failure)
        raise StandaloneFailure(ledger.run.id, failure) from error
    finally:
        if pulse:
            pulse.cancel()


def _begin(db: Database, trigger: Trigger, model: str, cards: Registry) -> Ledger:
    made_with = fingerprint(db.home, None, [model], cards)
    with db.write():
        ledger = Ledger(db, start_standalone_run(db, trigger))
        begin_attempt(ledger, model, resume_until=now() + _TIMEOUT + _GRACE)
        ledger.append(AttemptBegan(**vars(made_with), number=1, output="an answer"))
    return ledger


def _as_failure(error: Exception, db: Database) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, LeaseLost):
        return Failure(Cause.INTERRUPTED, "Another process took this one for dead, and ended its run.")
    logger.debug("{}", traceback.format_exc())
    return bug_failure(error, db.home)


def _end(ledger: Ledger, model: str, session: str, failure: Failure) -> None:
    limit = failure.limit if isinstance(failure, CostLimitReached) else None
    try:
        with ledger.write(durable=True):
            ledger.append(GaveUp(model, failure.cause, failure.message, failure.passing, limit), session)
            fail_run(ledger, failure)
    except (StorageError, LeaseLost) as error:
        logger.warning("Left for recovery: {!r}", error)
