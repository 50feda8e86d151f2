"""What can go wrong with the database, each with its own fix."""

import sqlite3

from briefd.core.errors import StorageError
from briefd.core.text import one_line
from briefd.store.server_patience import ServerSilent

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_RESTORE = (
    "It is damaged. Stop briefd, and move it away with its -wal and -shm files. Then put a copy from "
    "state/backups in its place, or let briefd begin with an empty one."
)
# PostgreSQL's code for a table that does not exist.
_UNDEFINED_TABLE = "42P01"


class DatabaseError(StorageError):
    """Trouble with the database, as opposed to this machine's files."""


class ServerError(DatabaseError):
    def __init__(self, place: str, said: object) -> None:
        advice = "Check that the server is up and has room, and database_url in config/briefd.toml."
        super().__init__(place, one_line(str(said), 200).rstrip(".?"), advice)


class FormatMoved(DatabaseError):
    def __init__(self, place: str, found: str) -> None:
        reason = f"another release of briefd has changed it to format {found} while this one was running"
        super().__init__(place, reason, "Install that release here too, and start briefd again.")


class StateReplaced(DatabaseError):
    def __init__(self, place: object) -> None:
        reason = "it was deleted or replaced while briefd was using it"
        super().__init__(place, reason, "Stop briefd before you restore or remove its state.")


def tables_gone(place: str) -> DatabaseError:
    """briefd does not make them anew, which would break a restore that is under way."""
    return DatabaseError(
        place, "briefd's tables are gone or empty", "Restore them, or restart briefd to begin with none."
    )


def database_error(place: str, error: BaseException) -> DatabaseError:
    if isinstance(error, ServerSilent):
        return ServerError(place, "the server does not answer")
    if not isinstance(error, sqlite3.Error):
        has_no_tables = getattr(error, "sqlstate", None) == _UNDEFINED_TABLE
        return tables_gone(place) if has_no_tables else ServerError(place, error)
    said = one_line(str(error), 200)
    # The low byte is the kind. Errors that Python raises itself have no code.
    is_damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED
    return DatabaseError(place, said, _RESTORE) if is_damaged else DatabaseError(place, said)
