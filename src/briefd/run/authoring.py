"""Writing a new task file that is known to load."""

from pathlib import Path
from typing import Any

from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.task import build_task, check_task_name
from briefd.config.toml_editor import editing
from briefd.core.errors import ConfigError
from briefd.models.registry import load_registry
from briefd.tools.toolbox import check_tools


def create_task(home: Home, name: str, keys: dict[str, Any], sources: list[str]) -> Path:
    check_task_name(name)
    file = home.task_file(name)
    if file.exists():
        raise ConfigError(f"{file} exists already. Edit it, or choose another name.")
    table = {key: value for key, value in keys.items() if value not in (None, "", [], ())}
    if sources:
        table["sources"] = [
            {"url" if "://" in place or place.startswith("${") else "path": place} for place in sources
        ]
    task = build_task(table, file)
    check_tools(task, load_settings(home), file)
    if task.model:
        load_registry(home.cards_file).card(task.model)
    with editing(home, file) as editor:
        editor.set((), table)
        editor.save()
    return file
