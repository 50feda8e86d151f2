"""The `[[sources]]` of a new task, from what the user typed."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from loguru import logger

from briefd.config.env import VARIABLE
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.source import KINDS, Source, is_address
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.net.document import Unreadable
from briefd.net.fetch import parse_url
from briefd.net.guard import AddressGuard, PrivateAddress, Reach
from briefd.net.transport import resolve
from briefd.sources.discovery import declared_feed
from briefd.sources.parser import Parser
from briefd.sources.parsing.opml import parse_opml_file
from briefd.sources.parsing.outages import names_a_feed_or_data

_NAMES_AT_ONCE = 32
_SECONDS_FOR_NAMES = 5
# Sources that differ only in other keys give the same items.
_what_is_read = attrgetter(*KINDS, "watch", "select", "items", "since", "sum", "group_by", "sheet")


@dataclass(frozen=True)
class Lookup:
    """What came of looking for the feed of an address."""

    typed: str
    feed: str | None = None
    # Why it could not be told.
    problem: str | None = None
    # Where it leads, if that is the problem.
    private_host: str | None = None

    def in_words(self) -> str | None:
        if self.feed:
            return f"{self.typed} declares the feed {self.feed}, so the task reads that."
        return (
            self.problem
            and f"{self.typed} is kept as typed, since no feed could be found for it: {self.problem}"
        )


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


def wants_a_feed(source: Source) -> bool:
    """Whether a site's feed may take the place of its page."""
    return not (source.opml or source.watch or source.select or source.items or source.sum)


async def look_for_feeds(task: Task, settings: Settings) -> list[Lookup]:
    """For each address that may be a site's. One with `${VAR}` is left alone, as its feed's would hold the secret."""
    reach, parser = Reach(task.allow_hosts, settings.fake_ip_proxy), Parser()
    plain = [source for source in task.sources if source.url and not VARIABLE.search(source.url)]
    plain = list(filter(wants_a_feed, plain))
    return await asyncio.gather(*(_look_up(source, reach, parser) for source in plain))


def with_feeds(tables: Sequence[Mapping[str, object]], lookups: list[Lookup]) -> list[Mapping[str, object]]:
    feeds = {lookup.typed: {"url": lookup.feed} for lookup in lookups if lookup.feed}
    return [{**table, **feeds.get(str(table.get("url")).strip(), {})} for table in tables]


def not_there_yet(
    offered: Sequence[Mapping[str, object]], present: Sequence[Source]
) -> list[Mapping[str, object]]:
    known, added = set(map(_what_is_read, present)), []
    for table in offered:
        source = Source.model_validate({key: value for key, value in table.items() if value is not None})
        if _what_is_read(source) not in known:
            known.add(_what_is_read(source))
            added.append(table)
    return added


async def private_hosts(addresses: list[str], settings: Settings) -> dict[str, str]:
    """By address, as far as names can be looked up now."""
    guard, turns, found = (
        AddressGuard(Reach((), settings.fake_ip_proxy)),
        asyncio.Semaphore(_NAMES_AT_ONCE),
        {},
    )

    async def judge(address: str) -> None:
        try:
            url = parse_url(address)
            async with turns:
                guard.admit(url, await resolve(url))
        except PrivateAddress as error:
            found[address] = error.host
        except (Unreadable, OSError, UnicodeError) as error:
            logger.debug("Left for its first fetch to judge: {}", error)

    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*map(judge, addresses)), _SECONDS_FOR_NAMES)
    return found


async def _look_up(source: Source, reach: Reach, parser: Parser) -> Lookup:
    try:
        if names_a_feed_or_data(parse_url(source.place).path):
            return Lookup(source.place)
        return Lookup(source.place, await declared_feed(source, reach, parser))
    except PrivateAddress as error:
        return Lookup(source.place, problem=str(error), private_host=error.host)
    except Unreadable as error:
        return Lookup(source.place, problem=str(error))
