"""Deleting old runs with all that belongs to them."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from briefd.audit.runs import WAITS_FOR_THE_INDEX
from briefd.core.clock import now
from briefd.core.outcomes import OPEN, PUBLISHED, REAL
from briefd.store.database import Database
from briefd.store.tables import calls, charges, events, reports, runs


def expired_runs(db: Database, cutoff: datetime, spared: set[str], limit: int) -> list[str]:
    # Another task may use a task's latest report as its source.
    latest_reports = select(func.max(runs.c.number)).where(
        runs.c.status.in_(PUBLISHED), runs.c.trigger.in_(REAL)
    )
    old = select(runs.c.id).where(
        runs.c.created_at < cutoff,
        runs.c.finished_at < cutoff,
        runs.c.status.not_in(OPEN),
        # The items that its report cited are nowhere else.
        ~WAITS_FOR_THE_INDEX,
        runs.c.number.not_in(latest_reports.group_by(runs.c.task).correlate(None)),
    )
    # Those to spare are left out here, since there may be more of them than a statement takes.
    return [row.id for row in db.rows(old.limit(limit + len(spared))) if row.id not in spared][:limit]


def delete_runs(db: Database, run_ids: list[str], cutoff: datetime) -> None:
    # Today's charges still count against the daily limit, in whichever zone today is.
    last_day = min(cutoff, now() - timedelta(days=2)).date().isoformat()
    has_a_run = select(runs.c.id).where(runs.c.id == charges.c.run).exists()
    with db.write():
        for table in (events, calls, reports):
            db.execute(table.delete().where(table.c.run.in_(run_ids)))
        db.execute(runs.delete().where(runs.c.id.in_(run_ids)))
        db.execute(charges.delete().where(charges.c.day < last_day, ~has_a_run))
