"""A run's row: made, taken by a process, and let go."""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.exc import IntegrityError

from briefd.audit.lease import this_process
from briefd.core.clock import now
from briefd.core.outcomes import OPEN, REAL, Cause, Status, Trigger
from briefd.store.database import AnyRow, Database
from briefd.store.tables import runs

# The values of a run that no process holds.
RELEASED = {"owner": None, "heartbeat": None, "holds": None}
_BY_ID = select(runs).where(runs.c.id == bindparam("id"))
_OPEN = select(runs).where(runs.c.status.in_(OPEN))


@dataclass(frozen=True)
class Run:
    number: int
    id: str
    task: str
    trigger: Trigger
    status: Status
    cause: Cause | None
    message: str | None
    scheduled_for: datetime | None
    slots: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    model: str | None
    report: str | None
    attempt: int
    not_before: datetime | None
    resume_until: datetime | None
    owner: str | None
    heartbeat: datetime | None

    @classmethod
    def of(cls, row: AnyRow) -> "Run":
        values = {field.name: getattr(row, field.name) for field in fields(cls)}
        typed: dict[str, Any] = {
            "trigger": Trigger(row.trigger),
            "status": Status(row.status),
            "cause": row.cause and Cause(row.cause),
        }
        return cls(**(values | typed))

    @property
    def slot(self) -> datetime:
        return self.scheduled_for or self.created_at

    @property
    def is_real(self) -> bool:
        return self.trigger in REAL


def create_run(db: Database, task: str, trigger: Trigger, **values: Any) -> Run | None:
    """A new run, queued unless `values` say otherwise. None if its slot already has a record."""
    row: dict[str, Any] = {
        "id": secrets.token_hex(6),
        "task": task,
        "trigger": trigger,
        "status": Status.QUEUED,
    }
    row |= {"slots": 1, "attempt": 1, "created_at": now(), **values}
    made = db.row(db.insert_new(runs).returning(runs), row)
    return Run.of(made) if made else None


def take_run(db: Database, run: Run) -> Run | None:
    """Start work on a queued run. None if another process has it, or has another run of its task."""
    lease = {"owner": this_process(db), "heartbeat": now(), "holds": run.task if run.is_real else None}
    start = {"status": Status.RUNNING, "started_at": run.started_at or now(), "not_before": None}
    change = runs.update().where(
        runs.c.id == run.id, runs.c.status == Status.QUEUED, runs.c.attempt == run.attempt
    )
    try:
        taken = db.row(change.values(**lease, **start, cause=None, message=None).returning(runs))
    except IntegrityError:
        return None
    return Run.of(taken) if taken else None


def find_runs(db: Database, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Run]:
    """Runs, newest first."""
    query = select(runs).where(*conditions).order_by(runs.c.number.desc()).limit(limit)
    return [Run.of(row) for row in db.rows(query)]


def get_run(db: Database, run_id: str) -> Run:
    return Run.of(db.rows(_BY_ID, {"id": run_id})[0])


def open_runs(db: Database) -> list[Run]:
    """The runs that have not ended, oldest first."""
    found = [Run.of(row) for row in db.rows(_OPEN)]
    return sorted(found, key=lambda run: run.number)


def busy_tasks(db: Database) -> set[str]:
    """The tasks that a new run would overlap. A run that only waits for its retry holds nothing up."""
    return {run.task for run in open_runs(db) if run.is_real and not run.not_before}


def last_run(db: Database, task: str, *statuses: Status, before: Run | None = None) -> Run | None:
    """The task's latest real run, among those with one of `statuses` if any are given."""
    conditions = [runs.c.task == task, runs.c.trigger.in_(REAL)]
    if statuses:
        # The concatenation keeps SQLite off the status index, which would have it read every task's runs.
        conditions.append((runs.c.status + "").in_(statuses))
    if before:
        conditions.append(runs.c.number < before.number)
    return next(iter(find_runs(db, *conditions, limit=1)), None)
