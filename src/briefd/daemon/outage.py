"""Telling the user that the ledger cannot be written, which the outbox cannot do."""

import asyncio
import time
from collections.abc import Coroutine, Sequence

from loguru import logger

from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import StorageError
from briefd.delivery.direct import Sends, alarm, send_directly
from briefd.delivery.message import Outgoing
from briefd.store.presence import Presence

# Seconds.
REMIND_AFTER, _RETRY_AFTER = 24 * 3600, 600
# Storage that has worked for so long has recovered, and its next trouble is news.
_RECOVERED_AFTER = 600
_RECOVERED = Outgoing("briefd can use its storage again", "To see what was missed, run: briefd runs")


class Outage:
    def __init__(self, presence: Presence) -> None:
        self._presence = presence
        # What is wrong, while anything is.
        self.message: str | None = None
        self._last_seen = 0.0
        self._quiet_until: dict[str, float] = {}
        self._alerted: set[str] = set()
        self._sending: set[asyncio.Task[object]] = set()

    def report(self, error: StorageError, affected: Sequence[Task | None], settings: Settings) -> None:
        """Each channel hears of it once a day, also if it comes and goes."""
        if not self.message:
            logger.error("{} Due runs wait until it can be used.", error.message)
            self._show(error.message)
        self._last_seen = time.time()
        only = affected[0] if len(affected) == 1 else None
        title = f"briefd cannot run {only.name if only else 'its tasks'}: storage"
        sends = alarm(title, f"Cause: storage\n\n{error.message}", affected, settings)
        if due := {to: what for to, what in sends.items() if time.time() >= self._quiet_until.get(to, 0)}:
            self._quiet_until |= dict.fromkeys(due, time.time() + REMIND_AFTER)
            self._alerted |= {to for to, what in due.items() if isinstance(what, Outgoing)}
            self._send(self._tell(due))

    def end(self) -> None:
        if self.message:
            logger.info("Storage can be used again")
            self._show(None)
        if self._quiet_until and time.time() - self._last_seen > _RECOVERED_AFTER:
            self._send(send_directly(dict.fromkeys(self._alerted, _RECOVERED)))
            self._quiet_until, self._alerted = {}, set()

    def _send(self, sends: Coroutine[None, None, object]) -> None:
        sending = asyncio.create_task(sends)
        self._sending.add(sending)
        sending.add_done_callback(self._sending.discard)

    def _show(self, message: str | None) -> None:
        self.message = message
        try:
            self._presence.show_outage(message)
        except StorageError as error:
            logger.warning("`briefd status` may not show why. {}", error.message)

    async def _tell(self, sends: Sends) -> None:
        missed = sends.keys() - await send_directly(sends)
        self._quiet_until |= dict.fromkeys(missed, time.time() + _RETRY_AFTER)
