"""Telling the user that the ledger cannot be written, which the outbox cannot do."""

import asyncio
import time

from loguru import logger

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import StorageError
from briefd.delivery.channels import alert_channels
from briefd.delivery.courier import send_now

_REMIND_AFTER = 24 * 3600


class Outage:
    def __init__(self) -> None:
        self.is_on = False
        self._told: dict[tuple[str, ...], float] = {}
        self._sending: set[asyncio.Task[bool]] = set()

    def report(self, error: StorageError, affected: list[Task], settings: Settings) -> None:
        """Each set of channels hears of it once a day, however often the trouble comes and goes."""
        if not self.is_on:
            logger.error("{} Due runs wait until it can be used.", error.message)
        self.is_on = True
        for task in [*affected] or (None,):
            channels = tuple(alert_channels(task, settings))
            if time.time() - self._told.get(channels, 0) > _REMIND_AFTER:
                self._told[channels] = time.time()
                title = f"briefd cannot run {task.name if task else 'its tasks'}: storage"
                sending = asyncio.create_task(
                    send_now(title, f"Cause: storage\n\n{error.message}", task, settings)
                )
                self._sending.add(sending)
                sending.add_done_callback(self._sending.discard)

    def end(self) -> None:
        if self.is_on:
            logger.info("Storage can be used again")
        self.is_on = False
