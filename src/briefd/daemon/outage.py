"""Telling the user that the ledger cannot be written, which the outbox cannot do."""

import asyncio
import time
from collections.abc import Sequence

from loguru import logger

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import StorageError
from briefd.delivery.channels import alert_channels, ping_address
from briefd.delivery.courier import send_now

Audience = tuple[str | None, ...]

_REMIND_AFTER = 24 * 3600
_RETRY_AFTER = 600


class Outage:
    def __init__(self) -> None:
        self.is_on = False
        self._quiet_until: dict[Audience, float] = {}
        self._sending: set[asyncio.Task[None]] = set()

    def report(self, error: StorageError, affected: Sequence[Task | None], settings: Settings) -> None:
        """Each set of channels hears of it once a day, however often the trouble comes and goes."""
        if not self.is_on:
            logger.error("{} Due runs wait until it can be used.", error.message)
        self.is_on = True
        for task in affected:
            audience = (*alert_channels(task, settings), ping_address(task, settings))
            if time.time() >= self._quiet_until.get(audience, 0):
                self._quiet_until[audience] = time.time() + _REMIND_AFTER
                sending = asyncio.create_task(self._tell(audience, error, task, settings))
                self._sending.add(sending)
                sending.add_done_callback(self._sending.discard)

    def end(self) -> None:
        if self.is_on:
            logger.info("Storage can be used again")
        self.is_on = False

    async def _tell(
        self, audience: Audience, error: StorageError, task: Task | None, settings: Settings
    ) -> None:
        title = f"briefd cannot run {task.name if task else 'its tasks'}: storage"
        if not await send_now(title, f"Cause: storage\n\n{error.message}", task, settings):
            self._quiet_until[audience] = time.time() + _RETRY_AFTER
