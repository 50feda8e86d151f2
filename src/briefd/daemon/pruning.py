"""`keep_runs_for`: old history and workspaces go. Nothing under `reports/` ever does."""

import shutil
from datetime import timedelta

from loguru import logger
from sqlalchemy import func, select

from briefd.core.clock import now
from briefd.core.outcomes import OPEN, PUBLISHED, REAL
from briefd.delivery.outbox import DeliveryStatus
from briefd.store.database import Database
from briefd.store.tables import calls, charges, events, outbox, reports, runs

_BATCH = 200
_UNDER_WAY = outbox.c.status.in_((DeliveryStatus.PENDING, DeliveryStatus.SENDING))


def prune(db: Database, keep: timedelta) -> bool:
    """Prune one batch, so that the daemon is never held up for long. True if more may be left."""
    cutoff = now() - keep
    # Another task may use a task's latest report as its source.
    latest_reports = select(func.max(runs.c.number)).where(
        runs.c.status.in_(PUBLISHED), runs.c.trigger.in_(REAL)
    )
    old = select(runs.c.id).where(
        runs.c.created_at < cutoff,
        runs.c.finished_at < cutoff,
        runs.c.status.not_in(OPEN),
        runs.c.number.not_in(latest_reports.group_by(runs.c.task).correlate(None)),
        runs.c.id.not_in(select(outbox.c.run).where(_UNDER_WAY, outbox.c.run.is_not(None))),
    )
    ids = [row.id for row in db.rows(old.limit(_BATCH))]
    # Today's charges still count against the daily limit, in whichever zone today is.
    last_day = min(cutoff, now() - timedelta(days=2)).date().isoformat()
    with db.write():
        for table in (events, calls, reports, outbox):
            db.execute(table.delete().where(table.c.run.in_(ids)))
        db.execute(runs.delete().where(runs.c.id.in_(ids)))
        db.execute(
            charges.delete().where(
                charges.c.day < last_day, ~select(runs.c.id).where(runs.c.id == charges.c.run).exists()
            )
        )
        db.execute(outbox.delete().where(outbox.c.run.is_(None), outbox.c.created_at < cutoff, ~_UNDER_WAY))
    if len(ids) < _BATCH:
        _prune_folders(db, cutoff.timestamp())
    return len(ids) == _BATCH


def _prune_folders(db: Database, cutoff: float) -> None:
    """Going by the folders finds those whose runs another machine has pruned, too."""
    for folder in db.home.run_folder("").glob("*"):
        try:
            if folder.stat().st_mtime < cutoff and not db.row(
                select(runs.c.id).where(runs.c.id == folder.name)
            ):
                shutil.rmtree(folder)
        except OSError as error:
            logger.warning("Cannot prune {}: {}. Remove it by hand.", folder, error.strerror)
