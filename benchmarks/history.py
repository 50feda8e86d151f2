"""Time the review commands, as whole processes, on a ledger of 100,000 runs and a million calls.

Run it with `python -m benchmarks.history`. Each command takes turns with `import openai`, its yardstick.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import Table, case, literal, select

from benchmarks.speed.processes import serving, wait_for
from briefd.audit.events import AttemptBegan
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.control.homes import CommandHome
from briefd.core.clock import now
from briefd.run.fingerprint import fingerprint
from briefd.store import tables
from briefd.store.database import Database
from tests.support.processes import children

YARDSTICK = "import openai"
CALLS_A_RUN = 10
REQUESTS_A_RUN = 3
CARD = '[models.idle]\nid = "idle"\nbase_url = "http://127.0.0.1:9"\ncontext_window = 128000\nmax_tokens = 8192\n'


def make_home(root: Path, tasks: int) -> CommandHome:
    home = Home(root)
    home.tasks.mkdir()
    home.settings_file.parent.mkdir()
    home.settings_file.write_text(
        'default_model = "idle"\ntimezone = "UTC"\nalert = ["json://127.0.0.1:9"]\n'
    )
    home.cards_file.write_text(CARD)
    for number in range(tasks):
        home.task_file(f"task-{number}").write_text('schedule = "@daily"\ninstruction = "Write the brief."\n')
    home.prepare()
    return CommandHome(home, load_settings(home))


def run_id(number: int) -> str:
    return f"{number * 0x9E3779B97F4B % 16**12:012x}"


def run_rows(count: int, tasks: int) -> Iterator[dict[str, Any]]:
    """A run a minute. One in 23 fails, but none of late, which is the long way round for `why`."""
    start = now() - timedelta(minutes=count)
    for number in range(count):
        at, failed = start + timedelta(minutes=number), number % 23 == 0 and number < count - tasks
        yield {
            **{
                "id": run_id(number),
                "task": f"task-{number % tasks}",
                "trigger": "schedule",
                "model": "idle",
            },
            **{
                "status": "failed" if failed else "succeeded",
                "cause": "output_truncated" if failed else None,
            },
            **dict.fromkeys(("scheduled_for", "created_at", "started_at", "finished_at"), at),
            **{"slots": 1, "attempt": 1},
        }


def add_to_each_run(db: Database, table: Table, **values: Any) -> None:
    columns = [
        value if hasattr(value, "label") else literal(value, table.c[name].type)
        for name, value in values.items()
    ]
    db.execute(table.insert().from_select(["run", *values], select(tables.runs.c.id, *columns)))


def fill(opened: CommandHome, count: int, tasks: int) -> None:
    db, run = opened.db, tables.runs.c
    made_with = fingerprint(opened.home, opened.task("task-0"), ["idle"], opened.cards)
    attempt = AttemptBegan(**vars(made_with), number=1, output="brief.html")
    with db.write():
        db.execute(tables.runs.insert(), list(run_rows(count, tasks)))
        add_to_each_run(db, tables.events, at=run.started_at, kind="attempt", data=attempt)
        for step in range(CALLS_A_RUN):
            add_to_each_run(
                db,
                tables.calls,
                session=run.id + "-1",
                step=step,
                call_id=f"call_{step}",
                tool="file_write" if step else "web_fetch",
                status=case((run.status == "failed", "refused"), else_="success"),
                arguments={"path": "brief.html", "content": "<p>The tide came in.</p>" * 8},
                repaired=False,
                result="Appended.",
                started_at=run.started_at,
            )
        for _ in range(REQUESTS_A_RUN):
            usage = {"input_tokens": 9000, "output_tokens": 700, "cost": 0.002}
            add_to_each_run(
                db, tables.charges, task=run.task, model="idle", day=now().date().isoformat(), **usage
            )
    db.close()


def timed(home: Home, command: str) -> float:
    arguments = ["-m", "briefd", *command.split(), "--home", str(home.root)]
    # An installed briefd has its bytecode, which a development machine may be set never to write.
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(home.state / "bytecode")}
    started = time.perf_counter()
    ended = subprocess.run(
        [sys.executable, *(["-c", command] if command == YARDSTICK else arguments)],
        capture_output=True,
        env=cached,
    )
    # `status` exits with 1 when there is no daemon.
    good_codes = (0, 1) if command == "status" else (0,)
    if ended.returncode not in good_codes or ended.stderr.startswith(b"Traceback"):
        sys.exit(f"{command} failed: {ended.stderr.decode()}")
    return time.perf_counter() - started


def compare(home: Home, command: str, repeats: int) -> None:
    """By the fastest, since a busy machine only ever adds time."""
    pairs = [(timed(home, command), timed(home, YARDSTICK)) for _ in range(repeats)]
    seconds, yardstick = map(min, zip(*pairs, strict=True))
    print(f"{command:<56}{seconds:>8.2f}{seconds / yardstick:>7.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--tasks", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    commands = [
        *(
            "runs",
            "runs --json",
            "runs task-7",
            "runs --status failed",
            "runs --since 1h",
            "runs task-7 --status failed",
        ),
        *("audit", "audit task-7", "audit --status refused", "audit --tool file_write"),
        f"audit {run_id(23)} --tool file_write --status refused",
        *("why", "why task-7", f"why {run_id(23)}", "costs", "check", "status"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        opened = make_home(Path(folder), options.tasks)
        fill(opened, options.runs, options.tasks)
        for warm_up in (YARDSTICK, "runs", "why", "check", "status"):
            timed(opened.home, warm_up)
        print(f"{options.runs:,} runs, {options.runs * CALLS_A_RUN:,} calls, {options.tasks:,} tasks")
        print(f"{f'Fastest of {options.repeats}':<56}{'seconds':>8}{'ratio':>7}")
        for command in commands:
            compare(opened.home, command, options.repeats)
        print("Beside a daemon, which has done the check that these two otherwise do")
        with serving(opened.home.root) as pid:
            time.sleep(2)
            wait_for(lambda: not children(pid), "the check that a daemon starts with")
            for command in ("why", "status"):
                compare(opened.home, command, options.repeats)


if __name__ == "__main__":
    main()
