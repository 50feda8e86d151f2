"""Reading all of a task's sources into the items of one run."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.errors import ConfigError
from briefd.core.items import Gathered
from briefd.core.progress import Progress
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.net.pace import Turns
from briefd.sources.articles import Articles
from briefd.sources.cache import Cache
from briefd.sources.parser import Parser
from briefd.sources.readers import read_source
from briefd.sources.readers.url import last_title
from briefd.sources.reading import Reading
from briefd.sources.requests import source_request
from briefd.sources.seen import remembered
from briefd.sources.selection import Selection, merge_and_limit, select
from briefd.sources.subscriptions import listed_feeds
from briefd.store.database import Database

T = TypeVar("T")

_AT_ONCE = 16
# The rest is for articles and the model, however slow the sources are.
_SHARE_OF_TIME_LEFT = 0.6


async def gather(
    task: Task, settings: Settings, db: Database, deadline: float | None = None, slot: datetime | None = None
) -> Gathered:
    """A source that is down shows in the coverage. Nothing is written to the database.

    `deadline` is the whole run's, on the event loop's clock. Without one, the task's timeout counts from now.
    """
    return gathered_from(await select_from_sources(task, settings, db, deadline, slot))


def gathered_from(selections: list[Selection]) -> Gathered:
    return Gathered(
        [candidate.item for selection in selections for candidate in selection.candidates],
        [selection.coverage() for selection in selections],
        also_seen=[key for selection in selections for key in selection.also_seen],
        versions=[version for selection in selections for version in selection.versions],
    )


async def select_from_sources(
    task: Task, settings: Settings, db: Database, deadline: float | None = None, slot: datetime | None = None
) -> list[Selection]:
    deadline = deadline or asyncio.get_running_loop().time() + task.timeout.total_seconds()
    cache, parser, started = Cache(db.home.state / "cache"), Parser(), now()
    readings = [
        Reading(each, task, settings, db, cache, parser, started, slot=slot)
        for each in task.sources_with_defaults
    ]
    if readings:
        parser.warm_up()
    selections = await _Reader(task, deadline).read_all(readings)
    if task.top:
        # The edit stage groups the copies of a story, and fetches the articles of those that it chooses.
        for selection in selections:
            merge_and_limit([selection])
            await asyncio.sleep(0)
    else:
        merge_and_limit(selections)
        articles = Articles(task, settings, parser, deadline)
        await _together(_add_articles(each, articles) for each in selections if each.reading.source.full_text)
    if any(selection.reading.source.url for selection in selections):
        await asyncio.to_thread(cache.prune)
    return selections


class _Reader:
    """Reads sources a few at a time, until one deadline."""

    def __init__(self, task: Task, deadline: float) -> None:
        self._turns = Turns(_AT_ONCE)
        self._progress = Progress("Sources read")
        start = asyncio.get_running_loop().time()
        self._deadline = start + (deadline - start) * _SHARE_OF_TIME_LEFT
        self._named_in_task = {source.url for source in task.sources}
        self._listed: set[str] = set()

    async def read_all(self, readings: list[Reading]) -> list[Selection]:
        return [selection for read in await _together(map(self._read, readings)) for selection in read]

    async def _read(self, reading: Reading) -> list[Selection]:
        try:
            if reading.source.opml:
                return await self._read_list(reading)
            with self._progress.step():
                async with self._turn(reading):
                    found = await read_source(reading)
        except TimeoutError:
            fix = (
                "Raise timeout, or leave more time before deliver_by"
                if reading.task.deliver_by
                else "Raise timeout"
            )
            reason = f"the time for sources ran out before it was fetched and parsed. {fix}."
            return [await _down(reading, reason)]
        except (Unreadable, ConfigError) as error:
            return [await _down(reading, one_line(mask(str(error))))]
        old_news = remembered(reading.db, reading.task.name, found) if reading.only_new else set()
        return [select(reading, found, old_news)]

    async def _read_list(self, reading: Reading) -> list[Selection]:
        async with self._turn(reading):
            listed = await listed_feeds(reading)
        return await self.read_all([feed for feed in listed if self._claim(feed.source)])

    def _claim(self, feed: Source) -> bool:
        """False if it is a source of the task's own, or if another list has it with the same keys."""
        with_keys = feed.model_dump_json(exclude={"name"})
        is_taken = feed.url in self._named_in_task or with_keys in self._listed
        self._listed.add(with_keys)
        return not is_taken

    @asynccontextmanager
    async def _turn(self, reading: Reading) -> AsyncIterator[None]:
        url = source_request(reading).url if reading.source.address else None
        async with asyncio.timeout_at(self._deadline), self._turns.take(url):
            yield


async def _down(reading: Reading, reason: str) -> Selection:
    title = ""
    if reading.source.url and not reading.source.name:
        with suppress(Unreadable, ConfigError):  # Then `reason` says what is wrong with its address.
            title = await last_title(reading)
    return Selection(reading, reading.name, title or reading.public_name, error=reason)


async def _add_articles(selection: Selection, articles: Articles) -> None:
    candidates = selection.candidates
    items, gaps = await articles.add_to([each.item for each in candidates])
    selection.candidates = [replace(each, item=item) for each, item in zip(candidates, items, strict=True)]
    selection.gaps += gaps


async def _together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    try:
        async with asyncio.TaskGroup() as group:
            started = [group.create_task(job) for job in jobs]
    except ExceptionGroup as errors:
        # The database failed, say. The run needs that error itself to name its cause.
        raise errors.exceptions[0] from errors.exceptions[0].__cause__
    return [job.result() for job in started]
