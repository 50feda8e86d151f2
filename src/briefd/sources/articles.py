"""Reading what a link leads to, for `full_text` and for `web_fetch`."""

import asyncio
from dataclasses import replace

from briefd.core.gaps import ArticlesMissing
from briefd.core.items import Item
from briefd.core.secrets import mask
from briefd.net.document import Document, Unreadable
from briefd.net.fetch import Fetch, fetch, parse_url
from briefd.net.guard import host_and_port, same_origin
from briefd.net.pace import Turns
from briefd.sources.parser import Parser
from briefd.sources.parsing.documents import parse_article, parse_link
from briefd.sources.parsing.found import Label
from briefd.sources.readers.url import source_request
from briefd.sources.reading import Reading
from briefd.sources.selection import Selection

_AT_ONCE = 6


async def read_link(request: Fetch, zone: str | None) -> Item:
    """Whatever is there as one item, whose `url` is where the redirects ended."""
    document = (await fetch(request)).document
    return await Parser().call(parse_link, document, replace(_label(document), zone=zone))


class Articles:
    """Swaps feed entries' summaries for their articles. An entry whose article fails keeps its summary."""

    def __init__(self, seconds: float) -> None:
        self._turns = Turns(_AT_ONCE)
        self._deadline = asyncio.get_running_loop().time() + seconds

    async def add_to(self, selection: Selection) -> None:
        candidates = selection.candidates
        results = await asyncio.gather(*(self._complete(each.item, selection.reading) for each in candidates))
        selection.candidates = [
            replace(each, item=item) for each, (item, _) in zip(candidates, results, strict=True)
        ]
        missing = [(item.url or "", problem) for item, problem in results if problem]
        if missing:
            link, reason = missing[0]
            selection.gaps.append(ArticlesMissing(selection.name, len(missing), mask(link), mask(reason)))

    async def _complete(self, item: Item, reading: Reading) -> tuple[Item, str | None]:
        """The item, and why it still lacks its article."""
        if item.url is None:
            return item, None
        try:
            request = _request(item.url, reading)
            async with asyncio.timeout_at(self._deadline), self._turns.take(request.url):
                document = (await fetch(request)).document
                return await reading.parser.call(parse_article, document, _label(document), item), None
        except TimeoutError:
            return item, "the time for articles ran out. Lower max_items, or raise timeout."
        except Unreadable as error:
            return item, str(error)


def _label(document: Document) -> Label:
    return Label(source=document.url, place=document.url, title="", url=document.url)


def _request(link: str, reading: Reading) -> Fetch:
    """The feed chose this link, so of all private addresses only the feed's own is open to it."""
    url, reach = parse_url(link), reading.reach
    if not reading.source.url:
        return Fetch(url, reach)
    feed = source_request(reading)
    headers = feed.headers if same_origin(url, feed.url) else {}
    return Fetch(
        url, replace(reach, allow_hosts=(*reach.allow_hosts, host_and_port(feed.url))), headers=headers
    )
