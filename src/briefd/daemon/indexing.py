"""Keeping the search index up to date, beside the daemon's other work."""

import asyncio
import time
from collections.abc import Callable
from datetime import timedelta

from loguru import logger

from briefd.archive.indexing import Indexing
from briefd.core.clock import now
from briefd.core.text import counted
from briefd.core.waiting import sleep_until
from briefd.daemon.live_config import LiveConfig
from briefd.review.zones import home_zone
from briefd.store.database import Database

# Seconds between rounds over all runs and files, and at the least between any two rounds.
_FULL_ROUND, _REST = 3600, 0.25
_AFTER_A_FAILURE = 300
# The round after a run looks no further back than this.
_RECENT = timedelta(days=1)


class Indexer:
    def __init__(self, db: Database, config: LiveConfig, on_caught_up: Callable[[], None]) -> None:
        self._db = db
        self._config = config
        self._on_caught_up = on_caught_up
        self._woken = asyncio.Event()
        self._next_full_round = 0.0
        # Whether the last round over everything has ended, and nothing has failed since.
        self.is_complete = False

    def wake(self) -> None:
        """A run may have published."""
        self._woken.set()

    async def serve(self) -> None:
        while True:
            self._woken.clear()
            await self._round()
            await asyncio.sleep(_REST)
            await sleep_until(self._woken, at_most=max(self._next_full_round - time.monotonic(), 0))

    async def _round(self) -> None:
        is_full = time.monotonic() >= self._next_full_round
        zone = home_zone(self._config.settings)
        indexing = Indexing(self._db, zone, None if is_full else now() - _RECENT)
        await indexing.finish_in_turns()
        if is_full:
            self._next_full_round = time.monotonic() + _FULL_ROUND
            self.is_complete = True
        if indexing.has_failed:
            self._next_full_round = min(self._next_full_round, time.monotonic() + _AFTER_A_FAILURE)
            self.is_complete = False
        if is_full and indexing.indexed:
            logger.info("Indexed {} for search", counted(indexing.indexed, "report"))
            self._on_caught_up()
