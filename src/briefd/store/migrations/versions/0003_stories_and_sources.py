"""Remember the stories that a task has told, how its sources stand, and how far each send has come."""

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
    op.add_column("outbox", sa.Column("tried_at", sa.DateTime()))
    op.add_column("outbox", sa.Column("parts", sa.Integer()))
    op.add_column("outbox", sa.Column("parts_sent", sa.Integer()))
    op.add_column("outbox", sa.Column("dismissed_at", sa.DateTime()))
    # A later arrival used to end the warning of a lost report. Such a warning must not come back.
    op.execute(
        """
        UPDATE outbox SET dismissed_at = created_at
        WHERE kind = 'report' AND status IN ('failed', 'unknown') AND EXISTS (
            SELECT 1 FROM outbox later
            WHERE later.task = outbox.task AND later.status = 'sent' AND later.kind = 'report'
            AND later.channel_digest = outbox.channel_digest AND later.id > outbox.id
        )
        """
    )
