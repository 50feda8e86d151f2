"""RSS and Atom."""

import io
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Any
from xml.sax import SAXException

from briefd.core.items import digest
from briefd.core.links import absolute, is_web_link
from briefd.core.markup import COMMENT, escape_bare_brackets
from briefd.core.text import one_line
from briefd.net.document import LARGEST, TooLarge, Unreadable
from briefd.sources.parsing.feed import BrokenEntry, Content, Entry, Feed

_CLOSING_TAG = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
# A section that is closed is passed over, since it may hold any text. One that is not must hide no entry.
_OPAQUE = rf"<!\[CDATA\[(?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+\]\]>|{COMMENT}"
_ENTRY_TAG = re.compile(rf"{_OPAQUE}|(<(?:atom:)?(?:item|entry)[\s>])")
_TEXT_TAG = re.compile(
    rf"{_OPAQUE}|<(/?)(title|description|summary|content(?::encoded)?|link(?=>))(?:\s[^<>]*+)?(?<!/)>"
)
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
_ENTITY = re.compile(r'<!ENTITY\s+\w+\s+"([^"]*)')
# Within the size limit, tiny entries could still keep the parser busy for minutes.
_MOST_ENTRIES = 50_000
_ADVICE = "Try again later, or tell its publisher."


class _Broken(Exception):
    pass


def read_xml_feed(text: str, url: str) -> Feed:
    if max(map(len, _ENTITY.findall(text)), default=0) * text.count("&") > LARGEST:
        raise TooLarge  # once its entities are expanded
    if (count := len(_entry_starts(text))) > _MOST_ENTRIES:
        raise Unreadable(f"it has more than the limit of {_MOST_ENTRIES:,} entries. Use a shorter feed.")
    with suppress(_Broken):
        if not (parsed := _parse(text, count)).bozo:
            return _feed(parsed.feed, parsed.entries, [], url)
    if not _is_whole(text):
        raise Unreadable(f"the feed is cut off before its end. {_ADVICE}")
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", escape_bare_brackets(text))
    try:
        parsed = _parse(text, count)
    except _Broken:
        return _entry_by_entry(text, url)
    return _feed(parsed.feed, parsed.entries, [], url)


def _entry_starts(text: str) -> list[int]:
    return [found.start() for found in _ENTRY_TAG.finditer(text) if found[1]]


def _is_whole(text: str) -> bool:
    """feedparser forgives a stray "&", which is welcome, and a missing half, which is not."""
    return bool(_CLOSING_TAG.search(text[-4096:]))


def _entry_by_entry(text: str, url: str) -> Feed:
    """So that a broken entry costs only itself."""
    starts = _entry_starts(text)
    head = text[: starts[0]] if starts else text
    try:
        channel = _parse(head, 0).feed
    except _Broken as error:
        raise Unreadable(f"the feed is broken ({error}). {_ADVICE}") from error
    entries, broken = [], []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        markup = text[start:end]
        try:
            entries += _parse(head + markup, 1).entries
        except _Broken as error:
            broken.append(BrokenEntry(_key(markup), one_line(str(error), 200)))
    return _feed(channel, entries, broken, url)


def _key(markup: str) -> str:
    return digest(markup.partition("</channel")[0].partition("</feed")[0].strip())


def _parse(text: str, entries: int) -> Any:
    parsed = _call_feedparser(text)
    lacks_an_entry = len(parsed.entries) < entries
    has_an_open_section = text.count("<![CDATA[") > text.count("]]>")
    if isinstance(problem := parsed.get("bozo_exception"), SAXException):
        if name := _left_open(text):
            raise _Broken(f"<{name}> is not closed")
        if lacks_an_entry or has_an_open_section:
            raise _Broken(problem.getMessage())
    elif lacks_an_entry and has_an_open_section:
        raise _Broken("a CDATA section is not closed")  # A later entry's section has ended it.
    return parsed


def _left_open(text: str) -> str | None:
    """An entry's element that has no end. feedparser drops its text, and says nothing."""
    depths: Counter[str] = Counter()
    for found in _TEXT_TAG.finditer(text, min(_entry_starts(text), default=len(text))):
        if name := found[2]:
            depths[name] = max(0, depths[name] + (-1 if found[1] else 1))
    return next(iter(+depths), None)


def _call_feedparser(text: str) -> Any:
    try:
        # Given anything but a stream, feedparser would open it as a path or an address.
        return _feedparser().parse(
            io.BytesIO(text.lstrip().encode(errors="replace")),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except MemoryError:
        raise
    except Exception as error:  # On an odd element it raises whatever its insides do.
        raise _Broken(str(error) or type(error).__name__) from error


@cache
def _feedparser() -> Any:
    import feedparser

    feedparser.api.PREFERRED_XML_PARSERS = ["briefd.sources.parsing.sax_driver"]
    # We read dates ourselves. The newest handler is asked first, so this one spares the others.
    feedparser.registerDateHandler(lambda _: (1,) * 9)
    # It spends an eighth of its time on deep copies. Those that we read, a text's details, are flat.
    feedparser.FeedParserDict.__deepcopy__ = lambda details, _: feedparser.FeedParserDict(dict.items(details))
    return feedparser


def _feed(channel: Any, parsed_entries: list[Any], broken: list[BrokenEntry], url: str) -> Feed:
    home_page = absolute(_string(channel, "link"), url)
    base = url or home_page or ""
    return Feed(_title(channel), home_page, [_entry(entry, base) for entry in parsed_entries], broken)


def _entry(entry: Any, base: str) -> Entry:
    bodies = [_content(body, base) for body in _tables(entry, "content") + _tables(entry, "summary_detail")]
    links, media = (
        _tables(entry, "links"),
        _tables(entry, "media_content") + _tables(entry, "media_thumbnail"),
    )
    attached = [
        *(_string(link, "href") for link in links if _string(link, "rel") in ("enclosure", "related")),
        *(_string(medium, "url") for medium in media),
        _string(entry, "comments"),
    ]
    return Entry(
        id=_string(entry, "id"),
        url=_link(entry, base),
        title=_title(entry),
        # Without its details, a summary is feedparser's copy of the content.
        bodies=bodies or [Content(_string(entry, "summary"))],
        published=_string(entry, "published"),
        updated=_string(entry, "updated"),
        attached=[link for given in attached if (link := absolute(given, base))],
    )


def _title(parent: Any) -> Content:
    is_html = any("html" in _string(detail, "type") for detail in _tables(parent, "title_detail"))
    return Content(_string(parent, "title"), is_html)


def _content(body: Any, base: str) -> Content:
    own_base = absolute(_string(body, "base"), base)
    return Content(_string(body, "value"), "html" in _string(body, "type"), own_base or base)


def _link(entry: Any, base: str) -> str | None:
    """Not feedparser's `link`, which may be an id such as "17" that names no page."""
    for link in _tables(entry, "links"):
        if _string(link, "rel") == "alternate" and (url := absolute(_string(link, "href"), base)):
            return url
    link = _string(entry, "link")
    return absolute(link, base) if is_web_link(link) else None


def _string(parent: Any, name: str) -> str:
    """An element that feedparser does not know is stored under its own name, and may displace any value."""
    value = dict.get(parent, name)
    return value if isinstance(value, str) else ""


def _tables(parent: Any, name: str) -> list[Any]:
    if not (value := dict.get(parent, name)):
        return []
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
