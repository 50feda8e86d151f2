"""Telling the user of trouble: once, then daily while it lasts, then when it has passed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import local_time, now
from briefd.delivery.channels import alert_channels
from briefd.delivery.outbox import DeliveryStatus, Purpose, queue
from briefd.store.database import Database
from briefd.store.tables import alerts, outbox

# Short of a day, or a daily task that fails a little sooner than yesterday would skip its reminder.
_REMIND_AFTER = timedelta(hours=23, minutes=30)


@dataclass(frozen=True)
class Alert:
    subject: str
    since: datetime
    told_at: datetime
    title: str
    body: str


def raise_alert(
    db: Database,
    subject: str,
    title: str,
    body: str,
    task: Task | None,
    settings: Settings,
    *,
    run_id: str | None = None,
    is_news: Callable[[datetime], bool] = lambda since: False,
) -> None:
    """Call this for as long as the trouble lasts. Most calls send nothing.

    `is_news` is asked whether this differs from all that the user has heard since the trouble began.
    """
    this = alerts.update().where(alerts.c.subject == subject)
    with db.write():
        db.take_turns(f"alert {subject}")
        standing = _standing(db, subject)
        if standing is None:
            db.execute(alerts.insert(), vars(Alert(subject, now(), now(), title, body)))
            tell(db, title, body, task, settings, run_id)
        elif title != standing.title and is_news(standing.since):
            db.execute(this.values(told_at=now(), title=title, body=body))
            tell(db, title, body, task, settings, run_id)
        elif now() - standing.told_at >= _REMIND_AFTER:
            db.execute(this.values(told_at=now(), title=title, body=body))
            lasting = f"{body}\n\nThe trouble began at {local_time(standing.since)}."
            tell(db, f"Reminder: {title}", lasting, task, settings, run_id)
        elif (title, body) != (standing.title, standing.body):
            db.execute(this.values(title=title, body=body))


def clear_alert(
    db: Database,
    subject: str,
    title: str,
    task: Task | None,
    settings: Settings,
    *,
    run_id: str | None = None,
) -> None:
    """Send the recovery notice `title`, if an alert on `subject` stands."""
    if not (standing := _standing(db, subject)):
        return
    body = f"The trouble that began at {local_time(standing.since)} has passed: {standing.title}"
    with db.write():
        if db.execute(alerts.delete().where(alerts.c.subject == subject)).rowcount:
            tell(db, title, body, task, settings, run_id)


def standing_alerts(db: Database) -> list[Alert]:
    return [Alert(**row._asdict()) for row in db.rows(select(alerts).order_by(alerts.c.since))]


def tell(
    db: Database, title: str, body: str, task: Task | None, settings: Settings, run_id: str | None
) -> None:
    name = task.name if task else None
    # Earlier alerts that are waiting for a retry go first, or a recovery notice could overtake its alert.
    waiting = (outbox.c.kind == Purpose.ALERT) & (outbox.c.status == DeliveryStatus.PENDING)
    db.execute(outbox.update().where(waiting, outbox.c.task == name).values(not_before=now()))
    queue(db, Purpose.ALERT, alert_channels(task, settings), title, body, run_id=run_id, task_name=name)


def _standing(db: Database, subject: str) -> Alert | None:
    row = db.row(select(alerts).where(alerts.c.subject == subject))
    return Alert(**row._asdict()) if row else None
