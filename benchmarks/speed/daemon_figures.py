"""The figures of `briefd serve`, taken from outside its process."""

import time
from collections.abc import Iterator
from datetime import timedelta
from statistics import median

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.briefd_loop import add_task, make_home
from benchmarks.speed.processes import cpu_seconds, megabytes, serving, wait_for
from benchmarks.speed.slots import (
    LEAD_SECONDS,
    TASKS,
    add_distant_tasks,
    count,
    in_seconds,
    require_ahead,
    rows,
    wait_for_ends,
)
from tests.support.processes import children

# One whole cycle of the daemon's chores, the rescan of every task file among them.
IDLE_SECONDS = 60
_DELAYS = """
    SELECT (julianday(started_at) - julianday(scheduled_for)) * 86400000,
           (julianday(min(at)) - julianday(scheduled_for)) * 86400000
    FROM runs JOIN events ON run = runs.id AND kind = 'request'
    WHERE status = 'succeeded' GROUP BY number ORDER BY number
"""


def idle(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    add_distant_tasks(home)
    with serving(home.root) as pid:
        time.sleep(2)
        wait_for(lambda: not children(pid), "the check that a daemon starts with")
        before = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(pid) - before) / IDLE_SECONDS
        yield Figure("memory with 1,000 tasks", megabytes(pid), "MB", most=65)
        yield Figure("share of a core", share * 100, "%", most=0.1)


def start(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    first = in_seconds(LEAD_SECONDS)
    for number in range(runs := 6):
        add_task(home, f"task-{number}", schedule=(first + timedelta(seconds=number)).isoformat())
    with serving(home.root):
        require_ahead(first)
        wait_for_ends(home, runs)
    (started, asked), *later = rows(home, _DELAYS)
    yield Figure("slot to start, the daemon's first run", started, "ms", most=100)
    yield Figure("slot to first request, the daemon's first run", asked, "ms", most=100)
    yield Figure("slot to start, later runs", median(row[0] for row in later), "ms", most=100)
    yield Figure("slot to first request, later runs", median(row[1] for row in later), "ms", most=100)


def burst(bench: Bench) -> Iterator[Figure]:
    home = make_home(bench.work(steps=1, characters=100))
    slot = in_seconds(LEAD_SECONDS)
    for number in range(TASKS):
        add_task(home, f"task-{number}", schedule=slot.isoformat())
    with serving(home.root) as pid:
        require_ahead(slot)
        wait_for(lambda: count(home, "true") == TASKS, "every slot to be claimed", pause=0.01)
        yield Figure("1,000 due at once, all claimed", time.time() - slot.timestamp(), "s", most=2)
        used = {}
        for ended in (100, 200, 500, 900, TASKS):
            wait_for_ends(home, ended)
            used[ended] = megabytes(pid), cpu_seconds(pid)
        yield Figure("1,000 due at once, all published", time.time() - slot.timestamp(), "s")
    yield from (Figure(f"memory after {runs:,} runs", used[runs][0], "MB", 110) for runs in (100, 500, TASKS))
    for since, until in ((100, 200), (900, TASKS)):
        each = (used[until][1] - used[since][1]) / (until - since)
        yield Figure(f"CPU a run, runs {since} to {until:,}", each * 1000, "ms")


def growth(bench: Bench) -> Iterator[Figure]:
    """A hundred tasks, each due again as soon as it has ended."""
    home = make_home(bench.work(steps=1, characters=100))
    for number in range(100):
        add_task(home, f"task-{number}", schedule="every 1s")
    sizes = {}
    with serving(home.root) as pid:
        for runs in range(500, 5001, 500):
            wait_for(lambda runs=runs: count(home, "status = 'succeeded'") >= runs, f"{runs} runs", pause=0.5)
            sizes[runs] = megabytes(pid)
    yield from (Figure(f"memory after {runs:,} runs", sizes[runs], "MB") for runs in (1000, 3000, 5000))
    yield Figure("growth from run 1,000 to run 5,000", sizes[5000] - sizes[1000], "MB", most=2)
