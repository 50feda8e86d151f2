"""What each task has already published."""

from collections.abc import Iterable

from sqlalchemy import bindparam, select

from briefd.store.database import Database
from briefd.store.tables import seen

_KEYS_PER_QUERY = 500


def already_seen(db: Database, task_name: str, keys: Iterable[str]) -> set[str]:
    asked = list(keys)
    query = select(seen.c.key).where(seen.c.task == task_name, seen.c.key.in_(bindparam("keys")))
    return {
        row.key
        for start in range(0, len(asked), _KEYS_PER_QUERY)
        for row in db.rows(query, {"keys": asked[start : start + _KEYS_PER_QUERY]})
    }


def mark_seen(db: Database, task_name: str, keys: list[str]) -> None:
    if keys:
        with db.write():
            db.execute(db.insert_new(seen), [{"task": task_name, "key": key} for key in keys])
