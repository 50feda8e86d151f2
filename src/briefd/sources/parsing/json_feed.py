"""JSON Feed, which feedparser does not read."""

from typing import Any

from briefd.core.items import digest
from briefd.core.links import absolute
from briefd.core.text import whole_characters
from briefd.net.document import Unreadable
from briefd.sources.parsing.feed import BrokenEntry, Content, Entry, Feed
from briefd.sources.parsing.text import parse_json

_TEXTS = ("title", "content_html", "content_text", "summary")


def read_json_feed(text: str, url: str) -> Feed:
    feed = parse_json(text)
    items = feed.get("items")
    if not isinstance(items, list):
        raise Unreadable('the feed has no list of "items". Try again later, or tell its publisher.')
    home_page = absolute(_field(feed, "home_page_url"), url)
    entries, broken = [], []
    for item in items:
        if fault := _fault(item):
            broken.append(BrokenEntry(digest(url, repr(item)), fault))
        else:
            entries.append(_entry(item, url or home_page or ""))
    return Feed(Content(_field(feed, "title")), home_page, entries, broken)


def _fault(item: object) -> str | None:
    if not isinstance(item, dict):
        return "it is not a JSON object"
    odd = (name for name in _TEXTS if isinstance(item.get(name), dict | list) and item[name])
    return next((f'its "{name}" is no text' for name in odd), None)


def _entry(item: dict[str, Any], base: str) -> Entry:
    attached = [_field(item, name) for name in ("external_url", "image", "banner_image")]
    if isinstance(attachments := item.get("attachments"), list):
        attached += [_field(each, "url") for each in attachments if isinstance(each, dict)]
    return Entry(
        id=_field(item, "id"),
        url=absolute(_field(item, "url") or _field(item, "external_url"), base),
        title=Content(_field(item, "title")),
        bodies=[
            Content(_field(item, "content_html"), is_html=True, base=base),
            Content(_field(item, "content_text")),
            Content(_field(item, "summary")),
        ],
        published=_field(item, "date_published"),
        updated=_field(item, "date_modified"),
        attached=[link for given in attached if (link := absolute(given, base))],
    )


def _field(table: dict[str, Any], name: str) -> str:
    """Publishers write numbers for ids, and null for what they lack."""
    value = table.get(name)
    return whole_characters(str(value)).strip() if isinstance(value, str | int | float) else ""
