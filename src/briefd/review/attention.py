"""Which run `briefd why` explains when it is given none."""

from sqlalchemy import ColumnElement, exists, select

from briefd.audit.runs import Run, find_runs
from briefd.core.outcomes import BAD, GOOD, REAL, CallStatus, Status
from briefd.delivery.outbox import DeliveryStatus, Purpose, given_up
from briefd.store.database import Database
from briefd.store.tables import calls, outbox, runs


def needing_attention(db: Database) -> Run | None:
    """The latest run whose trouble still stands. Failing that, the latest that had any."""
    troubles = [runs.c.status == status for status in (*BAD, Status.DEGRADED)]
    troubles.append((runs.c.status == Status.QUEUED) & runs.c.cause.is_not(None))
    standing = [trouble & runs.c.trigger.in_(REAL) & ~_made_good() for trouble in troubles]
    refused = select(calls.c.run).where(calls.c.status == CallStatus.REFUSED).order_by(calls.c.id.desc())
    return _newest(db, *standing, runs.c.id.in_(_undelivered(db))) or _newest(
        db, *troubles, runs.c.id == refused.limit(1).scalar_subquery()
    )


def _newest(db: Database, *conditions: ColumnElement[bool]) -> Run | None:
    """One query a condition, so that each can use its index."""
    found = [run for condition in conditions for run in find_runs(db, condition, limit=1)]
    return max(found, key=lambda run: run.number, default=None)


def _made_good() -> ColumnElement[bool]:
    later = runs.alias()
    # The concatenation keeps SQLite off the status index, which would have it read every task's runs.
    is_good = (later.c.status + "").in_(GOOD) & later.c.trigger.in_(REAL)
    return exists().where(later.c.task == runs.c.task, later.c.number > runs.c.number, is_good)


def _undelivered(db: Database) -> list[str]:
    waiting = select(outbox.c.run).where(
        outbox.c.status == DeliveryStatus.PENDING,
        outbox.c.kind == Purpose.REPORT,
        outbox.c.error.is_not(None),
    )
    latest = [db.value(waiting.order_by(outbox.c.id.desc()).limit(1))]
    return [run for run in (*latest, *(delivery.run for delivery in given_up(db)[-1:])) if run]
