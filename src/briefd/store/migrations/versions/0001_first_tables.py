"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("told_at", sa.DateTime(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("subject"),
    )
    op.create_table(
        "calls",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("run", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("call_id", sa.Text(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text()),
        sa.Column("arguments", sa.Text()),
        sa.Column("repaired", sa.Boolean(), nullable=False),
        sa.Column("excerpt", sa.Text()),
        sa.Column("result", sa.Text()),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("calls_run", "calls", ["run", "step"])
    op.create_index("calls_status", "calls", ["status", "id"])
    op.create_index("calls_tool", "calls", ["tool", "status", "id"])
    op.create_table(
        "charges",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("run", sa.Text(), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("day", sa.Text(), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("cost", sa.Double()),
        sa.Column("cost_if_lost", sa.Double()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("charges_day", "charges", ["day", "cost", "cost_if_lost"])
    op.create_index("charges_run", "charges", ["run"])
    op.create_table(
        "events",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("run", sa.Text(), nullable=False),
        sa.Column("session", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("events_run", "events", ["run", "kind"])
    op.create_table(
        "outbox",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("run", sa.Text()),
        sa.Column("task", sa.Text()),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("repeats", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("not_before", sa.DateTime(), nullable=False),
        sa.Column("owner", sa.Text()),
        sa.Column("heartbeat", sa.DateTime()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("outbox_run", "outbox", ["run"])
    op.create_index("outbox_status", "outbox", ["status", "not_before"])
    op.create_index("outbox_task", "outbox", ["task", "status"])
    op.create_table(
        "reports",
        sa.Column("run", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("run"),
    )
    op.create_index("reports_path", "reports", ["path"])
    op.create_table(
        "runs",
        sa.Column("number", _SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("trigger", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text()),
        sa.Column("message", sa.Text()),
        sa.Column("scheduled_for", sa.DateTime()),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("started_at", sa.DateTime()),
        sa.Column("finished_at", sa.DateTime()),
        sa.Column("model", sa.Text()),
        sa.Column("report", sa.Text()),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("not_before", sa.DateTime()),
        sa.Column("resume_until", sa.DateTime()),
        sa.Column("owner", sa.Text()),
        sa.Column("heartbeat", sa.DateTime()),
        sa.Column("holds", sa.Text()),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("runs_created", "runs", ["created_at"])
    op.create_index("runs_holds", "runs", ["holds"], unique=True)
    op.create_index("runs_id", "runs", ["id"], unique=True)
    op.create_index("runs_slot", "runs", ["task", "scheduled_for"], unique=True)
    op.create_index("runs_status", "runs", ["status", "number"])
    op.create_index("runs_task", "runs", ["task", "number"])
    op.create_table(
        "seen",
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("task", "key"),
    )
    op.create_table(
        "tasks",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("schedule", sa.Text()),
        sa.Column("accounted_to", sa.DateTime()),
        sa.Column("notes", sa.Text()),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "token_rates",
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("tokens_per_char", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("model"),
    )
