"""Reading what a link leads to, for `full_text` and for `web_fetch`."""

import asyncio
from dataclasses import replace

from briefd.core.gaps import ArticlesMissing
from briefd.core.items import Item
from briefd.core.secrets import mask
from briefd.net.document import Unreadable
from briefd.net.fetch import Fetch, fetch, parse_url
from briefd.net.guard import host_and_port, same_origin
from briefd.sources.parsing import Label, identify, parse
from briefd.sources.readers.url import source_request
from briefd.sources.reading import Reading
from briefd.sources.selection import Selection

_AT_ONCE = 6


async def read_link(request: Fetch) -> Item:
    """Whatever is there as one item, whose `url` is where the redirects ended."""
    document = (await fetch(request)).document
    label = Label(source=document.url, place=document.url, title="", url=document.url)
    found = await parse(document, await identify(document), label)
    if found.documents:
        return found.documents[0]
    entries = ("\n".join(filter(None, (e.title, e.url, e.published, e.text))) for e in found.entries)
    links = [document.url, *(link for entry in found.entries for link in entry.links)]
    return Item(
        label.source, "", "\n\n".join(entries) or "A feed with no entries.", document.url, links=links
    )


class Articles:
    """Swaps feed entries' summaries for their articles. An entry whose article fails keeps its summary."""

    def __init__(self, seconds: float) -> None:
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._deadline = asyncio.get_running_loop().time() + seconds

    async def add_to(self, selection: Selection) -> None:
        reading = selection.reading
        results = await asyncio.gather(*(self._complete(item, reading) for item in selection.items))
        selection.items = [item for item, _ in results]
        missing = [(item.url or "", problem) for item, problem in results if problem]
        if missing:
            link, reason = missing[0]
            selection.gaps.append(ArticlesMissing(reading.name, len(missing), mask(link), mask(reason)))

    async def _complete(self, item: Item, reading: Reading) -> tuple[Item, str | None]:
        """The item, and why it still lacks its article."""
        if item.url is None:
            return item, None
        try:
            async with asyncio.timeout_at(self._deadline), self._turns:
                article = await read_link(_request(item.url, reading))
        except TimeoutError:
            return item, "the time for articles ran out. Lower max_items, or raise timeout."
        except Unreadable as error:
            return item, str(error)
        links = list(dict.fromkeys(item.links + article.links))
        return replace(item, text=article.text, exact=article.exact, links=links), None


def _request(link: str, reading: Reading) -> Fetch:
    """The feed chose this link, so of all private addresses only the feed's own is open to it."""
    url, allow_hosts = parse_url(link), reading.task.allow_hosts
    if not reading.source.url:
        return Fetch(url, allow_hosts)
    feed = source_request(reading)
    headers = feed.headers if same_origin(url, feed.url) else {}
    return Fetch(url, (*allow_hosts, host_and_port(feed.url)), headers=headers)
