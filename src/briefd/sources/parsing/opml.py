"""The feeds that an OPML file lists. Feed readers often write it as XML that no strict parser takes."""

import re
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from briefd.core.text import one_line
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.parsing.decoding import decode
from briefd.sources.parsing.kinds import DocumentKind, binary_kind, text_kind

MOST_FEEDS = 1000

_EXPORT_AGAIN = "Export the subscriptions from your feed reader again."
# What is passed over, or else an outline's attributes. A value may hold `<` and `>`.
# After a title with bare quotes and a tag in it, the address is found alone.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<outline\s((?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+)"""
    r"""|\s(xmlUrl\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))""",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
# Only with its semicolon: in an address, `&copy=1` is a parameter.
_ENTITY = re.compile(r"&#?\w{1,32};")
_END = re.compile(r"</opml\s*>|<opml[^<>]*/>", re.IGNORECASE)
_FEED_SCHEME = re.compile(r"^feed:(?://)?(?=https?://)|^(feed:)(?=//)", re.IGNORECASE)


@dataclass(frozen=True)
class ListedFeed:
    address: str
    title: str


def parse_opml_file(file: Path, encoding: str | None) -> list[ListedFeed]:
    try:
        if not file.is_file():
            raise Unreadable(f"there is no file {file}. Check the path.")
        if file.stat().st_size > LARGEST:
            raise TooLarge
        body = file.read_bytes()
    except OSError as error:
        raise Unreadable(f"{file} cannot be opened ({error.strerror}). Check its permissions.") from error
    return parse_opml(Document(body, encoding=encoding))


def parse_opml(document: Document) -> list[ListedFeed]:
    """Each feed once, in the file's order, from folders of any depth."""
    text = "" if binary_kind(document.body) else decode(document)
    if text_kind(text, document) is not DocumentKind.OPML:
        raise Unreadable(
            "it is not an OPML file. Give a feed reader's export here, unpacked if it came as a zip file, "
            "and a single feed as a source of its own."
        )
    if not _END.search(text):
        raise Unreadable(f"the OPML file is cut short, so feeds may be missing. {_EXPORT_AGAIN}")
    feeds: dict[str, ListedFeed] = {}
    for markup in _MARKUP.finditer(text):
        if feed := _feed(markup[1] or markup[2] or ""):
            feeds.setdefault(feed.address, feed)
        if len(feeds) > MOST_FEEDS:
            raise Unreadable(f"it lists more than the limit of {MOST_FEEDS:,} feeds. Split it among tasks.")
    if not feeds:
        raise Unreadable(f"it lists no feed: no outline in it has an xmlUrl. {_EXPORT_AGAIN}")
    return list(feeds.values())


def web_address(address: str) -> str:
    """`feed://host` stands for http, and `feed:https://host` for what it wraps."""
    return _FEED_SCHEME.sub(lambda found: "http:" if found[1] else "", address)


def _feed(outline: str) -> ListedFeed | None:
    values = {name.lower(): _unescaped("".join(value)) for name, *value in _ATTRIBUTE.findall(outline)}
    if not (written := values.get("xmlurl")):
        return None
    title = values.get("title") or values.get("text", "")
    return ListedFeed(web_address(written), "" if title == written else one_line(title, 200))


def _unescaped(value: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), value).strip()
