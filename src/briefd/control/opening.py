"""Opening the home for a command. Only what needs the database loads its libraries."""

from pathlib import Path
from typing import TYPE_CHECKING

from loguru import logger

from briefd.config.env import load_env
from briefd.config.files import read_toml, validate
from briefd.config.home import Home
from briefd.config.settings import Settings, load_settings
from briefd.core.disk import using_disk
from briefd.core.errors import ConfigError
from briefd.core.logs import start_logging

if TYPE_CHECKING:
    from briefd.control.homes import CommandHome


def open_home(given: Path | None, *, with_env: bool = True) -> Home:
    """The home, with its keys loaded and its log open."""
    home = Home.find(given)
    start_logging()  # for the case that its file cannot be had
    home.prepare()
    with using_disk(home.log_file):
        start_logging(home.log_file)
    if with_env:
        load_env(home.env_file)
    return home


def open_to_act(given: Path | None) -> "CommandHome":
    from briefd.control.homes import CommandHome

    home = open_home(given)
    return CommandHome(home, load_settings(home))


def open_to_review(given: Path | None) -> "CommandHome":
    """Swept of what dead processes left."""
    from briefd.control.homes import CommandHome

    home = open_home(given, with_env=False)
    opened = CommandHome(home, settings_despite_broken_edits(home))
    opened.sweep()
    return opened


def settings_despite_broken_edits(home: Home) -> Settings:
    """For looking at what happened, which matters most when something is broken."""
    try:
        load_env(home.env_file)
    except ConfigError as error:
        logger.warning("{}", error)
    try:
        return load_settings(home)
    except ConfigError as error:
        good = home.last_good(home.settings_file)
        if not good.exists():
            raise
        logger.warning("{} Going by the last good version.", error)
        return validate(Settings, read_toml(good), good)
