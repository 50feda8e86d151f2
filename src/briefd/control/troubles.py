"""What can need attention, as a type with values. `trouble_words` puts it into words."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from briefd.audit.runs import Run
from briefd.daemon.file_problems import FileProblem
from briefd.delivery.alerts import Alert
from briefd.delivery.arrivals import Missing


@dataclass(frozen=True)
class _About:
    task: str | None
    run: Run | None


@dataclass(frozen=True)
class BrokenFile(_About):
    problem: FileProblem


@dataclass(frozen=True)
class BrokenElsewhere(_About):
    """Another node of the cluster cannot load its copy."""

    file: str


@dataclass(frozen=True)
class StorageDown(_About):
    message: str


@dataclass(frozen=True)
class CannotRun(_About):
    """As `briefd check` says."""

    errors: list[str]


@dataclass(frozen=True)
class NotStarted(_About):
    """A slot has come, and no daemon is working on it."""

    slot: datetime
    zone: tzinfo


@dataclass(frozen=True)
class NoReport(_About):
    """The run failed, was missed, is late or has headlines only. It is None once it has been pruned."""


@dataclass(frozen=True)
class IncompleteReport(_About):
    run: Run


@dataclass(frozen=True)
class AwaitingRetry(_About):
    run: Run


@dataclass(frozen=True)
class NotDelivered(_About):
    missing: Missing
    zone: tzinfo


@dataclass(frozen=True)
class MoreNotDelivered(_About):
    """Stands for a channel's older missing reports, where they are too many to list."""

    channel: str
    count: int


@dataclass(frozen=True)
class SourcesStayDown(_About):
    """Optional sources have been down for days."""

    alert: Alert


Trouble = (
    BrokenFile
    | BrokenElsewhere
    | StorageDown
    | CannotRun
    | NotStarted
    | SourcesStayDown
    | NoReport
    | IncompleteReport
    | AwaitingRetry
    | NotDelivered
    | MoreNotDelivered
)
