"""What an index says of each report: when it was made, which a copied file forgets, and what it lacks."""

import re
from datetime import UTC, date, datetime, tzinfo
from html import unescape
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from briefd.audit.runs import Run, find_runs, get_run
from briefd.core.outcomes import PUBLISHED
from briefd.core.text import printable
from briefd.reports.layout import INDEX
from briefd.store.database import Database

_LISTED = re.compile(r'<a href="([^"]+)" data-run="([^"]+)">')
_NOTE = re.compile(r' data-file="([^"]+)">([^<]+)</p>')
_DAY_IN_NAME = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_MOST_RUNS = 100_000


def report_dates(
    db: Database, run_id: str, folder: Path, names: list[str], zone: tzinfo, index: str
) -> list[tuple[str, date]]:
    """Each file with its run's slot, or with only a day where no more is known.

    The last `index` remembers the slots of pruned runs, and spares a search of the ledger for the others.
    """
    run = get_run(db, run_id)
    published = _slots([run])
    known = _listed_in(index) if names != list(published) else {}
    if any(name not in known and name not in published for name in names):
        known |= _slots(find_runs(db, run.task, PUBLISHED, real=True, limit=_MOST_RUNS))
    known |= published
    dated = [(name, known.get(name) or _guessed(folder / name, zone)) for name in names]
    return [(name, when.astimezone(zone) if isinstance(when, datetime) else when) for name, when in dated]


def file_dates(folder: Path, names: list[str], zone: tzinfo) -> dict[str, date]:
    """For files whose runs the ledger no longer has."""
    known = _listed_in(last_index(folder)) if names else {}
    return {name: known.get(name) or _guessed(folder / name, zone) for name in names}


def listed_notes(index: str) -> dict[str, str]:
    """What the last index said of the reports that lack something."""
    return {unquote(name): unescape(note) for name, note in _NOTE.findall(index)}


def last_index(folder: Path) -> str:
    index = folder / INDEX
    return index.read_text("utf-8", "replace") if index.is_file() else ""


def may_be_a_report(name: str) -> bool:
    """A name that is not UTF-8 text is none that briefd gave, and a page cannot hold it."""
    return name != INDEX and not name.startswith(".") and printable(name) == name


def _listed_in(page: str) -> dict[str, date]:
    listed = {unquote(link): _parsed(written) for link, written in _LISTED.findall(page)}
    return {name: when for name, when in listed.items() if when}


def _slots(newest_first: list[Run]) -> dict[str, date]:
    return {PurePosixPath(run.report).name: run.slot for run in reversed(newest_first) if run.report}


def _guessed(file: Path, zone: tzinfo) -> date:
    """The day in its name, unless the file's time agrees with it and so says more."""
    modified = datetime.fromtimestamp(file.stat().st_mtime, UTC).astimezone(zone)
    in_name = _DAY_IN_NAME.search(file.name)
    day = _parsed(in_name[0]) if in_name else None
    return day if day and day != modified.date() else modified


def _parsed(written: str) -> date | None:
    try:
        return datetime.fromisoformat(written) if "T" in written else date.fromisoformat(written)
    except ValueError:
        return None
