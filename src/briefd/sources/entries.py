"""A feed's entries, whatever its format, and the keys by which they are recognised."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from briefd.core.items import Item, digest
from briefd.core.links import canonical, find_links, without_tracking
from briefd.core.text import one_line, whole_characters

_WORLDWIDE_IDS = ("http://", "https://", "tag:", "urn:uuid:")


@dataclass(frozen=True)
class Entry:
    id: str | None
    url: str | None
    title: str
    text: str
    # In UTC.
    published: datetime | None
    # The links in the text.
    links: list[str]
    # Images, enclosures and related pages, which the text may not mention.
    attached: list[str]


@dataclass(frozen=True)
class Feed:
    entries: list[Entry]
    home_page: str | None


def feed_items(feed: Feed, source: str, place: str) -> list[Item]:
    """`place` tells this feed from others, whose ids may be the same."""
    ambiguous = _ambiguous(feed)
    return [
        _item(entry, source, _keys(entry, place, ambiguous))
        for entry in feed.entries
        if entry.title or entry.text or entry.url
    ]


def _item(entry: Entry, source: str, keys: list[str]) -> Item:
    shown = [*filter(None, [entry.url]), *entry.links, *find_links(entry.text)]
    attached = [link for link in dict.fromkeys(entry.attached) if link not in shown]
    text = whole_characters("\n\n".join([entry.text, *(f"Attached: {link}" for link in attached)]).strip())
    return Item(
        source=source,
        title=one_line(entry.title, 500) or one_line(entry.text, 80) or entry.url or source,
        text=text,
        url=entry.url,
        published=entry.published.isoformat() if entry.published else None,
        links=list(dict.fromkeys(shown + attached)),
        keys=keys,
    )


def _keys(entry: Entry, place: str, ambiguous: set[str | None]) -> list[str]:
    def key(name: str, *parts: str) -> str:
        return digest(*parts, entry.title, entry.text) if name in ambiguous else digest(*parts)

    keys = []
    if entry.id:
        keys.append(key(entry.id, "id", "" if entry.id.startswith(_WORLDWIDE_IDS) else place, entry.id))
    if entry.url:
        keys.append(key(entry.url, "link", _story_address(entry.url)))
    return keys or [digest("entry", place, entry.title, entry.text)]


def _ambiguous(feed: Feed) -> set[str | None]:
    """Ids and links that name no single story, as on a status feed whose entries all link to one page."""
    stories = defaultdict(set)
    for entry in feed.entries:
        for name in (entry.id, entry.url):
            stories[name].add((entry.title, entry.text))
    return {feed.home_page} | {name for name, different in stories.items() if len(different) > 1}


def _story_address(link: str) -> str:
    """A fragment such as `#v1.2` names an entry of a changelog, while `#ref=rss` only tracks."""
    fragment = urlsplit(link).fragment
    address = canonical(without_tracking(link)).partition("://")[2]
    return address if "=" in fragment else f"{address}#{fragment}".rstrip("#")
