"""Every way in which a run's row changes.

    create_run → queued → take_run → running → finish_run → ended
                   ↑                    │
                   └─ hand_back, schedule_retry, requeue_dead

Those that take a `Ledger` are the owner's. The others are for runs that no living process holds.
"""

import secrets
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy.exc import IntegrityError

from briefd.audit.calls import abandon_calls
from briefd.audit.charges import settle_lost
from briefd.audit.events import AttemptFailed, Interrupted
from briefd.audit.ledger import Ledger, append_event
from briefd.audit.runs import Run, get_run
from briefd.core.clock import now
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.store.database import Database
from briefd.store.lease import this_process
from briefd.store.tables import runs
from briefd.store.wrong_clock import release_slot

_RELEASED = {"owner": None, "heartbeat": None, "held_task": None}


def create_run(db: Database, task: str, trigger: Trigger, **columns: Any) -> Run:
    """A run that has no slot, queued unless `columns` say otherwise."""
    run = _insert(db, task, trigger, **columns)
    assert run, "only a slot can have a record already"
    return run


def start_standalone_run(db: Database, trigger: Trigger) -> Run:
    """Taken from the start, so that no daemon finds it queued. Where its task would be, it has "(ask)" or the like."""
    lease = {"owner": this_process(db), "heartbeat": now()}
    return create_run(db, f"({trigger})", trigger, status=Status.RUNNING, started_at=now(), **lease)


def queue_slot(db: Database, task: str, slot: datetime) -> Run | None:
    """None if the slot has a record already."""
    return _record_slot(db, task, slot)


def miss_slots(
    db: Database, task: str, first: datetime, count: int, cause: Cause, message: str
) -> Run | None:
    """None if the first has a record already."""
    ending = _ending(Status.MISSED, cause, message)
    return _record_slot(db, task, first, slots=count, **ending)


def miss_more_slots(db: Database, missed: Run, count: int) -> Run:
    db.execute(
        runs.update().where(runs.c.id == missed.id).values(slots=missed.slots + count, finished_at=now())
    )
    return get_run(db, missed.id)


def refuse_overlap(db: Database, task: str, model: str | None, message: str) -> Run:
    """The record of a start by hand that was refused."""
    return create_run(db, task, Trigger.MANUAL, model=model, **_ending(Status.FAILED, Cause.OVERLAP, message))


def take_run(db: Database, run: Run) -> Run | None:
    """Start work on a queued run. None if another process has it, or has another run of its task."""
    lease = {"owner": this_process(db), "heartbeat": now(), "held_task": run.task if run.is_real else None}
    start = {"status": Status.RUNNING, "started_at": run.started_at or now(), "not_before": None}
    change = runs.update().where(
        runs.c.id == run.id, runs.c.status == Status.QUEUED, runs.c.attempt == run.attempt
    )
    try:
        with db.write():
            taken = db.row(change.values(**lease, **start, cause=None, message=None).returning(runs))
    except IntegrityError:
        return None
    return Run.of(taken) if taken else None


def begin_attempt(ledger: Ledger, model: str, resume_until: datetime) -> None:
    ledger.update(model=model, resume_until=resume_until)


def switch_model(ledger: Ledger, model: str) -> None:
    ledger.update(model=model)


def finish_run(
    ledger: Ledger, status: Status, cause: Cause | None, message: str | None, report: str | None = None
) -> Run:
    ledger.update(**_ending(status, cause, message), report=report, **_RELEASED)
    return get_run(ledger.db, ledger.run.id)


def fail_run(ledger: Ledger, failure: Failure) -> Run:
    with ledger.write():
        _close_attempt(ledger.db, ledger.run, failure)
        return finish_run(ledger, Status.FAILED, failure.cause, failure.message)


def schedule_retry(ledger: Ledger, failure: Failure, not_before: datetime) -> None:
    waiting = {"attempt": ledger.run.attempt + 1, "not_before": not_before, "resume_until": None}
    with ledger.write():
        _close_attempt(ledger.db, ledger.run, failure)
        ledger.update(
            status=Status.QUEUED, cause=failure.cause, message=failure.message, **waiting, **_RELEASED
        )


def bring_retry_forward(db: Database, run: Run) -> None:
    db.execute(runs.update().where(runs.c.id == run.id).values(not_before=None))


def hand_back(ledger: Ledger, crash: Failure | None = None) -> None:
    """Queue the run again, for its attempt to be resumed."""
    with ledger.write():
        _note_interruption(ledger.db, ledger.run, crashed=crash is not None)
        ledger.update(status=Status.QUEUED, message=crash and crash.message, **_RELEASED)


def requeue_dead(db: Database, run: Run, message: str) -> None:
    with db.write():
        if _change_unheld(db, run, status=Status.QUEUED, message=message):
            _note_interruption(db, run, crashed=True)


def abandon_run(db: Database, run: Run, status: Status, failure: Failure) -> Run | None:
    """End a run that no living process holds. None if another process has got to it first."""
    with db.write():
        if not _change_unheld(db, run, **_ending(status, failure.cause, failure.message)):
            return None
        _close_attempt(db, run, failure)
        return get_run(db, run.id)


def move_report(db: Database, run: Run, path: str) -> None:
    db.execute(runs.update().where(runs.c.id == run.id).values(report=path))


def _record_slot(db: Database, task: str, slot: datetime, **columns: Any) -> Run | None:
    insert = partial(_insert, db, task, Trigger.SCHEDULE, scheduled_for=slot, **columns)
    return insert() or (insert() if release_slot(db, task, slot) else None)


def _insert(db: Database, task: str, trigger: Trigger, **columns: Any) -> Run | None:
    row = {"id": secrets.token_hex(6), "task": task, "trigger": trigger, "created_at": now()}
    row |= {"status": Status.QUEUED, "slots": 1, "attempt": 1, **columns}
    made = db.row(db.insert_new(runs).returning(runs), row)
    return Run.of(made) if made else None


def _ending(status: Status, cause: Cause | None, message: str | None) -> dict[str, Any]:
    return {"status": status, "cause": cause, "message": message, "finished_at": now()}


def _change_unheld(db: Database, run: Run, **columns: Any) -> bool:
    """Change a run only if it is still as it was read."""
    as_read = (runs.c.status == run.status, runs.c.owner == run.owner, runs.c.heartbeat == run.heartbeat)
    change = runs.update().where(runs.c.id == run.id, runs.c.attempt == run.attempt, *as_read)
    return bool(db.execute(change.values(**columns, **_RELEASED)).rowcount)


def _note_interruption(db: Database, run: Run, *, crashed: bool) -> None:
    settle_lost(db, run.id)
    append_event(db, run.id, Interrupted(crashed))


def _close_attempt(db: Database, run: Run, failure: Failure) -> None:
    abandon_calls(db, run.id)
    settle_lost(db, run.id)
    append_event(db, run.id, AttemptFailed(failure.cause, failure.message))
