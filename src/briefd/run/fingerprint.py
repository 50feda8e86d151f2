"""Taking the fingerprint of a task and its cards as they are now."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from briefd import __version__
from briefd.audit.events import Fingerprint
from briefd.config.home import Home
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.secrets import seal
from briefd.models.registry import Registry


def fingerprint(home: Home, task: Task | None, models: list[str], cards: Registry) -> Fingerprint:
    usable = {}
    for key in models:
        with suppress(ConfigError):  # a broken card is reported when the run comes to it
            usable[key] = cards.card(key).model_dump(mode="json")
    files = {"task": home.task_file(task.name)} if task else {}
    files |= {"cards": home.cards_file, "settings": home.settings_file, "env": home.env_file}
    edited = {
        role: datetime.fromtimestamp(file.stat().st_mtime, UTC)
        for role, file in files.items()
        if file.exists()
    }
    keys = task.model_dump(mode="json", exclude_defaults=True) if task else {}
    return Fingerprint(__version__, models, usable, keys, edited)


def as_stored(taken: Fingerprint) -> Fingerprint:
    """With its secrets sealed, to compare it with one from the ledger."""
    return replace(taken, cards=seal(taken.cards), task=seal(taken.task))
