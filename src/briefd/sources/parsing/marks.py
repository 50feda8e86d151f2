"""How an entry is recognised as one that was published. Where that is unclear, it is new.

No id or link is trusted alone, since feeds reuse both. A mark is a digest of one of them together with
something that the entry says. Every mark is remembered, but one that two entries of a feed bear proves nothing.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from briefd.core.items import digest
from briefd.core.links import canonical, is_web_link, without_tracking

_WORLDWIDE_IDS = ("tag:", "urn:uuid:")
# WordPress repeats the title in this line, so that a new title would be a new text too.
_SIGNATURE = re.compile(r"\nThe post [^\n]{1,1000} (?:appeared first|first appeared) on [^\n]*\Z")


class Traits(NamedTuple):
    """What tells an entry from others. A trait that it lacks is empty."""

    id: str
    link: str
    title: str
    text: str
    # When it was published, or else last updated.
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
    # Within one run, entries of several feeds that have this in common are one story.
    own_link: str | None = None
    # Format 0001 trusted an id or a link alone. Its keys count until they are marked as `replaced`.
    format_0001: list[str] = field(default_factory=list)
    # Of an entry with an id. It is known from another feed's copy, or else the link is a reused one.
    link_in_format_0001: str | None = None
    # Of a dated entry of a page: the key that it had if it was published without a date.
    before_its_date: str | None = None

    @property
    def shared_by_copies(self) -> list[str]:
        return [*self.sure, *filter(None, [self.own_link])]

    @property
    def former(self) -> list[str]:
        return [*self.format_0001, *filter(None, [self.link_in_format_0001])]

    @property
    def to_look_up(self) -> list[str]:
        others = [self.link_here, self.content, self.copy, self.before_its_date]
        return [*self.sure, *filter(None, others), *self.former]

    def are_in(self, seen: Set[str]) -> bool:
        by_link = self.content if self.link_here in seen else self.copy
        is_marked = not seen.isdisjoint([by_link, self.before_its_date, *self.sure])
        return is_marked or self.are_in_format_0001(seen)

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
    borne = {entry: _Borne.by(entry, place, is_stock=texts[entry.text] > 1) for entry in different}
    bearers = Counter(key for each in borne.values() for key in each.keys)

    def marks(entry: Traits) -> tuple[list[str], Marks]:
        own = borne[entry]
        has_its_own_link = entry.link not in ("", home) and links[entry.link] == 1
        # Under a new id, only a link or a date can show that the same words are no repeated notice.
        is_known_by_content = not has_its_own_link and (entry.date or not entry.id)
        usable = [*own.named, own.content] if is_known_by_content else own.named
        sure = [key for key in usable if bearers[key] == 1]
        if not sure:
            exact = digest("exact", place, *entry)
            return [*own.keys, exact], Marks([exact])
        if not has_its_own_link:
            return own.keys, Marks(sure)
        content = own.content if bearers[own.content] == 1 else None
        return own.keys, Marks(sure, own.link_here, content, own.copy, entry.link)

    return [marks(entry) for entry in entries]


class _Borne(NamedTuple):
    named: list[str]
    content: str
    link_here: str | None
    copy: str | None

    @classmethod
    def by(cls, entry: Traits, place: str, is_stock: bool) -> "_Borne":
        named = _under_its_name(entry, entry.id or entry.link or place, is_stock)
        content = digest("says", place, entry.title, entry.text, entry.date)
        if not entry.link:
            return cls(named, content, None, None)
        return cls(named, content, digest("used", place, entry.link), digest("copy", entry.link, entry.title))

    @property
    def keys(self) -> list[str]:
        return [*self.named, self.content, *filter(None, [self.link_here, self.copy])]


def _under_its_name(entry: Traits, name: str, is_stock: bool) -> list[str]:
    """The marks that outlast an edit to one of its text, its title and its date. Two missing dates are no match."""
    has_its_own_text = bool(entry.text) and not is_stock
    is_pinned = bool(entry.id or (entry.link and entry.date))
    marks = [digest("title", name, entry.title, entry.date or entry.link)] if is_pinned else []
    if entry.id and has_its_own_text:
        return [
            *marks,
            digest("text", name, entry.text, entry.link),
            digest("moved", name, entry.text, entry.date),
        ]
    marks.append(digest("both", name, entry.title, entry.text))
    if (is_pinned and entry.date) or (entry.link and has_its_own_text):
        marks.append(digest("date", name, entry.link, entry.text, entry.date))
    return marks


def _normalised(entry: Traits, place: str) -> Traits:
    return entry._replace(
        id=_name(entry.id, place),
        link=entry.link and _address(entry.link),
        title=" ".join(entry.title.casefold().split()),
        text=" ".join(_SIGNATURE.sub("", entry.text).split()),
    )


def _name(entry_id: str, place: str) -> str:
    if not entry_id or entry_id.startswith(_WORLDWIDE_IDS):
        return entry_id
    return _address(entry_id) if is_web_link(entry_id) else f"{place} {entry_id}"


@lru_cache(maxsize=64)  # An id is often the link.
def _address(link: str) -> str:
    link = without_tracking(link)
    return f"{canonical(link).partition('://')[2]}#{link.partition('#')[2]}"
