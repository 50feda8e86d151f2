"""Adding a task or a source from a shell."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.control.new_sources import (
    Lookup,
    look_for_feeds,
    not_there_yet,
    opml_table,
    source_table,
    with_feeds,
)
from briefd.control.task_edits import Edit, edit_task
from briefd.core.errors import ConfigError

USUAL_TOP = 10
# A flag that was left out or given empty. Unlike these, false and 0 are values.
_NOT_GIVEN: tuple[object, ...] = (None, "", [])


@dataclass(frozen=True)
class NewTask:
    file: Path
    lookups: list[Lookup]


def create_task(
    home: Home, name: str, keys: Mapping[str, object], sources: list[str], opml: str | None = None
) -> NewTask:
    """Writes only a file that is known to load. A source is an address or a path."""
    typed = typed_edit(home, keys, sources, opml)
    table = with_usual_top(typed.keys) if opml or "interests" in typed.keys else typed.keys
    return create_with_sources(home, name, table, typed.add_sources)


def create_with_sources(
    home: Home, name: str, keys: Mapping[str, object], tables: Sequence[Mapping[str, object]]
) -> NewTask:
    return _with_sources(home, name, Edit(keys), tables, new=True)


def typed_edit(home: Home, keys: Mapping[str, object], sources: list[str], opml: str | None) -> Edit:
    table = {key: value for key, value in keys.items() if value not in _NOT_GIVEN}
    lists = [opml_table(home, opml)] if opml else []
    return Edit(table, add_sources=[*map(source_table, sources), *lists])


def with_usual_top(keys: Mapping[str, object]) -> Mapping[str, object]:
    """A task that is given no other work is a brief."""
    return {**keys, "top": USUAL_TOP} if keys.keys().isdisjoint(("instruction", "each", "top")) else keys


def add_source(home: Home, name: str, keys: Mapping[str, object], opml: str | None = None) -> NewTask:
    """`keys` are those of the source."""
    if opml:
        keys = {**opml_table(home, opml), **keys}
    return _with_sources(home, name, Edit(), [keys], new=False)


def _with_sources(
    home: Home, name: str, edit: Edit, tables: Sequence[Mapping[str, object]], *, new: bool
) -> NewTask:
    """The address of a site gives way to that of its feed."""
    task = edit_task(home, name, replace(edit, add_sources=tables), new=new, save=False).task
    added = task.sources[len(task.sources) - len(tables) :]
    lookups = asyncio.run(look_for_feeds(task.model_copy(update={"sources": added}), load_settings(home)))
    edit = replace(edit, add_sources=with_feeds(tables, lookups))
    if not (new or not_there_yet(edit.add_sources, task.sources[: -len(tables)])):
        raise ConfigError(f"{name} has that source already.")
    return NewTask(edit_task(home, name, edit, new=new).file, lookups)
