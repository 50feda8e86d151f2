"""Choosing among the items that the sources hold, and counting what is left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from briefd.core.gaps import EntriesUnreadable, Gap, SourceGap, TextGarbled
from briefd.core.items import Coverage, FullText, Item, LeftOut, Version
from briefd.net.fetch import parse_url
from briefd.net.guard import host_and_port
from briefd.sources.backlog import backlog_of, is_before
from briefd.sources.parsing.found import Candidate, Found
from briefd.sources.reading import Reading
from briefd.sources.seen import carry_over


@dataclass
class Selection:
    """One source's items on their way through the filters."""

    reading: Reading
    name: str
    public_name: str
    candidates: list[Candidate] = field(default_factory=list)
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    gaps: list[Gap] = field(default_factory=list)
    error: str | None = None
    also_seen: list[str] = field(default_factory=list)
    found: Found = field(default_factory=Found)
    dropped: list[tuple[LeftOut, Item]] = field(default_factory=list)

    def drop(self, reason: LeftOut, unwanted: Callable[[Candidate], bool]) -> None:
        self.keep([each for each in self.candidates if not unwanted(each)], reason)

    def keep(self, candidates: list[Candidate], reason: LeftOut) -> None:
        # A candidate may have been copied since, but each has marks of its own.
        kept = {id(each.marks) for each in candidates}
        self.dropped += [(reason, each.item) for each in self.candidates if id(each.marks) not in kept]
        self.left_out[reason] += len(self.candidates) - len(candidates)
        self.candidates = candidates

    @property
    def versions(self) -> list[Version]:
        """A change for which there was no room is left for a later run."""
        waiting = {item.version for reason, item in self.dropped if reason is LeftOut.OVER_MAX_ITEMS}
        return [version for version in self.found.versions if version.key not in waiting]

    def coverage(self) -> Coverage:
        source = self.reading.source
        return Coverage(
            source=self.name,
            found=len(self.candidates) + self.left_out.total(),
            kept=len(self.candidates),
            left_out=dict(+self.left_out),
            error=self.error,
            required=source.required,
            gaps=[self._named(gap) for gap in self.gaps],
            optional=bool(source.optional and not source.opml),
            key=source.key,
            public_name=self.public_name,
        )

    def _named(self, gap: Gap) -> Gap:
        return replace(gap, public_name=self.public_name) if isinstance(gap, SourceGap) else gap


def select(reading: Reading, found: Found, seen: set[str]) -> Selection:
    """Apply the filters that need no other source. `seen` holds the keys that count as old news."""
    entries = _wanting_articles(found.entries, reading) if reading.source.full_text else found.entries
    too_old = Counter({LeftOut.TOO_OLD: found.too_old})
    name, public_name = found.title or reading.name, found.title or reading.public_name
    chosen = Selection(
        reading, name, public_name, entries + found.documents, too_old, found.gaps, found=found
    )
    chosen.also_seen = carry_over(reading.db, reading.task.name, found.entries, seen)
    seen = seen.union(chosen.also_seen)
    if found.garbled:
        chosen.gaps.append(TextGarbled(chosen.name, found.garbled))
    if broken := [entry for entry in found.broken if entry.key not in seen]:
        chosen.gaps.append(EntriesUnreadable(chosen.name, len(broken), broken[0].reason))
        chosen.also_seen += [entry.key for entry in broken]
    chosen.drop(LeftOut.TOO_OLD, lambda each: _is_too_old(each.item, reading))
    chosen.drop(LeftOut.UNCHANGED, lambda each: each.unwanted is LeftOut.UNCHANGED)
    chosen.drop(LeftOut.NOT_INCLUDED, lambda each: each.unwanted is LeftOut.NOT_INCLUDED)
    chosen.drop(LeftOut.EXCLUDED, lambda each: each.unwanted is LeftOut.EXCLUDED)
    chosen.drop(LeftOut.SEEN, lambda each: each.marks.are_in(seen))
    if reading.task.top and not found.documents:
        oldest, keys = backlog_of(reading, entries)
        chosen.drop(LeftOut.BACKLOG, lambda each: oldest is not None and is_before(each, oldest))
        chosen.also_seen += keys
    return chosen


def _wanting_articles(entries: list[Candidate], reading: Reading) -> list[Candidate]:
    listing = reading.listed_in
    host = host_and_port(parse_url(reading.place)) if listing and not listing.address else None
    wanted = FullText((listing or reading.source).key, host)
    return [
        replace(each, item=replace(each.item, full_text=wanted)) if each.has_an_article else each
        for each in entries
    ]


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
            if selection.reading.source.since:
                selection.candidates.sort(key=lambda each: each.item.published or "")
        taken.update(stories[each.marks.sure[0]].marks[0] for each in selection.candidates if each.marks.sure)


@dataclass
class _Story:
    marks: list[str]
    copies: list[Item]

    def told_by(self, first: Item) -> Item:
        """It takes over the keys of the other copies, and what else they say."""
        differing = (copy for copy in self.copies if copy.text != first.text)
        others = [copy for copy in differing if copy.title != first.title or copy.text not in first.text]
        also = (f"Also in {copy.source}: {copy.title}\n{copy.text}".strip() for copy in others)
        return replace(
            first,
            text="\n\n".join([first.text, *also]).strip() if others else first.text,
            links=list(dict.fromkeys(link for copy in (first, *others) for link in copy.links)),
            keys=list(dict.fromkeys(key for copy in self.copies for key in copy.keys)),
        )


def _stories(candidates: list[Candidate]) -> dict[str, _Story]:
    """The story of each mark. Items that share a mark, even through a third, are one."""
    stories: dict[str, _Story] = {}
    for candidate in candidates:
        story = _Story([], [candidate.item])
        for mark in candidate.marks.shared_by_copies:
            if mark not in stories:
                story.marks.append(mark)
                stories[mark] = story
            elif stories[mark] is not story:
                smaller, story = sorted((story, stories[mark]), key=lambda each: len(each.copies))
                story.marks += smaller.marks
                story.copies += smaller.copies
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
                replace(candidate, item=story.told_by(candidate.item)) if len(story.copies) > 1 else candidate
            )
    return first


def _is_too_old(item: Item, reading: Reading) -> bool:
    return item.published is not None and reading.is_too_old(datetime.fromisoformat(item.published))
