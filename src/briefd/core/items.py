"""What reading a task's sources gives."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum

from briefd.core.gaps import EntriesUnreadable, FileUnreadable, Gap, SourceDown
from briefd.core.tables import DataTable


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:24]


class LeftOut(StrEnum):
    """Why an item was not kept. The ledger stores the values."""

    TOO_OLD = "older than max_age"
    NOT_INCLUDED = "not matching include"
    EXCLUDED = "matching exclude"
    SEEN = "seen before"
    DUPLICATE = "duplicate"
    OVER_MAX_ITEMS = "over max_items"
    BACKLOG = "over a week old at the first read"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Version:
    """What a watched source or a table holds, for a later run to compare with."""

    key: str
    content: str
    # A table is compared with the last report. A watched source is done with on a quiet day too.
    needs_a_report: bool = False


@dataclass(frozen=True)
class FullText:
    """Says that an item's article is wanted, and what may be used to fetch it."""

    # The key of the source in the task's file, which holds the headers.
    source: str
    # For a feed from a local OPML file: its host, which may be a private one.
    host: str | None = None


@dataclass(frozen=True)
class Item:
    source: str
    title: str
    text: str
    url: str | None = None
    # An ISO time.
    published: str | None = None
    # A table or a command's output: shortening or splitting it would make its totals wrong.
    exact: bool = False
    # Every link in it, images included, which a report may then cite.
    links: list[str] = field(default_factory=list)
    # Digests under which it is remembered once it has been published.
    keys: list[str] = field(default_factory=list)
    # Set until its article has been fetched.
    full_text: FullText | None = None
    # The key of the version that it tells of.
    version: str | None = None
    tables: list[DataTable] = field(default_factory=list)

    @property
    def identity(self) -> str:
        """Tells it from the run's other items, wherever it stands among them."""
        return digest(self.source, self.url or "", self.title, self.text)


@dataclass(frozen=True)
class Coverage:
    """What came of one source."""

    source: str
    found: int = 0
    kept: int = 0
    left_out: dict[LeftOut, int] = field(default_factory=dict)
    # Why the source is down.
    error: str | None = None
    required: bool = False
    # What is lacking although it was read, such as articles that could not be fetched.
    gaps: list[Gap] = field(default_factory=list)
    optional: bool = False
    # Tells the source from the task's others, from run to run.
    key: str = ""
    # What readers call it. `source` may be its address, path or command.
    public_name: str = ""

    @property
    def is_whole(self) -> bool:
        return not (self.error or self.gaps)

    @property
    def down(self) -> SourceDown | None:
        return SourceDown(self.source, self.error, public_name=self.public_name) if self.error else None


@dataclass(frozen=True)
class Gathered:
    items: list[Item]
    coverage: list[Coverage]
    # Keys to remember beside those of the items, also if the run is quiet.
    also_seen: list[str] = field(default_factory=list, kw_only=True)
    versions: list[Version] = field(default_factory=list, kw_only=True)

    @property
    def keys(self) -> list[str]:
        """What to remember once a report from these items is published."""
        return [*self.also_seen, *(key for item in self.items for key in item.keys)]

    @property
    def gaps(self) -> list[Gap]:
        """What a report from these items lacks."""
        needed = self.coverage if self._is_all_down else [each for each in self.coverage if not each.optional]
        down = [source.down for source in needed if source.down]
        return [*down, *(gap for source in self.coverage for gap in source.gaps)]

    @property
    def footnotes(self) -> list[str]:
        """The names of the optional sources that are down."""
        down = [source for source in self.coverage if source.optional and source.error]
        return list(dict.fromkeys(source.public_name or source.source for source in down))

    @property
    def failed(self) -> bool:
        """An outage must not pass for a quiet day, nor a report go out without a required source."""
        may_hide_news = any(
            isinstance(gap, SourceDown | FileUnreadable | EntriesUnreadable) for gap in self.gaps
        )
        lacks_required = any(source.required and source.error for source in self.coverage)
        return (may_hide_news and not self.items) or lacks_required

    @property
    def _is_all_down(self) -> bool:
        return all(source.error for source in self.coverage)
