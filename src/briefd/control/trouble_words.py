"""Troubles in words."""

from datetime import tzinfo

from briefd.audit.runs import Run
from briefd.control.troubles import (
    AwaitingRetry,
    BrokenElsewhere,
    BrokenFile,
    CannotRun,
    IncompleteReport,
    MoreNotDelivered,
    NoReport,
    NotDelivered,
    NotStarted,
    SourcesStayDown,
    StorageDown,
    Trouble,
)
from briefd.core.clock import time_in
from briefd.core.text import counted
from briefd.daemon.file_problems import describe_problem
from briefd.delivery.announce import trouble_title
from briefd.delivery.arrivals import Missing


def describe_trouble(trouble: Trouble) -> str:
    match trouble:
        case BrokenFile(problem=problem):
            return describe_problem(problem)
        case BrokenElsewhere(file=file):
            return f"{file} does not load on another node. `briefd check` there says why."
        case StorageDown(message=message):
            return f"Due runs have to wait. {message}"
        case CannotRun(task=task, errors=errors):
            first, *others = errors
            more = f" `briefd check` lists {len(others)} more." if others else ""
            return f"{task} is not ready to run: {first}{more}"
        case NotStarted(task=task, slot=slot, zone=zone):
            return f"{task} was due at {time_in(slot, zone)}, and no daemon has been able to start it"
        case NoReport(run=run):
            return trouble_title(run) if run else f"{trouble.task} has had no good run since it last failed"
        case IncompleteReport(run=run):
            return f"{run.task} published an incomplete report: {run.message}"
        case AwaitingRetry(run=run):
            return f"{run.task} waits for its retry: {run.cause}"
        case SourcesStayDown(alert=alert):
            return alert.title
        case NotDelivered(missing=missing, zone=zone):
            return _describe_missing(missing, trouble.run, zone)
        case MoreNotDelivered(task=task, channel=channel, count=count):
            return (
                f"{counted(count, 'older report')} of {task} did not reach {channel} either. "
                f"`briefd dismiss {task}` ends the warning for all that were given up."
            )


def _describe_missing(missing: Missing, run: Run | None, zone: tzinfo) -> str:
    delivery = missing.delivery
    if missing.has_given_up:
        state = "gave up"
    else:
        state = "is being tried again" if missing.has_failed_before else "has not been made yet"
    reason = f": {delivery.error}" if delivery.error else ""
    report = f"{delivery.task} ({time_in(run.slot, zone)})" if run else delivery.task
    return f"The delivery of {report} to {delivery.channel} {state}{reason}"
