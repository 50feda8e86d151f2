"""Migrating a database: only while no older release is using it, and whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout
from loguru import logger
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from briefd.core.disk import using_disk
from briefd.core.errors import ConfigError, StorageError
from briefd.core.outcomes import Status
from briefd.core.text import counted, one_line
from briefd.store.backup import write_copy
from briefd.store.cluster_queue import living_nodes
from briefd.store.database import Database
from briefd.store.lease import SILENCE, has_living_owner, is_alive
from briefd.store.presence import Presence
from briefd.store.schema import migrate, refuse_newer, stored_format
from briefd.store.tables import REVISION, outbox, runs, version

# Every format has these columns.
_RUNS = select(runs.c.task, runs.c.owner, runs.c.heartbeat).where(runs.c.status == Status.RUNNING)
_SENDS = select(outbox.c.owner, outbox.c.heartbeat).where(outbox.c.owner.is_not(None))


class StillInUse(ConfigError):
    def __init__(self, db: Database, user: str, fix: str) -> None:
        super().__init__(
            f"This release has to upgrade {db.place} to format {REVISION}, but {user}. "
            f"Nothing was changed. {fix}"
        )


def upgrade(db: Database) -> None:
    if db.shared:
        _upgrade_postgresql(db)
    else:
        _upgrade_sqlite(db)


def _upgrade_sqlite(db: Database) -> None:
    # Commands that start together wait here, so that none takes the first one for an older daemon.
    with using_disk(db.home.state), FileLock(db.home.state / "upgrade.lock"):
        if not (old := _format_behind(db)):
            return
        with _daemon_kept_out(db):
            _refuse_commands(db)
            # One name a format, or a service that keeps failing to start would fill the disk.
            copy = db.home.backups / f"before-upgrade-from-{old}.db"
            write_copy(db, copy)
            logger.info("Upgrading {} from format {} to {}. Its copy is {}", db.place, old, REVISION, copy)
            with _explaining_failure(db, old), db.write(durable=True):
                migrate(db.connection)


def _upgrade_postgresql(db: Database) -> None:
    _refuse_nodes(db)  # before the lock, which would hold them up
    with db.write():
        db.take_turns("schema")
        if not (old := _format_behind(db)):
            return
        # Each transaction of a node reads this table first, so none can overlap the migration.
        db.execute(f"LOCK TABLE {version.name}")
        logger.info("Upgrading {} from format {} to {}", db.place, old, REVISION)
        with _explaining_failure(db, old):
            migrate(db.connection)


def _format_behind(db: Database) -> str | None:
    """None if another process has upgraded it meanwhile."""
    found = stored_format(db) or REVISION
    refuse_newer(db, found)
    return None if found == REVISION else found


@contextmanager
def _daemon_kept_out(db: Database) -> Iterator[None]:
    presence = Presence(db.home)
    try:
        # The wait covers a command that is trying the lock at this very moment.
        held = FileLock(presence.lock_file).acquire(timeout=1)
    except Timeout:
        daemon = presence.read()
        user = f"an older briefd is serving this home (process {daemon.pid if daemon else 'unknown'})"
        raise StillInUse(db, user, "Restart `briefd serve` or its service, which upgrades it.") from None
    with held:
        yield


def _refuse_nodes(db: Database) -> None:
    nodes = living_nodes(db)
    # Asked afterwards, since a node of this release may have upgraded it and started meanwhile.
    if not _format_behind(db):
        return
    if nodes:
        raise StillInUse(
            db,
            f"an older briefd is serving it on {counted(nodes, 'node')}",
            "Stop every node, then restart them on this release. "
            f"A node that was killed counts for {SILENCE.seconds} s more.",
        )
    _refuse_commands(db)


def _refuse_commands(db: Database) -> None:
    for run in db.rows(_RUNS):
        if is_alive(db, run.owner, run.heartbeat):
            raise StillInUse(
                db, f"an older briefd is running {run.task}", "Try again when that run has ended."
            )
    if db.shared:
        is_sending = any(is_alive(db, send.owner, send.heartbeat) for send in db.rows(_SENDS))
    else:
        is_sending = has_living_owner(db)  # which also holds between one try and the next
    if is_sending:
        raise StillInUse(db, "an older briefd is sending messages", "Try again when that command has ended.")


@contextmanager
def _explaining_failure(db: Database, old: str) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, StorageError) as error:
        said = error.reason if isinstance(error, StorageError) else getattr(error, "orig", error)
        raise StorageError(
            db.place,
            f"its upgrade to format {REVISION} failed ({one_line(str(said), 200)})",
            f"It is unchanged, so the release that wrote format {old} still opens it. "
            "If the disk has room, please report this.",
        ) from error
