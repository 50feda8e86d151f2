"""Remember the stories that a task has told, and since when each of its sources is read or down."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "stories",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("told_at", sa.DateTime(), nullable=False),
        sa.Column("story", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("stories_task", "stories", ["task", "told_at"])
    op.create_table(
        "sources",
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("first_read_at", sa.DateTime()),
        sa.Column("down_since", sa.DateTime()),
        sa.PrimaryKeyConstraint("task", "source"),
    )
