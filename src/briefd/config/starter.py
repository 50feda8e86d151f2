"""Making a home from the starter files. What is already there is never changed."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from briefd.config.env import read_env
from briefd.config.files import read_text
from briefd.config.home import Home
from briefd.config.settings import machine_zone
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import ConfigError

# The built-in card to start on with each key. The first key that is found decides.
MODEL_FOR_KEY = {
    "DEEPSEEK_API_KEY": "deepseek-flash",
    "ANTHROPIC_API_KEY": "claude-haiku",
    "OPENAI_API_KEY": "gpt-luna",
    "GEMINI_API_KEY": "gemini-flash",
    "OPENROUTER_API_KEY": "openrouter-haiku",
    "GROQ_API_KEY": "groq-gpt-oss",
    "ZAI_API_KEY": "glm",
    "DASHSCOPE_API_KEY": "qwen-max",
    "MISTRAL_API_KEY": "mistral-large",
    "MOONSHOT_API_KEY": "kimi",
}
# Named one by one, since a checkout is a working home and may hold its owner's tasks too.
STARTER_FILES = (
    "config/briefd.toml",
    "config/custom_models.toml",
    "tasks/sample-brief.toml",
    "tasks/daily-news.toml",
    "tasks/front-page.toml",
    "tasks/paper-digest.toml",
    "tasks/release-watch.toml",
    "tasks/price-watch.toml",
    "tasks/topic-watch.toml",
    "tasks/week-in-review.toml",
    "tasks/weekly-sales.toml",
    "tasks/samples/news.xml",
    "tasks/samples/post.xml",
    "tasks/samples/wire.xml",
    "tasks/samples/sales.csv",
)


@dataclass(frozen=True)
class FoundKey:
    name: str
    model: str
    in_env_file: bool


@dataclass
class Started:
    """What `start_home` did."""

    home: Path
    key: FoundKey | None
    created: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    # The values written into a new settings file.
    settings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The model of a running Ollama, if it was made the default.
    ollama: str | None = None


def start_home(home: Home) -> Started:
    with using_disk(home.root):
        started = Started(home.root, _find_key(home))
        for name in (*STARTER_FILES, home.env_file.name):
            if os.path.lexists(home.root / name):
                started.kept.append(name)
            else:
                _create(home, name, started)
                started.created.append(name)
    home.prepare()
    return started


def starter_folder() -> Path:
    """Inside the package in a wheel, and the repository itself in a checkout."""
    package = Path(__file__).parents[1]
    return packaged if (packaged := package / "starter").is_dir() else package.parents[1]


def _find_key(home: Home) -> FoundKey | None:
    """A key in .env was put there for briefd, so it goes before one that the shell happens to have."""
    for variables, in_env_file in ((read_env(home.env_file), True), (dict(os.environ), False)):
        for name, model in MODEL_FOR_KEY.items():
            if variables.get(name, "").strip():
                return FoundKey(name, model, in_env_file)
    return None


def _create(home: Home, name: str, started: Started) -> None:
    file = home.root / name
    if file == home.env_file:
        file.touch(mode=0o600)
        file.write_text(_env_template(), encoding="utf-8")
        return
    text = read_text(starter_folder() / name)
    if file == home.settings_file:
        _choose_settings(started)
        for key, value in started.settings.items():
            text = re.sub(rf"(?m)^(# )?{key} = .*", f'{key} = "{value}"', text, count=1)
    write_whole(file, text.encode())


def _choose_settings(started: Started) -> None:
    started.settings["default_model"] = started.key.model if started.key else "local-tiny"
    try:
        zone = machine_zone().key
    except ConfigError as error:
        started.notes.append(error.message)
        return
    # A zone that was read from a copied /etc/localtime has no name to write down.
    if zone and zone != "local":
        started.settings["timezone"] = zone


def _env_template() -> str:
    return "\n".join(
        [
            "# Keys and secret addresses, as NAME=value. A service inherits no shell, so it needs them here.",
            "",
            *(f"# {name}=" for name in MODEL_FOR_KEY),
            "",
            "# Any other name is used as ${NAME} in tasks and settings.",
            "# NOTIFY_URL=",
            "# ALERT_URL=",
            "",
        ]
    )


def key_advice(home: Home, started: Started) -> Iterator[str]:
    key = started.key
    if key and not key.in_env_file:
        yield f"{key.name} is only in this shell. For a service, add it to {home.env_file}."
    if key and not started.settings:
        yield f'To use {key.name}, have this line in {home.settings_file}: default_model = "{key.model}"'
    if not key and started.settings and not started.ollama:
        yield (
            "No key was found, and local-tiny is too weak for more than short summaries. For a good model, "
            f'put DEEPSEEK_API_KEY in {home.env_file} and set default_model = "deepseek-flash". '
            "`briefd models` lists the others."
        )
