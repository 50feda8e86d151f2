"""What parsing is told, and what it gives."""

from dataclasses import dataclass, field
from datetime import datetime

from briefd.core.gaps import Gap
from briefd.core.items import Item, LeftOut, Version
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
    # The name of the zone for dates that name none. Without one it is the machine's, which may have no name.
    zone: str | None = None
    # Whether a feed's own title replaces `source`.
    is_unnamed: bool = False
    # Whether a whole document counts as old once it has been published.
    is_remembered: bool = False
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    select: str | None = None
    ignore: tuple[str, ...] = ()
    items: str | None = None


@dataclass(frozen=True)
class Candidate:
    item: Item
    marks: Marks
    # Set if `include`, `exclude` or `watch` leaves it out.
    unwanted: LeftOut | None = None
    # False for an entry whose link only leads back to its list.
    has_an_article: bool = True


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
    versions: list[Version] = field(default_factory=list)
    # The lines that `ignore` took out.
    ignored: list[str] = field(default_factory=list)
