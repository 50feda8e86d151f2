"""The figures of `briefd serve`, taken from outside its process."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.briefd_loop import add_task, make_home
from benchmarks.speed.processes import cpu_seconds, has_children, megabytes, serving, wait_for
from briefd.config.home import Home

TASKS = 1000
# One whole cycle of the daemon's chores, the rescan of every task file among them.
IDLE_SECONDS = 60
# Time for a daemon to start and settle before its first slot.
LEAD_SECONDS = 12
_DELAYS = """
    SELECT (julianday(started_at) - julianday(scheduled_for)) * 86400000,
           (julianday(min(at)) - julianday(scheduled_for)) * 86400000
    FROM runs JOIN events ON run = runs.id AND kind = 'request'
    WHERE status = 'succeeded' GROUP BY number ORDER BY number
"""


def idle(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    far_hour = (datetime.now(UTC).hour + 12) % 24
    for number in range(TASKS):
        add_task(home, f"task-{number}", schedule=f"{number % 60} {far_hour} * * *")
    with serving(home.root) as pid:
        time.sleep(2)
        wait_for(lambda: not has_children(pid), "the check that a daemon starts with")
        before = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(pid) - before) / IDLE_SECONDS
        yield Figure("memory with 1,000 tasks", megabytes(pid), "MB", most=65)
        yield Figure("share of a core", share * 100, "%", most=0.1)


def start(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    first = _in_seconds(LEAD_SECONDS)
    for number in range(runs := 6):
        add_task(home, f"task-{number}", schedule=(first + timedelta(seconds=number)).isoformat())
    with serving(home.root):
        _require_ahead(first)
        _wait_for_ends(home, runs)
    (started, asked), *later = _rows(home, _DELAYS)
    yield Figure("slot to start, the daemon's first run", started, "ms", most=100)
    yield Figure("slot to first request, the daemon's first run", asked, "ms", most=100)
    yield Figure("slot to start, later runs", median(row[0] for row in later), "ms", most=100)
    yield Figure("slot to first request, later runs", median(row[1] for row in later), "ms", most=100)


def burst(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    slot = _in_seconds(LEAD_SECONDS)
    for number in range(TASKS):
        add_task(home, f"task-{number}", schedule=slot.isoformat())
    with serving(home.root) as pid:
        _require_ahead(slot)
        wait_for(lambda: _count(home, "true") == TASKS, "every slot to be claimed", pause=0.01)
        yield Figure("1,000 due at once, all claimed", time.time() - slot.timestamp(), "s", most=2)
        used = {}
        for ended in (100, 200, 500, 900, TASKS):
            _wait_for_ends(home, ended)
            used[ended] = megabytes(pid), cpu_seconds(pid)
        yield Figure("1,000 due at once, all published", time.time() - slot.timestamp(), "s")
    yield from (Figure(f"memory after {runs:,} runs", used[runs][0], "MB", 110) for runs in (100, 500, TASKS))
    for since, until in ((100, 200), (900, TASKS)):
        each = (used[until][1] - used[since][1]) / (until - since)
        yield Figure(f"CPU a run, runs {since} to {until:,}", each * 1000, "ms")


def _in_seconds(seconds: int) -> datetime:
    return datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=seconds)


def _require_ahead(slot: datetime) -> None:
    if datetime.now(UTC) >= slot:
        raise SystemExit(
            "The daemon was not up before its first slot. The machine is too busy to measure on."
        )


def _wait_for_ends(home: Home, runs: int) -> None:
    wait_for(lambda: _count(home, "finished_at IS NOT NULL") >= runs, f"{runs} runs to end")
    if bad := _rows(
        home, "SELECT status, message FROM runs WHERE status IN ('failed', 'missed', 'degraded')"
    ):
        raise SystemExit(f"Not every run succeeded: {bad[0]}")


def _count(home: Home, condition: str) -> int:
    return int(_rows(home, f"SELECT count(*) FROM runs WHERE {condition}")[0][0])


def _rows(home: Home, query: str) -> list[Any]:
    with closing(sqlite3.connect(home.state / "briefd.db")) as db:
        return db.execute(query).fetchall()
