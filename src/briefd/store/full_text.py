"""The full-text index over `passages.terms`, which each database keeps up by itself.

It is no part of a copy: inserting the passages builds it. The terms come ready made, so neither database
cuts or stems a word, and both find the same.
"""

from collections.abc import Sequence

from sqlalchemy import Connection

# On SQLite a table, with FTS5's own beside it. On PostgreSQL a column, and its index.
NAME = "passages_index"

# Each must hold, by any one of its terms.
Clauses = Sequence[Sequence[str]]

_SQLITE = (
    f"CREATE VIRTUAL TABLE {NAME} USING fts5(terms, content=passages, content_rowid=id, "
    "detail=none, columnsize=0, tokenize=\"ascii tokenchars '_+#.'\")",
    f"CREATE TRIGGER passages_added AFTER INSERT ON passages BEGIN "
    f"INSERT INTO {NAME}(rowid, terms) VALUES (new.id, new.terms); END",
    f"CREATE TRIGGER passages_deleted AFTER DELETE ON passages BEGIN "
    f"INSERT INTO {NAME}({NAME}, rowid, terms) VALUES ('delete', old.id, old.terms); END",
)
_POSTGRESQL = (
    f"ALTER TABLE passages ADD COLUMN {NAME} tsvector "
    "GENERATED ALWAYS AS (array_to_tsvector(string_to_array(terms, ' '))) STORED",
    f"CREATE INDEX {NAME} ON passages USING gin ({NAME})",
)


def create_index(_table: object, connection: Connection, **_: object) -> None:
    for statement in _SQLITE if connection.dialect.name == "sqlite" else _POSTGRESQL:
        connection.exec_driver_sql(statement)


def drop_index(_table: object, connection: Connection, **_: object) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {NAME}")


def is_of_the_index(name: str) -> bool:
    return name.startswith(NAME)


def fts5_query(clauses: Clauses) -> str:
    groups = (" OR ".join('"' + term.replace('"', '""') + '"' for term in terms) for terms in clauses)
    return " AND ".join(f"({group})" for group in groups)


def tsquery(clauses: Clauses) -> str:
    def quoted(term: str) -> str:
        return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"

    return " & ".join(f"({' | '.join(map(quoted, terms))})" for terms in clauses)
