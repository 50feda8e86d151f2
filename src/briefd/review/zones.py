"""The time zone in which a task's past is shown."""

from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo

from loguru import logger

from briefd.audit.events import AttemptBegan
from briefd.audit.history import read_latest
from briefd.audit.runs import last_run
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.outcomes import GOOD, Status
from briefd.store.database import Database


def zone_of_task(db: Database, name: str, task: Task | None, settings: Settings) -> tzinfo:
    """Its own, else the settings'. A task whose file is gone or broken keeps that of its last run."""
    return _zone(task.timezone if task else _recorded_zone(db, name), settings)


def home_zone(settings: Settings) -> tzinfo:
    return _zone(None, settings)


def _zone(own: str | None, settings: Settings) -> tzinfo:
    try:
        return ZoneInfo(own) if own else settings.zone
    except (ConfigError, LookupError) as error:
        # Looking at what happened must work when a zone cannot be found. Each time names its zone.
        logger.debug("Times are shown in UTC. {}", error)
        return UTC


def _recorded_zone(db: Database, name: str) -> str | None:
    run = last_run(db, name, *GOOD, Status.FAILED)
    attempt = read_latest(db, run.id, AttemptBegan) if run else None
    return attempt.task.get("timezone") if attempt else None
