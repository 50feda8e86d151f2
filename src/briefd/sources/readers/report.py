"""`task`: another task's latest report."""

from briefd.audit.reports import kept_report
from briefd.audit.runs import last_run
from briefd.core.outcomes import PUBLISHED
from briefd.core.text import suggestion
from briefd.net.document import Unreadable
from briefd.sources.parsing.documents import parse_report
from briefd.sources.parsing.found import Found
from briefd.sources.reading import Reading


async def read_report(reading: Reading) -> Found:
    task, db = reading.place, reading.db
    run = last_run(db, task, *PUBLISHED)
    if not run or not (report := kept_report(db, run.id)):
        if task not in (tasks := db.home.task_files()):
            raise Unreadable(f'there is no task "{task}". {suggestion(task, tasks)}')
        raise Unreadable(f"that task has no report yet. Run `briefd run {task}` first.")
    published = run.finished_at or run.created_at
    if reading.is_too_old(published):
        raise reading.stale("its latest report", published)
    label = reading.label(task, f"{task}: {report.name}", published=published)
    return await reading.parser.call(parse_report, report.name, report.content, label)
