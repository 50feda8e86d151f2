"""`briefd run` in a process of its own, which tells the run's id and then outlives whoever started it."""

import asyncio
import json
import os
import sys
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from loguru import logger

from briefd.audit.runs import get_run, open_runs
from briefd.config.home import Home
from briefd.control.history import RunSummary, find_run, summarise
from briefd.control.homes import CommandHome
from briefd.control.running import open_to_run, run_task
from briefd.core.errors import Failure
from briefd.core.outcomes import OPEN, Cause
from briefd.core.secrets import mask
from briefd.core.threads import start_thread
from briefd.store.lease import this_process

_COMMAND = (sys.executable, "-P", "-m", "briefd.control.detached_runs")
_SECONDS_BETWEEN_LOOKS = 0.25


def start_run(
    home: Home, environment: Mapping[str, str], name: str, model: str | None, *, dry_run: bool
) -> str:
    """Gives the run's id as soon as it is recorded. A wrong call raises, and gets no run."""
    home.require_task(name)
    request = json.dumps({"root": str(home.root), "name": name, "model": model, "dry_run": dry_run})
    try:
        # A client ends its server's whole process group, and closes its streams.
        child = Popen(
            [*_COMMAND, request],
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=DEVNULL,
            env=environment,
            start_new_session=True,
        )
    except OSError as error:
        raise Failure(Cause.INTERNAL, f"Cannot start a process for the run: {error}.") from error
    start_thread(child.wait)  # or it would stay as a zombie
    assert child.stdout
    with child.stdout:
        line = child.stdout.readline()
    if not line:
        advice = f"Look in {home.log_file}, or try `briefd run {name}` in a shell."
        raise Failure(Cause.INTERNAL, f"The run's process ended before the run began. {advice}")
    reply = json.loads(line)
    if "run" not in reply:
        raise Failure(Cause(reply["cause"]), reply["message"])
    return str(reply["run"])


async def await_outcome(opened: CommandHome, wanted: str, seconds: float) -> RunSummary:
    """As the run stands once it has ended, or else when the time is up."""
    run, deadline = find_run(opened, wanted), time.monotonic() + seconds
    while run.status in OPEN and time.monotonic() < deadline:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        opened.sweep()
        run = get_run(opened.db, run.id)
    return summarise(opened, [run])[0]


def _main(root: str, name: str, model: str | None, dry_run: bool) -> None:
    """In the child."""
    replies = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        opened = open_to_run(Path(root), name, dry_run=dry_run)
        asyncio.run(_run_and_reply(opened, name, model, dry_run, replies))
    except Failure as failure:
        logger.error("{}", failure.message)
        _reply(replies, cause=failure.cause, message=mask(failure.message))
    except Exception:
        logger.error("{}", traceback.format_exc())  # nobody reads this process's stderr
        raise


async def _run_and_reply(
    opened: CommandHome, name: str, model: str | None, dry_run: bool, replies: int
) -> None:
    work = asyncio.create_task(run_task(opened, name, model, dry_run=dry_run))
    held = None
    while not (held or work.done()):
        await asyncio.sleep(0)  # the run is taken in its first turn
        held = next((run for run in open_runs(opened.db) if run.owner == this_process(opened.db)), None)
    # One that would overlap has ended already.
    _reply(replies, run=(held or work.result().run).id)
    await work


def _reply(descriptor: int, **fields: str) -> None:
    with suppress(BrokenPipeError):  # the run goes on though nobody waits for it
        os.write(descriptor, f"{json.dumps(fields)}\n".encode())


if __name__ == "__main__":
    _main(**json.loads(sys.argv[1]))
