"""Creating and migrating the schema. Alembic is heavy, so it loads only for a database that is behind."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from briefd.core.errors import ConfigError
from briefd.store.database import STORED_FORMAT, Database
from briefd.store.full_text import is_of_the_index
from briefd.store.tables import REVISION, metadata, version


def stored_format(db: Database) -> str | None:
    """None for a database that is still empty."""
    with db.explained():
        if not inspect(db.connection).has_table(version.name):
            return None
    found: str | None = db.value(STORED_FORMAT)
    return found


def table_names(db: Database) -> set[str]:
    """All but the one that holds the format, and those that the full-text index keeps for itself."""
    with db.explained():
        names = inspect(db.connection).get_table_names()
    return {name for name in names if name != version.name and not is_of_the_index(name)}


def refuse_newer(db: Database, found: str) -> None:
    if found > REVISION:
        raise ConfigError(f"A newer briefd wrote {db.place} (format {found}). Upgrade this one.")


def create_schema(db: Database) -> None:
    """Does nothing if another process has got there first."""
    with db.explained(), db.write(durable=True):
        db.take_turns("schema")
        if stored_format(db) is None:
            metadata.create_all(db.connection)
            version.create(db.connection, checkfirst=True)
            db.execute(version.insert().values(version_num=REVISION))


def migrate(connection: Connection, revision: str = REVISION) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)
