"""Opening the home for a command."""

from pathlib import Path

from briefd.config.env import load_env
from briefd.config.home import Home
from briefd.core.disk import using_disk
from briefd.core.logs import start_logging


def open_home(given: Path | None) -> Home:
    """The home, with its keys loaded and its log open."""
    home = Home.find(given)
    home.prepare()
    with using_disk(home.log_file):
        start_logging(home.log_file)
    load_env(home.env_file)
    return home
