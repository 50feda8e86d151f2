"""What a feed already held when a task with `top` first read it. Only the last week of that is news."""

from datetime import datetime, timedelta

from briefd.config.task import Task
from briefd.core.items import Gathered, digest
from briefd.sources.parsing.found import Candidate
from briefd.sources.reading import Reading
from briefd.sources.seen import already_seen
from briefd.store.database import Database
from briefd.store.source_state import first_read_of, mark_read

_FIRST_READ = timedelta(days=7)


def note_first_reads(db: Database, task: Task, gathered: Gathered) -> None:
    """The week is counted back from here, so that it loses no day if this run fails."""
    if task.top:
        mark_read(db, task.name, {source.key for source in gathered.coverage if not source.error})


def backlog_of(reading: Reading, entries: list[Candidate]) -> tuple[datetime | None, list[str]]:
    """The time before which entries are left out, and the keys that keep those from coming back.

    Once those are remembered, dates no longer count: an entry that turns up with an old one is new.
    """
    db, task, source = reading.db, reading.task.name, reading.source.key
    set_aside = digest("backlog", source)
    if reading.only_new and already_seen(db, task, [set_aside]):
        return None, []
    oldest = (first_read_of(db, task, source) or reading.started) - _FIRST_READ
    keys = [key for entry in entries if is_before(entry, oldest) for key in entry.item.keys]
    # A key that a newer entry bears too must not hide that one.
    newer = {key for entry in entries if not is_before(entry, oldest) for key in entry.item.keys}
    return oldest, [set_aside, *(key for key in keys if key not in newer)]


def is_before(entry: Candidate, moment: datetime) -> bool:
    return entry.item.published is not None and datetime.fromisoformat(entry.item.published) < moment
