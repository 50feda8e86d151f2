"""The append-only record of a run. Resuming, `why` and replay all read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from loguru import logger
from sqlalchemy import bindparam, select

from briefd.audit.lease import this_process
from briefd.core.clock import now
from briefd.core.secrets import mask, unseal
from briefd.store.database import Database
from briefd.store.tables import events, runs

_APPEND = events.insert()
_UPDATE = runs.update().where(runs.c.id == bindparam("of_run"), runs.c.owner == bindparam("of_owner"))


class Kind(StrEnum):
    ATTEMPT = "attempt"  # an attempt began, with the fingerprint of its files
    RESUMED = "resumed"  # its process died or was stopped
    GATHERED = "gathered"  # the items and the coverage of the sources
    SESSION = "session"  # a model was put to work
    ITEM = "item"  # the answer to `each` for one item
    PROMPT = "prompt"  # a conversation began
    COMPACTED = "compacted"  # its older turns were shortened
    REQUEST = "request"  # a request went out, with its budget
    ERROR = "error"  # the provider would not answer it
    REPLY = "reply"  # the reply, with the verdict on each call
    RESULT = "result"  # what a call came to
    CHECK = "check"  # the report failed its checks and went back
    WARNING = "warning"
    GAVE_UP = "gave_up"  # a session ended without a report
    REPORT = "report"  # the report is ready, with the outcome to commit
    FAILED = "failed"  # an attempt ended without a report


@dataclass(frozen=True)
class Event:
    kind: Kind
    data: dict[str, Any]
    session: str | None
    at: datetime


class LeaseLost(Exception):
    """Another process has taken over the run, so this one must do nothing more for it."""


class Ledger:
    """Writes for one run that this process holds."""

    def __init__(self, db: Database, run_id: str) -> None:
        self.db = db
        self.run_id = run_id
        self.owner = this_process(db)

    @contextmanager
    def write(self, *, durable: bool = False) -> Iterator[None]:
        """A transaction that only the run's owner gets through."""
        with self.db.write(durable=durable):
            # A file lock cannot be lost by a living process, but a heartbeat can.
            if self.db.shared:
                self.beat()
            yield

    def beat(self) -> None:
        self.update(heartbeat=now())

    def update(self, **values: Any) -> None:
        if not self.db.execute(_UPDATE, {"of_run": self.run_id, "of_owner": self.owner, **values}).rowcount:
            raise LeaseLost(self.run_id)

    def append(self, kind: Kind, data: dict[str, Any], session: str | None = None) -> Event:
        with self.write():
            return append_event(self.db, self.run_id, kind, data, session)

    def warn(self, code: str, message: str, session: str | None = None) -> Event:
        with self.write():
            return append_warning(self.db, self.run_id, code, message, session)


def append_event(
    db: Database, run_id: str, kind: Kind, data: dict[str, Any], session: str | None = None
) -> Event:
    event = Event(kind, data, session, now())
    db.execute(_APPEND, {"run": run_id, "session": session, "at": event.at, "kind": kind.value, "data": data})
    return event


def append_warning(db: Database, run_id: str, code: str, message: str, session: str | None = None) -> Event:
    logger.warning("{}: {}", code, message)
    return append_event(db, run_id, Kind.WARNING, {"code": code, "message": mask(message)}, session)


def read_events(db: Database, run_id: str, *kinds: Kind, exact: bool = False) -> list[Event]:
    """A run's events in order. Only `exact` ones have their secrets back, so never show those."""
    query = select(events).where(events.c.run == run_id).order_by(events.c.id)
    if kinds:
        query = query.where(events.c.kind.in_([kind.value for kind in kinds]))
    return [
        Event(Kind(row.kind), unseal(row.data) if exact else row.data, row.session, row.at)
        for row in db.rows(query)
    ]


def latest(history: list[Event], kind: Kind) -> Event | None:
    return next((event for event in reversed(history) if event.kind is kind), None)


def since_latest(history: list[Event], kind: Kind) -> list[Event]:
    """The events from the last one of `kind` on; none if there is no such event."""
    starts = [position for position, event in enumerate(history) if event.kind is kind]
    return history[starts[-1] :] if starts else []
