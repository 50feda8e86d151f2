"""Creating and migrating the schema. Alembic is heavy, so it loads only for a database that is behind."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, MetaData, String, Table, inspect, select

from briefd.core.errors import ConfigError
from briefd.store.tables import REVISION, metadata

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from briefd.store.database import Database

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def bring_up_to_date(db: Database) -> None:
    with db.explained():
        if _revision(db) == REVISION:
            return
        with db.write(durable=True):
            db.take_turns("schema")
            found = _revision(db)
            if found is None:
                metadata.create_all(db.connection)
                _version.create(db.connection, checkfirst=True)
                db.execute(_version.insert().values(version_num=REVISION))
            elif found > REVISION:
                raise ConfigError(f"A newer briefd wrote {db.place} (format {found}). Upgrade this one.")
            elif found < REVISION:
                migrate(db.connection)


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")


def _revision(db: Database) -> str | None:
    if not inspect(db.connection).has_table(_version.name):
        return None
    found: str | None = db.value(select(_version.c.version_num))
    return found
