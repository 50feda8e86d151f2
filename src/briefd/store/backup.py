"""A consistent copy of the database as one SQLite file, in the format that it has."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import text

from briefd.core.disk import replacing
from briefd.core.errors import StorageError
from briefd.store.copying import copy_tables
from briefd.store.database import Database
from briefd.store.errors import DatabaseError
from briefd.store.schema import migrate, refuse_newer, stored_format, table_names


def write_copy(db: Database, file: Path) -> None:
    """Others may write meanwhile. The copy holds every report and prompt, so it is owner-only."""
    # A fixed name, so that the next try clears what a killed one left.
    with replacing(file, file.with_name(f".{file.name}.part")) as staged:
        staged.unlink(missing_ok=True)
        staged.touch(mode=0o600)
        try:
            if db.shared:
                _copy_postgresql(db, staged)
            else:
                db.execute(text("VACUUM INTO :file"), {"file": str(staged)})
        except DatabaseError as error:
            raise StorageError(f"{file} for a copy of {db.place}", error.reason) from error


def _copy_postgresql(db: Database, file: Path) -> None:
    with closing(Database(db.home, file)) as copy, db.write(), copy.write(durable=True):
        db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        found = stored_format(db)
        assert found, "an empty database is not copied"
        refuse_newer(db, found)
        with copy.explained():
            migrate(copy.connection, found)
        # The copy has just that format's tables. PostgreSQL has the queue's too, and perhaps its owner's.
        copy_tables(db, copy, table_names(copy))
