"""The durable queue of everything that briefd sends: putting in, and looking at what became of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, exists, func, select

from briefd.audit.events import ReportReady
from briefd.audit.history import read_latest
from briefd.audit.reports import kept_report
from briefd.audit.runs import Run
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.outcomes import PUBLISHED
from briefd.core.text import one_line
from briefd.delivery.channels import digest, label
from briefd.delivery.message import Signal
from briefd.store.database import Database
from briefd.store.tables import outbox

# How often a message is sent again after an unknown outcome.
MOST_REPEATS = 2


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

    @classmethod
    def of(cls, row: Row[Any]) -> "Delivery":
        status = DeliveryStatus(row.status)
        return cls(Purpose(row.kind), row.channel, status, row.error, row.attempts, row.run, row.task)


def queue(
    db: Database,
    kind: Purpose,
    channels: Iterable[str],
    title: str,
    body: str,
    *,
    run_id: str | None,
    task_name: str | None,
) -> int:
    row: dict[str, Any] = {"run": run_id, "task": task_name, "kind": kind, "title": title, "body": body}
    row |= {"status": DeliveryStatus.PENDING, "attempts": 0, "created_at": now(), "not_before": now()}
    rows = [
        row | {"channel": label(each), "channel_digest": digest(each)} for each in dict.fromkeys(channels)
    ]
    if rows:
        db.execute(outbox.insert(), rows)
    return len(rows)


def queue_report(db: Database, run: Run, task: Task) -> int:
    """The row holds no copy of the report: the ledger's is read when it is sent."""
    ready = read_latest(db, run.id, ReportReady)
    note = ready.note if ready else ""
    return queue(
        db, Purpose.REPORT, task.notify, one_line(task.title), note, run_id=run.id, task_name=run.task
    )


def queue_ping(db: Database, address: str | None, signal: Signal, run_id: str, task_name: str) -> None:
    same = exists().where(
        outbox.c.run == run_id,
        outbox.c.kind == Purpose.PING,
        outbox.c.title == signal,
        outbox.c.status == DeliveryStatus.PENDING,
    )
    if address and not db.value(select(same)):
        queue(db, Purpose.PING, [address], signal, "", run_id=run_id, task_name=task_name)


def resend(db: Database, run: Run, task: Task) -> int:
    """Queue a run's report for the task's present channels, and say to how many."""
    if not (run.is_real and run.status in PUBLISHED and kept_report(db, run.id)):
        raise ConfigError(f"Run {run.id} published no report. `briefd runs {run.task}` shows which did.")
    if not task.notify:
        raise ConfigError(f'{db.home.task_file(task.name)} has no channel. Add notify = ["${{NOTIFY_URL}}"].')
    # A copy that is still waiting would arrive on top of the new one.
    waiting = (outbox.c.kind == Purpose.REPORT) & (outbox.c.status == DeliveryStatus.PENDING)
    with db.write(durable=True):
        db.execute(outbox.delete().where(outbox.c.run == run.id, waiting))
        return queue_report(db, run, task)


def deliveries(db: Database, run_ids: Iterable[str]) -> dict[str, list[Delivery]]:
    """Each run's deliveries, oldest first."""
    found: dict[str, list[Delivery]] = {run_id: [] for run_id in run_ids}
    wanted = list(found)
    for start in range(0, len(wanted), 500):
        batch = select(outbox).where(outbox.c.run.in_(wanted[start : start + 500])).order_by(outbox.c.id)
        for row in db.rows(batch):
            found[row.run].append(Delivery.of(row))
    return found


def still_failing(db: Database) -> list[Delivery]:
    """The reports that have failed to get through, and are being tried again."""
    query = select(outbox).where(
        outbox.c.status.in_(UNDER_WAY), outbox.c.kind == Purpose.REPORT, outbox.c.error.is_not(None)
    )
    return [Delivery.of(row) for row in db.rows(query.order_by(outbox.c.id))]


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


def given_up(db: Database, task_name: str | None = None) -> list[Delivery]:
    """The reports that never got through to a channel, and have not been made good since."""
    query = select(outbox).where(
        outbox.c.kind == Purpose.REPORT,
        outbox.c.status.in_([DeliveryStatus.FAILED, DeliveryStatus.UNKNOWN]),
        (outbox.c.status == DeliveryStatus.FAILED) | (outbox.c.repeats == MOST_REPEATS),
    )
    if task_name:
        query = query.where(outbox.c.task == task_name)
    lost = db.rows(query.order_by(outbox.c.id))
    made_good = {
        pair: _made_good_up_to(db, *pair) for pair in {(row.task, row.channel_digest) for row in lost}
    }
    return [Delivery.of(row) for row in lost if row.id > made_good[row.task, row.channel_digest]]


def _made_good_up_to(db: Database, task_name: str, channel_digest: str) -> int:
    """The id of the task's last report that arrived on this channel, or elsewhere once it was dropped."""
    of_task = (outbox.c.task == task_name, outbox.c.kind == Purpose.REPORT)
    here = outbox.c.channel_digest == channel_digest
    last_used = db.value(select(func.max(outbox.c.created_at)).where(*of_task, here))
    arrived = select(func.max(outbox.c.id)).where(*of_task, outbox.c.status == DeliveryStatus.SENT)
    return int(db.value(arrived.where(here | (outbox.c.created_at > last_used))) or 0)
