"""How the tasks and the daemon stand, for `tasks list`, `status` and the dashboard."""

from collections.abc import Mapping
from typing import Any

from briefd.audit.runs import Run, last_run, open_runs
from briefd.config.home import Home
from briefd.config.schedule import parse_schedule
from briefd.config.settings import Settings
from briefd.config.task import Task, load_task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.outcomes import BAD, Status
from briefd.daemon.presence import Presence
from briefd.delivery.alerts import standing_alerts
from briefd.delivery.outbox import given_up
from briefd.store.database import Database
from briefd.store.task_state import paused_tasks

Record = dict[str, Any]


def read_tasks(home: Home) -> tuple[dict[str, Task], dict[str, str]]:
    """The tasks that load, and what is wrong with each file that does not."""
    tasks, problems = {}, {}
    for name, file in home.task_files().items():
        try:
            tasks[name] = load_task(file)
        except ConfigError as error:
            problems[f"tasks/{file.name}"] = error.message
    return tasks, problems


def task_records(db: Database, settings: Settings, tasks: Mapping[str, Task]) -> list[Record]:
    paused = paused_tasks(db)
    return [_task_record(db, settings, tasks[name], name in paused) for name in sorted(tasks)]


def attention(db: Database, problems: Mapping[str, str]) -> list[Record]:
    """Broken files, tasks whose trouble has not passed, and reports that never arrived."""
    found: list[Record] = []
    standing = {alert.subject: alert for alert in standing_alerts(db)}
    from_daemon = {
        subject[5:]: alert.body.rpartition("\n")[2]
        for subject, alert in standing.items()
        if subject.startswith("file ") and not subject.startswith("file tasks/")
    }
    for file, problem in (from_daemon | dict(problems)).items():
        task = file.removeprefix("tasks/").removesuffix(".toml") if file.startswith("tasks/") else None
        found.append({"task": task, "run": None, "message": problem})
    for subject, alert in standing.items():
        if subject.startswith("task "):
            run = last_run(db, subject[5:], *BAD, Status.DEGRADED)
            found.append({"task": subject[5:], "run": run and run.id, "message": alert.title})
    for lost in {(delivery.task, delivery.channel): delivery for delivery in given_up(db)}.values():
        message = f"The delivery of {lost.task} to {lost.channel} gave up: {lost.error}"
        found.append({"task": lost.task, "run": lost.run, "message": message})
    return found


def status_record(db: Database) -> Record:
    daemon = Presence(db.home).read()
    under_way = open_runs(db)
    return {
        "alive": bool(daemon and not daemon["stuck"]),
        **{name: (daemon or {}).get(name) for name in ("pid", "started_at", "version", "web")},
        "home": str(db.home.root),
        "running": [_brief(run) for run in under_way if run.status is Status.RUNNING],
        "queued": [_brief(run) for run in under_way if run.status is Status.QUEUED],
        "attention": attention(db, read_tasks(db.home)[1]),
    }


def _task_record(db: Database, settings: Settings, task: Task, is_paused: bool) -> Record:
    state = (
        "disabled" if not task.enabled else "paused" if is_paused else "active" if task.schedule else "manual"
    )
    fires = task.next_fires(now(), settings) if state == "active" else []
    last = last_run(db, task.name)
    return {
        "name": task.name,
        "description": task.description,
        "schedule": task.schedule,
        "in_words": parse_schedule(task.schedule).in_words() if task.schedule else "By hand only",
        "timezone": str(task.zone(settings)),
        "state": state,
        "next_fire": fires[0].astimezone(task.zone(settings)) if fires else None,
        "last_run": last and _brief(last),
    }


def _brief(run: Run) -> Record:
    names = ("id", "task", "status", "cause", "scheduled_for", "started_at", "finished_at", "not_before")
    return {name: getattr(run, name) for name in names}
