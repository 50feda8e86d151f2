"""Embedded sessions take turns, since each loads a copy of its model into memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from loguru import logger

from briefd.models.card import Card

# A lock belongs to one event loop, and is kept only while a session holds it or waits for it.
_locks: WeakValueDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakValueDictionary()


@asynccontextmanager
async def one_embedded_at_a_time(card: Card) -> AsyncIterator[None]:
    if card.api_type != "embedded":
        yield
        return
    lock = _locks.setdefault(asyncio.get_running_loop(), asyncio.Lock())
    if lock.locked():
        logger.info("Waiting for another run to finish with its embedded model")
    async with lock:
        yield
