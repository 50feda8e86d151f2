"""Giving a daemon slots, and following its runs in its database."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.speed.briefd_loop import add_task
from benchmarks.speed.processes import wait_for
from briefd.config.home import Home

TASKS = 1000
# Time for a daemon to start and settle before its first slot.
LEAD_SECONDS = 12


def add_distant_tasks(home: Home) -> None:
    far_hour = (datetime.now(UTC).hour + 12) % 24
    for number in range(TASKS):
        add_task(home, f"task-{number}", schedule=f"{number % 60} {far_hour} * * *")


def in_seconds(seconds: int) -> datetime:
    return datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=seconds)


def require_ahead(slot: datetime) -> None:
    if datetime.now(UTC) >= slot:
        raise SystemExit(
            "The daemon was not up before its first slot. The machine is too busy to measure on."
        )


def wait_for_ends(home: Home, runs: int) -> None:
    wait_for(lambda: count(home, "finished_at IS NOT NULL") >= runs, f"{runs} runs to end")
    if bad := rows(home, "SELECT status, message FROM runs WHERE status IN ('failed', 'missed', 'degraded')"):
        raise SystemExit(f"Not every run succeeded: {bad[0]}")


def count(home: Home, condition: str) -> int:
    return int(rows(home, f"SELECT count(*) FROM runs WHERE {condition}")[0][0])


def rows(home: Home, query: str) -> list[Any]:
    with closing(sqlite3.connect(home.state / "briefd.db")) as db:
        return db.execute(query).fetchall()
