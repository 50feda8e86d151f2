"""The one alert about those of a task's optional sources that stay down."""

from datetime import datetime, timedelta, tzinfo

from briefd.audit.runs import Run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now, time_in
from briefd.core.items import Coverage
from briefd.core.text import counted
from briefd.delivery.alerts import AlertKind, Subject, clear_alert, raise_alert_once
from briefd.store.database import Database
from briefd.store.source_state import clear_down, down_since, mark_down

# Short of three days, or a daily task that starts a little sooner than it did then would wait a fourth.
_PATIENCE = timedelta(days=3, minutes=-30)
_MOST_NAMED = 10


def watch_optional_sources(
    db: Database, run: Run, task: Task, settings: Settings, coverage: list[Coverage]
) -> None:
    """Call this in the transaction that records what a real run has read."""
    down = {source.key: source for source in coverage if source.optional and source.error}
    mark_down(db, task.name, down)
    if not (since := down_since(db, task.name)):
        return
    covered = {source.key for source in coverage}
    # Nothing is known of the feeds in an OPML file that could not be read.
    lacks_a_list = any(source.opml and source.key in covered for source in task.sources)
    unknown = since.keys() - covered if lacks_a_list else set()
    clear_down(db, task.name, since.keys() - down.keys() - unknown)
    overdue = {key for key, moment in since.items() if now() - moment >= _PATIENCE}
    subject = Subject(AlertKind.SOURCES, task.name)
    if dead := [(source, since[key]) for key, source in down.items() if key in overdue]:
        title = f"{task.name} has had {counted(len(dead), 'source')} down for three days or more"
        latest = max(moment for _, moment in dead) + _PATIENCE
        raise_alert_once(
            db,
            subject,
            title,
            _body(run, dead, task.zone(settings)),
            task,
            settings,
            run_id=run.id,
            changed_at=latest,
        )
    elif overdue.isdisjoint(unknown):
        title = f"The sources of {task.name} that were down are back or removed"
        clear_alert(db, subject, title, task, settings, run_id=run.id)


def _body(run: Run, dead: list[tuple[Coverage, datetime]], zone: tzinfo) -> str:
    lines = [f"{source.source}, since {time_in(since, zone)}: {source.error}" for source, since in dead]
    if len(lines) > _MOST_NAMED:
        lines[_MOST_NAMED:] = [f"And {len(lines) - _MOST_NAMED} more."]
    return "\n".join([f"Correct or remove each. To see why, run: briefd why {run.id}", "", *lines])
