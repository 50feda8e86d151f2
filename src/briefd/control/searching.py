"""Finding passages in past reports, and keeping a report from being found."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath

from briefd.archive.lookup import find_passages
from briefd.audit.runs import runs_by_id, runs_with_prefix
from briefd.control.homes import OpenHome
from briefd.core.errors import ConfigError, NotFound
from briefd.core.text import printable
from briefd.review.zones import zone_of_task
from briefd.store.indexed_reports import forget_file, forget_run, has_reports
from briefd.store.passages import Hit, Scope

DEFAULT_LIMIT, MOST_RESULTS = 20, 1000
_LONGEST_QUERY = 2000


@dataclass(frozen=True)
class FoundPassage:
    # None if the ledger no longer has the run.
    run: str | None
    task: str
    # Its report's time, in the task's zone.
    at: datetime
    title: str
    # What follows the title.
    text: str
    url: str | None
    # The source of an item that the report cited. None for the report's own words.
    source: str | None
    # The path that the report was published under, in the home.
    report: str
    # Whether it has a figure or a quotation that the report's check did not find in the sources.
    has_unsupported_fact: bool

    @property
    def passage(self) -> str:
        return "\n".join(filter(None, [self.title, self.text]))

    def to_json(self) -> dict[str, object]:
        return {
            "run": self.run,
            "task": self.task,
            "date": self.at.date().isoformat(),
            "passage": self.passage,
            "url": self.url,
            "title": self.title or None,
            "source": self.source,
            "report": self.report,
            "has_unsupported_fact": self.has_unsupported_fact,
        }


@dataclass(frozen=True)
class SearchResult:
    # Best first.
    passages: list[FoundPassage]
    # False while some reports are still to be indexed.
    is_complete: bool


def search_reports(
    opened: OpenHome,
    words: str,
    *,
    task: str | None = None,
    since: datetime | None = None,
    limit: int = DEFAULT_LIMIT,
) -> SearchResult:
    if not 1 <= limit <= MOST_RESULTS:
        raise ConfigError(f"The limit is {limit}. Give one from 1 to {MOST_RESULTS}.")
    is_complete = opened.update_index()
    found = find_passages(opened.db, words[:_LONGEST_QUERY], scope_of(opened, task, since), limit)
    return SearchResult(as_found(opened, found), is_complete)


def forget_report(opened: OpenHome, wanted: str) -> int:
    """`wanted` is a run's id or a report's path. Gives the number of reports, as a fixed name has many."""
    db, wanted = opened.db, printable(wanted)
    opened.update_index()  # or it would be indexed afterwards
    path = PurePath(wanted)
    if path.parent.name:
        count = forget_file(db, path.parent.name, path.name)
    else:
        runs = runs_with_prefix(db, wanted, limit=2)
        count = forget_run(db, runs[0].id if len(runs) == 1 else wanted)
    if not count:
        raise NotFound(
            f'"{wanted}" is no published report. Give a run\'s id, or a path such as reports/TASK/FILE. '
            "`briefd search` shows both."
        )
    return count


def scope_of(opened: OpenHome, task: str | None, since: datetime | None) -> Scope:
    """A task that has been removed can still be searched."""
    if task and not has_reports(opened.db, printable(task)):
        opened.home.require_task(task)
    return Scope(task or None, since)


def as_found(opened: OpenHome, found: list[Hit]) -> list[FoundPassage]:
    db, tasks = opened.db, {hit.report.task for hit in found}
    zones = {name: zone_of_task(db, name, opened.task_if_sound(name), opened.settings) for name in tasks}
    kept = runs_by_id(db, {hit.report.run for hit in found if hit.report.run})
    return [
        FoundPassage(
            run=report.run if report.run in kept else None,
            task=report.task,
            at=report.at.astimezone(zones[report.task]),
            title=passage.title,
            text=passage.text,
            url=passage.url,
            source=passage.source,
            report=f"reports/{report.task}/{report.name}",
            has_unsupported_fact=passage.sound_text is not None,
        )
        for report, passage in ((hit.report, hit.passage) for hit in found)
    ]
