"""Being polite to a host: few requests at once, and some time between them."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from httpx2 import URL

from briefd.net.guard import host_and_port, is_public, literal_address

_PER_HOST = 4
_INTERVAL = 0.25
# What arXiv's terms of use ask of those who read its API and feeds.
_LONGER_INTERVALS = {"export.arxiv.org": 3.0, "rss.arxiv.org": 3.0}

# When each host may next be asked by this process, on the event loop's clock.
_free_at: dict[str, float] = {}


class Turns:
    """Bounds what one run does at once. It is not shared, so that no run waits for another's hung request."""

    def __init__(self, in_all: int) -> None:
        self._in_all = asyncio.Semaphore(in_all)
        self._by_host: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_PER_HOST))

    @asynccontextmanager
    async def take(self, url: URL | None) -> AsyncIterator[None]:
        async with self._by_host[host_and_port(url)] if url else nullcontext(), self._in_all:
            yield


def reserve(url: URL, now: float, least_interval: float = 0) -> float:
    """Book the host's next free moment. Returns the seconds until then."""
    host = host_and_port(url)
    for rested in [name for name, moment in _free_at.items() if moment <= now]:
        del _free_at[rested]
    start = _free_at.get(host, now)
    _free_at[host] = start + max(_interval(url), least_interval)
    return start - now


def hold_back(url: URL, until: float) -> None:
    """The host has asked for a pause, which counts for its other addresses too."""
    host = host_and_port(url)
    _free_at[host] = max(_free_at.get(host, 0), until)


def _interval(url: URL) -> float:
    address = literal_address(url.host)
    is_the_users_own = url.host == "localhost" or (address is not None and not is_public(address))
    return 0 if is_the_users_own else _LONGER_INTERVALS.get(url.host, _INTERVAL)
