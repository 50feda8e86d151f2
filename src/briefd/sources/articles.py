"""Reading what a link leads to, for `full_text` and for `web_fetch`."""

import asyncio
from collections import defaultdict
from dataclasses import replace

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.gaps import ArticlesMissing, Gap
from briefd.core.items import FullText, Item
from briefd.core.progress import Progress
from briefd.core.secrets import mask
from briefd.net.document import Document, Unreadable
from briefd.net.fetch import Fetch, fetch
from briefd.net.guard import Reach
from briefd.net.pace import Turns
from briefd.sources.parser import Parser
from briefd.sources.parsing.found import Label
from briefd.sources.parsing.usual_calls import parse_article, parse_link
from briefd.sources.public_names import public_name
from briefd.sources.requests import link_request

_AT_ONCE = 6
_SHARE_OF_TIMEOUT, _SHARE_OF_TIME_LEFT = 0.25, 0.6


async def read_link(request: Fetch, zone: str | None) -> Item:
    """Whatever is there as one item, whose `url` is where the redirects ended."""
    document = (await fetch(request)).document
    return await Parser().call(parse_link, document, replace(_label(document), zone=zone))


async def with_articles(
    task: Task, settings: Settings, items: list[Item], deadline: float
) -> tuple[list[Item], list[Gap]]:
    """The items in their order, with the articles of those whose source has `full_text`."""
    return await Articles(task, settings, Parser(), deadline).add_to(items)


class Articles:
    """Swaps feed entries' summaries for their articles. An entry whose article fails keeps its summary."""

    def __init__(self, task: Task, settings: Settings, parser: Parser, deadline: float) -> None:
        self._sources = {source.key: source for source in task.sources_with_defaults if source.full_text}
        self._reach = Reach(task.allow_hosts, settings.fake_ip_proxy)
        self._parser = parser
        self._turns = Turns(_AT_ONCE)
        self._progress = Progress("Articles read")
        start = asyncio.get_running_loop().time()
        seconds = min(
            task.timeout.total_seconds() * _SHARE_OF_TIMEOUT, (deadline - start) * _SHARE_OF_TIME_LEFT
        )
        self._deadline = start + seconds

    async def add_to(self, items: list[Item]) -> tuple[list[Item], list[Gap]]:
        results = await asyncio.gather(*map(self._complete, items))
        missing: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for item, problem in results:
            if problem:
                missing[self._source_name(item)].append((mask(item.url or ""), mask(problem)))
        gaps: list[Gap] = [
            ArticlesMissing(source, len(links), *links[0]) for source, links in missing.items()
        ]
        return [item for item, _ in results], gaps

    def _source_name(self, item: Item) -> str:
        """A search's results are each named for their own site, and are counted together."""
        source = self._sources.get(item.full_text.source) if item.full_text else None
        return source.name or mask(public_name(source)) if source and source.search else item.source

    async def _complete(self, item: Item) -> tuple[Item, str | None]:
        """The item, and why it still lacks its article."""
        if not (item.url and item.full_text):
            return item, None
        try:
            request = self._request(item.url, item.full_text)
            with self._progress.step():
                async with asyncio.timeout_at(self._deadline), self._turns.take(request.url):
                    document = (await fetch(request)).document
                    whole = await self._parser.call(parse_article, document, _label(document), item)
        except TimeoutError:
            return item, "the time for articles ran out. Lower max_items, or raise timeout."
        except (Unreadable, ConfigError) as error:
            return item, str(error)
        return replace(whole, full_text=None), None

    def _request(self, link: str, wanted: FullText) -> Fetch:
        hosts = (*self._reach.allow_hosts, *filter(None, [wanted.host]))
        return link_request(link, self._sources.get(wanted.source), replace(self._reach, allow_hosts=hosts))


def _label(document: Document) -> Label:
    return Label(source=document.url, place=document.url, title="", url=document.url)
