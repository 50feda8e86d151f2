"""Keeping work that blocks, or that odd text can make slow, off the event loop that all tasks share."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Unlike with `asyncio.to_thread`, work that was given up holds no place in a pool and delays no exit."""
    return await asyncio.wrap_future(start_thread(work, *args, **kwargs))


def start_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(*args, **kwargs))
        except Exception as error:  # noqa: BLE001
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
