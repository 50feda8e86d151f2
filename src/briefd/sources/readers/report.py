"""`task`: another task's latest report."""

import asyncio

from briefd.audit.reports import kept_report
from briefd.audit.runs import last_run
from briefd.core.html_text import html_text
from briefd.core.links import find_links
from briefd.core.outcomes import PUBLISHED
from briefd.core.text import suggestion
from briefd.net.document import Unreadable
from briefd.sources.parsing import Found, Label, text_item
from briefd.sources.reading import Reading
from briefd.sources.text import Text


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
    text = await asyncio.to_thread(_text, report.name.lower(), report.content)
    label = Label(reading.name, task, f"{task}: {report.name}", published=published)
    return Found(documents=[text_item(text, label)])


def _text(name: str, content: str) -> Text:
    if name.endswith((".html", ".htm")):
        # All of a report is main text, so none of it is left to trafilatura's judgement.
        text, links = html_text(content, "")
        return Text(text, links + find_links(text))
    return Text(content, find_links(content), exact=name.endswith((".json", ".csv", ".tsv")))
