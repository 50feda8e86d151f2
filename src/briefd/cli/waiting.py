"""Waiting for a conversation that the ledger should see end, even if the command is stopped."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

import typer

T = TypeVar("T")


def wait_for(work: Awaitable[T]) -> T:
    import asyncio
    import signal

    async def until_terminated() -> T:
        task = asyncio.ensure_future(work)
        # Windows and threads have no such handler. There the run is left to recovery.
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await task

    try:
        return asyncio.run(until_terminated())
    except asyncio.CancelledError:
        raise typer.Abort from None
