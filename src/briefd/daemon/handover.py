"""What a replaced database still owed its readers, carried into the one that took its place."""

from dataclasses import dataclass, field

from loguru import logger

from briefd.audit.runs import Run, open_runs, runs_by_id
from briefd.audit.transitions import miss_slots, queue_slot
from briefd.core.clock import now
from briefd.core.errors import StorageError
from briefd.core.outcomes import Cause
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.announce import announce
from briefd.delivery.arrivals import missing_reports
from briefd.store.database import Database
from briefd.store.task_state import SlotAccount, add_tasks, save_slot_accounts, set_paused, slot_accounts

_LOST = "The database was deleted or replaced before the report had arrived."


@dataclass(frozen=True)
class Handover:
    accounts: list[SlotAccount] = field(default_factory=list)
    unfinished: list[Run] = field(default_factory=list)
    undelivered: list[Run] = field(default_factory=list)


def read_handover(old: Database, config: LiveConfig) -> Handover:
    """A connection that is open can still read a file that is gone."""
    try:
        missing = {each.delivery.run for each in missing_reports(old, config.tasks.get) if each.delivery.run}
        unfinished = [run for run in open_runs(old) if run.is_real]
        return Handover(slot_accounts(old), unfinished, list(runs_by_id(old, missing).values()))
    except StorageError as error:
        logger.warning("Runs that were under way are lost with the old database. {}", error.message)
        return Handover()


def take_over(db: Database, handover: Handover, config: LiveConfig) -> None:
    """Slots are counted on from where they were, so that none is skipped and none is run twice."""
    with db.write(durable=True):
        add_tasks(db, [account.task for account in handover.accounts])
        for account in handover.accounts:
            set_paused(db, account.task, account.paused)
        save_slot_accounts(db, handover.accounts)
        for run in [*reversed(handover.undelivered), *handover.unfinished]:
            task = config.tasks.get(run.task)
            if not task or runs_by_id(db, [run.id]):
                continue
            is_in_time = now() - run.slot <= task.catch_up_from(run.slot, config.settings)
            if run in handover.unfinished and run.scheduled_for and is_in_time:
                queue_slot(db, run.task, run.slot)
            elif lost := miss_slots(db, run.task, run.slot, 1, Cause.STORAGE, _why_lost(run)):
                announce(db, lost, task, config.settings)


def _why_lost(run: Run) -> str:
    return f"{_LOST} It is the file {run.report} in the home." if run.report else _LOST
