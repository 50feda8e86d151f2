"""The audit of tool calls. A result pairs with its call by session, step and call id, never by order."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select

from briefd.audit.ledger import append_warning
from briefd.core.clock import now, spell_duration
from briefd.core.outcomes import CallStatus, Cause, WarningCode
from briefd.core.text import safe_name
from briefd.store.database import AnyRow, Database
from briefd.store.lease import is_alive
from briefd.store.tables import calls, runs

_OPEN = calls.insert()
_CLOSE = calls.update().where(
    calls.c.run == bindparam("of_run"),
    calls.c.step == bindparam("of_step"),
    calls.c.session == bindparam("of_session"),
    calls.c.call_id == bindparam("of_call"),
    calls.c.result.is_(None),
)
_OVERDUE = (
    select(calls.c.id, runs.c.owner, runs.c.heartbeat)
    .join_from(calls, runs, calls.c.run == runs.c.id, isouter=True)
    .where(calls.c.status == CallStatus.PENDING.value, calls.c.started_at < bindparam("before"))
)
# A call that ends in one of these was stopped at the gate.
_NEVER_RAN = (Cause.MISSING_PARAMS, Cause.MALFORMED_ARGUMENTS)


@dataclass(frozen=True)
class CallKey:
    """Providers reuse ids from turn to turn, so the step is a part of a call's identity."""

    run: str
    session: str
    step: int
    call_id: str


@dataclass(frozen=True)
class AuditedCall(CallKey):
    """The fields are public, as JSON."""

    tool: str
    status: CallStatus
    cause: Cause | None
    arguments: dict[str, Any] | None
    repaired: bool
    excerpt: str | None
    result: str | None
    started_at: datetime
    finished_at: datetime | None

    @classmethod
    def of(cls, row: AnyRow) -> "AuditedCall":
        values: dict[str, Any] = {name: value for name, value in row._asdict().items() if name != "id"}
        values |= {"status": CallStatus(row.status), "cause": row.cause and Cause(row.cause)}
        return cls(**values)


def open_call(
    db: Database,
    key: CallKey,
    tool: str,
    arguments: dict[str, Any] | None,
    *,
    repaired: bool = False,
    excerpt: str | None = None,
) -> None:
    row = {"tool": tool, "arguments": arguments, "repaired": repaired, "excerpt": excerpt}
    db.prepared(_OPEN, {**vars(key), **row, "status": CallStatus.PENDING.value, "started_at": now()})


def close_call(
    db: Database, key: CallKey, tool: str, status: CallStatus, cause: Cause | None, result: str
) -> None:
    ending = {"status": status.value, "cause": cause and cause.value, "result": result, "finished_at": now()}
    identity = {"of_run": key.run, "of_session": key.session, "of_step": key.step, "of_call": key.call_id}
    if not db.prepared(_CLOSE, ending | identity).rowcount:
        db.execute(_OPEN, {**vars(key), **ending, "tool": tool, "repaired": False, "started_at": now()})


def find_calls(
    db: Database, run_id: str | None, status: CallStatus | None, tool: str | None, limit: int | None
) -> list[AuditedCall]:
    """In order; the latest ones, if there is a limit."""
    wanted = {calls.c.run: run_id, calls.c.status: status, calls.c.tool: tool}
    conditions: list[ColumnElement[bool]] = [column == value for column, value in wanted.items() if value]
    if tool and not (run_id or status):
        # Naming every status lets SQLite read the tool's index in order, and not sort all its calls.
        conditions.append(calls.c.status.in_(list(CallStatus)))
    newest_first = db.rows(select(calls).where(*conditions).order_by(calls.c.id.desc()).limit(limit))
    return [AuditedCall.of(row) for row in reversed(newest_first)]


def tools_used(db: Database, run_ids: list[str]) -> dict[str, list[str]]:
    """For each run, the tools that really ran, in the order of their first calls."""
    query = select(calls.c.run, calls.c.tool, calls.c.status, calls.c.cause).where(calls.c.run.in_(run_ids))
    by_run: dict[str, list[str]] = defaultdict(list)
    for call in db.rows(query.order_by(calls.c.id)):
        has_run = call.status in (CallStatus.SUCCESS, CallStatus.ERROR) and call.cause not in _NEVER_RAN
        if has_run and call.tool not in by_run[call.run]:
            by_run[call.run].append(call.tool)
    return by_run


def sweep_orphans(db: Database, ttl: timedelta) -> None:
    """Mark as unknown the calls that are pending past `ttl` with nobody working on them."""
    for call in db.rows(_OVERDUE, {"before": now() - ttl}):
        if not is_alive(db, call.owner, call.heartbeat):
            _give_up(db, calls.c.id == call.id, f"had no result after {spell_duration(ttl)}")


def abandon_calls(db: Database, run_id: str) -> None:
    _give_up(db, calls.c.run == run_id, "had no result when its session ended")


def _give_up(db: Database, which: ColumnElement[bool], reason: str) -> None:
    change = calls.update().where(which, calls.c.status == CallStatus.PENDING.value)
    change = change.values(status=CallStatus.UNKNOWN.value, finished_at=now())
    with db.write():
        for call in db.rows(change.returning(calls.c.run, calls.c.session, calls.c.tool, calls.c.call_id)):
            message = (
                f"{safe_name(call.tool)} (call {safe_name(call.call_id)}) {reason}; its outcome is unknown."
            )
            append_warning(db, call.run, WarningCode.CALL_ORPHANED, message, call.session)
