"""One connection to SQLite or PostgreSQL, used from one thread. Never await inside `write`."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NoReturn

from sqlalchemy import (
    URL,
    Connection,
    CursorResult,
    Executable,
    NullPool,
    Row,
    Select,
    Table,
    create_engine,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.sql.dml import Insert, UpdateBase

from briefd.config.env import expand
from briefd.config.home import Home
from briefd.core.errors import ConfigError
from briefd.core.extras import require_extra
from briefd.store.errors import FormatMoved, StateReplaced, database_error, tables_gone
from briefd.store.prepared import for_sqlite
from briefd.store.server_patience import CONNECT_WITHIN, KEEPALIVES, ServerPatience, ServerSilent
from briefd.store.sqlite_files import SqliteFiles
from briefd.store.tables import version

AnyRow = Row[*tuple[Any, ...]]
Result = CursorResult[*tuple[Any, ...]] | sqlite3.Cursor
Values = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None

_WAIT_FOR_LOCKS = "PRAGMA busy_timeout = 5000"
# The last one reads, which opens the log of a new database.
_SQLITE_SETUP = (
    _WAIT_FOR_LOCKS,
    "PRAGMA journal_mode = WAL",
    "PRAGMA synchronous = NORMAL",
    "PRAGMA user_version",
)
# A frozen process must not keep its locks from the one that takes over its run.
_POSTGRES_SETUP = ("SET idle_in_transaction_session_timeout = '10s'", "SET lock_timeout = '15s'")
STORED_FORMAT = select(version.c.version_num)


class Database:
    """Takes the database as it finds it. `open_database` gives one in this release's format."""

    def __init__(self, home: Home, database_url: str | Path | None = None) -> None:
        self.home = home
        self.url = _address(home, database_url)
        self.shared = self.url.get_backend_name() == "postgresql"
        self._engine = create_engine(
            self.url,
            isolation_level="AUTOCOMMIT",
            poolclass=NullPool,
            connect_args={"connect_timeout": CONNECT_WITHIN, **KEEPALIVES} if self.shared else {},
        )
        self.files = None if self.shared else SqliteFiles(Path(self.url.database or ""))
        self._patience = ServerPatience()
        self._replaced: StateReplaced | None = None
        self._connection: Connection | None = None
        self._writing = False
        # The format that it must keep for this process to write to it.
        self.format: str | None = None

    @property
    def place(self) -> str:
        return f"the database {self.url if self.shared else self.url.database}"

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            self.require_same_files()  # or connecting would make an empty one
            with self.explained():
                if self.files:
                    self._connection = self._connect()
                    self.files.note_opened()
                else:
                    self._connection = self._patience.connect(self._connect, lambda: self._connect().close())
        return self._connection

    def execute(self, statement: Executable | str, values: Values = None) -> CursorResult[*tuple[Any, ...]]:
        with self.explained():
            try:
                return self._send(statement, values)
            except DBAPIError as error:
                if self._writing or not error.connection_invalidated:
                    raise
            # The server restarted while we were idle, so nothing is lost by connecting again.
            self.close()
            return self._send(statement, values)

    def rows(self, statement: Executable, values: Values = None) -> Sequence[AnyRow]:
        with self.explained():
            return self.execute(statement, values).all()

    def row(self, statement: Executable, values: Values = None) -> AnyRow | None:
        return self.execute(statement, values).first()

    def value(self, statement: Executable, values: Values = None) -> Any:
        return self.execute(statement, values).scalar()

    def prepared(
        self, statement: "Select[*tuple[Any, ...]] | UpdateBase", values: Mapping[str, Any]
    ) -> Result:
        """For a constant statement that is run very often. Its columns come back unconverted."""
        if self.shared:
            return self.execute(statement, values)
        return self._on_sqlite(*for_sqlite(statement, values))

    def drop_cache(self) -> None:
        """SQLite's pages, which the system has cached too."""
        if not self.shared:
            self._on_sqlite("PRAGMA shrink_memory")

    def insert_new(self, table: Table) -> Insert:
        """An insert that leaves a row with the same key as it is."""
        if self.shared:
            from sqlalchemy.dialects import postgresql

            return postgresql.insert(table).on_conflict_do_nothing()
        return table.insert().prefix_with("OR IGNORE")

    @contextmanager
    def write(self, *, durable: bool = False) -> Iterator[None]:
        """A transaction, or a part of the one that is open. A durable one survives a power cut."""
        if self._writing:
            yield
            return
        self.require_same_files()
        flush = durable and not self.shared
        if flush:
            self._control("PRAGMA synchronous = FULL")
        self._control("BEGIN" if self.shared else "BEGIN IMMEDIATE")
        self._writing = True
        try:
            # On SQLite the locks keep a migration away. A machine that was cut off may have missed one.
            if self.shared:
                self.require_format()
            yield
            self._control("COMMIT")
            self._writing = False
        finally:
            if self._writing:
                self.close()  # which rolls back, whatever state the connection is in
        if flush:
            self._control("PRAGMA synchronous = NORMAL")

    def require_format(self) -> None:
        if self.format and (found := self.value(STORED_FORMAT)) != self.format:
            raise FormatMoved(self.place, found) if found else tables_gone(self.place)

    def require_same_files(self) -> None:
        if self._replaced:
            raise self._replaced
        if self.files and (file := self.files.replaced()):
            self.give_up(StateReplaced(self.place if file == self.files.path else file))

    def give_up(self, replaced: StateReplaced) -> NoReturn:
        """No transaction begins from now on. What the open connection has can still be read."""
        self._replaced = replaced
        raise replaced

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """For SQLite's housekeeping, which can be left for later if another process holds a lock."""
        self._control("PRAGMA busy_timeout = 0")
        yield  # an error closes the connection, and the next one waits again
        self._control(_WAIT_FOR_LOCKS)

    def take_turns(self, subject: str) -> None:
        """Keep other machines out of `subject` until this transaction ends. SQLite has one writer anyway."""
        if self.shared:
            self.execute(
                text("SELECT pg_advisory_xact_lock(hashtext(:subject))"), {"subject": f"briefd {subject}"}
            )

    def close(self) -> None:
        connection, self._connection, self._writing = self._connection, None, False
        if connection:
            connection.invalidate()
            connection.close()
        if self.files:
            self.files.note_closed()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DBAPIError, sqlite3.Error, ServerSilent) as error:
            if not self._writing:
                self.close()
            raise database_error(self.place, getattr(error, "orig", error)) from error

    def _connect(self) -> Connection:
        connection = self._engine.connect()
        with self._answer_from(connection):
            for statement in _POSTGRES_SETUP if self.shared else _SQLITE_SETUP:
                connection.exec_driver_sql(statement)
        return connection

    def _answer_from(self, connection: Connection) -> AbstractContextManager[None]:
        return self._patience.answer(connection.connection.fileno()) if self.shared else nullcontext()

    def _control(self, statement: str) -> None:
        """SQLite gets these directly: they are half of a turn's statements, and have no values or rows."""
        if self.shared:
            self.execute(statement)
        else:
            self._on_sqlite(statement)

    def _on_sqlite(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        try:
            cursor: sqlite3.Cursor = self.connection.connection.driver_connection.execute(sql, values)  # type: ignore[union-attr]
        except sqlite3.Error:
            with self.explained():
                raise
        return cursor

    def _send(self, statement: Executable | str, values: Values) -> CursorResult[*tuple[Any, ...]]:
        connection = self.connection
        with self._answer_from(connection):
            if isinstance(statement, str):
                return connection.exec_driver_sql(statement)
            return connection.execute(statement, values)


def _address(home: Home, database_url: str | Path | None) -> URL:
    if not database_url or isinstance(database_url, Path):
        return URL.create("sqlite", database=str(database_url or home.state / "briefd.db"))
    advice = 'database_url: write "postgresql://user:password@host/name", or leave it out for SQLite.'
    try:
        url = make_url(expand(database_url))
    except (ArgumentError, ValueError):
        raise ConfigError(f"{home.settings_file}: {advice}") from None
    if url.get_backend_name() == "sqlite" and url.database:
        return URL.create("sqlite", database=str(home.root / url.database))
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise ConfigError(f"{home.settings_file}: {advice}")
    require_extra("cluster", "psycopg", "PostgreSQL")
    return url.set(drivername="postgresql+psycopg")
