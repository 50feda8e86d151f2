"""When a task is due, which needs no database."""

from dataclasses import dataclass
from datetime import datetime

from briefd.config.home import Home
from briefd.config.schedule import on_the_clock, parse_schedule
from briefd.config.settings import Settings, load_settings
from briefd.config.task import Task, load_task
from briefd.core.clock import now


@dataclass(frozen=True)
class Timing:
    """How a task's schedule was understood."""

    in_words: str
    timezone: str
    next_fire: datetime | None


def coming_slots(home: Home, name: str, after: datetime | None, count: int) -> list[datetime]:
    """In the task's zone, as `after` is unless it has an offset."""
    return slots_of(load_task(home.require_task(name)), load_settings(home), count, after)


def slots_of(task: Task, settings: Settings, count: int, after: datetime | None = None) -> list[datetime]:
    zone = task.zone(settings)
    start = on_the_clock(after, zone) if after else now()
    return [slot.astimezone(zone) for slot in task.next_fires(start, settings, count)]


def timing_of(home: Home, name: str) -> Timing | None:
    """None for a task that has no slots."""
    return timing_for(load_task(home.task_file(name)), load_settings(home))


def timing_for(task: Task, settings: Settings) -> Timing | None:
    if not (task.enabled and task.schedule):
        return None
    zone, fires = task.zone(settings), slots_of(task, settings, 1)
    return Timing(parse_schedule(task.schedule).in_words(), str(zone), fires[0] if fires else None)
