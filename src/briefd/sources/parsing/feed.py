"""What RSS, Atom and JSON Feed have in common."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Content:
    value: str
    is_html: bool = False
    # What its links are relative to.
    base: str = ""


@dataclass(frozen=True)
class Steady:
    """What an entry of a page is known by: what it says, without what changes as it ages."""

    link: str
    title: str
    text: str


@dataclass(frozen=True)
class Entry:
    """As the feed spells it. A text that it lacks is empty."""

    id: str
    url: str | None
    title: Content
    # Its summary and its content.
    bodies: list[Content]
    published: str
    updated: str
    # Images, enclosures and related pages, which the text may not mention.
    attached: list[str]
    steady: Steady | None = None


@dataclass(frozen=True)
class BrokenEntry:
    # A digest of its markup, so that it is reported only once.
    key: str
    reason: str


@dataclass(frozen=True)
class Feed:
    title: Content
    home_page: str | None
    entries: list[Entry]
    broken: list[BrokenEntry]
