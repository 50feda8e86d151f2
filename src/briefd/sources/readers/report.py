"""`task`: another task's latest report, or with `since` all of a period's."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from briefd.audit.events import ReportReady
from briefd.audit.history import read_latest
from briefd.audit.reports import KeptReport, kept_report
from briefd.audit.runs import Run, last_run, runs_of_period
from briefd.config.schedule import parse_schedule
from briefd.config.task import load_task
from briefd.core.clock import spell_duration
from briefd.core.errors import ConfigError
from briefd.core.gap_words import describe_days
from briefd.core.gaps import ReportsMissing
from briefd.core.outcomes import GOOD, PUBLISHED
from briefd.core.text import suggestion
from briefd.net.document import LARGEST, TooLarge, Unreadable
from briefd.reports.layout import without_its_foot
from briefd.sources.parsing.documents import parse_report
from briefd.sources.parsing.found import Candidate, Found
from briefd.sources.period import Period
from briefd.sources.reading import Reading

_MOST_REPORTS = 1000


async def read_report(reading: Reading) -> Found:
    if reading.source.since:
        return await _read_period(reading, reading.source.since)
    run = last_run(reading.db, reading.place, *PUBLISHED)
    if not run or not (report := kept_report(reading.db, run.id)):
        raise _no_report_yet(reading)
    published = run.finished_at or run.created_at
    if reading.is_too_old(published):
        raise reading.stale("its latest report", published)
    return Found(documents=[await _parsed(reading, run, report, f"{run.task}: {report.name}")])


async def _read_period(reading: Reading, since: timedelta) -> Found:
    period = _period(reading, since)
    runs = runs_of_period(reading.db, reading.place, period.start)
    if not runs and not last_run(reading.db, reading.place, *GOOD):
        raise _no_report_yet(reading)
    published = [run for run in runs if run.status in PUBLISHED]
    if len(published) > _MOST_REPORTS:
        raise Unreadable(f"the period has more than the limit of {_MOST_REPORTS:,} reports. Shorten since.")
    missing = period.missing(runs)
    if missing and not published:
        raise Unreadable(
            f"that task has no report in the last {spell_duration(since)}: "
            f"{describe_days(missing)}. `briefd why {reading.place}` says more."
        )
    found, size = Found(gaps=[ReportsMissing(reading.name, missing)] if missing else []), 0
    for run in published:
        if not (report := kept_report(reading.db, run.id)):
            raise Unreadable("a report was pruned while it was being read. Raise keep_runs_for.")
        if (size := size + len(report.content)) > LARGEST:
            raise TooLarge
        title = f"{reading.public_name}, {period.day_of(run):%A %Y-%m-%d}"
        bare = replace(report, content=without_its_foot(report.content))
        found.documents.append(await _parsed(reading, run, bare, title))
    if found.documents and (quiet := period.quiet_days(runs)):
        days = ", ".join(f"{day:%A %Y-%m-%d}" for day in quiet)
        found.documents[-1] = _with_remark(found.documents[-1], f"There was nothing new to report on {days}.")
    return found


def _period(reading: Reading, since: timedelta) -> Period:
    """Counted back from the slot on the task's clocks, so that neither a late run nor summer time loses a day."""
    settings, end = reading.settings, reading.slot or reading.started
    zone, schedule = settings.zone, None
    # That file's trouble is told under its own task, and its reports are good without it.
    with suppress(ConfigError):
        other = load_task(reading.db.home.task_file(reading.place))
        zone, schedule = other.zone(settings), parse_schedule(other.schedule) if other.schedule else None
    start = end.astimezone(reading.task.zone(settings)) - since
    return Period(start, end, zone, schedule, settings.keep_runs_for)


async def _parsed(reading: Reading, run: Run, report: KeptReport, title: str) -> Candidate:
    label = reading.label(run.task, title, published=run.finished_at or run.created_at)
    found = await reading.parser.call(parse_report, report.name, report.content, label)
    ready = read_latest(reading.db, run.id, ReportReady)
    if ready and ready.note and not ready.shows_its_gaps:
        return _with_remark(found.documents[0], ready.note)
    return found.documents[0]


def _with_remark(candidate: Candidate, remark: str) -> Candidate:
    return replace(candidate, item=replace(candidate.item, text=f"{candidate.item.text}\n\n({remark})"))


def _no_report_yet(reading: Reading) -> Unreadable:
    task, tasks = reading.place, reading.db.home.task_files()
    if task not in tasks:
        return Unreadable(f'there is no task "{task}". {suggestion(task, tasks)}')
    return Unreadable(f"that task has no report yet. Run `briefd run {task}` first.")
