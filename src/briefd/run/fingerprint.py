"""What a run was made with, so that `why` can tell what changed between two runs."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from briefd import __version__
from briefd.config.home import Home
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.models.registry import Registry


def fingerprint(home: Home, task: Task, models: list[str], cards: Registry) -> dict[str, Any]:
    usable = {}
    for key in models:
        with suppress(ConfigError):  # a broken card is reported when the run comes to it
            usable[key] = cards.card(key).model_dump(mode="json")
    files = {"task": home.task_file(task.name), "cards": home.cards_file, "settings": home.settings_file}
    return {
        "version": __version__,
        "models": models,
        "cards": usable,
        "task": task.model_dump(mode="json", exclude_defaults=True),
        "edited": {
            role: datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat()
            for role, file in (files | {"env": home.env_file}).items()
            if file.exists()
        },
    }
