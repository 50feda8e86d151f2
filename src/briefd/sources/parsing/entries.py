"""A feed's entries, whatever its format, as items."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import reduce
from html import escape
from zoneinfo import ZoneInfo

from briefd.core.html_text import html_text, html_words
from briefd.core.items import Item, digest
from briefd.core.links import find_links, text_without_tracking, without_tracking
from briefd.core.text import one_line, whole_characters
from briefd.net.document import Unreadable
from briefd.sources.parsing.dates import read_dates
from briefd.sources.parsing.feed import Content, Entry, Feed, Steady
from briefd.sources.parsing.format_0001 import entry_keys
from briefd.sources.parsing.found import Candidate, Found, Label
from briefd.sources.parsing.ignoring import Ignoring
from briefd.sources.parsing.marks import Marks, Traits, feed_marks
from briefd.sources.parsing.overlap import combined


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

    def traits(self, date: datetime | None) -> Traits:
        entry = self.entry
        # A podcast's episode may have nothing of its own but its file.
        link = entry.url or next(iter(entry.attached), "")
        spelled = date.isoformat() if date else entry.published or entry.updated
        if steady := entry.steady:
            # A page may list each bulletin under the same link and words, so a new date is a new entry.
            return Traits("", steady.link, steady.title, f"{steady.text} {spelled}", spelled)
        return Traits(entry.id, link, self.title, self.text, spelled)


def feed_items(feed: Feed, label: Label) -> Found:
    written = [each for each in map(_write_out, feed.entries) if each.holds_anything]
    if feed.broken and not written:
        raise Unreadable(
            f"the feed is broken ({feed.broken[0].reason}). Try again later, or tell its publisher."
        )
    ignoring = Ignoring(label.ignore)
    if label.ignore:
        written = [replace(each, text=ignoring.rest_of(each.text)) for each in written]
    entries = [each.entry for each in written]
    dates = _dates(entries, label.zone)
    traits = [each.traits(date) for each, date in zip(written, dates, strict=True)]
    marked = feed_marks(traits, label.place, feed.home_page)
    former_keys = entry_keys(entries, traits, label.place, feed.home_page)
    found = Found(title=one_line(_words(feed.title), 200) if label.is_unnamed else "", broken=feed.broken)
    found.ignored = ignoring.ignored
    for number, (keys, marks) in enumerate(marked):
        if steady := entries[number].steady:
            keys = _across_dating(steady, traits[number].date, label.place, keys, marks)
        marks.format_0001, marks.link_in_format_0001 = former_keys[number]
        item = _item(written[number], found.title or label.source, dates[number], keys)
        found.entries.append(Candidate(item, marks, has_an_article=not steady or bool(steady.link)))
    return found


def _across_dating(steady: Steady, date: str, place: str, keys: list[str], marks: Marks) -> list[str]:
    """An entry that was published as "3 days ago" is still known once the page gives its date."""
    undated = digest("undated", place, steady.link, steady.title, steady.text)
    if not date:
        return [*keys, undated]
    marks.before_its_date = undated
    return keys


def _dates(entries: list[Entry], zone: str | None) -> list[datetime | None]:
    dates = read_dates([text for entry in entries for text in (entry.published, entry.updated)], _zone(zone))
    return [published or updated for published, updated in zip(dates[::2], dates[1::2], strict=True)]


def _zone(name: str | None) -> tzinfo:
    if name:
        return ZoneInfo(name)
    from tzlocal import get_localzone

    return get_localzone()


def _write_out(entry: Entry) -> _Written:
    texts = [_text(body, entry.url) for body in entry.bodies if body.value]
    text = reduce(combined, sorted((text for text, _ in texts), key=len) or [""])
    return _Written(entry, _words(entry.title), text, [link for _, links in texts for link in links])


def _text(body: Content, url: str | None) -> tuple[str, list[str]]:
    if not body.is_html:
        return text_without_tracking(body.value.strip()), []
    page = escape((url or "").partition("#")[0])
    return html_text(body.value.replace('href="#', f'href="{page}#'), body.base)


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
