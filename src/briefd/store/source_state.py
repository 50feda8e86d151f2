"""What briefd keeps about each of a task's sources between runs. A source is known by its key."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import bindparam, select

from briefd.core.clock import now
from briefd.store.database import Database
from briefd.store.tables import sources

_CHANGE = sources.update().where(sources.c.task == bindparam("of_task"), sources.c.source == bindparam("key"))


def first_read_of(db: Database, task: str, key: str) -> datetime | None:
    query = select(sources.c.first_read_at).where(sources.c.task == task, sources.c.source == key)
    moment: datetime | None = db.value(query)
    return moment


def down_since(db: Database, task: str) -> dict[str, datetime]:
    query = select(sources).where(sources.c.task == task, sources.c.down_since.is_not(None))
    return {row.source: row.down_since for row in db.rows(query)}


def mark_read(db: Database, task: str, keys: Collection[str]) -> None:
    """Only the first time counts."""
    _set_if_empty(db, task, keys, "first_read_at")


def mark_down(db: Database, task: str, keys: Collection[str]) -> None:
    """One that is down already keeps its time."""
    _set_if_empty(db, task, keys, "down_since")


def clear_down(db: Database, task: str, keys: Collection[str]) -> None:
    if keys:
        db.execute(_CHANGE.values(down_since=None), [{"of_task": task, "key": key} for key in keys])


def _set_if_empty(db: Database, task: str, keys: Collection[str], column: str) -> None:
    if keys:
        db.execute(db.insert_new(sources), [{"task": task, "source": key} for key in keys])
        update = _CHANGE.where(sources.c[column].is_(None)).values({column: now()})
        db.execute(update, [{"of_task": task, "key": key} for key in keys])
