"""RSS and Atom."""

import io
import re
from datetime import UTC, datetime
from typing import Any
from xml.sax import SAXException

from briefd.core.html_text import absolute, html_text, html_words
from briefd.core.links import is_web_link
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.entries import Entry, Feed
from briefd.sources.kinds import ascii_view

_CLOSING_TAG = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_ENTRY_TAG = re.compile(rb"<(?:item|entry)[\s>]")
_ENTITY = re.compile(rb'<!ENTITY\s+\w+\s+"([^"]*)')
# Within the size limit, tiny entries could still keep the parser busy for minutes.
_MOST_ENTRIES = 50_000
_ADVICE = "Try again later, or tell its publisher."


def read_xml_feed(document: Document) -> Feed:
    markup = ascii_view(document.body)
    if max(map(len, _ENTITY.findall(markup)), default=0) * markup.count(b"&") > LARGEST:
        raise TooLarge  # once its entities are expanded
    entries = len(_ENTRY_TAG.findall(markup))
    if entries > _MOST_ENTRIES:
        raise Unreadable(f"it has more than the limit of {_MOST_ENTRIES:,} entries. Use a shorter feed.")
    parsed = _parse(document)
    # feedparser forgives a stray "&", which is welcome, and a missing half, which is not.
    if isinstance(problem := parsed.get("bozo_exception"), SAXException):
        if not _CLOSING_TAG.search(markup[-4096:]):
            raise Unreadable(f"the feed is cut off before its end. {_ADVICE}")
        if len(parsed.entries) < max(1, entries):
            raise Unreadable(f"the feed is broken ({problem.getMessage()}). {_ADVICE}")
    home_page = absolute(parsed.feed.get("link"), document.url)
    base = document.url or home_page or ""
    return Feed([_entry(entry, base) for entry in parsed.entries], home_page)


def _parse(document: Document) -> Any:
    import feedparser

    feedparser.api.PREFERRED_XML_PARSERS = ["briefd.sources.sax_driver"]
    charset = f"; charset={document.charset}" if document.charset else ""
    try:
        # Given anything but a stream, feedparser would open it as a path or an address.
        return feedparser.parse(
            io.BytesIO(document.body.lstrip()),
            response_headers={"content-type": f"application/xml{charset}"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # On bad bytes it raises whatever its insides do.
        raise Unreadable(f"the feed is broken ({error}). {_ADVICE}") from error


def _entry(entry: Any, base: str) -> Entry:
    bodies = [*entry.get("content", []), entry.get("summary_detail") or {"value": entry.get("summary", "")}]
    texts = [_text(body, base) for body in bodies]
    title = entry.get("title", "")
    media = [*entry.get("media_content", []), *entry.get("media_thumbnail", [])]
    attached = [
        *(link.get("href") for link in entry.get("links", []) if link.get("rel") in ("enclosure", "related")),
        *(medium.get("url") for medium in media),
        entry.get("comments"),
    ]
    return Entry(
        id=entry.get("id"),
        url=_link(entry, base),
        title=html_words(title) if _is_html(entry.get("title_detail", {})) else title,
        text=max((text for text, _ in texts), key=len),
        published=_published(entry),
        links=[link for _, links in texts for link in links],
        attached=[link for given in attached if (link := absolute(given, base))],
    )


def _text(body: Any, base: str) -> tuple[str, list[str]]:
    if _is_html(body):
        return html_text(body["value"], absolute(body.get("base"), base) or base)
    return body["value"].strip(), []


def _is_html(detail: Any) -> bool:
    return "html" in detail.get("type", "")


def _link(entry: Any, base: str) -> str | None:
    """Not feedparser's `link`, which may be an id such as "17" that names no page."""
    for link in entry.get("links", []):
        if link.get("rel") == "alternate" and (url := absolute(link.get("href"), base)):
            return url
    return absolute(entry["link"], base) if is_web_link(entry.get("link", "")) else None


def _published(entry: Any) -> datetime | None:
    dates = dict(entry)
    if not (moment := dates.get("published_parsed") or dates.get("updated_parsed")):
        return None
    year, month, day, hour, minute, second = moment[:6]
    # Some publishers write year 1 or 1970 for "no date".
    return (
        datetime(year, month, day, hour, minute, min(second, 59), tzinfo=UTC) if 1970 < year < 9999 else None
    )
