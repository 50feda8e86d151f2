"""Opening a home's database in this release's format."""

from briefd.config.home import Home
from briefd.store.database import Database
from briefd.store.schema import create_schema, refuse_newer, stored_format
from briefd.store.tables import REVISION


def open_database(home: Home, database_url: str | None = None) -> Database:
    db = Database(home, database_url)
    found = stored_format(db)
    if found is None:
        create_schema(db)
        found = stored_format(db)
    if found and found != REVISION:
        from briefd.store.upgrade import upgrade

        refuse_newer(db, found)
        upgrade(db)
    db.format = REVISION
    return db
