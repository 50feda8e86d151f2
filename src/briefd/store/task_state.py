"""What briefd keeps about a task between runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select

from briefd.core.clock import now
from briefd.core.secrets import unseal
from briefd.store.database import Database
from briefd.store.tables import tasks

_CHANGE = tasks.update().where(tasks.c.name == bindparam("task"))
_ACCOUNTS = select(tasks.c.name, tasks.c.paused, tasks.c.schedule, tasks.c.timezone, tasks.c.accounted_to)


@dataclass(frozen=True)
class SlotAccount:
    """Every slot of `schedule` up to `accounted_to` has its record."""

    task: str
    paused: bool
    schedule: str | None
    timezone: str | None
    accounted_to: datetime | None


def _update_task(db: Database, name: str, **values: Any) -> None:
    with db.write():
        add_tasks(db, [name])
        db.execute(tasks.update().where(tasks.c.name == name).values(**values))


def paused_tasks(db: Database) -> set[str]:
    return {row.name for row in db.rows(select(tasks.c.name).where(tasks.c.paused))}


def set_paused(db: Database, name: str, paused: bool) -> None:
    """The slots that pass during a pause are not due, so accounting starts afresh on resuming."""
    with db.write():
        if paused != (name in paused_tasks(db)):
            _update_task(db, name, paused=paused, accounted_to=now())


def notes_of(db: Database, name: str) -> str | None:
    notes: str | None = unseal(db.value(select(tasks.c.notes).where(tasks.c.name == name)))
    return notes


def save_notes(db: Database, name: str, notes: str) -> None:
    _update_task(db, name, notes=notes)


def add_tasks(db: Database, names: Iterable[str]) -> None:
    if rows := [{"name": name, "paused": False} for name in names]:
        db.execute(db.insert_new(tasks), rows)


def slot_accounts(db: Database, names: Iterable[str] | None = None) -> list[SlotAccount]:
    query = _ACCOUNTS if names is None else _ACCOUNTS.where(tasks.c.name.in_(names))
    return [SlotAccount(*row) for row in db.rows(query)]


def save_slot_accounts(db: Database, accounts: list[SlotAccount]) -> None:
    if accounts:
        # Not `paused`, which a command may have changed since it was read.
        columns = ("task", "schedule", "timezone", "accounted_to")
        db.execute(_CHANGE, [{name: getattr(account, name) for name in columns} for account in accounts])
