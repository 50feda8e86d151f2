"""What is sent, and how a send can fail."""

from dataclasses import dataclass
from enum import StrEnum

from briefd.audit.reports import KeptReport


class Signal(StrEnum):
    START = "start"
    SUCCESS = "success"
    FAIL = "fail"


@dataclass(frozen=True)
class Outgoing:
    """With a report, `body` is a note on what the report lacks, if anything."""

    title: str
    body: str
    report: KeptReport | None = None
    language: str | None = None


@dataclass(frozen=True)
class Undelivered:
    """`permanent`: trying again cannot help. `unknown`: the message left, and may have arrived."""

    reason: str
    permanent: bool = False
    unknown: bool = False
