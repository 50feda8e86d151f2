"""Opening the home for a command."""

from pathlib import Path
from typing import TYPE_CHECKING

from briefd.config.env import load_env
from briefd.config.home import Home
from briefd.core.disk import using_disk
from briefd.core.logs import start_logging

if TYPE_CHECKING:
    from briefd.run.setup import Setup


def open_home(given: Path | None, *, with_env: bool = True) -> Home:
    """The home, with its keys loaded and its log open."""
    home = Home.find(given)
    home.prepare()
    with using_disk(home.log_file):
        start_logging(home.log_file)
    if with_env:
        load_env(home.env_file)
    return home


def open_setup(given: Path | None) -> "Setup":
    from briefd.run.setup import Setup

    return Setup.of(open_home(given))


def open_for_review(given: Path | None) -> "Setup":
    """The home, swept of what dead processes left."""
    from briefd.run.setup import Setup

    setup = Setup.despite_broken_edits(open_home(given, with_env=False))
    setup.sweep()
    return setup
