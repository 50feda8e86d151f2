"""Copying rows between SQLite and PostgreSQL, whole or not at all."""

from sqlalchemy import MetaData, Table, func, inspect, select

from briefd.core.errors import ConfigError
from briefd.store.database import Database
from briefd.store.tables import runs, version

_BATCH = 2000


def copy_to_postgresql(source: Database, target: Database) -> dict[str, int]:
    """The number of rows in each table. What `target` knew without having any runs is replaced."""
    with source.write(), target.write():
        if target.row(select(runs.c.id).limit(1)):
            raise ConfigError(f"Nothing was copied: {target.place} has runs already. Give an empty one.")
        return copy_rows(source, target)


def copy_rows(source: Database, target: Database) -> dict[str, int]:
    """Both have one format, which may be an earlier one, and an open transaction."""
    sqlite, postgresql = (target, source) if source.shared else (source, target)
    copied = {}
    with postgresql.explained():
        # A PostgreSQL database has the queue's tables too, and perhaps its owner's.
        shared_names = set(inspect(sqlite.connection).get_table_names())
        shared_names &= set(inspect(postgresql.connection).get_table_names())
        for name in sorted(shared_names - {version.name}):
            into = _as_stored(target, name)
            target.execute(into.delete())
            copied[name] = 0
            rows = source.execute(select(_as_stored(source, name)).execution_options(yield_per=_BATCH))
            for batch in rows.mappings().partitions(_BATCH):
                target.execute(into.insert(), [dict(row) for row in batch])
                copied[name] += len(batch)
            if target.shared:
                _continue_numbering(target, into)
    return copied


def _continue_numbering(db: Database, table: Table) -> None:
    if (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        db.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))


def _as_stored(db: Database, name: str) -> Table:
    """The table without briefd's column types, which would seal its text a second time."""
    return Table(name, MetaData(), autoload_with=db.connection)
