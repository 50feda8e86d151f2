"""What each task has already published."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import JSON, bindparam, cast, func, literal, select

from briefd.audit.runs import last_run
from briefd.core.batches import batches
from briefd.core.items import Item
from briefd.core.outcomes import GOOD
from briefd.sources.parsing.found import Candidate, Found
from briefd.sources.parsing.marks import replaced
from briefd.store.database import Database
from briefd.store.tables import seen


def remembered(db: Database, task_name: str, found: Found) -> set[str]:
    """What the task remembers of what a source holds."""
    if not db.row(select(seen.c.key).where(seen.c.task == task_name).limit(1)):
        return set()
    marks = [candidate.marks for candidate in found.entries + found.documents]
    # Most of a feed is old and unchanged, which any one mark shows.
    known = already_seen(db, task_name, (key for each in marks for key in each.sure[:1]))
    marks = [each for each in marks if known.isdisjoint(each.sure)]
    keys = [*(key for each in marks for key in each.to_look_up), *(entry.key for entry in found.broken)]
    known |= already_seen(db, task_name, keys)
    former = (key for each in marks for key in each.former if key in known)
    return known | already_seen(db, task_name, map(replaced, former))


def carry_over(db: Database, task_name: str, entries: Sequence[Candidate], known: set[str]) -> list[str]:
    """What to remember in place of format 0001's keys, which would hide every later entry under a reused link."""
    keys = []
    for entry in entries:
        former = [key for key in entry.marks.former if key in known and replaced(key) not in known]
        if entry.marks.are_in_format_0001(known) or (former and _was_read_before(db, task_name, entry.item)):
            keys += entry.item.keys
        keys += map(replaced, former)
    return keys


def _was_read_before(db: Database, task_name: str, entry: Item) -> bool:
    run = last_run(db, task_name, *GOOD)
    return bool(run and entry.published and datetime.fromisoformat(entry.published) < run.created_at)


def already_seen(db: Database, task_name: str, keys: Iterable[str]) -> set[str]:
    query = select(seen.c.key).where(seen.c.task == task_name, seen.c.key.in_(bindparam("keys")))
    return {row.key for batch in batches(keys) for row in db.rows(query, {"keys": batch})}


def mark_seen(db: Database, task_name: str, keys: list[str]) -> None:
    if keys:
        # In one statement and in the index's order, since a brief may have tens of thousands.
        listed = json.dumps(sorted(keys))
        each = (
            func.json_array_elements_text(cast(literal(listed), JSON))
            if db.shared
            else func.json_each(listed)
        )
        rows = select(literal(task_name), each.table_valued("value").c.value)
        with db.write():
            db.execute(db.insert_new(seen).from_select(["task", "key"], rows))
