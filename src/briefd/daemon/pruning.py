"""`keep_runs_for`: old history and workspaces go. Nothing under `reports/` ever does."""

import shutil
from datetime import timedelta

from loguru import logger

from briefd.audit.pruning import delete_runs, expired_runs
from briefd.audit.runs import runs_by_id
from briefd.core.clock import now
from briefd.delivery.outbox import delete_deliveries, runs_being_delivered
from briefd.store.database import Database

_BATCH = 200


def prune(db: Database, keep: timedelta) -> bool:
    """Prune one batch, so that the daemon is never held up for long. True if more may be left."""
    cutoff = now() - keep
    ids = expired_runs(db, cutoff, runs_being_delivered(db), _BATCH)
    with db.write():
        delete_runs(db, ids, cutoff)
        delete_deliveries(db, ids, cutoff)
    if len(ids) < _BATCH:
        _prune_folders(db, cutoff.timestamp())
    return len(ids) == _BATCH


def _prune_folders(db: Database, cutoff: float) -> None:
    """Going by the folders finds those whose runs another machine has pruned, too."""
    for folder in db.home.run_folder("").glob("*"):
        try:
            if folder.stat().st_mtime < cutoff and not runs_by_id(db, [folder.name]):
                shutil.rmtree(folder)
        except OSError as error:
            logger.warning("Cannot prune {}: {}. Remove it by hand.", folder, error.strerror)
