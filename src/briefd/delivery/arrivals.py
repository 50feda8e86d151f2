"""Which reports have not reached which channels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, exists, func, select

from briefd.config.task import Task
from briefd.core.clock import now
from briefd.delivery.channels import digest
from briefd.delivery.outbox import UNDER_WAY, Delivery, DeliveryStatus, Purpose
from briefd.store.database import Database
from briefd.store.tables import outbox, runs

_GIVEN_UP = (DeliveryStatus.FAILED, DeliveryStatus.UNKNOWN)

_other = outbox.alias()
_SAME_SEND = (
    (_other.c.run == outbox.c.run)
    & (_other.c.kind == Purpose.REPORT)
    & (_other.c.channel_digest == outbox.c.channel_digest)
)
_MISSING = (
    select(outbox, exists().where(_SAME_SEND, _other.c.id < outbox.c.id).label("follows_another"))
    .where(
        outbox.c.status.in_([*UNDER_WAY, *_GIVEN_UP]),
        outbox.c.kind == Purpose.REPORT,
        outbox.c.dismissed_at.is_(None),
        # Here and below, the concatenation keeps SQLite on the run's index, off the status one.
        ~exists().where(
            _SAME_SEND, (_other.c.id > outbox.c.id) | (_other.c.status + "" == DeliveryStatus.SENT)
        ),
    )
    .order_by(outbox.c.id)
)


@dataclass(frozen=True)
class Missing:
    """A report that has not reached a channel."""

    # The latest send of it there.
    delivery: Delivery
    has_failed_before: bool
    # Whether anything of the task has arrived there since that send was queued.
    channel_works_again: bool

    @property
    def has_given_up(self) -> bool:
        return self.delivery.status in _GIVEN_UP


def missing_reports(
    db: Database, find_task: Callable[[str], Task | None], task_name: str | None = None
) -> list[Missing]:
    """Each task's oldest first. `find_task` gives None for a task whose channels are not known here."""
    by_task: dict[str, list[Row[Any]]] = {}
    for row in db.rows(_MISSING.where(outbox.c.task == task_name) if task_name else _MISSING):
        by_task.setdefault(row.task, []).append(row)
    return [each for name, rows in by_task.items() for each in _still_wanted(db, rows, find_task(name))]


def channels_reached(db: Database, run_id: str) -> set[str]:
    """By their digests."""
    arrived = (outbox.c.kind == Purpose.REPORT) & (outbox.c.status + "" == DeliveryStatus.SENT)
    return {row.channel_digest for row in db.rows(select(outbox).where(outbox.c.run == run_id, arrived))}


def dismiss(db: Database, run_ids: Iterable[str]) -> None:
    """Stop counting the sends of these runs' reports that were given up."""
    given_up = (outbox.c.kind == Purpose.REPORT) & (outbox.c.status + "").in_(_GIVEN_UP)
    for run_id in run_ids:
        db.execute(outbox.update().where(outbox.c.run == run_id, given_up).values(dismissed_at=now()))


def _still_wanted(db: Database, rows: list[Row[Any]], task: Task | None) -> Iterator[Missing]:
    present = set(map(digest, task.notify)) if task else None
    latest = _latest_arrivals(db, rows[0].task)
    for row in rows:
        # A channel that was removed is missed only while the reader has nothing in its place.
        is_removed = present is not None and row.channel_digest not in present
        if is_removed and (not present or _has_arrived_from(db, row.task, row.run)):
            continue
        has_failed = bool(row.error or row.follows_another)
        yield Missing(Delivery.of(row), has_failed, latest.get(row.channel_digest, 0) > row.id)


def _has_arrived_from(db: Database, task_name: str, run_id: str) -> bool:
    """Whether any channel has that run's report, or a later run's."""
    number = select(runs.c.number).where(runs.c.id == run_id).correlate(None).scalar_subquery()
    since = select(runs.c.id).where(runs.c.task == task_name, runs.c.number >= number)
    arrived = (outbox.c.kind == Purpose.REPORT) & (outbox.c.status + "" == DeliveryStatus.SENT)
    return bool(db.value(select(exists().where(outbox.c.run.in_(since), arrived))))


def _latest_arrivals(db: Database, task_name: str) -> dict[str, int]:
    """For each channel's digest, the id of the task's last send that arrived there."""
    query = select(outbox.c.channel_digest, func.max(outbox.c.id).label("id")).where(
        outbox.c.task == task_name, outbox.c.status == DeliveryStatus.SENT, outbox.c.kind == Purpose.REPORT
    )
    return {row.channel_digest: row.id for row in db.rows(query.group_by(outbox.c.channel_digest))}
