"""How many runs and calls are on record, for the dashboard and the metrics."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from briefd.core.outcomes import BAD, OPEN, REAL, CallStatus, Cause, Status
from briefd.store.database import Database
from briefd.store.tables import calls, runs

_IS_REAL = runs.c.trigger.in_(REAL)


@dataclass(frozen=True)
class RunCount:
    task: str
    status: Status
    count: int
    last_end: datetime | None


def count_open(db: Database) -> int:
    """Trials included, unlike in the other counts of runs."""
    return int(db.value(select(func.count()).where(runs.c.status.in_(OPEN))))


def count_runs(db: Database) -> list[RunCount]:
    query = select(runs.c.task, runs.c.status, func.count(), func.max(runs.c.finished_at)).where(_IS_REAL)
    groups = db.rows(query.group_by(runs.c.task, runs.c.status))
    return [RunCount(task, Status(status), count, last_end) for task, status, count, last_end in groups]


def count_failures(db: Database) -> dict[Cause, int]:
    query = select(runs.c.cause, func.count()).where(
        _IS_REAL, runs.c.status.in_(BAD), runs.c.cause.is_not(None)
    )
    return {Cause(cause): count for cause, count in db.rows(query.group_by(runs.c.cause))}


def count_calls(db: Database) -> dict[CallStatus, int]:
    query = select(calls.c.status, func.count()).group_by(calls.c.status)
    return {CallStatus(status): count for status, count in db.rows(query)}
