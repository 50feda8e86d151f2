"""The durable queue of everything that briefd sends: putting in, and looking at what became of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, exists, func, select

from briefd.audit.events import ReportReady
from briefd.audit.history import read_latest
from briefd.audit.runs import Run
from briefd.config.task import Task
from briefd.core.batches import batches
from briefd.core.clock import now
from briefd.core.secrets import unseal
from briefd.core.text import one_line
from briefd.delivery.channels import digest, label
from briefd.delivery.message import Signal
from briefd.store.database import Database
from briefd.store.tables import outbox


class Purpose(StrEnum):
    REPORT = "report"
    ALERT = "alert"
    PING = "ping"


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    SENDING = "sending"
    SENT = "sent"
    FAILED = "failed"
    UNKNOWN = "unknown"


UNDER_WAY = (DeliveryStatus.PENDING, DeliveryStatus.SENDING)


@dataclass(frozen=True)
class Delivery:
    kind: Purpose
    channel: str
    status: DeliveryStatus
    error: str | None
    attempts: int
    run: str | None
    task: str | None
    queued_at: datetime
    # When its latest attempt ended, and when the next is due.
    tried_at: datetime | None
    next_try: datetime | None
    # Only of a message that goes in several parts, once the first has arrived.
    parts: int | None
    parts_sent: int | None
    # When the owner said that this report need not arrive.
    dismissed_at: datetime | None

    @classmethod
    def of(cls, row: Row[Any]) -> "Delivery":
        status = DeliveryStatus(row.status)
        return cls(
            Purpose(row.kind),
            row.channel,
            status,
            row.error,
            row.attempts,
            row.run,
            row.task,
            queued_at=row.created_at,
            tried_at=row.tried_at,
            next_try=row.not_before if status is DeliveryStatus.PENDING else None,
            parts=row.parts,
            parts_sent=row.parts_sent,
            dismissed_at=row.dismissed_at,
        )


def queue(
    db: Database,
    kind: Purpose,
    channels: Iterable[str],
    title: str,
    body: str,
    *,
    run_id: str | None,
    task_name: str | None,
) -> None:
    row: dict[str, Any] = {"run": run_id, "task": task_name, "kind": kind, "title": title, "body": body}
    row |= {"status": DeliveryStatus.PENDING, "attempts": 0, "created_at": now(), "not_before": now()}
    rows = [
        row | {"channel": label(each), "channel_digest": digest(each)} for each in dict.fromkeys(channels)
    ]
    if rows:
        db.execute(outbox.insert(), rows)


def queue_report(db: Database, run: Run, task: Task, channels: Iterable[str]) -> None:
    """The row holds no copy of the report: the ledger's is read when it is sent."""
    ready = read_latest(db, run.id, ReportReady)
    note = ready.note if ready else ""
    subject = subject_of(db, run.id) or one_line(task.title)
    queue(db, Purpose.REPORT, channels, subject, note, run_id=run.id, task_name=run.task)


def subject_of(db: Database, run_id: str) -> str | None:
    """Exactly, where a row's `title` has what is private masked."""
    ready = read_latest(db, run_id, ReportReady)
    subject: str | None = unseal(ready.subject) if ready else None
    return subject


def queue_ping(db: Database, address: str | None, signal: Signal, run_id: str, task_name: str) -> None:
    same = exists().where(
        outbox.c.run == run_id,
        outbox.c.kind == Purpose.PING,
        outbox.c.title == signal,
        outbox.c.status == DeliveryStatus.PENDING,
    )
    if address and not db.value(select(same)):
        queue(db, Purpose.PING, [address], signal, "", run_id=run_id, task_name=task_name)


def deliveries(db: Database, run_ids: Iterable[str]) -> dict[str, list[Delivery]]:
    """Each run's deliveries, oldest first."""
    found: dict[str, list[Delivery]] = {run_id: [] for run_id in run_ids}
    for batch in batches(found):
        for row in db.rows(select(outbox).where(outbox.c.run.in_(batch)).order_by(outbox.c.id)):
            found[row.run].append(Delivery.of(row))
    return found


def count_deliveries(db: Database) -> dict[tuple[Purpose, DeliveryStatus], int]:
    query = select(outbox.c.kind, outbox.c.status, func.count()).group_by(outbox.c.kind, outbox.c.status)
    return {(Purpose(kind), DeliveryStatus(status)): count for kind, status, count in db.rows(query)}


def runs_being_delivered(db: Database) -> set[str]:
    query = select(outbox.c.run).where(outbox.c.status.in_(UNDER_WAY), outbox.c.run.is_not(None))
    return {row.run for row in db.rows(query)}


def delete_deliveries(db: Database, run_ids: list[str], cutoff: datetime) -> None:
    """Those of these runs, and those of no run that were made before `cutoff` and have ended."""
    db.execute(outbox.delete().where(outbox.c.run.in_(run_ids)))
    has_ended = outbox.c.status.not_in(UNDER_WAY)
    db.execute(outbox.delete().where(outbox.c.run.is_(None), outbox.c.created_at < cutoff, has_ended))
