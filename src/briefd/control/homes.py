"""What an operation works on: a home with its database open, in a command or in the daemon."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from loguru import logger

from briefd.audit.calls import sweep_orphans
from briefd.audit.runs import open_runs
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task, load_task
from briefd.core.errors import ConfigError, StorageError
from briefd.daemon.checking import saved_obstacles
from briefd.daemon.file_problems import FileProblem
from briefd.daemon.live_config import LiveConfig
from briefd.models.registry import Registry, load_registry
from briefd.review.check.findings import obstacles_by_task
from briefd.review.zones import home_zone
from briefd.store.cluster_queue import living_nodes
from briefd.store.database import Database
from briefd.store.opening import open_database
from briefd.store.presence import Presence


class OpenHome(ABC):
    def __init__(self, db: Database) -> None:
        self.db = db
        self.home = db.home

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @property
    @abstractmethod
    def problems(self) -> Mapping[str, FileProblem]:
        """What is wrong with each file that does not load, by its path in the home."""

    @property
    @abstractmethod
    def is_served(self) -> bool:
        """Whether a daemon is there to start what is queued."""

    @property
    @abstractmethod
    def outage(self) -> str | None:
        """What keeps the home's daemon from using its storage."""

    @property
    @abstractmethod
    def obstacles(self) -> Mapping[str, list[str]]:
        """What `briefd check` says keeps each task from running."""

    @property
    @abstractmethod
    def cards(self) -> Registry: ...

    @abstractmethod
    def update_index(self) -> bool:
        """See to it that search has every published report. False if it still lacks some."""

    @abstractmethod
    def task(self, name: str) -> Task: ...

    @abstractmethod
    async def deliver(self, task: Task, run_id: str) -> None:
        """Get the run's messages on their way."""

    def task_if_sound(self, name: str) -> Task | None:
        try:
            return self.task(name)
        except ConfigError as error:
            logger.debug("{}", error)
            return None


class CommandHome(OpenHome):
    """Reads the files as they are, when they are asked for."""

    def __init__(self, home: Home, settings: Settings) -> None:
        super().__init__(open_database(home, settings.database_url))
        self._settings = settings

    @property
    def settings(self) -> Settings:
        return self._settings

    @cached_property
    def cards(self) -> Registry:
        return load_registry(self.home.cards_file)

    @property
    def problems(self) -> Mapping[str, FileProblem]:
        return self._config.problems

    @cached_property
    def _config(self) -> LiveConfig:
        return LiveConfig(self.home, keeps_copies=False)

    @property
    def is_served(self) -> bool:
        daemon = Presence(self.home).read()
        return bool(daemon and not daemon.is_stuck) or living_nodes(self.db) > 0

    @property
    def outage(self) -> str | None:
        daemon = Presence(self.home).read()
        return daemon.outage if daemon else None

    @property
    def obstacles(self) -> Mapping[str, list[str]]:
        if Presence(self.home).read() and (saved := saved_obstacles(self.db)):
            return saved.by_task
        from briefd.review.check.check import check

        broken = {problem.task for problem in self.problems.values()}
        sound = [task for name, task in self._config.tasks.items() if name not in broken]
        return obstacles_by_task(check(self.home, sound))

    def update_index(self) -> bool:
        from briefd.archive.indexing import Indexing

        indexing = Indexing(self.db, home_zone(self.settings))
        indexing.finish()
        return not indexing.has_failed

    def task(self, name: str) -> Task:
        # `require_task` lists the folder, which is too slow to do for each of many tasks.
        return load_task(self._task_files.get(name) or self.home.require_task(name))

    @cached_property
    def _task_files(self) -> dict[str, Path]:
        return self.home.task_files()

    async def deliver(self, task: Task, run_id: str) -> None:
        from briefd.delivery.courier import Courier

        await Courier(self.db, lambda: (self.settings, {task.name: task})).flush(run_id)

    def sweep(self) -> None:
        """Settle what dead processes left, so that nothing is shown as running or pending that is not."""
        try:
            if open_runs(self.db):
                from briefd.run.recovery import recover

                recover(self.db, self.settings, self.task_if_sound)
            sweep_orphans(self.db, self.settings.pending_ttl)
        except StorageError as error:
            logger.warning("Runs and calls that a dead process left may show as open. {}", error)
