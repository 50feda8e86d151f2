"""Queueing a published report again, with never two copies on their way to one channel."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Row, select

from briefd.audit.reports import kept_report
from briefd.audit.runs import Run
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.outcomes import PUBLISHED
from briefd.delivery.arrivals import channels_reached
from briefd.delivery.channels import digest, label, names_of
from briefd.delivery.outbox import UNDER_WAY, DeliveryStatus, Purpose, queue_report
from briefd.store.database import Database
from briefd.store.tables import outbox


def resend(
    db: Database, run: Run, task: Task, *, only_missing: bool = False, named: Sequence[str] = ()
) -> list[str]:
    """Get the report on its way to the task's present channels, or the `named` ones. Gives their labels."""
    if not (run.is_real and run.status in PUBLISHED and kept_report(db, run.id)):
        raise ConfigError(f"Run {run.id} published no report. `briefd runs {run.task}` shows which did.")
    if not task.notify:
        raise ConfigError(f'{db.home.task_file(task.name)} has no channel. Add notify = ["${{NOTIFY_URL}}"].')
    channels = [_channel_named(task, name) for name in named] or task.notify
    copies = (outbox.c.run == run.id) & (outbox.c.kind == Purpose.REPORT)
    waiting = copies & (outbox.c.status == DeliveryStatus.PENDING)
    with db.write(durable=True):
        db.take_turns(f"resend {run.id}")
        # Read before the arrivals, so that a send that ends between the two is among one of them.
        sends = db.rows(select(outbox).where(copies).order_by(outbox.c.id))
        under_way = {row.channel_digest for row in sends if row.status in UNDER_WAY}
        if only_missing:
            channels = not_reached(db, run, channels)
        db.execute(outbox.delete().where(waiting, outbox.c.channel_digest.not_in(map(digest, task.notify))))
        chosen = outbox.c.channel_digest.in_(map(digest, channels))
        db.execute(outbox.update().where(waiting, chosen).values(not_before=now()))
        queue_report(db, run, task, [each for each in channels if digest(each) not in under_way])
        if only_missing:
            _go_on_where_it_stopped(db, sends)
    return list(dict.fromkeys(map(label, channels)))


def _go_on_where_it_stopped(db: Database, earlier: Sequence[Row[Any]]) -> None:
    for send in {row.channel_digest: row for row in earlier}.values():
        following = outbox.update().where(
            outbox.c.run == send.run,
            outbox.c.kind == Purpose.REPORT,
            outbox.c.channel_digest == send.channel_digest,
            outbox.c.id > earlier[-1].id,
            outbox.c.attempts == 0,
        )
        db.execute(following.values(parts=send.parts, parts_sent=send.parts_sent))


def not_reached(db: Database, run: Run, channels: Iterable[str]) -> list[str]:
    reached = channels_reached(db, run.id)
    return [each for each in channels if digest(each) not in reached]


def _channel_named(task: Task, name: str) -> str:
    found = {channel for channel in task.notify if name in names_of(channel)}
    if len(found) != 1:
        # What was typed may be an address, which is a secret.
        fault = "fits several channels" if found else "is no channel"
        labels = ", ".join(dict.fromkeys(map(label, task.notify)))
        raise ConfigError(f"The value of --channel {fault} of {task.name}. Give one of these: {labels}.")
    return found.pop()
