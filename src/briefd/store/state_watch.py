"""Noticing that the daemon's `state/` or database has been deleted, replaced or overwritten."""

import os
import secrets
from typing import BinaryIO

from loguru import logger
from sqlalchemy import text

from briefd.core.disk import file_identity, using_disk
from briefd.core.errors import StorageError
from briefd.store.database import Database
from briefd.store.errors import StateReplaced
from briefd.store.presence import Presence
from briefd.store.sqlite_files import SqliteFiles
from briefd.store.tables import version

# A restore makes the table anew, and a new table has a new number.
_TABLE_NUMBER = text(f"SELECT '{version.name}'::regclass::oid")
# Where `user_version` is in a SQLite file.
_MARK_OFFSET, _MARK_SIZE = 60, 4


class StateWatch:
    def __init__(self, db: Database, presence: Presence) -> None:
        self._db = db
        self._presence = presence
        self._folder = file_identity(db.home.state)
        self._table_number = db.value(_TABLE_NUMBER) if db.shared else None
        self._mark = _Mark(db, db.files) if db.files else None

    def check(self) -> None:
        db = self._db
        if file_identity(db.home.state) != self._folder:
            db.give_up(StateReplaced(db.home.state))
        # Before the mark, which another daemon may then have renewed.
        if self._presence.has_lost_its_lock:
            db.give_up(StateReplaced(self._presence.lock_file))
        if self._mark and self._mark.is_overwritten():
            db.give_up(StateReplaced(db.place))
        db.require_same_files()
        db.require_format()
        if db.shared and db.value(_TABLE_NUMBER) != self._table_number:
            db.give_up(StateReplaced(db.place))

    def rest(self) -> None:
        """Call this while no run is at work."""
        if self._mark:
            self._mark.renew()

    def empty_the_log(self) -> None:
        """After a replacement, or SQLite would apply the old file's log to the new one."""
        try:
            # Without the lock, the log may be another daemon's by now.
            if self._mark and not self._presence.has_lost_its_lock:
                self._mark.empty_the_log()
        except StorageError as error:
            logger.warning("The old database's log was left as it is. {}", error.message)

    def close(self) -> None:
        self._db.close()
        if self._mark:
            self._mark.close()


class _Mark:
    """`cp` over a file keeps its identity. A number in its header, renewed after each change, gives that away."""

    def __init__(self, db: Database, files: SqliteFiles) -> None:
        self._db = db
        self._files = files
        # Closing any descriptor of the file drops SQLite's locks on it, so this one is closed last.
        with using_disk(files.path):
            self._file: BinaryIO = files.path.open("rb", buffering=0)
        # A new number is in the log first, and in the file after a checkpoint.
        self._expected = {self._on_disk(), db.value(text("PRAGMA user_version"))}
        # Commands may have changed the database since an earlier daemon marked it.
        self._is_own = False

    def is_overwritten(self) -> bool:
        return self._on_disk() not in self._expected

    def renew(self) -> None:
        is_unchanged = self._is_own and not self._log_size()
        if is_unchanged or not self._checkpoint():
            return
        number = 1 + secrets.randbelow(2**31 - 1)
        self._expected.add(number)
        self._db.execute(f"PRAGMA user_version = {number}")
        if self._checkpoint():
            self._expected, self._is_own = {number}, True

    def empty_the_log(self) -> None:
        if not self.is_overwritten():
            self._checkpoint()  # into the old file, wherever that is now
        elif self._files.log.exists():
            with using_disk(self._files.log):
                os.truncate(self._files.log, 0)  # or closing would write it into the new content
                self._files.log.unlink()
                self._files.index.unlink(missing_ok=True)

    def close(self) -> None:
        self._file.close()

    def _on_disk(self) -> int:
        with using_disk(self._files.path):
            self._file.seek(_MARK_OFFSET)
            return int.from_bytes(self._file.read(_MARK_SIZE), signed=True)

    def _log_size(self) -> int:
        try:
            return self._files.log.stat().st_size
        except FileNotFoundError:
            return 0

    def _checkpoint(self) -> bool:
        """False if another process is in the way."""
        with self._db.without_waiting():
            return not self._db.value(text("PRAGMA wal_checkpoint(TRUNCATE)"))
