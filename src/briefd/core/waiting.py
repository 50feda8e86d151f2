"""A sleep that an event cuts short."""

import asyncio
from contextlib import suppress


async def sleep_until(event: asyncio.Event, *, at_most: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most):
            await event.wait()
