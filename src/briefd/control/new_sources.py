"""The `[[sources]]` of a new task, from what the user typed."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path

from briefd.config.env import VARIABLE
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.source import Source, is_address
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.net.document import Unreadable
from briefd.net.fetch import parse_url
from briefd.net.guard import Reach
from briefd.sources.discovery import declared_feed
from briefd.sources.parser import Parser
from briefd.sources.parsing.opml import parse_opml_file
from briefd.sources.parsing.outages import names_a_feed_or_data


@dataclass(frozen=True)
class Lookup:
    """What came of looking for the feed of an address."""

    typed: str
    feed: str | None = None
    # Why it could not be told.
    problem: str | None = None


def source_table(place: str) -> dict[str, str]:
    return {"url" if is_address(place) else "path": place}


def opml_table(home: Home, place: str) -> dict[str, str]:
    """A file must list feeds. It is typed from the working folder, whereas a task's paths start at the home."""
    if is_address(place):
        return {"opml": place}
    # These collapse "..", and do not raise on "~$a.opml".
    file, root = (Path(os.path.abspath(os.path.expanduser(path))) for path in (place, home.root))  # noqa: PTH100, PTH111
    try:
        asyncio.run(Parser().call(parse_opml_file, file, None))
    except Unreadable as error:
        raise ConfigError(f"--opml {place}: {error}") from error
    return {"opml": (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()}


async def look_for_feeds(task: Task, settings: Settings) -> list[Lookup]:
    """For each address that may be a site's. One with `${VAR}` is left alone, as its feed's would hold the secret."""
    reach, parser = Reach(task.allow_hosts, settings.fake_ip_proxy), Parser()
    plain = [source for source in task.sources if source.url and not VARIABLE.search(source.url)]
    return await asyncio.gather(*(_look_up(source, reach, parser) for source in plain))


async def _look_up(source: Source, reach: Reach, parser: Parser) -> Lookup:
    try:
        if names_a_feed_or_data(parse_url(source.place).path):
            return Lookup(source.place)
        return Lookup(source.place, await declared_feed(source, reach, parser))
    except Unreadable as error:
        return Lookup(source.place, problem=str(error))
