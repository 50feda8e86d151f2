"""One daemon a home, and how other commands can tell that it is alive."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from filelock import FileLock, Timeout

from briefd import __version__
from briefd.config.home import Home
from briefd.core.clock import now
from briefd.core.disk import FileIdentity, file_identity, using_disk, write_whole
from briefd.core.errors import ConfigError
from briefd.core.secrets import mask
from briefd.store.lease import is_locked

# Seconds without a pulse after which a daemon counts as stuck.
STUCK_AFTER = 90
_UNWRITTEN_OUTAGE = (
    "The daemon cannot write to the home's state folder. Check its free space and permissions."
)


@dataclass(frozen=True)
class DaemonFacts:
    pid: int
    # An ISO time.
    started_at: str
    version: str
    # The dashboard's link.
    web: str | None
    # What is wrong with its storage.
    outage: str | None
    is_stuck: bool


class Presence:
    def __init__(self, home: Home) -> None:
        self.lock_file = home.state / "daemon.lock"
        self._facts_file = home.state / "daemon.json"
        self._lock = FileLock(self.lock_file, thread_local=False)
        # Held during an outage. Taking a lock needs no room on the disk, as writing the facts does.
        self._outage_file = home.state / "outage.lock"
        self._outage_lock = FileLock(self._outage_file, thread_local=False)
        self._locked: FileIdentity = None
        self._is_written = False
        self._facts = {
            "pid": os.getpid(),
            "started_at": now().isoformat(),
            "version": __version__,
            "web": None,
        }

    @property
    def has_lost_its_lock(self) -> bool:
        return self._lock.is_locked and file_identity(self.lock_file) != self._locked

    @contextmanager
    def held(self, *, shared: bool) -> Iterator[None]:
        """Nodes of a cluster may share a home. Then one of them at a time speaks for it."""
        # The wait covers a `status` that is trying the lock at this very moment.
        if not self._take(timeout=1) and not shared:
            daemon = self.read()
            pid = daemon.pid if daemon else "unknown"
            raise ConfigError(f"briefd is serving this home already (process {pid}). See `briefd status`.")
        try:
            yield
        finally:
            if self._speaks_for_the_home:
                self._facts_file.unlink(missing_ok=True)
            self._outage_lock.release(force=True)
            self._lock.release()

    def show_link(self, link: str) -> None:
        self._facts["web"] = link
        self._write_facts()

    def show_outage(self, message: str | None) -> None:
        self._facts["outage"] = message and mask(message)
        if not message:
            self._outage_lock.release(force=True)
        elif self._speaks_for_the_home:
            with using_disk(self._outage_file):
                self._outage_lock.acquire(timeout=1)
        self._write_facts()

    def pulse(self) -> None:
        if not (self._lock.is_locked or self._take(timeout=0)):
            return
        with using_disk(self._facts_file):
            if self._is_written and self._facts_file.exists():
                self._facts_file.touch()
            else:
                self._write_facts()

    def read(self) -> DaemonFacts | None:
        """What the living daemon says of itself. None if there is none, or it is only just starting."""
        if is_locked(self.lock_file):
            with suppress(FileNotFoundError, json.JSONDecodeError):
                silence = now().timestamp() - self._facts_file.stat().st_mtime
                said = json.loads(self._facts_file.read_bytes())
                known = {name: said[name] for name in ("pid", "started_at", "version", "web")}
                outage = (said.get("outage") or _UNWRITTEN_OUTAGE) if is_locked(self._outage_file) else None
                return DaemonFacts(**known, outage=outage, is_stuck=silence > STUCK_AFTER)
        return None

    @property
    def _speaks_for_the_home(self) -> bool:
        return self._lock.is_locked and not self.has_lost_its_lock

    def _write_facts(self) -> None:
        if self._speaks_for_the_home:
            self._is_written = False
            write_whole(self._facts_file, json.dumps(self._facts).encode())
            self._is_written = True

    def _take(self, timeout: float) -> bool:
        with using_disk(self.lock_file), suppress(Timeout):
            self._lock.acquire(timeout=timeout)
            self._locked = file_identity(self.lock_file)
            self._outage_file.touch()
            # At once, or an earlier daemon's would pass for this one's.
            self._facts_file.unlink(missing_ok=True)
        self._write_facts()
        return self._lock.is_locked
