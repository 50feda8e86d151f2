"""Getting over the times that were stored while the clock was far ahead.

It may be the present clock that is wrong, as on a machine that starts without one, so no history is rewritten.
"""

from datetime import datetime, timedelta

from sqlalchemy import exists, select

from briefd.core.clock import now
from briefd.store.database import Database
from briefd.store.tables import alerts, outbox, runs

# As in cron, a clock that goes back further than this was wrong before.
CLOCK_CORRECTION = timedelta(hours=3)


def end_false_waits(db: Database) -> None:
    present = now()
    limit = present + CLOCK_CORRECTION
    # A retry may be far off by right, through a long `retry_delay`.
    retries = runs.update().where(
        runs.c.status == "queued", runs.c.not_before > limit, runs.c.started_at > limit
    )
    sends = outbox.update().where(outbox.c.status == "pending", outbox.c.not_before > limit)
    with db.write():
        db.execute(retries.values(not_before=present))
        db.execute(sends.values(not_before=present))
        db.execute(alerts.update().where(alerts.c.told_at > limit).values(told_at=present))


def release_slot(db: Database, task: str, slot: datetime) -> bool:
    """Free a slot that has only now come, if its record was made on a clock that was ahead."""
    later = runs.alias()
    taken = db.row(
        select(runs.c.number, runs.c.created_at).where(runs.c.task == task, runs.c.scheduled_for == slot)
    )
    if not taken:
        return False
    was_set_back = exists().where(
        later.c.task == task,
        later.c.number > taken.number,
        later.c.created_at < taken.created_at - CLOCK_CORRECTION,
    )
    if taken.created_at < now() + timedelta(minutes=1) and not db.value(select(was_set_back)):
        return False
    db.execute(runs.update().where(runs.c.number == taken.number).values(scheduled_for=None))
    return True
