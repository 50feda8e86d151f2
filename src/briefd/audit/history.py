"""Reading events back. Resuming, `why` and replay all go through here."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Select, Text, select, type_coerce

from briefd.audit.events import (
    AttemptBegan,
    AttemptFailed,
    CallAnswered,
    Event,
    EventKind,
    FactsChecked,
    Interrupted,
    ItemAnswered,
    P,
    Payload,
    Replied,
    ReportReady,
    SourcesRead,
    StoriesChosen,
    Warned,
    latest,
    payloads,
)
from briefd.audit.format_0001 import brought_up_to_date
from briefd.audit.runs import Run
from briefd.core.errors import StorageError
from briefd.core.facts import unsupported
from briefd.core.items import Item
from briefd.core.outcomes import REAL
from briefd.core.secrets import unseal
from briefd.store.database import AnyRow, Database
from briefd.store.tables import events, runs

_PAYLOADS: dict[EventKind, type[Payload]] = {payload.kind: payload for payload in get_args(Payload)}
_PROGRESS = (SourcesRead, StoriesChosen, Replied, CallAnswered, ItemAnswered, AttemptFailed, ReportReady)


@dataclass(frozen=True)
class Standstill:
    """How far a run had come when it was last stopped."""

    # Crashes since the run last got anywhere.
    crashes: int
    has_report: bool


@dataclass(frozen=True)
class FactCount:
    checked: int = 0
    unsupported: int = 0


def read_events(db: Database, run_id: str, *kinds: type[Payload], exact: bool = False) -> list[Event]:
    """A run's events in order. Only `exact` ones have their secrets back, so never show those."""
    query = select(events).where(events.c.run == run_id)
    if kinds:
        query = query.where(events.c.kind.in_([payload.kind for payload in kinds]))
    return list(_typed(db, _in_order(db, query), unseal if exact else None))


def read_events_later(db: Database, run_id: str, *kinds: type[Payload]) -> Callable[[], list[Event]]:
    """Only the query is made now. Decoding, which is slow for thousands of items, may be done in a thread."""
    columns = [type_coerce(each, Text).label("data") if each is events.c.data else each for each in events.c]
    query = select(*columns).where(events.c.run == run_id, events.c.kind.in_([each.kind for each in kinds]))
    rows = _in_order(db, query)
    return lambda: list(_typed(db, rows, _decoded_in_turns))


def read_latest(db: Database, run_id: str, kind: type[P]) -> P | None:
    return latest(read_events(db, run_id, _PAYLOADS[kind.kind]), kind)


def warnings_of(db: Database, run_ids: list[str]) -> dict[str, list[Warned]]:
    by_run: dict[str, list[Warned]] = defaultdict(list)
    for run_id, warning in _of_runs(db, run_ids, Warned):
        by_run[run_id].append(warning)
    return by_run


def last_attempts(db: Database, run_ids: list[str]) -> dict[str, AttemptBegan]:
    return dict(_of_runs(db, run_ids, AttemptBegan))


def fact_counts(db: Database, run_ids: list[str]) -> dict[str, FactCount]:
    return {
        run_id: FactCount(len(checked.facts), len(unsupported(checked.facts)))
        for run_id, checked in _of_runs(db, run_ids, FactsChecked)
    }


def notes_before(db: Database, run: Run) -> str | None:
    """The notes that `run` was shown."""
    earlier = select(runs.c.id).where(
        runs.c.task == run.task, runs.c.trigger.in_(REAL), runs.c.number < run.number
    )
    query = select(events).where(events.c.run.in_(earlier), events.c.kind == ReportReady.kind)
    for event in _typed(db, db.rows(query.order_by(events.c.id.desc())), unseal):
        if isinstance(event.payload, ReportReady) and event.payload.notes is not None:
            return event.payload.notes
    return None


def standstill_of(db: Database, run_id: str) -> Standstill:
    kinds = [payload.kind for payload in (*_PROGRESS, Interrupted)]
    query = select(events).where(events.c.run == run_id, events.c.kind.in_(kinds))
    recent = db.rows(query.order_by(events.c.id.desc()).limit(20))
    stops = list(takewhile(lambda row: row.kind == Interrupted.kind, recent))
    has_report = len(recent) > len(stops) and recent[len(stops)].kind == ReportReady.kind
    crashes = sum(stop.crashed for stop in payloads(list(_typed(db, stops)), Interrupted))
    return Standstill(crashes, has_report)


def _of_runs(db: Database, run_ids: list[str], kind: type[P]) -> Iterator[tuple[str, P]]:
    """Oldest first, each with its run's id."""
    query = select(events).where(events.c.run.in_(run_ids), events.c.kind == kind.kind)
    for row in db.rows(query.order_by(events.c.id)):
        for payload in payloads(list(_typed(db, [row])), kind):
            yield row.run, payload


def _typed(
    db: Database, rows: Iterable[AnyRow], prepare: Callable[[Any], Any] | None = None
) -> Iterator[Event]:
    items: list[Item] = []
    for row in rows:
        try:
            stored = prepare(row.data) if prepare else row.data
            kind = EventKind(row.kind)
            payload = _reader(kind).validate_python(brought_up_to_date(kind, stored, row.session, items))
        except (ValueError, LookupError, TypeError) as error:
            raise _damaged(db, row, error) from None
        items = payload.items if isinstance(payload, SourcesRead) else items
        yield Event(payload, row.session, row.at)


def _in_order(db: Database, query: Select[*tuple[Any, ...]]) -> list[AnyRow]:
    """SQLite would sort whole rows, through a file if one of them is large."""
    return sorted(db.rows(query), key=lambda row: row.id)


def _decoded_in_turns(text: str) -> Any:
    """Other threads get a turn at each call of the hook."""
    return json.loads(text, object_hook=lambda table: table)


@cache
def _reader(kind: EventKind) -> TypeAdapter[Payload]:
    return TypeAdapter(_PAYLOADS[kind])


def _damaged(db: Database, row: AnyRow, error: Exception) -> StorageError:
    detail = repr(error)
    if isinstance(error, ValidationError):
        # Its own text quotes the input, which may hold a secret.
        first = error.errors()[0]
        detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    reason = f"the {row.kind} event {row.id} of run {row.run} cannot be read ({detail})"
    return StorageError(db.place, reason, "A backup may have it whole.")
