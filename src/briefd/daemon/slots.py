"""Accounting for every due slot: each gets one record, as a run or as missed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from loguru import logger
from sqlalchemy import bindparam, select

from briefd.audit.runs import busy_tasks, create_run, find_runs, get_run
from briefd.config.schedule import parse_schedule
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now, spell_duration
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.core.text import counted
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.announce import announce
from briefd.store.database import AnyRow, Database
from briefd.store.tables import runs
from briefd.store.tables import tasks as states

# However strict `catch_up` is, a busy daemon may be this late for a slot that it was up for.
_ON_TIME = timedelta(seconds=30)
# As in cron, a clock that goes back further than this was wrong before, and the schedule starts afresh.
_CLOCK_CORRECTION = timedelta(hours=3)
_ADVANCE = states.update().where(states.c.name == bindparam("task"))
_MESSAGES = {
    Cause.TOO_LATE: "briefd was stopped, or the machine was asleep, and by the time it was back it was too late.",
    Cause.OVERLAP: "An earlier run of the task had not ended, and a task never overlaps itself.",
}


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


def scheduled(tasks: Mapping[str, Task], settings: Settings) -> dict[str, str]:
    """The schedule and zone of each task that has slots."""
    return {
        name: f"{task.schedule} {task.zone(settings)}"
        for name, task in tasks.items()
        if task.enabled and task.schedule
    }


def adopt_schedules(db: Database, config: LiveConfig, up_since: datetime) -> None:
    """A new or changed schedule is not backfilled. It counts from its saving, if that was only just now."""
    schedules = scheduled(config.tasks, config.settings)
    with db.write():
        db.take_turns("slots")
        if schedules:
            db.execute(db.insert_new(states), [{"name": name, "paused": False} for name in schedules])
        changes = []
        for state in db.rows(
            select(states.c.name, states.c.paused, states.c.schedule, states.c.accounted_to)
        ):
            schedule, start = schedules.get(state.name), now()
            if state.schedule == schedule and (state.accounted_to or start) < start + _CLOCK_CORRECTION:
                continue
            if schedule:
                saved_at = config.saved_at(state.name)
                start = saved_at if max(up_since, start - _ON_TIME) < saved_at < start else start
                if state.schedule and not state.paused:
                    edited_at = saved_at if state.accounted_to < saved_at < start else start
                    _close_old_schedule(db, config.tasks[state.name], config.settings, state, edited_at)
            changes.append({"task": state.name, "schedule": schedule, "accounted_to": start})
        if changes:
            db.execute(_ADVANCE, changes)


def _close_old_schedule(
    db: Database, task: Task, settings: Settings, state: AnyRow, edited_at: datetime
) -> None:
    """A schedule that was edited while briefd was down still had slots until then."""
    schedule, _, zone = state.schedule.rpartition(" ")
    # "local" is the name of a machine's zone that has no other.
    before = task.model_copy(update={"schedule": schedule, "timezone": None if zone == "local" else zone})
    if due := due_slots(before, settings, state.accounted_to, edited_at, edited_at):
        _miss(db, before, settings, due.first, due.count, Cause.TOO_LATE)


def claim_slots(db: Database, tasks: Iterable[Task], settings: Settings, up_since: datetime) -> None:
    """Give every slot that has come its record, in one transaction with the note that it has one."""
    by_name = {task.name: task for task in tasks}
    with db.write():
        db.take_turns("slots")
        busy = busy_tasks(db)
        watched = select(states.c.name, states.c.accounted_to).where(
            states.c.name.in_(by_name), ~states.c.paused
        )
        advanced = []
        for name, accounted_to in db.rows(watched):
            if accounted_to and (due := due_slots(by_name[name], settings, accounted_to, now(), up_since)):
                _record(db, by_name[name], settings, due, name in busy)
                advanced.append({"task": name, "accounted_to": due.latest})
        if advanced:
            db.execute(_ADVANCE, advanced)


def _record(db: Database, task: Task, settings: Settings, due: Due, is_busy: bool) -> None:
    if too_late := due.count - due.latest_is_in_time:
        _miss(db, task, settings, due.first, too_late, Cause.TOO_LATE)
    if due.latest_is_in_time and is_busy:
        _miss(db, task, settings, due.latest, 1, Cause.OVERLAP)
    elif due.latest_is_in_time:
        create_run(db, task.name, Trigger.SCHEDULE, scheduled_for=due.latest)


def _miss(db: Database, task: Task, settings: Settings, first: datetime, count: int, cause: Cause) -> None:
    """Consecutive slots that are missed for one cause share a row."""
    last = next(iter(find_runs(db, runs.c.task == task.name, limit=1)), None)
    is_same = last and (last.status, last.cause) == (Status.MISSED, cause)
    if last and is_same and task.next_fires(last.slot, settings, last.slots)[-1:] == [first]:
        db.execute(
            runs.update().where(runs.c.id == last.id).values(slots=last.slots + count, finished_at=now())
        )
        missed = get_run(db, last.id)
    else:
        message = _MESSAGES[cause]
        if cause is Cause.TOO_LATE:
            patience = spell_duration(task.catch_up_from(first, settings))
            message += f" Only the latest slot is made up for, within catch_up ({patience})."
        ending = {"status": Status.MISSED, "cause": cause, "message": message, "finished_at": now()}
        if not (
            made := create_run(db, task.name, Trigger.SCHEDULE, scheduled_for=first, slots=count, **ending)
        ):
            return
        missed = made
    logger.bind(run=missed.id).warning("{} missed {} ({})", task.name, counted(count, "slot"), cause)
    announce(db, missed, task, settings)
