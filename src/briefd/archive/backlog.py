"""The published reports that the index lacks: those of the ledger, then the files that outlived their runs."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, tzinfo
from functools import partial
from pathlib import Path, PurePosixPath

from loguru import logger

from briefd.audit.events import (
    ArticlesRead,
    AttemptBegan,
    Event,
    FactsChecked,
    SourcesRead,
    latest,
    since_the_last_read,
)
from briefd.audit.history import read_events_later
from briefd.audit.reports import KeptReport, sealed_report
from briefd.audit.runs import Run, get_run, unindexed_runs
from briefd.config.task import load_task
from briefd.core.disk import using_disk
from briefd.core.errors import ConfigError, StorageError
from briefd.core.facts import Fact, unsupported
from briefd.core.items import Item
from briefd.core.text import printable
from briefd.store.database import Database
from briefd.store.indexed_reports import IndexedReport, indexed_files

# No report comes near this. A larger file is something else that was put there.
_LARGEST_FILE = 20_000_000


@dataclass(frozen=True)
class Material:
    """Its texts may hold secrets, sealed or plain."""

    name: str
    content: str
    task_titles: list[str] = field(default_factory=list)
    # All that the run read. Of two with one link, the later counts.
    items: list[Item] = field(default_factory=list)
    unsupported: list[Fact] = field(default_factory=list)


# A report, and what makes its material without the database.
_Read = tuple[IndexedReport, Callable[[], Material]]


@dataclass(frozen=True)
class Waiting:
    # For messages.
    label: str
    read: Callable[[], _Read]


def waiting_runs(db: Database, since: datetime | None = None) -> Iterator[Waiting]:
    """Newest first. `since` goes by when a run was made."""
    for run_id in unindexed_runs(db, since):
        yield Waiting(f"The report of run {run_id}", partial(_read_run, db, run_id))


def waiting_files(db: Database, zone: tzinfo) -> Iterator[Waiting]:
    """`zone` dates a file of which only the day is known."""
    known = indexed_files(db)
    for folder in _folders(db.home.reports):
        try:
            dates = _new_files(folder, known.get(folder.name, set()), zone)
        except OSError as error:
            logger.warning("The files in {} cannot be searched: {}.", folder, error.strerror)
            continue
        if dates:
            _learn_secrets(db.home.task_file(folder.name))
        for name, when in sorted(dates.items(), reverse=True):
            at = when if isinstance(when, datetime) else datetime.combine(when, time(12), zone)
            yield Waiting(str(folder / name), partial(_read_file, folder / name, at))


def _learn_secrets(task_file: Path) -> None:
    """Loading a task makes its secrets known. Unlike the ledger, a file has them in plain text."""
    try:
        load_task(task_file)
    except ConfigError as error:
        logger.debug("{}", error)


def _folders(reports: Path) -> list[Path]:
    with using_disk(reports):
        found = sorted(reports.iterdir()) if reports.is_dir() else []
        return [
            each
            for each in found
            if each.is_dir() and each.name[0] != "." and printable(each.name) == each.name
        ]


def _new_files(folder: Path, known: set[str], zone: tzinfo) -> dict[str, date]:
    """A link is never followed: it could lead to any file, and briefd publishes none."""
    from briefd.reports.index_dates import file_dates, may_be_a_report

    with os.scandir(folder) as entries:
        new = [entry for entry in entries if entry.name not in known and may_be_a_report(entry.name)]
    return file_dates(folder, [entry.name for entry in new if entry.is_file(follow_symlinks=False)], zone)


def _read_run(db: Database, run_id: str) -> _Read:
    run, kept = get_run(db, run_id), sealed_report(db, run_id)
    if not kept:
        name = PurePosixPath(run.report or "").name
        return IndexedReport(run.task, name, run.id, run.slot, ""), partial(Material, "", "")
    events = read_events_later(db, run.id, AttemptBegan, SourcesRead, ArticlesRead, FactsChecked)
    return IndexedReport(run.task, kept.name, run.id, run.slot, kept.sha256), partial(
        _material, run, kept, events
    )


def _material(run: Run, kept: KeptReport, decode: Callable[[], list[Event]]) -> Material:
    try:
        events = decode()
    except StorageError as error:
        logger.warning("The report of run {} is indexed without its items. {}", run.id, error)
        events = []
    began, checked = latest(events, AttemptBegan), latest(events, FactsChecked)
    read = [latest(since_the_last_read(events), kind) for kind in (SourcesRead, ArticlesRead)]
    return Material(
        kept.name,
        kept.content,
        task_titles=[run.task, began.task.get("description", "") if began else ""],
        items=[item for each in read if isinstance(each, SourcesRead | ArticlesRead) for item in each.items],
        unsupported=unsupported(checked.facts) if checked else [],
    )


def _read_file(file: Path, at: datetime) -> _Read:
    with using_disk(file):
        content = file.read_bytes() if file.stat().st_size <= _LARGEST_FILE else b""
    task, sha256 = file.parent.name, hashlib.sha256(content).hexdigest()
    text = "" if b"\0" in content else content.decode(errors="replace")
    return IndexedReport(task, file.name, None, at.astimezone(UTC), sha256), partial(
        Material, file.name, text, [task]
    )
