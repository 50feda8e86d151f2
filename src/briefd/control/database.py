"""Backing up the database, and moving it to PostgreSQL."""

import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.control.opening import settings_despite_broken_edits
from briefd.core.clock import now
from briefd.core.disk import using_disk
from briefd.core.errors import ConfigError
from briefd.core.text import printable
from briefd.store.backup import write_copy
from briefd.store.copying import copy_to_postgresql
from briefd.store.database import Database
from briefd.store.opening import open_database
from briefd.store.presence import Presence
from briefd.store.schema import stored_format


@dataclass(frozen=True)
class Backup:
    file: Path
    format: str
    bytes: int


@dataclass(frozen=True)
class Copied:
    target: str
    # By table.
    rows: dict[str, int]


def back_up(home: Home, wanted: str | None) -> Backup:
    """Never upgrades the database, so it works beside a daemon of any release. `wanted` may be a folder."""
    with closing(Database(home, settings_despite_broken_edits(home).database_url)) as db:
        found = stored_format(db)
        if found is None:
            raise ConfigError(f"There is nothing to back up yet: {db.place} is empty.")
        file = _free_file(home, wanted)
        write_copy(db, file)
    return Backup(file, found, file.stat().st_size)


def copy_database(home: Home, url: str | None) -> Copied:
    address = url or load_settings(home).database_url
    if not Database(home, address).shared:
        raise ConfigError(f"Give a postgresql:// address, or set database_url in {home.settings_file}.")
    source = open_database(home)
    with Presence(home).held(shared=False):
        target = open_database(home, address)
        return Copied(target.place, copy_to_postgresql(source, target))


def _free_file(home: Home, wanted: str | None) -> Path:
    dated_name = f"briefd-{now():%Y%m%d-%H%M%S-%f}.db"
    if not wanted:
        return home.backups / dated_name
    if printable(wanted) != wanted:
        raise ConfigError(f"{wanted} is not UTF-8 text, or holds a control character. Name another file.")
    file = Path(os.path.expanduser(wanted)).absolute()  # noqa: PTH111 (Path's raises on an unknown user)
    with using_disk(file):
        if wanted.endswith(("/", os.sep)) or file.is_dir():
            file /= dated_name
        if not file.parent.is_dir():
            raise ConfigError(f"There is no folder {file.parent}. Make it, or name another place.")
    if os.path.lexists(file):
        raise ConfigError(f"{file} exists already. Name another file, or a folder for a dated name.")
    return file
