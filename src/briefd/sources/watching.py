"""`watch`: in the place of each document, what has changed in it since its readers last heard of it."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime

from briefd.core.gaps import ChangesCut
from briefd.core.items import Item, LeftOut, Version, digest
from briefd.core.links import find_links
from briefd.sources.parsing.changes.comparing import MOST_CHARACTERS, Comparison, compare
from briefd.sources.parsing.changes.excerpts import start_of
from briefd.sources.parsing.changes.folders import watched_files
from briefd.sources.parsing.changes.snapshot import Snapshot, WatchedDocument, WatchedLabel
from briefd.sources.parsing.files import Matches
from briefd.sources.parsing.found import Candidate, Found, Label
from briefd.sources.parsing.marks import Marks
from briefd.sources.parsing.outline import without_marks
from briefd.sources.parsing.terms import unwanted
from briefd.sources.reading import Reading
from briefd.store.versions import AS_KEPT, KeptVersion, last_version, version_keys

# The content of the version of a file that is gone, and of a folder that is empty.
_NOTHING = "nothing"
# A text up to this length is never shortened to fit a window. A longer one would fail a small model's run.
_LONGEST_EXACT = 8000
_SHOWN_OF_A_LOST_FILE = 500
_BASELINE = (
    "This is the baseline: the first reading, with nothing to compare it with. Nothing in it is a change."
)


@dataclass(frozen=True)
class _WatchedReading(Reading):
    has_a_baseline: bool = False

    def label(
        self, place: str, title: str, url: str | None = None, published: datetime | None = None
    ) -> Label:
        label = super().label(place, title, url, published)
        return WatchedLabel(**vars(label), has_a_baseline=self.has_a_baseline)


async def read_changes(reading: Reading, read: Callable[[Reading], Awaitable[Found]]) -> Found:
    """A feed's entries pass as they are, since each is told once anyway."""
    folder = await _files(reading) if reading.source.path else None
    is_empty = folder is not None and not (folder.files or folder.closed)
    kept_keys = version_keys(reading.db, reading.task.name, _prefix(reading))
    watched = _WatchedReading(**vars(reading), has_a_baseline=bool(kept_keys))
    found = Found() if is_empty else await read(watched)
    watch = _Watch(reading, found, kept_keys)
    documents = [each for each in found.documents if isinstance(each, WatchedDocument)]
    found.documents = [await watch.change_in(document) for document in documents]
    if folder and not folder.closed:
        found.documents += watch.lost_files([file.name for file in folder.files])
    return found


async def _files(reading: Reading) -> Matches:
    pattern = os.path.expanduser(reading.place)  # noqa: PTH111
    return await reading.parser.call(watched_files, pattern, reading.db.home.root.absolute())


class _Watch:
    """Adds to `found` the versions to keep, and the gaps."""

    def __init__(self, reading: Reading, found: Found, kept_keys: list[str]) -> None:
        self._reading, self._found, self._kept_keys = reading, found, kept_keys
        self._prefix = _prefix(reading)

    async def change_in(self, document: WatchedDocument) -> Candidate:
        key, item, content = self._key(document.place), document.item, document.snapshot.stored()
        earlier = self._earlier(key)
        is_the_same = earlier is not None and earlier.content == content
        self._found.versions.append(Version(key, AS_KEPT if is_the_same else content))
        if earlier is None:
            return self._new_file(document, key) if self._kept_keys else self._baseline(item, key)
        if is_the_same:
            comparison = Comparison(unwanted=LeftOut.UNCHANGED)
        else:
            old = Snapshot.from_stored(earlier.content)
            label = self._reading.label(document.place, item.title)
            comparison = await self._reading.parser.call(compare, old, document.snapshot, label)
        self._note_a_cut(comparison.characters_cut)
        emptied = "" if item.text.strip() else " It is now empty."
        text = f"What has changed since it was read on {self._when(earlier)}.{emptied}\n\n{comparison.text}"
        links = [*filter(None, [item.url]), *comparison.links]
        return Candidate(self._telling(replace(item, links=links), text, key), Marks(), comparison.unwanted)

    def lost_files(self, names: list[str]) -> list[Candidate]:
        """A file that is too old or cannot be read is still there, and keeps its version."""
        present, lost = set(map(self._key, names)), []
        if not names:
            self._found.versions.append(Version(self._prefix, _NOTHING))
        for key in self._kept_keys:
            if key not in present and (earlier := self._earlier(key)):
                self._found.versions.append(Version(key, _NOTHING))
                lost.append(self._loss(earlier, key))
        return lost

    def _baseline(self, item: Item, key: str) -> Candidate:
        """All of it is compared next time, so its readers lose no change if they get only a part of it."""
        baseline = self._telling(item, f"{_BASELINE}\n\n{_start(item.text)}", key)
        # Were the version to wait for a baseline that is never chosen or never fits, no change would ever show.
        if self._reading.task.top or len(self._found.documents) > 1 or not baseline.exact:
            baseline = replace(baseline, version=None, exact=False)
        return Candidate(baseline, Marks(), None if item.text.strip() else LeftOut.UNCHANGED)

    def _new_file(self, document: WatchedDocument, key: str) -> Candidate:
        item = document.item
        if not document.unwanted:
            self._note_a_cut(max(0, len(item.text) - MOST_CHARACTERS))
        text = f"This file is new since the last report.\n\n{_start(item.text) or 'It is empty.'}"
        return Candidate(self._telling(item, text, key), Marks(), document.unwanted)

    def _loss(self, earlier: KeptVersion, key: str) -> Candidate:
        source, old = self._reading.source, Snapshot.from_stored(earlier.content)
        start = start_of(without_marks(old.text), _SHOWN_OF_A_LOST_FILE)
        item = Item(self._reading.public_name, old.title, start, links=find_links(start))
        text = f"This file is gone. When it was read on {self._when(earlier)}, it began:\n\n{start}"
        return Candidate(
            self._telling(item, text, key), Marks(), unwanted(item, source.include, source.exclude)
        )

    def _telling(self, item: Item, text: str, key: str) -> Item:
        """It has no keys: the way back to an earlier version is a change too."""
        # A brief would give its writer only the start of any other item.
        exact = len(text) <= _LONGEST_EXACT or bool(self._reading.task.top)
        return replace(item, text=text.strip(), exact=exact, keys=[], version=key)

    def _note_a_cut(self, characters: int) -> None:
        if characters:
            self._found.gaps.append(ChangesCut(self._reading.name, characters))

    def _key(self, place: str) -> str:
        return self._prefix + digest(place)

    def _earlier(self, key: str) -> KeptVersion | None:
        kept = last_version(self._reading.db, self._reading.task.name, key)
        return kept if kept and kept.content != _NOTHING else None

    def _when(self, earlier: KeptVersion) -> str:
        moment = earlier.read_at.astimezone(self._reading.task.zone(self._reading.settings))
        return f"{moment:%A, %Y-%m-%d}, at {moment:%H:%M}"


def _start(text: str) -> str:
    if len(text) <= MOST_CHARACTERS:
        return text
    return f"It is too long to show, so this is only its start.\n\n{start_of(text, MOST_CHARACTERS)}"


def _prefix(reading: Reading) -> str:
    """Starts the keys of a source's versions."""
    return digest("watch", reading.place, reading.source.select or "", *reading.telling_headers)
