"""One process, and as many daemons in turn as its storage calls for."""

import asyncio
import os
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

from loguru import logger

from briefd.config.home import Home
from briefd.core.errors import StorageError
from briefd.core.waiting import sleep_until
from briefd.daemon.daemon import Daemon
from briefd.daemon.failed_start import tell_of_failed_start
from briefd.daemon.handover import Handover
from briefd.daemon.outage import REMIND_AFTER
from briefd.delivery.direct import send_now
from briefd.store.errors import FormatMoved, ServerError, StateReplaced

# Seconds. A database server that starts with the machine may be a little behind briefd.
_TRY_EVERY, _ALERT_AFTER, _ALERT_AGAIN_AFTER = 2, 10, 60
# For how long the files must stay as they are, so that a copy has ended before it is opened.
_SETTLED_AFTER = 2
_STARTING_AFRESH = (
    "briefd starts afresh with what is there now. "
    "If that is another database, items that only the old one knew may be reported a second time."
)


class Lifetime:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.stop = asyncio.Event()
        self._handover: Handover | None = None
        # While the database server is waited for.
        self._alert_at: float | None = None

    async def live(self, open_home: Callable[[], object], serve: Callable[[Daemon], Awaitable[None]]) -> None:
        """Until SIGTERM or Ctrl-C."""
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
                asyncio.get_running_loop().add_signal_handler(number, self.stop.set)
        while not self.stop.is_set():
            try:
                open_home()
                await self._serve_once(serve)
            except FormatMoved:
                raise
            except StateReplaced:
                await self._wait_for_files_to_settle()
            except ServerError as error:
                await self._wait_for_server(error)
            except StorageError as error:
                await tell_of_failed_start(self._home, error)
                raise

    async def _serve_once(self, serve: Callable[[Daemon], Awaitable[None]]) -> None:
        with (
            closing(Daemon(self._home, self._handover)) as daemon,
            daemon.presence.held(shared=daemon.db.shared),
        ):
            try:
                await serve(daemon)
            except FormatMoved as error:
                await _tell(daemon, "briefd has stopped: storage", error.message)
                raise
            except StateReplaced as error:
                self._handover, self._alert_at = daemon.hand_over(), None
                daemon.close()
                message = f"Cannot use {error.place}: {error.reason}. {_STARTING_AFRESH}"
                logger.error("{}", message)
                await _tell(daemon, "briefd's state was replaced: storage", f"Cause: storage\n\n{message}")
                raise

    async def _wait_for_server(self, error: ServerError) -> None:
        if self._alert_at is None:
            logger.error("{} briefd waits for it.", error.message)
            self._alert_at = time.monotonic() + _ALERT_AFTER
        elif time.monotonic() >= self._alert_at:
            was_told = await tell_of_failed_start(self._home, error)
            self._alert_at = time.monotonic() + (REMIND_AFTER if was_told else _ALERT_AGAIN_AFTER)
        await sleep_until(self.stop, at_most=_TRY_EVERY)

    async def _wait_for_files_to_settle(self) -> None:
        before = None
        while not self.stop.is_set() and before != (sizes := self._sizes_in_state()):
            before = sizes
            await sleep_until(self.stop, at_most=_SETTLED_AFTER)

    def _sizes_in_state(self) -> dict[str, int]:
        sizes = {}
        # A file may go while it is looked at. The next look then differs.
        with suppress(OSError), os.scandir(self._home.state) as entries:
            for entry in entries:
                sizes[entry.name] = entry.stat().st_size
        return sizes


async def _tell(daemon: Daemon, title: str, body: str) -> None:
    await send_now(title, body, daemon.config.listener, daemon.config.settings)
