"""Alerts that no run raises or ends: for broken files, and reminders for tasks that seldom run."""

from datetime import timedelta

from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.text import printable
from briefd.daemon.file_problems import THE_HOME, describe_problem
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.alerts import (
    Alert,
    AlertKind,
    Subject,
    clear_alert,
    raise_alert,
    standing_alerts,
    withdraw_alert,
)
from briefd.delivery.arrivals import missing_reports
from briefd.delivery.channels import alert_channels
from briefd.store.database import Database
from briefd.store.task_state import paused_tasks


def report_problems(db: Database, config: LiveConfig) -> None:
    """Alert on each broken file, remind of what still stands, and withdraw what no longer applies."""
    for name, problem in config.problems.items():
        subject, title = Subject(AlertKind.FILE, printable(name)), f"{_called(name)} does not load"
        body = f"Cause: config\nTo see what is wrong, run: briefd check\n\n{describe_problem(problem)}"
        raise_alert(db, subject, title, body, _answering_for(name, config), config.settings)
    if THE_HOME in config.problems:
        return
    broken = set(map(printable, config.problems))
    for alert in standing_alerts(db):
        if alert.subject.kind is not AlertKind.FILE:
            _remind_or_withdraw(db, alert, config)
        elif alert.subject.name not in broken:
            _end_file_alert(db, alert.subject, config)


def _end_file_alert(db: Database, subject: Subject, config: LiveConfig) -> None:
    if (config.home.root / subject.name).exists():
        title = f"{_called(subject.name)} loads again"
        clear_alert(db, subject, title, _answering_for(subject.name, config), config.settings)
    else:
        withdraw_alert(db, subject)


def _remind_or_withdraw(db: Database, alert: Alert, config: LiveConfig) -> None:
    task = config.tasks.get(alert.subject.name)
    if not config.home.task_file(alert.subject.name).exists() or _has_lapsed(db, alert, config):
        withdraw_alert(db, alert.subject)
    elif task and _is_long_until_its_next_run(db, task, config):
        raise_alert(db, alert.subject, alert.title, alert.body, task, config.settings)


def _has_lapsed(db: Database, alert: Alert, config: LiveConfig) -> bool:
    """The reports that it tells of were dismissed, or their channel was removed."""
    is_on_delivery = alert.subject.kind is AlertKind.DELIVERY
    return is_on_delivery and not missing_reports(db, config.tasks.get, alert.subject.name)


def _called(file: str) -> str:
    return "The home" if file == THE_HOME else file


def _answering_for(file: str, config: LiveConfig) -> Task | None:
    own = config.tasks.get(config.task_in(file) or "")
    return own if own and alert_channels(own, config.settings) else config.listener


def _is_long_until_its_next_run(db: Database, task: Task, config: LiveConfig) -> bool:
    """A run that comes soon brings its own reminder, or the recovery."""
    coming = task.next_fires(now(), config.settings)
    is_far = bool(coming) and coming[0] - now() > timedelta(hours=2)
    return is_far and task.enabled and task.name not in paused_tasks(db)
