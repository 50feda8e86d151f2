"""What is sent, and how a send can fail."""

from dataclasses import dataclass
from enum import StrEnum

from briefd.audit.reports import KeptReport
from briefd.core.language_words import wording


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
    # An earlier send ended with an unknown outcome.
    is_repeat: bool = False
    # Into how many parts an earlier attempt divided it, and how many of those arrived.
    parts: int | None = None
    parts_sent: int | None = None

    def marked(self, title: str) -> str:
        return wording(self.language).say("possible_repeat", title=title) if self.is_repeat else title

    def first_part(self, parts: int) -> int:
        """Counted from 0. Where it is now divided otherwise, all goes again."""
        return min(self.parts_sent or 0, parts - 1) if parts == self.parts else 0


@dataclass(frozen=True)
class Undelivered:
    """`permanent`: trying again cannot help. `unknown`: the message left, and may have arrived."""

    reason: str
    permanent: bool = False
    unknown: bool = False
    # The seconds that the service asks for before the next attempt.
    wait: float = 0
