"""Getting over the times that were stored while the clock was far ahead.

It may be the present clock that is wrong, as on a machine that starts without one, so no history is rewritten.
"""

from datetime import datetime, timedelta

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
    of_the_slot = (runs.c.task == task) & (runs.c.scheduled_for == slot)
    # The minute is for the clocks of a cluster, which may differ a little.
    early = runs.update().where(of_the_slot, runs.c.created_at > now() + timedelta(minutes=1))
    return bool(db.execute(early.values(scheduled_for=None)).rowcount)
