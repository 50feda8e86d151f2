"""Trying the addresses in a draft, which a model may have made up."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.control.edit_limits import NeedsAShell, refuse_closed_source
from briefd.control.new_sources import wants_a_feed
from briefd.core.links import find_links
from briefd.net.document import Unreadable
from briefd.net.guard import PrivateAddress, Reach
from briefd.sources.discovery import declared_feed, gives_a_feed
from briefd.sources.parser import Parser


@dataclass(frozen=True)
class Tried:
    address: str
    # Whether the user gave it, and not the model.
    is_typed: bool
    # The one that its page declares.
    feed: str | None = None
    problem: str | None = None

    @property
    def is_kept(self) -> bool:
        return self.is_typed or not self.problem

    def in_words(self) -> str | None:
        if self.feed:
            return f"{self.address} declares the feed {self.feed}, so the task reads that."
        if not self.is_typed:
            fate = (
                f"is left out: {self.problem}" if self.problem else "was read. See that it is what you want."
            )
            return f"{self.address} came from the model, and {fate}"
        return self.problem and f"{self.address} is kept as you gave it, though {self.problem}"


async def try_addresses(sources: Sequence[Source], sentence: str, settings: Settings) -> dict[str, Tried]:
    reach, parser = Reach((), settings.fake_ip_proxy), Parser()
    typed = {_bare(link) for link in find_links(sentence)}
    trials = [_try(each, _bare(each.place) in typed, reach, parser) for each in sources if each.address]
    return {tried.address: tried for tried in await asyncio.gather(*trials)}


def unused_links(sentence: str, sources: Sequence[Source]) -> list[str]:
    used = {_bare(source.place) for source in sources}
    return [link for link in find_links(sentence) if _bare(link) not in used]


async def _try(source: Source, is_typed: bool, reach: Reach, parser: Parser) -> Tried:
    address = source.place
    try:
        if await gives_a_feed(source, reach, parser) or not wants_a_feed(source):
            return Tried(address, is_typed)
        feed = await declared_feed(source, reach, parser)
    except PrivateAddress as error:
        raise NeedsAShell(f"{address} leads to {error.host}, a private address.") from error
    except Unreadable as error:
        return Tried(address, is_typed, problem=str(error))
    refuse_closed_source({"url": feed or address})
    # Many sites answer any address with a page.
    return Tried(address, is_typed, feed, None if feed else "it is no feed, and declares none.")


def _bare(address: str) -> str:
    return address.rstrip("/")
