"""How far a run had come when it was last stopped, and how often it has been stopped there."""

from dataclasses import dataclass
from itertools import takewhile

from briefd.audit.ledger import Kind
from briefd.store.database import Database
from briefd.store.tables import events

MOST_CRASHES = 3
_PROGRESS = (Kind.GATHERED, Kind.REPLY, Kind.RESULT, Kind.ITEM, Kind.FAILED, Kind.REPORT)


@dataclass(frozen=True)
class Standstill:
    # Crashes since the run last got anywhere.
    crashes: int
    has_report: bool


def standstill_of(db: Database, run_id: str) -> Standstill:
    query = events.select().where(events.c.run == run_id, events.c.kind.in_((*_PROGRESS, Kind.RESUMED)))
    recent = db.rows(query.order_by(events.c.id.desc()).limit(20))
    stops = list(takewhile(lambda event: event.kind == Kind.RESUMED, recent))
    has_report = len(recent) > len(stops) and recent[len(stops)].kind == Kind.REPORT
    return Standstill(sum(stop.data["crashed"] for stop in stops), has_report)
