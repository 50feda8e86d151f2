"""Reading all of a task's sources into the items of one run."""

import asyncio

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.items import Gathered
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.net.pace import Turns
from briefd.sources.articles import Articles
from briefd.sources.cache import Cache
from briefd.sources.parser import Parser
from briefd.sources.parsing.found import Found
from briefd.sources.readers import read_source
from briefd.sources.readers.url import source_request
from briefd.sources.reading import Reading
from briefd.sources.seen import remembered
from briefd.sources.selection import Selection, merge_and_limit, select
from briefd.store.database import Database

_AT_ONCE = 16
# Shares of the task's timeout. The rest is the model's, however slow the sources are.
_FOR_SOURCES, _FOR_ARTICLES = 0.6, 0.25


async def gather(task: Task, settings: Settings, db: Database) -> Gathered:
    """A source that is down shows in the coverage. Nothing is written to the database."""
    cache, parser, started = Cache(db.home.state / "cache"), Parser(), now()
    readings = [Reading(source, task, settings, db, cache, parser, started) for source in task.sources]
    selections = await _read_all(readings, task.timeout.total_seconds() * _FOR_SOURCES)
    merge_and_limit(selections)
    articles = Articles(task.timeout.total_seconds() * _FOR_ARTICLES)
    await asyncio.gather(*(articles.add_to(each) for each in selections if each.wants_articles))
    if any(source.url for source in task.sources):
        await asyncio.to_thread(cache.prune)
    return Gathered(
        [candidate.item for selection in selections for candidate in selection.candidates],
        [selection.coverage() for selection in selections],
        also_seen=[key for selection in selections for key in selection.also_seen],
    )


async def _read_all(readings: list[Reading], seconds: float) -> list[Selection]:
    turns, deadline = Turns(_AT_ONCE), asyncio.get_running_loop().time() + seconds
    try:
        async with asyncio.TaskGroup() as group:
            reads = [group.create_task(_read(reading, turns, deadline)) for reading in readings]
    except ExceptionGroup as errors:
        # The database failed, say. The run needs that error itself to name its cause.
        raise errors.exceptions[0] from errors.exceptions[0].__cause__
    return [read.result() for read in reads]


async def _read(reading: Reading, turns: Turns, deadline: float) -> Selection:
    try:
        url = source_request(reading).url if reading.source.url else None
        async with asyncio.timeout_at(deadline), turns.take(url):
            found = await read_source(reading)
    except TimeoutError:
        reason = "the time for sources ran out before it was fetched and parsed. Raise timeout."
        return Selection(reading, reading.name, error=reason)
    except (Unreadable, ConfigError) as error:
        return Selection(reading, reading.name, error=one_line(mask(str(error))))
    return select(reading, found, _old_news(reading, found))


def _old_news(reading: Reading, found: Found) -> set[str]:
    only_new = reading.task.only_new if reading.source.only_new is None else reading.source.only_new
    return remembered(reading.db, reading.task.name, found) if only_new else set()
