"""From a site's address to the feed that its page declares."""

from dataclasses import replace

from briefd.config.source import Source
from briefd.net.document import Unreadable
from briefd.net.fetch import fetch
from briefd.net.guard import Reach
from briefd.sources.parser import Parser
from briefd.sources.parsing.feed_links import feed_links, is_feed
from briefd.sources.requests import link_request, written_request

# Somebody is waiting for the answer.
_SECONDS = 5
_MOST_TRIED = 3


async def gives_a_feed(source: Source, reach: Reach, parser: Parser) -> bool:
    """Raises `Unreadable` if it gives nothing."""
    fetched = await fetch(replace(written_request(source, reach), seconds=_SECONDS))
    return await parser.call(is_feed, fetched.document)


async def declared_feed(source: Source, reach: Reach, parser: Parser) -> str | None:
    """The first that can be read. None if the source is no page, or declares none.

    It is fetched as any link of the page is, so that no page gets a private address into a task.
    """
    page = (await fetch(replace(written_request(source, reach), seconds=_SECONDS))).document
    problems = []
    for link in (await parser.call(feed_links, page))[:_MOST_TRIED]:
        try:
            feed = await fetch(replace(link_request(link, source, reach), seconds=_SECONDS))
            if await parser.call(is_feed, feed.document):
                return link
            problems.append(f"it declares the feed {link}, which gives something else.")
        except Unreadable as error:
            problems.append(f"it declares the feed {link}, but {error}")
    if problems:
        raise Unreadable(problems[0])
    return None
