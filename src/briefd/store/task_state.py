"""What briefd keeps about a task between runs."""

from typing import Any

from sqlalchemy import select

from briefd.core.clock import now
from briefd.core.secrets import unseal
from briefd.store.database import Database
from briefd.store.tables import tasks


def update_task(db: Database, name: str, **values: Any) -> None:
    with db.write():
        db.execute(db.insert_new(tasks), {"name": name, "paused": False})
        db.execute(tasks.update().where(tasks.c.name == name).values(**values))


def paused_tasks(db: Database) -> set[str]:
    return {row.name for row in db.rows(select(tasks.c.name).where(tasks.c.paused))}


def set_paused(db: Database, name: str, paused: bool) -> None:
    """The slots that pass during a pause are not due, so accounting starts afresh on resuming."""
    with db.write():
        if paused != (name in paused_tasks(db)):
            update_task(db, name, paused=paused, accounted_to=now())


def notes_of(db: Database, name: str) -> str | None:
    notes: str | None = unseal(db.value(select(tasks.c.notes).where(tasks.c.name == name)))
    return notes
