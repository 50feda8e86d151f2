"""Who is working on a run or a delivery, and whether they are still alive.

On one machine a process holds a file lock, which the system frees the moment it dies.
Machines that share a database cannot see each other's locks, so they go by heartbeats.
"""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from briefd.core.clock import now
from briefd.core.disk import FileIdentity, file_identity, using_disk
from briefd.store.database import Database

HEARTBEAT = timedelta(seconds=4)
SILENCE = timedelta(seconds=20)


@dataclass(frozen=True)
class _Ownership:
    name: str
    lock: BaseFileLock
    file: FileIdentity


_held: dict[Path, _Ownership] = {}


def this_process(db: Database) -> str:
    """This process's name as an owner."""
    folder = _folder(db)
    held = _held.get(folder)
    # A lock on a file that has been deleted shows nobody that this process lives.
    if held and held.file == file_identity(folder / held.name):
        return held.name
    stop_owning(db)
    name = held.name if held else secrets.token_hex(4)
    lock = FileLock(folder / name, thread_local=False)
    with using_disk(folder):
        folder.mkdir(exist_ok=True)
        lock.acquire()
    _held[folder] = _Ownership(name, lock, file_identity(folder / name))
    return name


def stop_owning(db: Database) -> None:
    """What this process has taken so far counts as a dead one's."""
    if held := _held.pop(_folder(db), None):
        held.lock.release()


def is_alive(db: Database, owner: str | None, heartbeat: datetime | None) -> bool:
    if owner is None:
        return False
    if db.shared:
        return heartbeat is not None and now() - heartbeat < SILENCE
    return is_locked(_folder(db) / owner)


def has_living_owner(db: Database) -> bool:
    """Whether any process of this machine that has taken a run or a send is still there."""
    return any(map(is_locked, _folder(db).glob("*")))


def is_locked(file: Path) -> bool:
    if not file.exists():
        return False
    try:
        with FileLock(file, blocking=False):
            return False
    except Timeout:
        return True


def forget_dead_owners(db: Database) -> None:
    for file in _folder(db).glob("*"):
        # A file that young may belong to a process that is about to lock it.
        if now().timestamp() - file.stat().st_mtime > 60 and not is_locked(file):
            file.unlink(missing_ok=True)


def _folder(db: Database) -> Path:
    return db.home.state / "owners"
