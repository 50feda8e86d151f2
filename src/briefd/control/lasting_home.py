"""The home of a process that lives for days beside the daemon, and does its operations in many threads."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from briefd.config.env import load_env
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.control.homes import CommandHome
from briefd.control.opening import open_home, settings_despite_broken_edits
from briefd.daemon.live_config import LiveConfig
from briefd.run.execution import bug_failure as bug_failure
from briefd.store.lease import stop_owning, this_process


class LastingHome:
    """Each operation reads the files anew and has a connection of its own, as a command would."""

    def __init__(self, given: Path | None) -> None:
        # Without what `.env` adds, which a child process must read for itself to know it as secret.
        self.environment = dict(os.environ)
        self.home = open_home(given, with_env=False)
        self._config = LiveConfig(self.home, keeps_copies=False)
        self._lock = threading.Lock()
        self._conversations = 0

    def refreshed(self) -> Home:
        """Loading a file is what makes its secrets known, so all are loaded before anything is shown."""
        with self._lock:
            self.home.prepare()
            self._config.reload()
        return self.home

    @contextmanager
    def to_review(self) -> Iterator[CommandHome]:
        """Swept of what dead processes left."""
        home = self.refreshed()
        opened = CommandHome(home, settings_despite_broken_edits(home))
        with closing(opened.db):
            opened.sweep()
            yield opened

    @contextmanager
    def to_act(self) -> Iterator[CommandHome]:
        home = self.refreshed()
        load_env(home.env_file)
        opened = CommandHome(home, load_settings(home))
        with closing(opened.db):
            yield opened

    @contextmanager
    def to_converse(self) -> Iterator[CommandHome]:
        """For a standalone run. An idle process that stayed an owner would keep upgrades out."""
        with self.to_act() as opened:
            with self._lock:
                this_process(opened.db)
                self._conversations += 1
            try:
                yield opened
            finally:
                with self._lock:
                    self._conversations -= 1
                    if not self._conversations:
                        stop_owning(opened.db)
