"""Putting a report under `reports/`, whole or not at all."""

import hashlib
import os
from datetime import tzinfo
from itertools import count
from pathlib import Path, PurePosixPath

from briefd.audit.reports import KeptReport, kept_report, promised_paths
from briefd.audit.runs import run_that_published
from briefd.audit.transitions import move_report
from briefd.config.home import Home
from briefd.config.task import Task
from briefd.core.disk import using_disk, write_whole
from briefd.store.database import Database


def free_path(db: Database, task: Task, name: str) -> str:
    """Where the report goes, relative to the home. A dated name that is taken gains -2, -3 and so on."""
    wanted = PurePosixPath("reports", task.name, name)
    if not task.has_dated_output:
        return str(wanted)
    with using_disk(db.home.reports):
        folder = db.home.root / wanted.parent
        taken = _names_in(folder) if folder.is_dir() else set()
    taken |= {PurePosixPath(path).name for path in promised_paths(db, f"{wanted.parent}/{wanted.stem}")}
    names = (name if number == 1 else f"{wanted.stem}-{number}{wanted.suffix}" for number in count(1))
    return str(wanted.with_name(next(name for name in names if name not in taken)))


def is_in_place(home: Home, report: KeptReport) -> bool:
    file = home.root / report.path
    with using_disk(file):
        return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == report.sha256


def put_in_place(home: Home, run_id: str, path: str, content: str) -> None:
    """Staged in the run's own folder, so that even a kill leaves no stray file among the reports."""
    file, folder = home.root / path, home.run_folder(run_id)
    with using_disk(file.parent):
        file.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        # A rename cannot cross file systems. Beside the report, a fixed name lets the next write clear it.
        same_disk = folder.stat().st_dev == file.parent.stat().st_dev
    write_whole(file, content.encode(), staged=folder / "staged" if same_disk else file.with_name(".staged"))


def set_earlier_report_aside(db: Database, task: str, path: str) -> None:
    """Before a fixed name is replaced, give the run that published it a copy of its own."""
    earlier = run_that_published(db, task, path)
    if earlier and (report := kept_report(db, earlier.id)):
        copy = db.home.run_folder(earlier.id) / "report" / report.name
        write_whole(copy, report.content.encode())
        move_report(db, earlier, copy.relative_to(db.home.root).as_posix())


def write_index(db: Database, run_id: str, task: Task, zone: tzinfo, name: str, note: str) -> None:
    """The index is read off the folder, since reports outlive the records of their runs.

    `note` says what the new report, `name`, lacks.
    """
    # An idle daemon needs this module, and no page.
    from briefd.reports.index_dates import last_index, listed_notes, may_be_a_report, report_dates
    from briefd.reports.index_page import new_rows, render_index, reusable_rows, stamp_of
    from briefd.reports.layout import INDEX

    if task.output.replace("{task}", task.name).lower() == INDEX:
        return
    folder, stamp = db.home.reports / task.name, stamp_of(task.language, zone)
    with using_disk(folder):
        last, present = last_index(folder), _names_in(folder)
        kept = {
            file: row for file, row in reusable_rows(last, stamp).items() if file in present and file != name
        }
        files = report_dates(
            db, run_id, folder, list(filter(may_be_a_report, present - kept.keys())), zone, last
        )
    rows = new_rows(files, task.language, listed_notes(last) | {name: note})
    index = render_index(task.title, [*kept.values(), *rows], task.language, stamp)
    put_in_place(db.home, run_id, f"reports/{task.name}/{INDEX}", index)


def _names_in(folder: Path) -> set[str]:
    return set(os.listdir(folder))  # noqa: PTH208 (a path for each of years of reports is slow)
