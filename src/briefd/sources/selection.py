"""Choosing among the items that the sources hold, and counting what is left out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from briefd.core.gaps import EntriesUnreadable, Gap, TextGarbled
from briefd.core.items import Coverage, Item, LeftOut
from briefd.sources.parsing.found import Candidate, Found
from briefd.sources.reading import Reading
from briefd.sources.seen import carried_over

_LINK = re.compile(r"https?://[!-~]+")
_SHORTEST_STEM = 4


@dataclass
class Selection:
    """One source's items on their way through the filters."""

    reading: Reading
    name: str
    candidates: list[Candidate] = field(default_factory=list)
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    gaps: list[Gap] = field(default_factory=list)
    error: str | None = None
    wants_articles: bool = False
    also_seen: list[str] = field(default_factory=list)

    def drop(self, reason: LeftOut, unwanted: Callable[[Candidate], bool]) -> None:
        self.keep([each for each in self.candidates if not unwanted(each)], reason)

    def keep(self, candidates: list[Candidate], reason: LeftOut) -> None:
        self.left_out[reason] += len(self.candidates) - len(candidates)
        self.candidates = candidates

    def coverage(self) -> Coverage:
        return Coverage(
            source=self.name,
            found=len(self.candidates) + self.left_out.total(),
            kept=len(self.candidates),
            left_out=dict(+self.left_out),
            error=self.error,
            required=self.reading.source.required,
            gaps=self.gaps,
        )


def select(reading: Reading, found: Found, seen: set[str]) -> Selection:
    """Apply the filters that need no other source. `seen` holds the keys that count as old news."""
    source, too_old = reading.source, Counter({LeftOut.TOO_OLD: found.too_old})
    chosen = Selection(
        reading, found.title or reading.name, found.entries + found.documents, too_old, found.gaps
    )
    chosen.wants_articles = source.full_text and bool(found.entries)
    chosen.also_seen = carried_over(found.entries, seen)
    if found.garbled:
        chosen.gaps.append(TextGarbled(chosen.name, found.garbled))
    if broken := [entry for entry in found.broken if entry.key not in seen]:
        chosen.gaps.append(EntriesUnreadable(chosen.name, len(broken), broken[0].reason))
        chosen.also_seen += [entry.key for entry in broken]
    chosen.drop(LeftOut.TOO_OLD, lambda each: _is_too_old(each.item, reading))
    if source.include:
        is_wanted = _mentions(source.include)
        chosen.drop(LeftOut.NOT_INCLUDED, lambda each: not is_wanted(each.item))
    if source.exclude:
        is_unwanted = _mentions(source.exclude)
        chosen.drop(LeftOut.EXCLUDED, lambda each: is_unwanted(each.item))
    chosen.drop(LeftOut.SEEN, lambda each: each.marks.are_in(seen))
    return chosen


def merge_and_limit(selections: Sequence[Selection]) -> None:
    """Give each story to the first source that has room for it, with the keys of all its copies."""
    stories = _stories([each for selection in selections for each in selection.candidates])
    taken: set[str] = set()
    for selection in selections:
        selection.keep(_first_copies(selection.candidates, stories, taken), LeftOut.DUPLICATE)
        if limit := selection.reading.source.max_items:
            # Times are all in UTC, so they sort as text. Undated items keep their order, after the others.
            newest = sorted(selection.candidates, key=lambda each: each.item.published or "", reverse=True)
            selection.keep(newest[:limit], LeftOut.OVER_MAX_ITEMS)
        taken.update(stories[each.marks.sure[0]].marks[0] for each in selection.candidates if each.marks.sure)


@dataclass
class _Story:
    marks: list[str]
    keys: list[str]


def _stories(candidates: list[Candidate]) -> dict[str, _Story]:
    """The story of each mark. Items that share a mark, even through a third, are one."""
    stories: dict[str, _Story] = {}
    for candidate in candidates:
        story = _Story([], list(candidate.item.keys))
        for mark in candidate.marks.shared_by_copies:
            if mark not in stories:
                story.marks.append(mark)
                stories[mark] = story
            elif stories[mark] is not story:
                smaller, story = sorted((story, stories[mark]), key=lambda each: len(each.keys))
                story.marks += smaller.marks
                story.keys += smaller.keys
                stories.update(dict.fromkeys(smaller.marks, story))
    return stories


def _first_copies(
    candidates: list[Candidate], stories: dict[str, _Story], taken: set[str]
) -> list[Candidate]:
    first, here = [], set()
    for candidate in candidates:
        if not candidate.marks.sure:
            first.append(candidate)
            continue
        story = stories[candidate.marks.sure[0]]
        if story.marks[0] not in taken and story.marks[0] not in here:
            here.add(story.marks[0])
            first.append(
                Candidate(replace(candidate.item, keys=list(dict.fromkeys(story.keys))), candidate.marks)
            )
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
