"""Choosing among the items that the sources hold, and counting what is left out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from briefd.core.gaps import Gap
from briefd.core.items import Coverage, Item, LeftOut
from briefd.sources.parsing import Found
from briefd.sources.reading import Reading

_LINK = re.compile(r"https?://[!-~]+")
_SHORTEST_STEM = 4


@dataclass
class Selection:
    """One source's items on their way through the filters."""

    reading: Reading
    items: list[Item] = field(default_factory=list)
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    gaps: list[Gap] = field(default_factory=list)
    error: str | None = None
    wants_articles: bool = False

    def drop(self, reason: LeftOut, unwanted: Callable[[Item], bool]) -> None:
        self.keep([item for item in self.items if not unwanted(item)], reason)

    def keep(self, items: list[Item], reason: LeftOut) -> None:
        self.left_out[reason] += len(self.items) - len(items)
        self.items = items

    def coverage(self) -> Coverage:
        return Coverage(
            source=self.reading.name,
            found=len(self.items) + self.left_out.total(),
            kept=len(self.items),
            left_out=dict(+self.left_out),
            error=self.error,
            required=self.reading.source.required,
            gaps=self.gaps,
        )


def select(reading: Reading, found: Found, seen: set[str]) -> Selection:
    """Apply the filters that need no other source. `seen` holds the keys that count as old news."""
    source = reading.source
    documents = found.documents if source.only_new else [replace(item, keys=[]) for item in found.documents]
    chosen = Selection(
        reading, found.entries + documents, Counter({LeftOut.TOO_OLD: found.too_old}), found.gaps
    )
    chosen.wants_articles = source.full_text and bool(found.entries)
    chosen.drop(LeftOut.TOO_OLD, lambda item: _is_too_old(item, reading))
    if source.include:
        is_wanted = _mentions(source.include)
        chosen.drop(LeftOut.NOT_INCLUDED, lambda item: not is_wanted(item))
    if source.exclude:
        chosen.drop(LeftOut.EXCLUDED, _mentions(source.exclude))
    chosen.drop(LeftOut.SEEN, lambda item: not seen.isdisjoint(item.keys))
    return chosen


def merge_and_limit(selections: Sequence[Selection]) -> None:
    """Give each story to the first source that has room for it, with the keys of all its copies."""
    stories = _stories([item for selection in selections for item in selection.items])
    taken: set[str] = set()
    for selection in selections:
        selection.keep(_first_copies(selection.items, stories, taken), LeftOut.DUPLICATE)
        if limit := selection.reading.source.max_items:
            # Times are all in UTC, so they sort as text. Undated items keep their order, after the others.
            newest = sorted(selection.items, key=lambda item: item.published or "", reverse=True)
            selection.keep(newest[:limit], LeftOut.OVER_MAX_ITEMS)
        taken.update(item.keys[0] for item in selection.items if item.keys)


def _stories(items: list[Item]) -> dict[str, list[str]]:
    """For each key, all the keys of its story. Items that share a key, even through a third, are one."""
    stories: dict[str, list[str]] = {}
    for item in items:
        for key in item.keys:
            stories.setdefault(key, [key])
            smaller, larger = sorted((stories[item.keys[0]], stories[key]), key=len)
            if smaller is not larger:
                larger += smaller
                stories.update(dict.fromkeys(smaller, larger))
    return stories


def _first_copies(items: list[Item], stories: dict[str, list[str]], taken: set[str]) -> list[Item]:
    first, here = [], set()
    for item in items:
        if not item.keys:
            first.append(item)
        elif (keys := stories[item.keys[0]])[0] not in taken and keys[0] not in here:
            here.add(keys[0])
            first.append(replace(item, keys=keys))
    return first


def _is_too_old(item: Item, reading: Reading) -> bool:
    return item.published is not None and reading.is_too_old(datetime.fromisoformat(item.published))


def _mentions(terms: Sequence[str]) -> Callable[[Item], bool]:
    pattern = re.compile("|".join(map(_term_pattern, terms)), re.IGNORECASE)
    return lambda item: bool(pattern.search(_LINK.sub("", f"{item.title}\n{item.text}")))


def _term_pattern(term: str) -> str:
    """So "sponsor" finds "Sponsored", "AI" finds neither "said" nor "air", and Chinese needs no spaces."""
    start = "(?<![a-z0-9])" if re.match("[A-Za-z0-9]", term) else ""
    end = "s?(?![a-z])" if len(term) < _SHORTEST_STEM and re.search("[A-Za-z]$", term) else ""
    return start + r"\s+".join(map(re.escape, term.split())) + end
