"""A feed's entries, whatever its format, as items."""

from dataclasses import dataclass
from datetime import datetime

from briefd.core.html_text import html_text, html_words
from briefd.core.items import Item
from briefd.core.links import find_links, text_without_tracking, without_tracking
from briefd.core.text import one_line, whole_characters
from briefd.net.document import Unreadable
from briefd.sources.parsing.dates import read_dates
from briefd.sources.parsing.feed import Content, Entry, Feed
from briefd.sources.parsing.format_0001 import entry_keys
from briefd.sources.parsing.found import Candidate, Found, Label
from briefd.sources.parsing.marks import Traits, feed_marks


@dataclass(frozen=True)
class _Written:
    """An entry with its markup turned into text."""

    entry: Entry
    title: str
    text: str
    links: list[str]

    @property
    def holds_anything(self) -> bool:
        return bool(self.title or self.text or self.entry.url or self.entry.attached)

    @property
    def traits(self) -> Traits:
        entry = self.entry
        return Traits(entry.id, entry.url or "", self.title, self.text, entry.published)


def feed_items(feed: Feed, label: Label) -> Found:
    written = [each for each in map(_write_out, feed.entries) if each.holds_anything]
    if feed.broken and not written:
        raise Unreadable(
            f"the feed is broken ({feed.broken[0].reason}). Try again later, or tell its publisher."
        )
    entries, traits = [each.entry for each in written], [each.traits for each in written]
    spelled = [entry.published for entry in entries] + [entry.updated for entry in entries]
    dates = read_dates(spelled, label.zone)
    marked = feed_marks(traits, label.place, feed.home_page)
    former_keys = entry_keys(entries, traits, label.place, feed.home_page)
    found = Found(title=one_line(_words(feed.title), 200), broken=feed.broken)
    for number, (keys, marks) in enumerate(marked):
        marks.format_0001 = former_keys[number]
        date = dates[number] or dates[len(entries) + number]
        found.entries.append(Candidate(_item(written[number], label.source, date, keys), marks))
    return found


def _write_out(entry: Entry) -> _Written:
    texts = [_text(body) for body in entry.bodies]
    longest = max((text for text, _ in texts), key=len, default="")
    return _Written(entry, _words(entry.title), longest, [link for _, links in texts for link in links])


def _text(body: Content) -> tuple[str, list[str]]:
    return (
        html_text(body.value, body.base) if body.is_html else (text_without_tracking(body.value.strip()), [])
    )


def _words(title: Content) -> str:
    return html_words(title.value) if title.is_html else title.value


def _item(written: _Written, source: str, date: datetime | None, keys: list[str]) -> Item:
    entry = written.entry
    url = entry.url and without_tracking(entry.url)
    shown = [*filter(None, [url]), *written.links, *find_links(written.text)]
    attached = [link for link in dict.fromkeys(map(without_tracking, entry.attached)) if link not in shown]
    text = "\n\n".join([written.text, *(f"Attached: {link}" for link in attached)])
    return Item(
        source=source,
        title=one_line(written.title, 500) or one_line(written.text, 80) or url or source,
        text=whole_characters(text.strip()),
        url=url,
        published=date.isoformat() if date else None,
        links=list(dict.fromkeys(shown + attached)),
        keys=keys,
    )
