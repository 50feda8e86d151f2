"""How each task stands, and pausing it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from briefd.audit.runs import Run, busy_tasks, last_run, open_runs
from briefd.config.schedule import parse_schedule
from briefd.config.task import Task, load_task
from briefd.control.homes import CommandHome, OpenHome
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.store.task_state import paused_tasks, set_paused


class TaskState(StrEnum):
    ACTIVE = "active"
    MANUAL = "manual"
    PAUSED = "paused"
    DISABLED = "disabled"
    BROKEN = "broken"


@dataclass(frozen=True)
class TaskSummary:
    name: str
    description: str
    schedule: str | None
    in_words: str
    deliver_by: str | None
    timezone: ZoneInfo
    state: TaskState
    next_fire: datetime | None
    last_run: Run | None
    # Whether a run started now would overlap.
    is_busy: bool

    def to_json(self) -> dict[str, object]:
        shown = {name: value for name, value in vars(self).items() if name != "is_busy"}
        return shown | {
            "timezone": str(self.timezone),
            "last_run": self.last_run and run_in_short(self.last_run),
        }


@dataclass(frozen=True)
class BrokenTask:
    name: str
    state: TaskState
    problem: str


@dataclass(frozen=True)
class TaskList:
    sound: list[TaskSummary]
    broken: list[BrokenTask]

    def to_json(self) -> list[object]:
        return [*(task.to_json() for task in self.sound), *self.broken]


def list_tasks(opened: CommandHome) -> TaskList:
    """As their files are, whatever version a daemon still has in use."""
    sound, broken = [], []
    for name, file in sorted(opened.home.task_files().items()):
        try:
            sound.append(load_task(file))
        except ConfigError as error:
            broken.append(BrokenTask(name, TaskState.BROKEN, error.message))
    return TaskList(summarise_tasks(opened, sound), broken)


def summarise_tasks(opened: OpenHome, tasks: Iterable[Task]) -> list[TaskSummary]:
    paused = paused_tasks(opened.db)
    busy = busy_tasks(open_runs(opened.db), is_served=opened.is_served)
    return [_summary(opened, task, _state(task, task.name in paused), task.name in busy) for task in tasks]


def pause_task(opened: OpenHome, name: str, paused: bool) -> None:
    """Its file need not load, since a daemon may be running its last good version."""
    from briefd.run.waiting import drop_queued_runs

    opened.home.require_task(name)
    with opened.db.write(durable=True):
        opened.db.take_turns("slots")
        set_paused(opened.db, name, paused)
        if paused:
            drop_queued_runs(opened.db, name, opened.task_if_sound(name), opened.settings)


def run_in_short(run: Run) -> dict[str, object]:
    names = ("id", "task", "status", "cause", "scheduled_for", "started_at", "finished_at", "not_before")
    return {name: getattr(run, name) for name in names}


def _state(task: Task, is_paused: bool) -> TaskState:
    if not task.enabled:
        return TaskState.DISABLED
    if is_paused:
        return TaskState.PAUSED
    return TaskState.ACTIVE if task.schedule else TaskState.MANUAL


def _summary(opened: OpenHome, task: Task, state: TaskState, is_busy: bool) -> TaskSummary:
    zone = task.zone(opened.settings)
    fires = task.next_fires(now(), opened.settings) if state is TaskState.ACTIVE else []
    return TaskSummary(
        name=task.name,
        description=task.description,
        schedule=task.schedule,
        in_words=parse_schedule(task.schedule).in_words() if task.schedule else "By hand only",
        deliver_by=task.deliver_by,
        timezone=zone,
        state=state,
        next_fire=fires[0].astimezone(zone) if fires else None,
        last_run=last_run(opened.db, task.name),
        is_busy=is_busy,
    )
