"""JSON Feed, which feedparser does not read."""

from datetime import UTC, datetime
from typing import Any

from briefd.core.html_text import absolute, html_text
from briefd.core.text import whole_characters
from briefd.net.document import Document, Unreadable
from briefd.sources.entries import Entry, Feed
from briefd.sources.text import parse_json


def read_json_feed(document: Document) -> Feed:
    feed = parse_json(document)
    items = feed.get("items")
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Unreadable('the feed has no list of "items". Try again later, or tell its publisher.')
    home_page = absolute(_field(feed, "home_page_url"), document.url)
    return Feed([_entry(item, document.url or home_page or "") for item in items], home_page)


def _entry(item: dict[str, Any], base: str) -> Entry:
    text, links = html_text(_field(item, "content_html"), base)
    attached = [_field(item, name) for name in ("external_url", "image", "banner_image")]
    if isinstance(attachments := item.get("attachments"), list):
        attached += [_field(each, "url") for each in attachments if isinstance(each, dict)]
    return Entry(
        id=_field(item, "id"),
        url=absolute(_field(item, "url") or _field(item, "external_url"), base),
        title=_field(item, "title"),
        text=text or _field(item, "content_text") or _field(item, "summary"),
        published=_moment(_field(item, "date_published") or _field(item, "date_modified")),
        links=links,
        attached=[link for given in attached if (link := absolute(given, base))],
    )


def _field(table: dict[str, Any], name: str) -> str:
    """Publishers write numbers for ids, and null for what they lack."""
    value = table.get(name)
    return whole_characters(str(value)).strip() if isinstance(value, str | int | float) else ""


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None  # An entry without a date is still an entry.
