"""Runs and calls as the commands and the dashboard show them. The fields are public."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select

from briefd.audit.ledger import Kind
from briefd.audit.runs import Run, find_runs, last_run
from briefd.core.errors import ConfigError
from briefd.core.outcomes import CallStatus, Cause, Status
from briefd.core.text import suggestion
from briefd.delivery.outbox import deliveries
from briefd.store.database import Database
from briefd.store.tables import calls, charges, events, runs

Record = dict[str, Any]

_BATCH = 500
# A call that ends in one of these was stopped at the gate.
_NEVER_RAN = (Cause.MISSING_PARAMS, Cause.MALFORMED_ARGUMENTS)


def resolve_run(db: Database, wanted: str) -> Run:
    """A task's latest run, or the run with this id or unique prefix."""
    if latest := last_run(db, wanted) or next(iter(find_runs(db, runs.c.task == wanted, limit=1)), None):
        return latest
    # Ids are hexadecimal, so this range is the prefix, in a form that uses the index.
    found = find_runs(db, runs.c.id >= wanted, runs.c.id < wanted + "g", limit=2) if wanted.isalnum() else []
    if len(found) == 1:
        return found[0]
    if found:
        raise ConfigError(f'Several runs begin with "{wanted}". Give more of the id.')
    if wanted in (tasks := db.home.task_files()):
        raise ConfigError(f"{wanted} has not run yet. Start it with `briefd run {wanted}`.")
    raise ConfigError(f'"{wanted}" is neither a run\'s id nor a task. {suggestion(wanted, tasks)}')


def list_runs(
    db: Database,
    task: str | None = None,
    status: Status | None = None,
    since: datetime | None = None,
    limit: int = 50,
) -> list[Run]:
    if task and not find_runs(db, runs.c.task == task, limit=1):
        db.home.require_task(task)
    wanted = [(task, runs.c.task == task), (status, runs.c.status == status)]
    conditions = [condition for given, condition in wanted if given]
    return find_runs(db, *conditions, *([runs.c.created_at >= since] if since else []), limit=limit)


def run_records(db: Database, found: Sequence[Run]) -> list[Record]:
    return [
        record
        for start in range(0, len(found), _BATCH)
        for record in _records(db, found[start : start + _BATCH])
    ]


def call_records(
    db: Database,
    run: Run | None = None,
    status: CallStatus | None = None,
    tool: str | None = None,
    limit: int | None = None,
) -> list[Record]:
    """Calls in order; the latest ones, if there is a limit."""
    wanted = [
        (run, calls.c.run == (run and run.id)),
        (status, calls.c.status == status),
        (tool, calls.c.tool == tool),
    ]
    conditions: list[ColumnElement[bool]] = [condition for given, condition in wanted if given]
    if tool and not (run or status):
        # Naming every status lets SQLite read the tool's index in order, and not sort all its calls.
        conditions.append(calls.c.status.in_(list(CallStatus)))
    newest_first = db.rows(select(calls).where(*conditions).order_by(calls.c.id.desc()).limit(limit))
    return [
        {name: value for name, value in row._asdict().items() if name != "id"}
        for row in reversed(newest_first)
    ]


def _records(db: Database, found: Sequence[Run]) -> list[Record]:
    ids = [run.id for run in found]
    warnings, tools, usage, sent = (
        _warnings(db, ids),
        _tools_used(db, ids),
        _usage(db, ids),
        deliveries(db, ids),
    )
    return [
        {
            **{name: getattr(run, name) for name in ("id", "task", "trigger", "status", "cause", "message")},
            **{name: getattr(run, name) for name in ("scheduled_for", "slots", "started_at", "finished_at")},
            "attempt": run.attempt,
            "model": run.model,
            "report": run.report and str(db.home.root / run.report),
            "tools_used": list(tools[run.id]),
            "warnings": warnings[run.id],
            "deliveries": [vars(delivery) for delivery in sent.get(run.id, []) if delivery.kind == "report"],
            "notices": [vars(delivery) for delivery in sent.get(run.id, []) if delivery.kind != "report"],
            "usage": usage.get(run.id, {"input_tokens": 0, "output_tokens": 0, "cost": 0.0}),
        }
        for run in found
    ]


def _warnings(db: Database, ids: list[str]) -> dict[str, list[Record]]:
    query = select(events.c.run, events.c.data).where(events.c.run.in_(ids), events.c.kind == Kind.WARNING)
    by_run = defaultdict(list)
    for row in db.rows(query.order_by(events.c.id)):
        by_run[row.run].append(row.data)
    return by_run


def _tools_used(db: Database, ids: list[str]) -> dict[str, dict[str, None]]:
    query = select(calls.c.run, calls.c.tool, calls.c.status, calls.c.cause).where(calls.c.run.in_(ids))
    by_run: dict[str, dict[str, None]] = defaultdict(dict)
    for row in db.rows(query.order_by(calls.c.id)):
        if row.status in (CallStatus.SUCCESS, CallStatus.ERROR) and row.cause not in _NEVER_RAN:
            by_run[row.run][row.tool] = None
    return by_run


def _usage(db: Database, ids: list[str]) -> dict[str, Record]:
    sums = (func.sum(charges.c.input_tokens), func.sum(charges.c.output_tokens), func.sum(charges.c.cost))
    query = select(charges.c.run, *sums, func.count() - func.count(charges.c.cost))
    settled = query.where(charges.c.run.in_(ids), charges.c.cost_if_lost.is_(None)).group_by(charges.c.run)
    return {
        run: {
            "input_tokens": tokens_in,
            "output_tokens": tokens_out,
            "cost": None if unpriced else round(cost, 8),
        }
        for run, tokens_in, tokens_out, cost, unpriced in db.rows(settled)
    }
