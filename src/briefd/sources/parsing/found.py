"""What parsing is told, and what it gives."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo

from briefd.core.gaps import Gap
from briefd.core.items import Item
from briefd.sources.parsing.feed import BrokenEntry
from briefd.sources.parsing.kinds import DocumentKind
from briefd.sources.parsing.marks import Marks


@dataclass(frozen=True)
class Label:
    """What is known of a document apart from its content."""

    source: str
    # Tells it from every other document, and stays the same from run to run.
    place: str
    # For a document that brings no title of its own.
    title: str
    url: str | None = None
    published: datetime | None = None
    # Of dates that name none.
    zone: tzinfo = UTC
    # Whether a whole document counts as old once it has been published.
    is_remembered: bool = False


@dataclass(frozen=True)
class Candidate:
    item: Item
    marks: Marks


@dataclass
class Found:
    """What one source holds, before any filter."""

    # A feed's entries.
    entries: list[Candidate] = field(default_factory=list)
    broken: list[BrokenEntry] = field(default_factory=list)
    # Items that are a whole page, file or output.
    documents: list[Candidate] = field(default_factory=list)
    # Files that were too old to be worth opening.
    too_old: int = 0
    gaps: list[Gap] = field(default_factory=list)
    kind: DocumentKind = DocumentKind.TEXT
    # How many characters a wrong encoding has cost.
    garbled: int = 0
    # What a feed calls itself.
    title: str = ""

    def under_the_name(self, name: str) -> "Found":
        entries = [Candidate(replace(each.item, source=name), each.marks) for each in self.entries]
        return replace(self, entries=entries, title=name)
