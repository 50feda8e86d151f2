"""Troubles in words."""

from briefd.control.troubles import (
    AwaitingRetry,
    BrokenElsewhere,
    BrokenFile,
    IncompleteReport,
    NoReport,
    NotDelivered,
    SourcesStayDown,
    Trouble,
)
from briefd.daemon.file_problems import describe_problem
from briefd.delivery.announce import trouble_title


def describe_trouble(trouble: Trouble) -> str:
    match trouble:
        case BrokenFile(problem=problem):
            return describe_problem(problem)
        case BrokenElsewhere(file=file):
            return f"{file} does not load on another node. `briefd check` there says why."
        case NoReport(run=run):
            return trouble_title(run) if run else f"{trouble.task} has had no good run since it last failed"
        case IncompleteReport(run=run):
            return f"{run.task} published an incomplete report: {run.message}"
        case AwaitingRetry(run=run):
            return f"{run.task} waits for its retry: {run.cause}"
        case SourcesStayDown(alert=alert):
            return alert.title
        case NotDelivered(delivery=delivery):
            state = "gave up" if trouble.has_given_up else "is being tried again"
            return f"The delivery of {delivery.task} to {delivery.channel} {state}: {delivery.error}"
