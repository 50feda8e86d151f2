"""Operations on a task's file, which need no database."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from briefd.config.home import Home
from briefd.config.schedule import on_the_clock, parse_schedule
from briefd.config.settings import load_settings
from briefd.config.task import build_task, check_task_name, load_task
from briefd.config.toml_editor import editing
from briefd.core.clock import now
from briefd.models.registry import load_registry

if TYPE_CHECKING:
    from briefd.control.new_sources import Lookup

_USUAL_TOP = 10
# A flag that was left out or given empty. Unlike these, false and 0 are values.
_NOT_GIVEN: tuple[object, ...] = (None, "", [])


@dataclass(frozen=True)
class Timing:
    """How a task's schedule was understood."""

    in_words: str
    timezone: str
    next_fire: datetime | None


@dataclass(frozen=True)
class NewTask:
    file: Path
    lookups: "list[Lookup]"


def create_task(
    home: Home, name: str, keys: Mapping[str, object], sources: list[str], opml: str | None = None
) -> NewTask:
    """Writes only a file that is known to load. A source is an address or a path."""
    from briefd.control.new_sources import look_for_feeds, opml_table, source_table
    from briefd.tools.task_tools import check_tools

    check_task_name(name)
    file = home.task_file(name)
    table = {key: value for key, value in keys.items() if value not in _NOT_GIVEN}
    if (opml or "interests" in table) and table.keys().isdisjoint(("instruction", "each")):
        table.setdefault("top", _USUAL_TOP)
    lists = [opml_table(home, opml)] if opml else []
    if sources or lists:
        table["sources"] = [*map(source_table, sources), *lists]
    task, settings = build_task(table, file), load_settings(home)
    check_tools(task, settings, file)
    task.next_fires(now(), settings)  # which refuses a schedule whose zone cannot be told
    if task.model:
        load_registry(home.cards_file).card(task.model)
    lookups = asyncio.run(look_for_feeds(task, settings))
    if feeds := {lookup.typed: lookup.feed for lookup in lookups if lookup.feed}:
        table["sources"] = [*(source_table(feeds.get(place.strip(), place)) for place in sources), *lists]
        build_task(table, file)
    with editing(home, file, new=True) as editor:
        editor.set((), table)
        editor.save()
    return NewTask(file, lookups)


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
