"""Telling the user of trouble: once, then as a rule daily while it lasts, then when it has passed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, select

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now, time_in
from briefd.delivery.channels import alert_channels
from briefd.delivery.outbox import DeliveryStatus, Purpose, queue
from briefd.store.database import AnyRow, Database
from briefd.store.tables import alerts, outbox

# Short of a day, or a daily task that fails a little sooner than yesterday would skip its reminder.
_REMIND_AFTER = timedelta(hours=23, minutes=30)


class AlertKind(StrEnum):
    # A task's run failed, was missed or has headlines only.
    TASK = "task"
    # A task's report was not delivered.
    DELIVERY = "delivery"
    # A file does not load.
    FILE = "file"
    # Optional sources of a task stay down.
    SOURCES = "sources"


@dataclass(frozen=True)
class Subject:
    kind: AlertKind
    # The task's name, or the file's path in the home.
    name: str


@dataclass(frozen=True)
class Alert:
    subject: Subject
    # The latest run that had the trouble. It may have been pruned.
    run: str | None
    since: datetime
    told_at: datetime
    title: str
    body: str

    @classmethod
    def of(cls, row: AnyRow) -> "Alert":
        return cls(
            Subject(AlertKind(row.kind), row.name), row.run, row.since, row.told_at, row.title, row.body
        )


def raise_alert(
    db: Database,
    subject: Subject,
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
    latest = {"title": title, "body": body} | ({"run": run_id} if run_id else {})
    update = alerts.update().where(_is_about(subject)).values(latest)
    with db.write():
        db.take_turns(f"alert {subject.kind} {subject.name}")
        standing = standing_alert(db, subject)
        if standing is None:
            db.execute(alerts.insert(), vars(subject) | latest | {"since": now(), "told_at": now()})
            tell(db, title, body, task, settings, run_id)
        elif title != standing.title and is_news(standing.since):
            db.execute(update.values(told_at=now()))
            tell(db, title, body, task, settings, run_id)
        elif now() - standing.told_at >= _REMIND_AFTER:
            db.execute(update.values(told_at=now()))
            lasting = f"{body}\n\nThe trouble began at {time_for(task, settings, standing.since)}."
            tell(db, f"Reminder: {title}", lasting, task, settings, run_id)
        elif (title, body) != (standing.title, standing.body):
            db.execute(update)


def raise_alert_once(
    db: Database,
    subject: Subject,
    title: str,
    body: str,
    task: Task,
    settings: Settings,
    *,
    run_id: str,
    changed_at: datetime,
) -> None:
    """For trouble that can wait, and has no reminders. It is told again only if it has since got worse."""
    latest = {"title": title, "body": body, "run": run_id}
    with db.write():
        db.take_turns(f"alert {subject.kind} {subject.name}")
        standing = standing_alert(db, subject)
        if standing is None:
            db.execute(alerts.insert(), vars(subject) | latest | {"since": now(), "told_at": now()})
        else:
            db.execute(alerts.update().where(_is_about(subject)).values(latest))
        if standing is None or standing.told_at < changed_at:
            db.execute(alerts.update().where(_is_about(subject)).values(told_at=now()))
            tell(db, title, body, task, settings, run_id)


def clear_alert(
    db: Database,
    subject: Subject,
    title: str,
    task: Task | None,
    settings: Settings,
    *,
    run_id: str | None = None,
    postscript: str = "",
) -> None:
    """Send the recovery notice `title`, if an alert on `subject` stands."""
    if not (standing := standing_alert(db, subject)):
        return
    body = (
        f"The trouble that began at {time_for(task, settings, standing.since)} has passed: {standing.title}"
    )
    with db.write():
        if withdraw_alert(db, subject):
            tell(db, title, f"{body}\n\n{postscript}".rstrip(), task, settings, run_id)


def withdraw_alert(db: Database, subject: Subject) -> bool:
    """End it without a word. False if it does not stand."""
    return bool(db.execute(alerts.delete().where(_is_about(subject))).rowcount)


def standing_alerts(db: Database) -> list[Alert]:
    return [Alert.of(row) for row in db.rows(select(alerts).order_by(alerts.c.since))]


def tell(
    db: Database, title: str, body: str, task: Task | None, settings: Settings, run_id: str | None
) -> None:
    name = task.name if task else None
    # Earlier alerts that are waiting for a retry go first, or a recovery notice could overtake its alert.
    waiting = (outbox.c.kind == Purpose.ALERT) & (outbox.c.status == DeliveryStatus.PENDING)
    db.execute(outbox.update().where(waiting, outbox.c.task == name).values(not_before=now()))
    queue(db, Purpose.ALERT, alert_channels(task, settings), title, body, run_id=run_id, task_name=name)


def time_for(task: Task | None, settings: Settings, moment: datetime) -> str:
    """For an alert's reader."""
    zone = (task and task.timezone) or settings.timezone
    return time_in(moment, ZoneInfo(zone) if zone else None)


def standing_alert(db: Database, subject: Subject) -> Alert | None:
    row = db.row(select(alerts).where(_is_about(subject)))
    return Alert.of(row) if row else None


def _is_about(subject: Subject) -> ColumnElement[bool]:
    return (alerts.c.kind == subject.kind) & (alerts.c.name == subject.name)
