"""Noticing edits, and telling the user what is wrong with them."""

import asyncio
import json
import sys
from collections.abc import Callable
from pathlib import Path

from loguru import logger
from watchfiles import awatch

from briefd.config.home import Home
from briefd.daemon.files import Files
from briefd.delivery.alerts import clear_alert, raise_alert, standing_alerts
from briefd.store.database import Database
from briefd.store.tables import alerts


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


def report_problems(db: Database, files: Files) -> None:
    """Alert on each broken file, and withdraw the alerts that no longer apply."""
    for name, problem in files.problems.items():
        task = files.tasks.get(Path(name).stem) if name.startswith("tasks/") else None
        body = f"Cause: config\nTo see what is wrong, run: briefd check\n\n{problem}"
        raise_alert(db, f"file {name}", f"{name} does not load", body, task, files.settings)
    for alert in standing_alerts(db):
        kind, _, name = alert.subject.partition(" ")
        file = files.home.root / name if kind == "file" else files.home.task_file(name)
        if not file.exists():
            db.execute(alerts.delete().where(alerts.c.subject == alert.subject))
        elif kind == "file" and name not in files.problems:
            clear_alert(db, alert.subject, f"{name} loads again", files.tasks.get(file.stem), files.settings)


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
