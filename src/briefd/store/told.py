"""The stories that each task has told."""

from datetime import datetime

from sqlalchemy import select

from briefd.core.secrets import unseal
from briefd.core.stories import Told
from briefd.store.database import Database
from briefd.store.tables import stories


def told_since(db: Database, task_name: str, since: datetime) -> list[Told]:
    """Oldest first, and dated in the zone of `since`."""
    query = select(stories).where(stories.c.task == task_name, stories.c.told_at >= since)
    rows = db.rows(query.order_by(stories.c.id))
    return [Told(**unseal(row.story) | {"at": row.told_at.astimezone(since.tzinfo)}) for row in rows]


def remember_told(db: Database, task_name: str, told: list[Told], forget_before: datetime) -> None:
    with db.write():
        db.execute(stories.delete().where(stories.c.task == task_name, stories.c.told_at < forget_before))
        if told:
            db.execute(
                stories.insert(), [{"task": task_name, "told_at": each.at, "story": each} for each in told]
            )
