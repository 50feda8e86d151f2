"""One daemon a home, and how other commands can tell that it is alive."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from filelock import FileLock, Timeout

from briefd import __version__
from briefd.audit.lease import is_locked
from briefd.config.home import Home
from briefd.core.clock import now
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import ConfigError

# Seconds without a pulse after which a daemon counts as stuck.
STUCK_AFTER = 90


class Presence:
    def __init__(self, home: Home) -> None:
        self._lock_file = home.state / "daemon.lock"
        self._card = home.state / "daemon.json"
        self._lock = FileLock(self._lock_file, thread_local=False)
        self._facts = {
            "pid": os.getpid(),
            "started_at": now().isoformat(),
            "version": __version__,
            "web": None,
        }

    @contextmanager
    def held(self, *, shared: bool) -> Iterator[None]:
        """Nodes of a cluster may share a home. Then one of them at a time speaks for it."""
        # The wait covers a `status` that is trying the lock at this very moment.
        if not self._take(timeout=1) and not shared:
            pid = (self.read() or {}).get("pid", "unknown")
            raise ConfigError(f"briefd is serving this home already (process {pid}). See `briefd status`.")
        try:
            yield
        finally:
            if self._lock.is_locked:
                self._card.unlink(missing_ok=True)
            self._lock.release()

    def show_link(self, link: str) -> None:
        self._facts["web"] = link
        if self._lock.is_locked:
            write_whole(self._card, json.dumps(self._facts).encode())

    def pulse(self) -> None:
        if self._lock.is_locked or self._take(timeout=0):
            with using_disk(self._card):
                self._card.touch()

    def read(self) -> dict[str, Any] | None:
        """What the living daemon says of itself. None if there is none, or it is only just starting."""
        if is_locked(self._lock_file):
            with suppress(FileNotFoundError, json.JSONDecodeError):
                silence = now().timestamp() - self._card.stat().st_mtime
                return {**json.loads(self._card.read_bytes()), "stuck": silence > STUCK_AFTER}
        return None

    def _take(self, timeout: float) -> bool:
        with using_disk(self._lock_file), suppress(Timeout):
            self._lock.acquire(timeout=timeout)
            self._card.unlink(missing_ok=True)  # at once, or an earlier daemon's would pass for this one's
        if self._lock.is_locked:
            write_whole(self._card, json.dumps(self._facts).encode())
        return self._lock.is_locked
