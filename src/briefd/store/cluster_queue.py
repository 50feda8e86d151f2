"""Procrastinate's tables, as far as briefd looks at them itself."""

from sqlalchemy import column, func, inspect, literal_column, select, table

from briefd.store.database import Database
from briefd.store.lease import SILENCE
from briefd.store.tables import REVISION, runs

_JOBS = table("procrastinate_jobs", column("queueing_lock"), column("status"))
_WORKERS = table("procrastinate_workers", column("last_heartbeat"))

# A queue for each format, so that a node which missed an upgrade cannot use up the others' jobs.
QUEUE = f"briefd-{REVISION}"
_LOCK_PREFIX = f"{QUEUE} "

_IS_WAITING = _JOBS.c.status == literal_column("'todo'")
HAS_A_JOB = select(1).where(_JOBS.c.queueing_lock == _LOCK_PREFIX + runs.c.id, _IS_WAITING).exists()


def queueing_lock(run_id: str) -> str:
    return _LOCK_PREFIX + run_id


def create_queue(db: Database, schema: str) -> None:
    with db.write(), db.explained():
        db.take_turns("schema")
        if not _has_queue(db):
            db.connection.exec_driver_sql(schema, execution_options={"no_parameters": True})


def living_nodes(db: Database) -> int:
    """How many daemons are serving this database, of any release."""
    if not (db.shared and _has_queue(db)):
        return 0
    is_recent = _WORKERS.c.last_heartbeat > func.now() - SILENCE
    return int(db.value(select(func.count()).select_from(_WORKERS).where(is_recent)))


def _has_queue(db: Database) -> bool:
    with db.explained():
        return inspect(db.connection).has_table(_JOBS.name)
