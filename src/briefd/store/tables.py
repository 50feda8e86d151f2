"""The schema. A change here needs a migration and a new `REVISION`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    event,
)

from briefd.store.columns import Moment, Prose, Sealed
from briefd.store.full_text import create_index, drop_index

REVISION = "0005"

metadata = MetaData()
# Alembic's table, which holds the format that a database has.
version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))

_Serial = BigInteger().with_variant(Integer, "sqlite")

runs = Table(
    "runs",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("id", Text, nullable=False),
    Column("task", Text, nullable=False),
    Column("trigger", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("cause", Text),
    Column("message", Prose),
    Column("scheduled_for", Moment),
    Column("slots", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("started_at", Moment),
    Column("finished_at", Moment),
    Column("model", Text),
    # Relative to the home.
    Column("report", Text),
    Column("attempt", Integer, nullable=False),
    # A queued run waits for this time.
    Column("not_before", Moment),
    # An attempt that was cut off may be continued until this time.
    Column("resume_until", Moment),
    # The lease: the process at work, its last sign of life, and the task that it keeps to itself.
    Column("owner", Text),
    Column("heartbeat", Moment),
    Column("held_task", Text),
    Index("runs_id", "id", unique=True),
    Index("runs_slot", "task", "scheduled_for", unique=True),
    Index("runs_held_task", "held_task", unique=True),
    Index("runs_task", "task", "number"),
    Index("runs_status", "status", "number"),
    Index("runs_created", "created_at"),
)

events = Table(
    "events",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("run", Text, nullable=False),
    Column("session", Text),
    Column("at", Moment, nullable=False),
    Column("kind", Text, nullable=False),
    Column("data", Sealed, nullable=False),
    Index("events_run", "run", "kind"),
)

calls = Table(
    "calls",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("run", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("step", Integer, nullable=False),
    Column("call_id", Prose, nullable=False),
    Column("tool", Prose, nullable=False),
    Column("status", Text, nullable=False),
    Column("cause", Text),
    Column("arguments", Sealed),
    Column("repaired", Boolean, nullable=False),
    Column("excerpt", Prose),
    Column("result", Prose),
    Column("started_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Index("calls_run", "run", "step"),
    Index("calls_status", "status", "id"),
    Index("calls_tool", "tool", "status", "id"),
)

# One row a request. Until it is settled, `cost` is the most that it can come to.
charges = Table(
    "charges",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("run", Text, nullable=False),
    Column("task", Text, nullable=False),
    Column("model", Text, nullable=False),
    # The date in the settings' time zone.
    Column("day", Text, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("cost", Double),
    # What to charge if the reply never comes. Null once settled.
    Column("cost_if_lost", Double),
    Index("charges_run", "run"),
    Index("charges_day", "day", "cost", "cost_if_lost"),
)

reports = Table(
    "reports",
    metadata,
    Column("run", Text, primary_key=True),
    # Where it was or will be published, relative to the home.
    Column("path", Text, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("content", Sealed, nullable=False),
    Index("reports_path", "path"),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("run", Text),
    Column("task", Text),
    Column("kind", Text, nullable=False),
    # A channel's address is a secret: `channel` is a label for people, and the digest finds it in the files.
    Column("channel", Text, nullable=False),
    Column("channel_digest", Text, nullable=False),
    Column("title", Prose, nullable=False),
    Column("body", Prose, nullable=False),
    Column("status", Text, nullable=False),
    Column("error", Prose),
    Column("attempts", Integer, nullable=False),
    # How many earlier sends of this message ended with an unknown outcome.
    Column("repeats", Integer, nullable=False, default=0),
    Column("created_at", Moment, nullable=False),
    Column("not_before", Moment, nullable=False),
    Column("owner", Text),
    Column("heartbeat", Moment),
    # When its latest attempt ended.
    Column("tried_at", Moment),
    # Of a message that goes to a chat in several parts: how many there are, and how many have arrived.
    Column("parts", Integer),
    Column("parts_sent", Integer),
    # When the owner said that this report need not arrive.
    Column("dismissed_at", Moment),
    Index("outbox_run", "run"),
    Index("outbox_status", "status", "not_before"),
    Index("outbox_task", "task", "status"),
)

# What briefd keeps about a task between runs.
tasks = Table(
    "tasks",
    metadata,
    Column("name", Text, primary_key=True),
    Column("paused", Boolean, nullable=False),
    # Every slot of `schedule` in `timezone` up to `accounted_to` has its record.
    Column("schedule", Text),
    Column("timezone", Text),
    Column("accounted_to", Moment),
    Column("notes", Sealed),
)

# Trouble that the user has been told of and that has not passed yet.
alerts = Table(
    "alerts",
    metadata,
    Column("kind", Text, primary_key=True),
    # A task's name, or a file's path in the home.
    Column("name", Text, primary_key=True),
    # The latest run that had the trouble, if it is a run's.
    Column("run", Text),
    Column("since", Moment, nullable=False),
    Column("told_at", Moment, nullable=False),
    Column("title", Prose, nullable=False),
    Column("body", Prose, nullable=False),
)

seen = Table(
    "seen",
    metadata,
    Column("task", Text, primary_key=True),
    Column("key", Text, primary_key=True),
)

# The stories that each task has told. Unlike a run, one is kept for the task's `remember_for`.
stories = Table(
    "stories",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("task", Text, nullable=False),
    Column("told_at", Moment, nullable=False),
    Column("story", Sealed, nullable=False),
    Index("stories_task", "task", "told_at"),
)

# What briefd keeps about each of a task's sources between runs.
sources = Table(
    "sources",
    metadata,
    Column("task", Text, primary_key=True),
    # A digest of its address, path or command.
    Column("source", Text, primary_key=True),
    Column("first_read_at", Moment),
    Column("down_since", Moment),
)

# What each watched source and each table held when its readers last heard of it.
versions = Table(
    "versions",
    metadata,
    Column("task", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("read_at", Moment, nullable=False),
    Column("content", Sealed, nullable=False),
)

token_rates = Table(
    "token_rates",
    metadata,
    # A digest of the server's address and the model's id.
    Column("model", Text, primary_key=True),
    Column("tokens_per_char", Double, nullable=False),
)

# The reports that search has dealt with. Like its file, one outlives its run.
indexed_reports = Table(
    "indexed_reports",
    metadata,
    Column("number", _Serial, primary_key=True, autoincrement=False),
    Column("task", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("run", Text),
    Column("at", Moment, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("state", Text, nullable=False),
    Index("indexed_reports_run", "run", "state"),
    Index("indexed_reports_file", "task", "name"),
)

# `store/indexed_reports.py` explains the columns, and how an id names its report. A row is never updated.
passages = Table(
    "passages",
    metadata,
    Column("id", _Serial, primary_key=True, autoincrement=False),
    Column("story", Integer, nullable=False),
    Column("source", Prose),
    Column("title", Prose, nullable=False),
    Column("text", Prose, nullable=False),
    Column("sound_text", Prose),
    Column("url", Prose),
    Column("terms", Text, nullable=False),
)
event.listen(passages, "after_create", create_index)
event.listen(passages, "before_drop", drop_index)
