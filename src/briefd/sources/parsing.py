"""From a document to items, away from the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime

from briefd.core.gaps import Gap
from briefd.core.items import Item, digest
from briefd.net.document import Document
from briefd.sources.entries import feed_items
from briefd.sources.json_feed import read_json_feed
from briefd.sources.kinds import FEEDS, DocumentKind, kind_of
from briefd.sources.text import Text, read_text
from briefd.sources.xml_feed import read_xml_feed

# Parsers hold the interpreter's lock: two threads on feeds took longer than one. Pages and PDFs,
# which can be slow, queue apart so that they hold up no feed.
_FEED_PARSER = ThreadPoolExecutor(1, "feeds")
_DOCUMENT_PARSER = ThreadPoolExecutor(1, "documents")


@dataclass(frozen=True)
class Label:
    """What is known of a document apart from its content."""

    source: str
    # Tells it from every other document, and stays the same from run to run.
    place: str
    # For a document that brings no title of its own.
    title: str
    url: str | None = None
    published: datetime | None = None


@dataclass
class Found:
    """What one source holds, before any filter."""

    # A feed's entries.
    entries: list[Item] = field(default_factory=list)
    # Items that are a whole page, file or output.
    documents: list[Item] = field(default_factory=list)
    # Files that were too old to be worth opening.
    too_old: int = 0
    gaps: list[Gap] = field(default_factory=list)


async def identify(document: Document) -> DocumentKind:
    return await asyncio.to_thread(kind_of, document)


async def parse(document: Document, kind: DocumentKind, label: Label) -> Found:
    parser = _FEED_PARSER if kind in FEEDS else _DOCUMENT_PARSER
    return await asyncio.get_running_loop().run_in_executor(parser, _parse, document, kind, label)


def text_item(text: Text, label: Label) -> Item:
    return Item(
        source=label.source,
        title=text.title or label.title,
        text=text.text,
        url=label.url,
        published=label.published.isoformat(timespec="seconds") if label.published else None,
        exact=text.exact,
        links=list(dict.fromkeys([*filter(None, [label.url]), *text.links])),
        keys=[digest("content", label.place, text.text)],
    )


def _parse(document: Document, kind: DocumentKind, label: Label) -> Found:
    if kind not in FEEDS:
        return Found(documents=[text_item(read_text(document, kind), label)])
    feed = read_xml_feed(document) if kind is DocumentKind.FEED else read_json_feed(document)
    return Found(entries=feed_items(feed, label.source, label.place))
