"""Finding the links in a report that its run was never given."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from briefd.core.links import KnownLinks, find_links
from briefd.reports.formats import Format
from briefd.reports.html_scan import Scan, scan_html
from briefd.reports.markdown import links_as_html

_NEEDS_NO_EVIDENCE = re.compile(r"$|#|mailto:|tel:|data:(image/|font/|,)", re.IGNORECASE)
_BARE_START = re.compile(r"https?://", re.IGNORECASE)
_UNBROKEN = re.compile(r'[^\s<>"]{1,2048}')
# Where running text may take over from an address: a bracket, or punctuation and then no more address.
_BARE_END = re.compile(r"(?=[.,;:!?'*_~-]{0,8}(?:$|[^\x00-\x7f]|[()\[\]{}|`\\]|https?://)|'s\b|,\w)")
# An address may hold others, as an archive's does. More than this are a list without spaces.
_MOST_IN_ONE = 8
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def unknown_links(text: str, name: str, known: KnownLinks, *, markdown: bool) -> list[str]:
    """The links of `text` that are not in `known`, each once. `markdown` marks a model's final answer."""
    found = _read(text, Format.of(name), markdown)
    unknown = [link for link in found.links if not _NEEDS_NO_EVIDENCE.match(link) and link not in known]
    for passage in found.texts:
        unknown += _unknown_in_prose(passage, known)
    return list(dict.fromkeys(unknown))


def _read(text: str, form: Format, markdown: bool) -> Scan:
    if form is Format.JSON:
        return Scan(texts=_json_strings(text))
    if markdown or form is Format.MARKDOWN:
        # briefd escapes raw HTML when it lays out a page; another viewer may not.
        return scan_html(links_as_html(text, raw_html=form is not Format.HTML))
    if form in (Format.HTML, Format.XML):
        return scan_html(text)
    return Scan(texts=[text])


def _json_strings(text: str) -> list[str]:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return [text]
    return [json.loads(literal) for literal in _JSON_STRING.findall(text)]


def _unknown_in_prose(passage: str, known: KnownLinks) -> Iterator[str]:
    position = 0
    while start := _BARE_START.search(passage, position):
        stretch = _UNBROKEN.findall(passage, start.start(), start.start() + 2048)[0]
        if link := _known_opening(_first_addresses(stretch), known):
            position = start.start() + len(link)
        else:
            yield from find_links(stretch)[:1]
            position = start.end()


def _first_addresses(stretch: str) -> str:
    one_too_many = next(islice(_BARE_START.finditer(stretch), _MOST_IN_ONE, None), None)
    return stretch[: one_too_many.start()] if one_too_many else stretch


def _known_opening(stretch: str, known: KnownLinks) -> str | None:
    """Prose does not mark where an address ends, so every place where it could end is tried."""
    for end in reversed([found.start() for found in _BARE_END.finditer(stretch)]):
        opening, rest = stretch[:end], stretch[end:]
        if (given := known.as_given(opening)) is None:
            continue
        goes_deeper = opening.endswith("/") and not given.endswith("/") and rest[:1].isalpha()
        if not goes_deeper and not _BARE_START.search(opening.partition("#")[2]):
            return opening
    return None
