"""Which rows of the outbox may go now, and taking one so that no other process sends it too."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, exists, func, select, true

from briefd.core.clock import now
from briefd.delivery.message import Signal
from briefd.delivery.outbox import DeliveryStatus, Purpose
from briefd.store.database import Database
from briefd.store.lease import is_alive, this_process
from briefd.store.tables import outbox

_other = outbox.alias()
_PENDING = outbox.c.status == DeliveryStatus.PENDING
_SENDING = outbox.c.status == DeliveryStatus.SENDING
_REPORT_IS_ON_ITS_WAY = exists().where(
    _other.c.run == outbox.c.run,
    _other.c.kind == Purpose.REPORT,
    # The concatenation keeps SQLite on the run's index, off the status one.
    (_other.c.status + "").in_([DeliveryStatus.PENDING, DeliveryStatus.SENDING]),
)
_PING_IS_IN_FLIGHT = exists().where(
    _other.c.task == outbox.c.task, _other.c.kind == Purpose.PING, _other.c.status == DeliveryStatus.SENDING
)
_HELD = (outbox.c.kind == Purpose.PING) & (
    _PING_IS_IN_FLIGHT | ((outbox.c.title == Signal.SUCCESS) & _REPORT_IS_ON_ITS_WAY)
)
# An idle daemon asks these every few seconds, so they are built once.
_SOONEST = (
    select(outbox.c.channel_digest, func.min(outbox.c.not_before).label("due"))
    .where(_PENDING, ~_HELD)
    .group_by(outbox.c.channel_digest)
)
_IN_FLIGHT = select(outbox.c.id).where(_SENDING).limit(1)
_SENT_BY_OTHERS = select(outbox).where(_SENDING, outbox.c.owner != bindparam("me"))


def due_times(db: Database, run_id: str | None) -> dict[str, datetime]:
    """When each channel, by its digest, next has something to send. `run_id` narrows that to one run."""
    soonest = _SOONEST.where(_of(run_id)) if run_id else _SOONEST
    return {row.channel_digest: row.due for row in db.rows(soonest)}


def claim_next(db: Database, digest: str, run_id: str | None) -> Row[Any] | None:
    ready = (_PENDING, outbox.c.channel_digest == digest, outbox.c.not_before <= now(), ~_HELD, _of(run_id))
    with db.write():
        db.take_turns(f"channel {digest}")
        oldest = db.value(select(outbox.c.id).where(*ready).order_by(outbox.c.id).limit(1))
        if oldest is None:
            return None
        lease = {"owner": this_process(db), "heartbeat": now(), "attempts": outbox.c.attempts + 1}
        take = outbox.update().where(outbox.c.id == oldest, _PENDING)
        row = db.row(take.values(status=DeliveryStatus.SENDING, **lease).returning(outbox))
        if row and row.kind == Purpose.PING and row.title != Signal.START:
            _drop_earlier_pings(db, row)
        return row


def note_parts(db: Database, row: Row[Any], sent: int, parts: int) -> None:
    db.execute(outbox.update().where(outbox.c.id == row.id).values(parts=parts, parts_sent=sent))


def in_flight(db: Database, run_id: str | None) -> bool:
    return db.row(_IN_FLIGHT.where(_of(run_id)) if run_id else _IN_FLIGHT) is not None


def keep_claims(db: Database) -> None:
    if db.shared:
        db.execute(
            outbox.update().where(_SENDING, outbox.c.owner == this_process(db)).values(heartbeat=now())
        )


def abandoned(db: Database) -> list[Row[Any]]:
    """The sends whose process died."""
    sending = db.rows(_SENT_BY_OTHERS, {"me": this_process(db)})
    return [row for row in sending if not is_alive(db, row.owner, row.heartbeat)]


def _drop_earlier_pings(db: Database, final: Row[Any]) -> None:
    """A monitor believes the last ping that it got, so a stale one must never follow."""
    earlier = outbox.update().where(
        _PENDING, outbox.c.kind == Purpose.PING, outbox.c.task == final.task, outbox.c.id < final.id
    )
    db.execute(earlier.values(status=DeliveryStatus.FAILED, error="A later ping took its place."))


def _of(run_id: str | None) -> ColumnElement[bool]:
    return outbox.c.run == run_id if run_id else true()


def has_message(db: Database, digest: str) -> bool:
    """Whether anything but pings waits for this channel."""
    waiting = (
        outbox.c.channel_digest == digest,
        outbox.c.status == DeliveryStatus.PENDING,
        outbox.c.kind != Purpose.PING,
    )
    return db.row(select(outbox.c.id).where(*waiting).limit(1)) is not None
