"""Accounting for every due slot: each gets one record, as a run or as missed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile

from loguru import logger

from briefd.audit.runs import Run, busy_tasks, find_runs, open_runs
from briefd.audit.transitions import miss_more_slots, miss_slots, queue_slot
from briefd.config.schedule import parse_schedule
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now, spell_duration
from briefd.core.outcomes import Cause, Status
from briefd.core.text import counted
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.announce import announce
from briefd.store.database import Database
from briefd.store.task_state import SlotAccount, add_tasks, save_slot_accounts, slot_accounts
from briefd.store.wrong_clock import CLOCK_CORRECTION

# However strict `catch_up` is, a busy daemon may be this late for a slot that it was up for.
_ON_TIME = timedelta(seconds=30)


@dataclass(frozen=True)
class Due:
    """The slots of one task that have come and have no record."""

    first: datetime
    latest: datetime
    count: int
    latest_is_in_time: bool


def due_slots(
    task: Task, settings: Settings, after: datetime, at: datetime, up_since: datetime
) -> Due | None:
    fires = parse_schedule(task.schedule or "").fires(after, task.zone(settings))
    passed = takewhile(lambda fire: fire <= at, fires)
    if (first := next(passed, None)) is None:
        return None
    count, latest = max(enumerate(passed, 2), default=(1, first))
    is_on_time = latest >= up_since and at - latest <= _ON_TIME
    return Due(first, latest, count, is_on_time or at - latest <= task.catch_up_from(latest, settings))


def scheduled(tasks: Mapping[str, Task], settings: Settings) -> dict[str, tuple[str, str]]:
    """The schedule and zone of each task that has slots."""
    return {
        name: (task.schedule, str(task.zone(settings)))
        for name, task in tasks.items()
        if task.enabled and task.schedule
    }


def adopt_schedules(db: Database, config: LiveConfig, up_since: datetime) -> None:
    """A new or changed schedule is not backfilled. It counts from its saving, if that was only just now."""
    schedules = scheduled(config.tasks, config.settings)
    with db.write():
        db.take_turns("slots")
        add_tasks(db, schedules)
        changed = []
        for account in slot_accounts(db):
            schedule, zone = schedules.get(account.task, (None, None))
            start = now()
            is_same = (account.schedule, account.timezone) == (schedule, zone)
            if is_same and (account.accounted_to or start) < start + CLOCK_CORRECTION:
                continue
            if schedule:
                saved_at = config.saved_at(account.task)
                start = saved_at if max(up_since, start - _ON_TIME) < saved_at < start else start
                _close_old_schedule(db, config, account, start)
            changed.append(replace(account, schedule=schedule, timezone=zone, accounted_to=start))
        save_slot_accounts(db, changed)


def _close_old_schedule(db: Database, config: LiveConfig, account: SlotAccount, new_start: datetime) -> None:
    """A schedule that was edited while briefd was down still had slots until then."""
    if account.paused or not (account.schedule and account.accounted_to):
        return
    try:
        parse_schedule(account.schedule)
    except ValueError as error:
        # An earlier release took it, and its slots were never what its owner meant.
        logger.warning('{}: no slots are counted for "{}": {}', account.task, account.schedule, error)
        return
    saved_at = config.saved_at(account.task)
    edited_at = saved_at if account.accounted_to < saved_at < new_start else new_start
    # "local" is the name of a machine's zone that has no other.
    zone = None if account.timezone == "local" else account.timezone
    before = config.tasks[account.task].model_copy(update={"schedule": account.schedule, "timezone": zone})
    if due := due_slots(before, config.settings, account.accounted_to, edited_at, edited_at):
        _miss(db, before, config.settings, due.first, due.count, Cause.TOO_LATE)


def claim_slots(
    db: Database,
    tasks: Iterable[Task],
    settings: Settings,
    up_since: datetime,
    late_for: Cause = Cause.TOO_LATE,
) -> None:
    """Give every slot that has come its record, in one transaction with the note that it has one."""
    by_name = {task.name: task for task in tasks}
    with db.write():
        db.take_turns("slots")
        busy = busy_tasks(open_runs(db), is_served=True)
        advanced = []
        for account in slot_accounts(db, by_name):
            if account.paused or not account.accounted_to:
                continue
            task = by_name[account.task]
            if due := due_slots(task, settings, account.accounted_to, now(), up_since):
                _record(db, task, settings, due, task.name in busy, late_for)
                advanced.append(replace(account, accounted_to=due.latest))
        save_slot_accounts(db, advanced)


def _record(db: Database, task: Task, settings: Settings, due: Due, is_busy: bool, late_for: Cause) -> None:
    if too_late := due.count - due.latest_is_in_time:
        _miss(db, task, settings, due.first, too_late, late_for)
    if due.latest_is_in_time and is_busy:
        _miss(db, task, settings, due.latest, 1, Cause.OVERLAP)
    elif due.latest_is_in_time:
        queue_slot(db, task.name, due.latest)


def _miss(db: Database, task: Task, settings: Settings, first: datetime, count: int, cause: Cause) -> None:
    """Consecutive slots that are missed for one cause share a row."""
    last = next(iter(find_runs(db, task.name, limit=1)), None)
    is_same = last and (last.status, last.cause) == (Status.MISSED, cause)
    missed: Run | None
    if last and is_same and task.next_fires(last.slot, settings, last.slots)[-1:] == [first]:
        missed = miss_more_slots(db, last, count)
    else:
        missed = miss_slots(db, task.name, first, count, cause, _why_missed(task, settings, first, cause))
    if missed:
        logger.bind(run=missed.id).warning("{} missed {} ({})", task.name, counted(count, "slot"), cause)
        announce(db, missed, task, settings)


def _why_missed(task: Task, settings: Settings, first: datetime, cause: Cause) -> str:
    if cause is Cause.OVERLAP:
        return "An earlier run of the task had not ended, and a task never overlaps itself."
    patience = spell_duration(task.catch_up_from(first, settings))
    away = "could not use its storage" if cause is Cause.STORAGE else "was stopped, or the machine was asleep"
    return (
        f"briefd {away}, and by the time it was back it was too late. "
        f"Only the latest slot is made up for, within catch_up ({patience})."
    )
