"""Copying rows between SQLite and PostgreSQL, whole or not at all."""

from collections.abc import Iterable

from sqlalchemy import MetaData, Table, func, select
from sqlalchemy.exc import NoSuchTableError

from briefd.core.errors import ConfigError
from briefd.store.database import Database
from briefd.store.errors import DatabaseError
from briefd.store.tables import metadata, runs

_BATCH = 2000


def copy_to_postgresql(source: Database, target: Database) -> dict[str, int]:
    """The number of rows in each table. What `target` knew without having any runs is replaced."""
    with source.write(), target.write():
        if target.row(select(runs.c.id).limit(1)):
            raise ConfigError(f"Nothing was copied: {target.place} has runs already. Give an empty one.")
        return copy_tables(source, target, metadata.tables)


def copy_tables(source: Database, target: Database, names: Iterable[str]) -> dict[str, int]:
    """Both have one format, which may be an earlier one, and an open transaction."""
    return {name: _copy_table(source, target, name) for name in sorted(names)}


def _copy_table(source: Database, target: Database, name: str) -> int:
    into, count = _as_stored(target, name), 0
    target.execute(into.delete())
    with source.explained():
        columns = [column for column in _as_stored(source, name).columns if column.computed is None]
        rows = source.execute(select(*columns).execution_options(yield_per=_BATCH))
        for batch in rows.mappings().partitions(_BATCH):
            target.execute(into.insert(), [dict(row) for row in batch])
            count += len(batch)
    if target.shared:
        _continue_numbering(target, into)
    return count


def _continue_numbering(db: Database, table: Table) -> None:
    if (serial := table.autoincrement_column) is not None and serial.server_default is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        db.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))


def _as_stored(db: Database, name: str) -> Table:
    """The table without briefd's column types, which would seal its text a second time."""
    try:
        with db.explained():
            return Table(name, MetaData(), autoload_with=db.connection)
    except NoSuchTableError:
        raise DatabaseError(db.place, f"the table {name} is missing") from None
