"""What each task has already published."""

from collections.abc import Iterable, Sequence

from sqlalchemy import bindparam, select

from briefd.sources.parsing.found import Candidate, Found
from briefd.sources.parsing.marks import replaced
from briefd.store.database import Database
from briefd.store.tables import seen

_KEYS_PER_QUERY = 500


def remembered(db: Database, task_name: str, found: Found) -> set[str]:
    """What the task remembers of what a source holds."""
    marks = [candidate.marks for candidate in found.entries + found.documents]
    keys = [*(key for each in marks for key in each.to_look_up), *(entry.key for entry in found.broken)]
    known = already_seen(db, task_name, keys)
    former = (key for each in marks for key in each.format_0001 if key in known)
    return known | already_seen(db, task_name, map(replaced, former))


def carried_over(entries: Sequence[Candidate], known: set[str]) -> list[str]:
    """What to remember in place of format 0001's keys, which would hide every later entry under a reused link."""
    keys = []
    for entry in entries:
        if entry.marks.are_in_format_0001(known):
            keys += [*entry.item.keys, *(replaced(key) for key in entry.marks.format_0001 if key in known)]
    return keys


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
