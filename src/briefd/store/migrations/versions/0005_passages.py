"""The search index. It starts empty, and is filled from the ledger and from reports/ afterwards."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_SQLITE = (
    "CREATE VIRTUAL TABLE passages_index USING fts5(terms, content=passages, content_rowid=id, "
    "detail=none, columnsize=0, tokenize=\"ascii tokenchars '_+#.'\")",
    "CREATE TRIGGER passages_added AFTER INSERT ON passages BEGIN "
    "INSERT INTO passages_index(rowid, terms) VALUES (new.id, new.terms); END",
    "CREATE TRIGGER passages_deleted AFTER DELETE ON passages BEGIN "
    "INSERT INTO passages_index(passages_index, rowid, terms) VALUES ('delete', old.id, old.terms); END",
)
_POSTGRESQL = (
    "ALTER TABLE passages ADD COLUMN passages_index tsvector "
    "GENERATED ALWAYS AS (array_to_tsvector(string_to_array(terms, ' '))) STORED",
    "CREATE INDEX passages_index ON passages USING gin (passages_index)",
)


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "indexed_reports",
        sa.Column("number", number, primary_key=True, autoincrement=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("run", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
    )
    op.create_index("indexed_reports_run", "indexed_reports", ["run", "state"])
    op.create_index("indexed_reports_file", "indexed_reports", ["task", "name"])
    op.create_table(
        "passages",
        sa.Column("id", number, primary_key=True, autoincrement=False),
        sa.Column("story", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text()),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("sound_text", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("terms", sa.Text(), nullable=False),
    )
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.get_bind().exec_driver_sql(statement)
