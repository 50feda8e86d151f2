"""Operations on a task's file, which need no database."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from briefd.config.home import Home
from briefd.config.schedule import on_the_clock, parse_schedule
from briefd.config.settings import load_settings
from briefd.config.task import build_task, check_task_name, load_task
from briefd.config.toml_editor import editing
from briefd.core.clock import now
from briefd.models.registry import load_registry

# A flag that was left out or given empty. Unlike these, false and 0 are values.
_NOT_GIVEN: tuple[object, ...] = (None, "", [])


@dataclass(frozen=True)
class Timing:
    """How a task's schedule was understood."""

    in_words: str
    timezone: str
    next_fire: datetime | None


def create_task(home: Home, name: str, keys: Mapping[str, object], sources: list[str]) -> Path:
    """Writes only a file that is known to load. A source is an address or a path."""
    from briefd.tools.task_tools import check_tools

    check_task_name(name)
    file = home.task_file(name)
    table = {key: value for key, value in keys.items() if value not in _NOT_GIVEN}
    if sources:
        table["sources"] = [_source(place) for place in sources]
    with editing(home, file, new=True) as editor:
        task = build_task(table, file)
        settings = load_settings(home)
        check_tools(task, settings, file)
        task.next_fires(now(), settings)  # which refuses a schedule whose zone cannot be told
        if task.model:
            load_registry(home.cards_file).card(task.model)
        editor.set((), table)
        editor.save()
    return file


def coming_slots(home: Home, name: str, after: datetime | None, count: int) -> list[datetime]:
    """In the task's zone, as `after` is unless it has an offset."""
    task, settings = load_task(home.require_task(name)), load_settings(home)
    zone = task.zone(settings)
    start = on_the_clock(after, zone) if after else now()
    return [slot.astimezone(zone) for slot in task.next_fires(start, settings, count)]


def timing_of(home: Home, name: str) -> Timing | None:
    """None for a task that has no slots."""
    task = load_task(home.task_file(name))
    if not (task.enabled and task.schedule):
        return None
    settings = load_settings(home)
    zone = task.zone(settings)
    fires = [slot.astimezone(zone) for slot in task.next_fires(now(), settings)]
    return Timing(parse_schedule(task.schedule).in_words(), str(zone), fires[0] if fires else None)


def _source(place: str) -> dict[str, str]:
    is_address = "://" in place or place.startswith("${")
    return {"url" if is_address else "path": place}
