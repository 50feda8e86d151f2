"""A run's row, and the questions that are asked about runs."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, literal, select

from briefd.core.batches import batches
from briefd.core.clock import now
from briefd.core.outcomes import (
    BAD,
    GOOD,
    OPEN,
    PUBLISHED,
    REAL,
    STANDALONE,
    CallStatus,
    Cause,
    Status,
    Trigger,
)
from briefd.store.cluster_queue import HAS_A_JOB
from briefd.store.database import AnyRow, Database
from briefd.store.indexed_reports import is_indexed
from briefd.store.tables import calls, runs

_BY_ID = select(runs).where(runs.c.id == bindparam("id"))
_OPEN = select(runs).where(runs.c.status.in_(OPEN))
_QUEUED = runs.c.status == Status.QUEUED.value
_HAS_A_REPORT = runs.c.report.is_not(None)
WAITS_FOR_THE_INDEX = _HAS_A_REPORT & runs.c.trigger.in_(REAL) & ~is_indexed(runs.c.id)
_NEXT_RETRY = select(func.min(runs.c.not_before)).where(_QUEUED)

_OTHER = runs.alias("other")
_IS_DUE = runs.c.not_before.is_(None) | (runs.c.not_before <= bindparam("now"))
_IS_HELD = select(_OTHER.c.id).where(_OTHER.c.held_task == runs.c.task).exists()
_STARTABLE = select(runs).where(_QUEUED, _IS_DUE, ~_IS_HELD).order_by(runs.c.number).limit(bindparam("most"))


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
        number, run_id, task, trigger, status, cause, *others = _FIELDS_IN_A_ROW(row)
        return cls(number, run_id, task, Trigger(trigger), Status(status), cause and Cause(cause), *others)

    @property
    def slot(self) -> datetime:
        return self.scheduled_for or self.created_at

    @property
    def is_real(self) -> bool:
        return self.trigger in REAL

    @property
    def is_standalone(self) -> bool:
        return self.trigger in STANDALONE

    @property
    def label(self) -> str:
        """Its task, and what kind of run it is unless that is a real one."""
        return self.task if self.is_real or self.is_standalone else f"{self.task} ({self.trigger})"

    @property
    def has_headlines_only(self) -> bool:
        return self.status is Status.DEGRADED and self.cause is not None

    @property
    def waits_for_retry(self) -> bool:
        return self.status is Status.QUEUED and self.cause is not None


_FIELDS_IN_A_ROW = itemgetter(*(runs.c.keys().index(field.name) for field in fields(Run)))


def get_run(db: Database, run_id: str) -> Run:
    return Run.of(db.rows(_BY_ID, {"id": run_id})[0])


def runs_by_id(db: Database, run_ids: Collection[str]) -> dict[str, Run]:
    """Those that have not been pruned."""
    return {run.id: run for batch in batches(run_ids) for run in _newest(db, runs.c.id.in_(batch))}


def runs_with_prefix(db: Database, prefix: str, limit: int) -> list[Run]:
    # Ids are hexadecimal, so this range is the prefix, in a form that uses the index.
    return _newest(db, runs.c.id >= prefix, runs.c.id < prefix + "g", limit=limit) if prefix.isalnum() else []


def find_runs(
    db: Database,
    task: str | None = None,
    statuses: Collection[Status] = (),
    *,
    real: bool = False,
    since: datetime | None = None,
    before: int | None = None,
    limit: int,
) -> list[Run]:
    """Newest first. `since` goes by when a run was made, and `before` by its number."""
    return _newest(db, *_matching(task, statuses, real, since, before), limit=limit)


def last_run(db: Database, task: str, *statuses: Status, before: Run | None = None) -> Run | None:
    """The task's latest real run, among those with one of `statuses` if any are given."""
    if before:
        return next(iter(find_runs(db, task, statuses, real=True, before=before.number, limit=1)), None)
    return next(iter(latest_runs(db, task, 1, *statuses)), None)


def latest_runs(db: Database, task: str, limit: int, *statuses: Status) -> list[Run]:
    """Real ones, newest first."""
    return [Run.of(row) for row in db.rows(_latest(statuses), {"task": task, "most": limit})]


def written_runs(db: Database, task: str, limit: int, before: Run | None = None) -> list[Run]:
    """The task's latest runs whose report a model wrote."""
    published = _matching(task, PUBLISHED, real=True, before=before.number if before else None)
    return _newest(db, *published, runs.c.cause.is_(None), limit=limit)


def published_runs(
    db: Database,
    task: str | None,
    status: Status | None,
    due_before: datetime | None,
    before: int | None,
    limit: int,
) -> list[Run]:
    """The real runs that have a report, newest first. `before` is a run's number."""
    conditions = _matching(task, [status] if status else [], real=True, before=before)
    if due_before:
        conditions.append(func.coalesce(runs.c.scheduled_for, runs.c.created_at) < due_before)
    return _newest(db, _HAS_A_REPORT, *conditions, limit=limit)


def runs_of_period(db: Database, task: str, start: datetime) -> list[Run]:
    """The task's real runs that ended after `start`, or have not ended. Oldest first."""
    is_in_period = runs.c.finished_at.is_(None) | (runs.c.finished_at >= start)
    return _newest(db, *_matching(task, (), real=True), is_in_period)[::-1]


def next_published_run(db: Database, run: Run) -> Run | None:
    later = select(runs).where(_HAS_A_REPORT, *_matching(run.task, (), real=True), runs.c.number > run.number)
    row = db.row(later.order_by(runs.c.number).limit(1))
    return Run.of(row) if row else None


def unindexed_runs(db: Database, since: datetime | None) -> list[str]:
    """The ids of the runs whose published report search lacks, newest first."""
    query = select(runs.c.number, runs.c.id).where(WAITS_FOR_THE_INDEX, *_matching(None, (), False, since))
    # Sorted here, or SQLite would go through every run and not by the time.
    return [run_id for _, run_id in sorted(map(tuple, db.rows(query)), reverse=True)]


def run_that_published(db: Database, task: str, path: str) -> Run | None:
    return next(iter(_newest(db, runs.c.task == task, runs.c.report == path, limit=1)), None)


def has_failed_alike(db: Database, run: Run, since: datetime) -> bool:
    """Whether another run of its task has ended with its cause since then."""
    alike = (runs.c.task == run.task, runs.c.id != run.id, runs.c.cause == run.cause)
    return bool(_newest(db, *alike, runs.c.finished_at >= since, limit=1))


def has_failed_with(db: Database, task: str, causes: Collection[Cause], since: datetime) -> bool:
    with_cause = runs.c.cause.in_([cause.value for cause in causes])
    return bool(
        _newest(db, *_matching(task, (), real=True), with_cause, runs.c.finished_at >= since, limit=1)
    )


def still_degraded(db: Database) -> list[Run]:
    """The degraded runs whose task has had no good run since."""
    is_good = _unindexed(_OTHER.c.status).in_(GOOD) & _OTHER.c.trigger.in_(REAL)
    made_good = exists().where(_OTHER.c.task == runs.c.task, _OTHER.c.number > runs.c.number, is_good)
    return _newest(db, *_matching(None, [Status.DEGRADED], real=True), ~made_good)


def last_troubled_run(db: Database) -> Run | None:
    """The latest run of a task, trials included, that ended badly or had a call refused."""
    refused = select(calls.c.run).where(calls.c.status == CallStatus.REFUSED).order_by(calls.c.id.desc())
    conditions = [runs.c.status == status for status in (*BAD, Status.DEGRADED)]
    conditions.append(runs.c.id == refused.limit(1).scalar_subquery())
    # One query a condition, so that each can use its index.
    of_a_task = runs.c.trigger.not_in(STANDALONE)
    found = [run for condition in conditions for run in _newest(db, condition, of_a_task, limit=1)]
    return max(found, key=lambda run: run.number, default=None)


def open_runs(db: Database) -> list[Run]:
    """The runs that have not ended, oldest first."""
    found = [Run.of(row) for row in db.rows(_OPEN)]
    return sorted(found, key=lambda run: run.number)


def busy_tasks(under_way: list[Run], *, is_served: bool) -> set[str]:
    """The one rule for overlap: the tasks that must not get another real run now.

    A queued run counts only while a daemon is there to start it, and not while it waits for its retry.
    """
    return {
        run.task
        for run in under_way
        if run.is_real and (run.status is Status.RUNNING or (is_served and not run.waits_for_retry))
    }


def startable(db: Database, limit: int, *, only: str | None = None, without_job: bool = False) -> list[Run]:
    """Queued runs whose time has come and whose task is free, oldest first."""
    query = _STARTABLE.where(runs.c.id == only) if only else _STARTABLE
    query = query.where(~HAS_A_JOB) if without_job else query
    return [Run.of(row) for row in db.rows(query, {"now": now(), "most": limit})]


def next_retry(db: Database) -> datetime | None:
    moment: datetime | None = db.value(_NEXT_RETRY)
    return moment


@cache
def _latest(statuses: tuple[Status, ...]) -> Select[*tuple[Any, ...]]:
    """Built once, with lists that need no expanding, since `check` and the overview ask about every task."""
    query = select(runs).where(
        runs.c.task == bindparam("task"), runs.c.trigger.in_([literal(each.value) for each in REAL])
    )
    if statuses:
        query = query.where(_unindexed(runs.c.status).in_([literal(status.value) for status in statuses]))
    return query.order_by(runs.c.number.desc()).limit(bindparam("most"))


def _matching(
    task: str | None,
    statuses: Collection[Status],
    real: bool,
    since: datetime | None = None,
    before: int | None = None,
) -> list[ColumnElement[bool]]:
    conditions = []
    if task is not None:
        conditions.append(runs.c.task == task)
    if statuses:
        index_helps = len(statuses) == 1 and not task
        conditions.append((runs.c.status if index_helps else _unindexed(runs.c.status)).in_(statuses))
    if real:
        conditions.append(runs.c.trigger.in_(REAL))
    if since:
        conditions.append(runs.c.created_at >= since)
    if before:
        conditions.append(runs.c.number < before)
    return conditions


def _unindexed(status: ColumnElement[str]) -> ColumnElement[str]:
    """Keeps SQLite off the status index, which would have it read and sort every task's runs."""
    return status + ""


def _newest(db: Database, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Run]:
    query = select(runs).where(*conditions).order_by(runs.c.number.desc()).limit(limit)
    return [Run.of(row) for row in db.rows(query)]
