"""A home opened for one command."""

from dataclasses import dataclass
from functools import cached_property

from loguru import logger

from briefd.audit.calls import sweep_orphans
from briefd.audit.runs import open_runs
from briefd.config.env import load_env
from briefd.config.files import read_toml, validate
from briefd.config.home import Home
from briefd.config.settings import Settings, load_settings
from briefd.config.task import Task, load_task
from briefd.core.errors import ConfigError, StorageError
from briefd.models.registry import Registry, load_registry
from briefd.store.database import Database


@dataclass
class Setup:
    home: Home
    settings: Settings
    db: Database

    @classmethod
    def of(cls, home: Home) -> "Setup":
        settings = load_settings(home)
        return cls(home, settings, Database(home, settings.database_url))

    @classmethod
    def despite_broken_edits(cls, home: Home) -> "Setup":
        """For looking at what happened, which matters most when something is broken."""
        try:
            load_env(home.env_file)
        except ConfigError as error:
            logger.warning("{}", error)
        try:
            settings = load_settings(home)
        except ConfigError as error:
            if not (good := home.last_good(home.settings_file)).exists():
                raise
            logger.warning("{} Going by the last good version.", error)
            settings = validate(Settings, read_toml(good), good)
        return cls(home, settings, Database(home, settings.database_url))

    @cached_property
    def cards(self) -> Registry:
        return load_registry(self.home.cards_file)

    def task(self, name: str) -> Task:
        return load_task(self.home.require_task(name))

    def task_if_sound(self, name: str) -> Task | None:
        try:
            return self.task(name)
        except ConfigError as error:
            logger.debug("{}", error)
            return None

    def sweep(self) -> None:
        """Settle what dead processes left, so that nothing is shown as running or pending that is not."""
        try:
            if open_runs(self.db):
                from briefd.run.recovery import recover

                recover(self.db, self.settings, self.task_if_sound)
            sweep_orphans(self.db, self.settings.pending_ttl)
        except StorageError as error:
            logger.warning("Runs and calls that a dead process left may show as open. {}", error)
