"""A report as text, for a reader that shows no pages."""

from dataclasses import dataclass

from briefd.audit.runs import Run, last_run, published_runs
from briefd.control.history import find_run, read_report, require_a_task_run, unshown_note
from briefd.control.homes import OpenHome
from briefd.core.secrets import mask
from briefd.reports.reading import lines_read


@dataclass(frozen=True)
class ReportText:
    run: Run
    name: str
    # Masked as a whole, so that it can be cut anywhere.
    text: str
    # What its reader must know, and it does not say.
    notes: list[str]


def report_as_text(opened: OpenHome, wanted: str) -> ReportText:
    """`wanted` is a run's id, or a task's name for its latest report. It comes from the ledger, never by a path."""
    published = published_runs(opened.db, wanted, None, None, None, limit=1)
    run = published[0] if published else find_run(opened, wanted)
    require_a_task_run(run, "read")
    report = read_report(opened, run)
    notes = [unshown_note(opened, run)]
    latest = last_run(opened.db, run.task)
    if published and latest and latest.id != run.id:
        notes.append(f"A later run, {latest.id}, is {latest.status} and has no report.")
    text = "\n".join(lines_read(report.name, mask(report.content)))
    return ReportText(run, report.name, mask(text), [note for note in notes if note])
