"""How an entry is recognised as one that was published. Where that is unclear, it is new.

No id or link is trusted alone, since feeds reuse both. A mark is a digest of one of them together with
something that the entry says. Every mark is remembered, but one that two entries of a feed bear proves nothing.
"""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from briefd.core.items import digest
from briefd.core.links import canonical, is_web_link, without_tracking

_WORLDWIDE_IDS = ("tag:", "urn:uuid:")


class Traits(NamedTuple):
    """What tells an entry from others. A trait that it lacks is empty."""

    id: str
    link: str
    title: str
    text: str
    # When it was first published, as the feed spells it.
    date: str


@dataclass
class Marks:
    # Any of these shows that it was published.
    sure: list[str] = field(default_factory=list)
    # That this feed has published something under its link. If so, only the very same content counts.
    link_here: str | None = None
    content: str | None = None
    # If not, a copy from another feed does.
    copy: str | None = None
    # Format 0001 trusted an id or a link alone. Its keys count until they are marked as `replaced`.
    format_0001: list[str] = field(default_factory=list)

    @property
    def shared_by_copies(self) -> list[str]:
        return [*self.sure, *filter(None, [self.copy])]

    @property
    def to_look_up(self) -> list[str]:
        return [*self.shared_by_copies, *filter(None, [self.link_here, self.content]), *self.format_0001]

    def are_in(self, seen: Set[str]) -> bool:
        by_link = self.content if self.link_here in seen else self.copy
        return by_link in seen or not seen.isdisjoint(self.sure) or self.are_in_format_0001(seen)

    def are_in_format_0001(self, seen: Set[str]) -> bool:
        return any(key in seen and replaced(key) not in seen for key in self.format_0001)


def replaced(key: str) -> str:
    return digest("replaced", key)


def feed_marks(entries: Sequence[Traits], place: str, home_page: str | None) -> list[tuple[list[str], Marks]]:
    """For each entry: the keys to remember, and the marks to look for. `place` tells this feed from others."""
    entries = [_normalised(entry, place) for entry in entries]
    different = set(entries)
    links, texts = Counter(entry.link for entry in different), Counter(entry.text for entry in different)
    home = _address(home_page) if home_page else ""
    borne = {
        entry: _Borne.by(entry, place, bool(entry.text) and texts[entry.text] == 1) for entry in different
    }
    bearers = Counter(key for each in borne.values() for key in each.keys)

    def marks(entry: Traits) -> tuple[list[str], Marks]:
        own = borne[entry]
        has_its_own_link = entry.link not in ("", home) and links[entry.link] == 1
        sure = [
            key for key in (own.named if has_its_own_link else [*own.named, own.content]) if bearers[key] == 1
        ]
        if not sure:
            exact = digest("exact", place, *entry)
            return [*own.keys, exact], Marks([exact])
        if not has_its_own_link:
            return own.keys, Marks(sure)
        content = own.content if bearers[own.content] == 1 else None
        return own.keys, Marks(sure, own.link_here, content, own.copy)

    return [marks(entry) for entry in entries]


class _Borne(NamedTuple):
    named: list[str]
    content: str
    link_here: str | None
    copy: str | None

    @classmethod
    def by(cls, entry: Traits, place: str, has_its_own_text: bool) -> "_Borne":
        name = entry.id or entry.link or place
        # Its text may be edited, if an id or a date still says which entry it is.
        is_pinned = bool(entry.id or (entry.link and entry.date))
        named = [digest("title", name, entry.title, entry.date)] if is_pinned else []
        if not (is_pinned and has_its_own_text):
            named.append(digest("both", name, entry.title, entry.text))
        # It may be retitled, unless its text is one that any entry has.
        if has_its_own_text:
            named.append(digest("text", name, entry.text))
        elif is_pinned and not entry.text:
            named.append(digest("date", name, entry.date))
        content = digest("says", place, entry.title, entry.text, entry.date)
        if not entry.link:
            return cls(named, content, None, None)
        return cls(named, content, digest("used", place, entry.link), digest("copy", entry.link, entry.title))

    @property
    def keys(self) -> list[str]:
        return [*self.named, self.content, *filter(None, [self.link_here, self.copy])]


def _normalised(entry: Traits, place: str) -> Traits:
    return Traits(
        _name(entry.id, place),
        entry.link and _address(entry.link),
        " ".join(entry.title.casefold().split()),
        " ".join(entry.text.split()),
        entry.date,
    )


def _name(entry_id: str, place: str) -> str:
    if not entry_id or entry_id.startswith(_WORLDWIDE_IDS):
        return entry_id
    return _address(entry_id) if is_web_link(entry_id) else f"{place} {entry_id}"


def _address(link: str) -> str:
    link = without_tracking(link)
    return f"{canonical(link).partition('://')[2]}#{urlsplit(link).fragment}"
