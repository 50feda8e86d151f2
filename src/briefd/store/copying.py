"""Copying one database into another, whole or not at all."""

from sqlalchemy import Column, MetaData, Table, TypeDecorator, func, select

from briefd.core.errors import ConfigError
from briefd.store.database import Database
from briefd.store.tables import metadata, runs

_BATCH = 2000


def copy_database(source: Database, target: Database) -> dict[str, int]:
    """The number of rows in each table. What `target` knew without having any runs is replaced."""
    copied = {}
    with source.write(), target.write():
        if target.row(select(runs.c.id).limit(1)):
            raise ConfigError(f"Nothing was copied: {target.place} has runs already. Give an empty one.")
        for table in map(_as_stored, metadata.sorted_tables):
            target.execute(table.delete())
            copied[table.name] = 0
            for batch in source.execute(select(table)).mappings().partitions(_BATCH):
                target.execute(table.insert(), [dict(row) for row in batch])
                copied[table.name] += len(batch)
        for table in metadata.sorted_tables:
            if (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                target.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))
    return copied


def _as_stored(table: Table) -> Table:
    """The table without briefd's column types, which would seal its text a second time."""
    plain = (
        Column(column.name, column.type.impl if isinstance(column.type, TypeDecorator) else column.type)
        for column in table.columns
    )
    return Table(table.name, MetaData(), *plain)
