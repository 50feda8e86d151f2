"""Finding the date of an entry on a page. One that a sentence only mentions is not the entry's."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from briefd.sources.parsing.dates.parts import split_date
from briefd.sources.parsing.lists.listed import Listed

_WORD = r"[^\s\d,.]{2,12}"
_DAY = re.compile(
    r"(?<![\w./-])(?:\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?(?:st|nd|rd|th|er|º)?\.?[ -](?:de |of )?{_WORD}\.?,?[ -](?:de )?\d{{4}}"
    rf"|{_WORD}\.? \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d{{4}}\. {_WORD} \d\d?)(?!\d)"
    r"|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d")
_SEPARATORS = "|·•–—-:：,，/()[]（）【】"
_INTRODUCES = re.compile(
    r"(?:posted|published|updated|released|veröffentlicht|publié|publicado|pubblicato|发布于|发表于)"
    r"(?: (?:on|am|le|el|em|il))?$|^by .* on$",
    re.IGNORECASE,
)
_ATTRIBUTES = {
    "[itemprop=datePublished]": ("datetime", "content"),
    "[datetime]:not(ins, del, [class*=updated i], [class*=modified i])": ("datetime",),
    "[datetime]:not(ins, del)": ("datetime",),
}
_CALLED_A_DATE = "time, [class*=date i], [class*=time i], [class*=published i]"
_LONGEST_DATE = 60


class EntryDate(NamedTuple):
    # To be read as a feed's date is. Empty if there is none.
    value: str = ""
    # What the page shows for it.
    words: str = ""


def date_of(entry: Listed, title: str) -> EntryDate:
    around = _dates(Listed([entry.holder], entry.base), title) if entry.holder else ()
    return next(chain(_dates(entry, title), around), EntryDate())


def is_a_date(text: str) -> bool:
    """With its year in full, since 1.2.10 is more likely a version."""
    return len(text) <= _LONGEST_DATE and bool(
        _YEAR.search(text) and split_date(text.strip(f"{_SEPARATORS} "))
    )


def _dates(entry: Listed, title: str) -> Iterator[EntryDate]:
    """The surest first."""
    for selector, names in _ATTRIBUTES.items():
        for node in entry.css(selector):
            values = filter(None, (node.attrs.get(name) for name in names))
            yield from (EntryDate(value, _spaced(node.text())) for value in values if split_date(value))
    called = [_spaced(node.text(separator=" ")) for node in entry.css(_CALLED_A_DATE)]
    texts = [_spaced(node.text_content or "") for node in entry.texts]
    for text in [*called, *texts]:
        if is_a_date(text):
            yield EntryDate(text.strip(f"{_SEPARATORS} "), text)
    for text in called:
        if len(text) <= _LONGEST_DATE:
            yield from (EntryDate(day, day) for day in _DAY.findall(text) if split_date(day))
    for text in sorted(texts, key=lambda text: text in title):
        yield from (EntryDate(day[0], day[0]) for day in _DAY.finditer(text) if _stands_apart(day))


def _stands_apart(day: re.Match[str]) -> bool:
    before = day.string[max(0, day.start() - _LONGEST_DATE) : day.start()].strip()
    after = day.string[day.end() : day.end() + _LONGEST_DATE].strip()
    is_set_off = before[-1:] in _SEPARATORS and after[:1] in _SEPARATORS
    return bool(not before or is_set_off or _INTRODUCES.search(before)) and split_date(day[0]) is not None


def _spaced(text: str) -> str:
    return " ".join(text.split())
