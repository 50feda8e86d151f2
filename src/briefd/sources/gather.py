"""Reading all of a task's sources into the items of one run."""

import asyncio

from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.items import Gathered
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.articles import Articles
from briefd.sources.cache import Cache
from briefd.sources.parsing import Found
from briefd.sources.readers import read_source
from briefd.sources.reading import Reading
from briefd.sources.seen import already_seen
from briefd.sources.selection import Selection, merge_and_limit, select
from briefd.store.database import Database

_AT_ONCE = 16


async def gather(task: Task, db: Database) -> Gathered:
    """A source that is down shows in the coverage. Nothing is written to the database."""
    cache, started = Cache(db.home.state / "cache"), now()
    readings = [Reading(source, task, db, cache, started) for source in task.sources]
    selections = await _read_all(readings)
    merge_and_limit(selections)
    articles = Articles(task.timeout.total_seconds() / 4)
    await asyncio.gather(*(articles.add_to(each) for each in selections if each.wants_articles))
    if any(source.url for source in task.sources):
        await asyncio.to_thread(cache.prune)
    items = [item for selection in selections for item in selection.items]
    return Gathered(items, [selection.coverage() for selection in selections])


async def _read_all(readings: list[Reading]) -> list[Selection]:
    turns = asyncio.Semaphore(_AT_ONCE)
    try:
        async with asyncio.TaskGroup() as group:
            reads = [group.create_task(_read(reading, turns)) for reading in readings]
    except ExceptionGroup as errors:
        # The database failed, say. The run needs that error itself to name its cause.
        raise errors.exceptions[0] from errors.exceptions[0].__cause__
    return [read.result() for read in reads]


async def _read(reading: Reading, turns: asyncio.Semaphore) -> Selection:
    try:
        async with turns:
            found = await read_source(reading)
    except (Unreadable, ConfigError) as error:
        return Selection(reading, error=one_line(mask(str(error))))
    return select(reading, found, _old_news(reading, found))


def _old_news(reading: Reading, found: Found) -> set[str]:
    only_new = reading.source.only_new
    if only_new is None:
        items = found.entries if reading.task.only_new else []
    else:
        items = found.entries + found.documents if only_new else []
    return already_seen(reading.db, reading.task.name, (key for item in items for key in item.keys))
