"""Telling the user that the daemon cannot start: once a day, although its service tries every few seconds."""

import hashlib
import os
import time
from pathlib import Path

from loguru import logger

from briefd.config.home import Home
from briefd.config.task import Task
from briefd.core.disk import using_disk
from briefd.core.errors import StorageError
from briefd.daemon.live_config import LiveConfig
from briefd.daemon.outage import REMIND_AFTER
from briefd.delivery.channels import alert_channels
from briefd.delivery.direct import alarm, send_directly
from briefd.delivery.message import Outgoing
from briefd.delivery.outbox import Purpose, queue
from briefd.store.database import Database


async def tell_of_failed_start(home: Home, error: StorageError) -> bool:
    """False if no channel has heard of it."""
    if any(0 <= time.time() - _touched_at(marker) < REMIND_AFTER for marker in _markers(home)):
        return True
    config = LiveConfig(home, keeps_copies=False)
    body = f"Cause: storage\n\n{error.message}\n\nNo task runs until that is mended."
    sends = alarm("briefd cannot start: storage", body, _affected(config), config.settings)
    # A ping says only that something is wrong, so it counts only where there is nothing else.
    in_words = {address for address, content in sends.items() if isinstance(content, Outgoing)}
    if not await send_directly(sends) & (in_words or set(sends)):
        return False
    for marker in _markers(home):
        try:
            marker.touch()
            break
        except OSError as refusal:
            logger.warning("The next start may alert again. Cannot write {}: {}", marker, refusal.strerror)
    return True


def tell_of_good_start(db: Database, config: LiveConfig) -> None:
    """To those who heard that it could not start."""
    if not (markers := [marker for marker in _markers(db.home) if _touched_at(marker)]):
        return
    channels = [each for task in _affected(config) for each in alert_channels(task, config.settings)]
    body = "Its storage can be used again. To see what was missed, run: briefd runs"
    queue(db, Purpose.ALERT, channels, "briefd has started", body, run_id=None, task_name=None)
    for marker in markers:
        with using_disk(marker):
            marker.unlink(missing_ok=True)


def _affected(config: LiveConfig) -> list[Task | None]:
    return [config.listener, *(task for task in config.tasks.values() if task.enabled and task.schedule)]


def _markers(home: Home) -> list[Path]:
    """An empty file, which a full disk mostly takes. If not, systemd and launchd each give a private folder."""
    name = f"briefd-{hashlib.sha256(os.fsencode(home.root)).hexdigest()[:12]}-cannot-start"
    folders = filter(None, map(os.environ.get, ("XDG_RUNTIME_DIR", "TMPDIR")))
    return [home.state / "cannot-start", *(Path(folder, name) for folder in folders)]


def _touched_at(marker: Path) -> float:
    return marker.stat().st_mtime if os.path.exists(marker) else 0  # noqa: PTH110 (Path's raises if not allowed)
