"""The append-only record of a run, as the process that holds the run writes it and goes on from it."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from loguru import logger
from sqlalchemy import bindparam

from briefd.audit.events import AttemptBegan, Event, EventKind, P, Payload, Warned, latest, latest_attempt
from briefd.audit.history import read_events
from briefd.audit.runs import Run
from briefd.core.clock import now
from briefd.core.secrets import mask
from briefd.core.threads import in_thread
from briefd.store.columns import Encoded
from briefd.store.database import Database
from briefd.store.lease import this_process
from briefd.store.tables import events, runs

T = TypeVar("T")

_APPEND = events.insert()
_UPDATE = runs.update().where(runs.c.id == bindparam("of_run"), runs.c.owner == bindparam("of_owner"))


class LeaseLost(Exception):
    """Another process has taken over the run, so this one must do nothing more for it."""


class Ledger:
    def __init__(self, db: Database, run: Run) -> None:
        self.db = db
        self.run = run
        self.owner = this_process(db)

    @cached_property
    def history(self) -> list[Event]:
        """The run's events from before this process took it."""
        return read_events(self.db, self.run.id, exact=True)

    @cached_property
    def progress(self) -> list[Event]:
        """Those that still count: what the run was given, as a replay is, and this attempt's, if it is resumed."""
        given = list(takewhile(lambda event: not isinstance(event.payload, AttemptBegan), self.history))
        began = latest(self.history, AttemptBegan)
        is_resumed = began and began.number == self.run.attempt
        return given + latest_attempt(self.history) if is_resumed else given

    def recorded(self, kind: type[P], session: str | None = None, key: str | None = None) -> P | None:
        found = self._by_subject.get((kind, session, key))
        return found if isinstance(found, kind) else None

    async def once(
        self,
        kind: type[P],
        work: Callable[[], Awaitable[T]],
        record: Callable[[T], P],
        *,
        session: str | None = None,
        key: str | None = None,
        durable: bool = False,
    ) -> P:
        """The recorded result, or else that of `work`, recorded.

        `record` turns the result into its event. What else it writes is committed together with that.
        """
        if payload := self.recorded(kind, session, key):
            return payload
        result = await work()
        with self.write(durable=durable):
            payload = record(result)
            self.append(payload, session)
        return payload

    async def once_at_length(
        self, kind: type[P], work: Callable[[], Awaitable[P]], along: Callable[[P], None] = lambda _: None
    ) -> P:
        """As `once`, for an event that may hold thousands of items. `along` writes what goes with it."""
        if payload := self.recorded(kind):
            return payload
        payload = await work()
        encoded = await in_thread(Encoded.of, payload)
        with self.write():
            along(payload)
            _append(self.db, self.run.id, None, kind.kind, encoded)
        return payload

    @contextmanager
    def write(self, *, durable: bool = False) -> Iterator[None]:
        """A transaction that only the run's owner gets through."""
        with self.db.write(durable=durable):
            # A file lock cannot be lost by a living process, but a heartbeat can.
            if self.db.shared:
                self.beat()
            yield

    def append(self, payload: Payload, session: str | None = None) -> None:
        with self.write():
            append_event(self.db, self.run.id, payload, session)

    def warn(self, code: str, message: str, session: str | None = None) -> None:
        with self.write():
            append_warning(self.db, self.run.id, code, message, session)

    def warn_once(self, warning: Warned, session: str) -> None:
        """For one that each session of an attempt would give in the same words."""
        if warning not in self._warnings:
            self._warnings.append(warning)
            self.warn(warning.code, warning.message, session)

    def beat(self) -> None:
        self.update(heartbeat=now())

    def update(self, **columns: Any) -> None:
        """For `transitions`, which names each change."""
        if not self.db.execute(_UPDATE, {"of_run": self.run.id, "of_owner": self.owner, **columns}).rowcount:
            raise LeaseLost(self.run.id)

    @cached_property
    def _warnings(self) -> list[Warned]:
        return [event.payload for event in self.progress if isinstance(event.payload, Warned)]

    @cached_property
    def _by_subject(self) -> dict[tuple[type, str | None, str | None], Payload]:
        return {
            (type(event.payload), event.session, getattr(event.payload, "key", None)): event.payload
            for event in self.progress
        }


def append_event(db: Database, run_id: str, payload: Payload, session: str | None = None) -> None:
    _append(db, run_id, session, payload.kind, payload)


def append_warning(db: Database, run_id: str, code: str, message: str, session: str | None = None) -> None:
    logger.warning("{}: {}", code, message)
    append_event(db, run_id, Warned(code, mask(message)), session)


def _append(db: Database, run_id: str, session: str | None, kind: EventKind, data: Payload | Encoded) -> None:
    db.prepared(_APPEND, {"run": run_id, "session": session, "at": now(), "kind": kind.value, "data": data})
