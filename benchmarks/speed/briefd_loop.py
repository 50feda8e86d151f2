"""The work as a briefd run, whole: ledger, cost limits, log, checks and a durable publication."""

from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

import tomli_w

from benchmarks.speed.provider import REPORT
from benchmarks.speed.work import INSTRUCTION, Loop, Work
from briefd.config.home import Home
from briefd.control.opening import open_to_act
from briefd.control.running import run_here
from briefd.core.outcomes import Status, Trigger


def make_home(work: Work) -> Home:
    """The card has prices, so that every request reserves and settles its cost."""
    home = Home(work.folder)
    home.tasks.mkdir()
    home.settings_file.parent.mkdir()
    settings = {"default_model": "loopback", "timezone": "UTC", "daily_cost_limit": 1000}
    home.settings_file.write_text(tomli_w.dumps(settings))
    card = {"id": work.model, "base_url": work.url, "stream": work.stream}
    limits = {"context_window": 128_000, "max_tokens": 8192, "cost_input": 0.1, "cost_output": 0.4}
    home.cards_file.write_text(tomli_w.dumps({"models": {"loopback": card | limits}}))
    return home


def add_task(home: Home, name: str, **keys: Any) -> None:
    task = {"instruction": INSTRUCTION, "tools": ["file_write"], "output": REPORT, "max_steps": 200}
    home.task_file(name).write_text(tomli_w.dumps(task | keys))


def loop_for(work: Work, **keys: Any) -> Loop:
    home = make_home(work)
    add_task(home, "brief", **keys)
    # The log keeps the stream that it starts with, so this file stands in for the terminal.
    with redirect_stderr((home.root / "terminal.log").open("w")):
        opened = open_to_act(home.root)
    task = opened.task("brief")

    async def converse() -> Path:
        run = await run_here(opened, task, Trigger.MANUAL)
        if run.status is not Status.SUCCEEDED or not run.report:
            raise SystemExit(f"A run ended as {run.status}: {run.message}")
        return home.root / run.report

    return converse
