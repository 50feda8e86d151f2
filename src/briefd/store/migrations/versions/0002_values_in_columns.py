"""Give values that were packed into strings columns of their own.

Events stay as they were written. `briefd.audit.format_0001` reads them.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TROUBLED_RUN = sa.text(
    "SELECT id FROM runs WHERE task = :task AND \"trigger\" IN ('schedule', 'manual') "
    "AND status IN ('failed', 'missed', 'degraded') AND NOT (\"trigger\" = 'manual' AND cause = 'overlap') "
    "AND cause IS NOT NULL ORDER BY finished_at DESC LIMIT 1"
)


def upgrade() -> None:
    # The release of format 0001 checks it only as it starts. Without these it takes no run and no message.
    op.execute("ALTER TABLE runs RENAME COLUMN holds TO held_task")
    op.execute("ALTER TABLE outbox RENAME COLUMN digest TO channel_digest")
    op.drop_index("runs_holds", "runs")
    op.create_index("runs_held_task", "runs", ["held_task"], unique=True)
    _split_schedules()
    _split_alert_subjects()


def _split_schedules() -> None:
    op.add_column("tasks", sa.Column("timezone", sa.Text()))
    connection = op.get_bind()
    change = sa.text("UPDATE tasks SET schedule = :schedule, timezone = :zone WHERE name = :name")
    scheduled = sa.text("SELECT name, schedule FROM tasks WHERE schedule IS NOT NULL")
    for name, packed in connection.execute(scheduled).all():
        schedule, _, zone = packed.rpartition(" ")
        connection.execute(change, {"name": name, "schedule": schedule, "zone": zone})


def _split_alert_subjects() -> None:
    connection = op.get_bind()
    old = sa.Table("alerts", sa.MetaData(), autoload_with=connection)
    standing = [dict(row) for row in connection.execute(old.select()).mappings()]
    op.drop_table("alerts")
    alerts = op.create_table(
        "alerts",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("run", sa.Text()),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("told_at", sa.DateTime(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "name"),
    )
    for alert in standing:
        kind, _, name = alert.pop("subject").partition(" ")
        run = connection.execute(_TROUBLED_RUN, {"task": name}).scalar() if kind == "task" else None
        connection.execute(alerts.insert(), {"kind": kind, "name": name, "run": run, **alert})
