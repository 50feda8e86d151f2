"""What follows from a send: done, a retry, a marked repeat, or giving up and saying so."""

from datetime import timedelta
from typing import Any

from loguru import logger
from sqlalchemy import Row

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.text import counted
from briefd.delivery.alerts import AlertKind, Subject, clear_alert, raise_alert
from briefd.delivery.arrivals import channels_reached, missing_reports
from briefd.delivery.channels import ping_address
from briefd.delivery.message import Signal, Undelivered
from briefd.delivery.outbox import DeliveryStatus, Purpose, queue_ping
from briefd.store.database import Database
from briefd.store.tables import outbox

_LONGEST_PAUSE = 15 * 60
_LONGEST_ASKED = 60 * 60
_PATIENCE = timedelta(days=1)
# A machine that slept through the day has not tried for a day.
_FEWEST_ATTEMPTS = 5
# How often a message is sent again after an unknown outcome.
_MOST_REPEATS = 2


def settle(
    db: Database, row: Row[Any], fault: Undelivered | None, task: Task | None, settings: Settings
) -> None:
    status = _next_status(row, fault)
    claim = (outbox.c.id == row.id, outbox.c.owner == row.owner, outbox.c.attempts == row.attempts)
    ending = {"status": status, "error": fault and fault.reason, "tried_at": now()}
    ending |= {"owner": None, "heartbeat": None}
    with db.write():
        settled = db.row(outbox.update().where(*claim).values(**ending).returning(outbox))
        if not settled:
            return  # another process took this one for dead, and has settled the row
        if fault is None:
            _note_arrival(db, row, task, settings)
        elif status is DeliveryStatus.PENDING:
            _postpone(db, row, fault.wait)
        elif status is DeliveryStatus.UNKNOWN and row.repeats < _MOST_REPEATS:
            _repeat(db, settled)
        elif row.kind == Purpose.REPORT and row.channel_digest not in channels_reached(db, row.run):
            _give_up_on_report(db, row, fault, task, settings)
    _log(row, status, fault)


def _next_status(row: Row[Any], fault: Undelivered | None) -> DeliveryStatus:
    if fault is None:
        return DeliveryStatus.SENT
    # A ping that arrives twice does no harm, and its row must keep its place in the order.
    if fault.unknown and row.kind != Purpose.PING:
        return DeliveryStatus.UNKNOWN
    exhausted = now() - row.created_at >= _PATIENCE and row.attempts >= _FEWEST_ATTEMPTS
    return DeliveryStatus.FAILED if fault.permanent or exhausted else DeliveryStatus.PENDING


def _postpone(db: Database, row: Row[Any], asked_wait: float) -> None:
    which = outbox.c.id == row.id
    if row.kind == Purpose.ALERT:
        # A task's later alerts wait with this one, so that they arrive in order.
        behind = (
            (outbox.c.task == row.task)
            & (outbox.c.channel_digest == row.channel_digest)
            & (outbox.c.id > row.id)
        )
        which |= behind & (outbox.c.kind == Purpose.ALERT) & (outbox.c.status == DeliveryStatus.PENDING)
    pause = timedelta(
        seconds=max(min(2 ** (row.attempts - 1), _LONGEST_PAUSE), min(asked_wait, _LONGEST_ASKED))
    )
    db.execute(outbox.update().where(which).values(not_before=now() + pause))


def _repeat(db: Database, row: Row[Any]) -> None:
    kept = (
        "run",
        "task",
        "kind",
        "channel",
        "channel_digest",
        "title",
        "body",
        "created_at",
        "parts",
        "parts_sent",
    )
    fresh = {"status": DeliveryStatus.PENDING, "attempts": 0, "repeats": row.repeats + 1, "not_before": now()}
    db.execute(outbox.insert(), {column: getattr(row, column) for column in kept} | fresh)


def _note_arrival(db: Database, row: Row[Any], task: Task | None, settings: Settings) -> None:
    """The alert is about the channels. It ends when they work, though earlier reports may be missing."""
    if row.kind != Purpose.REPORT:
        return
    lost = [each for each in missing_reports(db, lambda name: task, row.task) if each.has_given_up]
    if not all(each.channel_works_again for each in lost):
        return
    runs = {each.delivery.run for each in lost}
    left = f"Still missing: {counted(len(runs), 'report')}. To see which, run: briefd status" if runs else ""
    subject, title = Subject(AlertKind.DELIVERY, row.task), f"{row.task} is being delivered again"
    clear_alert(db, subject, title, task, settings, run_id=row.run, postscript=left)


def _give_up_on_report(
    db: Database, row: Row[Any], fault: Undelivered, task: Task | None, settings: Settings
) -> None:
    title = f"{row.task} was not delivered to {row.channel}"
    advice = f"The report is safe. Once the channel works, run: briefd resend {row.run} --missing"
    body = f"{fault.reason}\n\n{advice}"
    raise_alert(db, Subject(AlertKind.DELIVERY, row.task), title, body, task, settings, run_id=row.run)
    success = (outbox.c.kind == Purpose.PING) & (outbox.c.title == Signal.SUCCESS)
    db.execute(
        outbox.delete().where(outbox.c.run == row.run, outbox.c.status == DeliveryStatus.PENDING, success)
    )
    queue_ping(db, ping_address(task, settings), Signal.FAIL, row.run, row.task)


def _log(row: Row[Any], status: DeliveryStatus, fault: Undelivered | None) -> None:
    log = logger.bind(run=row.run) if row.run else logger
    if fault is None:
        log.log("DEBUG" if row.kind == Purpose.PING else "INFO", "Sent the {} to {}.", row.kind, row.channel)
    else:
        log.warning(
            "The {} to {}: {} (attempt {}). {}", row.kind, row.channel, status, row.attempts, fault.reason
        )
