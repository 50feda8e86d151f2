"""Running `briefd check` for the daemon, and keeping what it found for the list of what needs attention.

It runs in a child, so that the libraries it loads do not stay in the daemon's memory. The child has the
daemon's environment, which may hold keys that a user's shell lacks.
"""

import asyncio
import json
import sys
import time
from dataclasses import asdict, dataclass, field

from loguru import logger

from briefd.audit.runs import last_run
from briefd.config.home import Home
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import StorageError
from briefd.review.check.findings import Finding, obstacles_by_task
from briefd.store.database import Database

_MOST_LOGGED = 20
# Seconds. An obstacle may go without an edit in the home, as when a missing file is put in place.
_GOOD_FOR = 600


@dataclass(frozen=True)
class Obstacles:
    # When the check began, in seconds since 1970.
    as_of: float = 0
    # The errors that keep each task from running.
    by_task: dict[str, list[str]] = field(default_factory=dict)

    def may_have_gone(self, db: Database) -> bool:
        ends = (run.finished_at for task in self.by_task if (run := last_run(db, task)))
        has_run_since = any(end and end.timestamp() > self.as_of for end in ends)
        return has_run_since or (bool(self.by_task) and time.time() - self.as_of > _GOOD_FOR)


class Checker:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.obstacles = Obstacles()
        self.work: asyncio.Task[None] | None = None

    def start(self, *, is_logged: bool) -> None:
        if self.work:
            self.work.cancel()
        self.work = asyncio.create_task(self._check(is_logged))

    def renew(self, db: Database) -> None:
        if self.work and self.work.done() and self.obstacles.may_have_gone(db):
            self.start(is_logged=False)

    async def _check(self, is_logged: bool) -> None:
        await asyncio.sleep(1)
        began = time.time()
        printed, errors = await _run_check(self._home)
        if not printed:
            logger.warning("`briefd check` did not finish: {}", errors.decode(errors="replace")[-300:])
            return
        findings = [Finding(**each) for each in json.loads(printed)["findings"]]
        self.obstacles = Obstacles(began, obstacles_by_task(findings))
        if is_logged:
            _log(findings)
        try:
            if self._home.state.is_dir():  # which writing would make anew
                write_whole(self._home.check_file, json.dumps(asdict(self.obstacles)).encode())
        except StorageError as error:
            logger.warning("`briefd status` will have to check for itself. {}", error.message)


def saved_obstacles(db: Database) -> Obstacles | None:
    """What the daemon found, unless a file has been edited or a run has ended since."""
    home = db.home
    with using_disk(home.check_file):
        try:
            saved = Obstacles(**json.loads(home.check_file.read_bytes()))
        except (FileNotFoundError, json.JSONDecodeError):
            return None
        files = [home.env_file, home.settings_file, home.cards_file, *home.task_files().values()]
        is_edited = any(file.exists() and file.stat().st_ctime > saved.as_of for file in files)
    return None if is_edited or saved.may_have_gone(db) else saved


async def _run_check(home: Home) -> tuple[bytes, bytes]:
    command = (sys.executable, "-m", "briefd", "check", "--json", "--home", str(home.root))
    child = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE
    )
    try:
        return await child.communicate()
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()


def _log(findings: list[Finding]) -> None:
    for finding in findings[:_MOST_LOGGED]:
        logger.warning("check: {}{}", f"{finding.task}: " if finding.task else "", finding.message)
    if more := findings[_MOST_LOGGED:]:
        logger.warning("check: and {} more. `briefd check` lists them all.", len(more))
