"""Noticing edits."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import watchfiles
from loguru import logger

from briefd.config.home import Home


async def watch(home: Home, on_edit: Callable[[], None]) -> None:
    folders = [folder for folder in (home.root, home.settings_file.parent, home.tasks) if folder.is_dir()]
    loop, stop = asyncio.get_running_loop(), threading.Event()

    def pass_on_edits() -> None:
        # The timeout only restarts the wait, so an idle daemon need not have it every five seconds.
        for _ in watchfiles.watch(
            *folders, recursive=False, step=300, rust_timeout=60_000, watch_filter=_is_config, stop_event=stop
        ):
            loop.call_soon_threadsafe(on_edit)

    # By then the watch is set, so this covers an edit made while briefd was starting.
    loop.call_later(1, on_edit)
    try:
        # Not `awatch`, which would add 1 MB of anyio to an idle daemon.
        await loop.run_in_executor(ThreadPoolExecutor(1, "watch"), pass_on_edits)
    except (OSError, RuntimeError) as error:
        logger.warning("Cannot watch the home's files, so an edit may take a minute to be noticed: {}", error)
    finally:
        stop.set()


def _is_config(_: object, path: str) -> bool:
    return path.endswith((".toml", ".env"))
