"""Noticing edits, and telling the user what is wrong with them."""

import asyncio
import json
import sys
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from loguru import logger
from watchfiles import awatch

from briefd.config.home import Home
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.text import printable
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.alerts import clear_alert, raise_alert, standing_alerts
from briefd.delivery.channels import alert_channels
from briefd.store.database import Database
from briefd.store.tables import alerts
from briefd.store.task_state import paused_tasks


async def watch(home: Home, on_edit: Callable[[], None]) -> None:
    folders = [folder for folder in (home.root, home.settings_file.parent, home.tasks) if folder.is_dir()]
    # This comes to pass once the watch is set, and so covers an edit made while briefd was starting.
    asyncio.get_running_loop().call_soon(on_edit)
    try:
        # The timeout only restarts the wait, so an idle daemon need not have it every five seconds.
        edits = awatch(*folders, recursive=False, step=300, rust_timeout=60_000, watch_filter=_is_config)
        async for _ in edits:
            on_edit()
    except (OSError, RuntimeError) as error:
        logger.warning("Cannot watch the home's files, so an edit may take a minute to be noticed: {}", error)


def _is_config(_: object, path: str) -> bool:
    return path.endswith((".toml", ".env"))


def report_problems(db: Database, config: LiveConfig) -> None:
    """Alert on each broken file, remind of what still stands, and withdraw what no longer applies."""
    for name, problem in config.problems.items():
        body = f"Cause: config\nTo see what is wrong, run: briefd check\n\n{problem}"
        title = f"{'The home' if name == '.' else name} does not load"
        raise_alert(db, printable(f"file {name}"), title, body, _answering_for(name, config), config.settings)
    if "." in config.problems:
        return
    broken = set(map(printable, config.problems))
    for alert in standing_alerts(db):
        kind, _, name = alert.subject.partition(" ")
        if kind == "file" and name in broken:
            continue
        if not (config.home.root / name if kind == "file" else config.home.task_file(name)).exists():
            db.execute(alerts.delete().where(alerts.c.subject == alert.subject))
        elif kind == "file":
            title = f"{'The home' if name == '.' else name} loads again"
            clear_alert(db, alert.subject, title, _answering_for(name, config), config.settings)
        elif (task := config.tasks.get(name)) and _is_long_until_its_next_run(db, task, config):
            raise_alert(db, alert.subject, alert.title, alert.body, task, config.settings)


def _answering_for(file: str, config: LiveConfig) -> Task | None:
    own = config.tasks.get(Path(file).stem) if file.startswith("tasks/") else None
    return own if own and alert_channels(own, config.settings) else config.listener


def _is_long_until_its_next_run(db: Database, task: Task, config: LiveConfig) -> bool:
    """A run that comes soon brings its own reminder, or the recovery."""
    coming = task.next_fires(now(), config.settings)
    is_far = bool(coming) and coming[0] - now() > timedelta(hours=2)
    return is_far and task.enabled and task.name not in paused_tasks(db)


async def log_check(home: Home) -> None:
    """Run `briefd check` in a child, so that the libraries it loads do not stay in the daemon's memory."""
    await asyncio.sleep(1)
    command = (sys.executable, "-m", "briefd", "check", "--json", "--home", str(home.root))
    child = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE
    )
    try:
        findings, errors = await child.communicate()
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if not findings:
        logger.warning("`briefd check` did not finish: {}", errors.decode(errors="replace")[-300:])
        return
    found = json.loads(findings)["findings"]
    for finding in found[:20]:
        logger.warning("check: {}{}", f"{finding['task']}: " if finding["task"] else "", finding["message"])
    if len(found) > 20:
        logger.warning("check: and {} more. `briefd check` lists them all.", len(found) - 20)
