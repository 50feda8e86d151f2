"""What a parser process is asked to do: turn a document, a command's output or a report into items."""

import re
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from briefd.core.html_text import html_text
from briefd.core.items import Item, digest
from briefd.core.links import find_links, text_without_tracking
from briefd.net.document import Document, Unreadable
from briefd.sources.parsing import format_0001
from briefd.sources.parsing.changes.snapshot import Snapshot, WatchedDocument, WatchedLabel
from briefd.sources.parsing.decoding import decode, garbled
from briefd.sources.parsing.entries import feed_items
from briefd.sources.parsing.found import Candidate, Found, Label
from briefd.sources.parsing.ignoring import Ignoring
from briefd.sources.parsing.json_feed import read_json_feed
from briefd.sources.parsing.kinds import DocumentKind, binary_kind, text_kind
from briefd.sources.parsing.lists import read_list
from briefd.sources.parsing.marks import Marks
from briefd.sources.parsing.office import read_word_document, read_workbook
from briefd.sources.parsing.outages import Expected
from briefd.sources.parsing.outline import without_marks
from briefd.sources.parsing.overlap import combined
from briefd.sources.parsing.page import read_page
from briefd.sources.parsing.selecting import read_selected, require_a_page
from briefd.sources.parsing.terms import unwanted
from briefd.sources.parsing.text import Text, as_it_is, read_pdf, read_plain
from briefd.sources.parsing.walls import refuse_a_stand_in
from briefd.sources.parsing.xml_feed import read_xml_feed

_WORD = re.compile(r"(?m)^\d+\. |(\w+)")


def parse_document(document: Document, label: Label, expected: Expected | None = None) -> Found:
    text, kind = _identify(document)
    if expected:
        expected.require(kind)
    found = _parse(document, text, kind, label)
    return _filtered(replace(found, kind=kind, garbled=garbled(text, document) if text else 0), label)


def parse_output(document: Document, label: Label) -> Found:
    text = decode(document)
    kind = text_kind(text, document)
    is_watched = isinstance(label, WatchedLabel)
    if text.strip() and (label.select or label.items or (is_watched and kind is DocumentKind.PAGE)):
        found = _parse(document, text, kind, label)
    else:
        found = _counted(as_it_is(text.replace("\r\n", "\n"), exact=True), _as_printed(kind), label)
        if not (is_watched or found.documents[0].item.text.strip()):
            return Found(ignored=found.ignored)  # Like `git log` on a day without commits.
    return _filtered(replace(found, garbled=garbled(text, document)), label)


def _as_printed(kind: DocumentKind) -> DocumentKind:
    """A feed or a page that a command prints is not read as one."""
    return kind if kind in (DocumentKind.JSON, DocumentKind.XML) else DocumentKind.TEXT


def parse_report(name: str, content: str, label: Label) -> Found:
    if not name.lower().endswith((".html", ".htm")):
        is_exact = name.lower().endswith((".json", ".csv", ".tsv"))
        return _filtered(_whole(as_it_is(content, exact=is_exact), label), label)
    text, links = html_text(content, "")
    former = format_0001.text_of(content, "") if label.is_remembered else None
    return _filtered(_whole(Text(text, links + find_links(text)), label, former), label)


def parse_link(document: Document, label: Label) -> Item:
    """Whatever it holds, as one item."""
    found = _parse(document, *_identify(document), label)
    if found.documents:
        return found.documents[0].item
    items = [entry.item for entry in found.entries]
    texts = (_as_one_text(item, label.zone) for item in items)
    links = [document.url, *(link for item in items for link in item.links)]
    return Item(label.source, "", "\n\n".join(texts) or "A feed with no entries.", document.url, links=links)


def _as_one_text(item: Item, zone: str | None) -> str:
    moment = item.published and datetime.fromisoformat(item.published)
    date = moment.astimezone(ZoneInfo(zone) if zone else None).isoformat() if moment else None
    return "\n".join(filter(None, (item.title, item.url, date, item.text)))


def parse_article(document: Document, label: Label, entry: Item) -> Item:
    """`entry`, with the text of the article that it links to."""
    text, kind = _identify(document)
    if text and garbled(text, document):
        raise Unreadable("the article is not in the encoding that it declares. Tell its publisher.")
    if kind is DocumentKind.PAGE:
        article = _whole(read_page(text, document.url, article_only=True), label).documents[0].item
    else:
        article = parse_link(document, label)
    links = list(dict.fromkeys(entry.links + article.links))
    refuse_a_stand_in(article.text, entry.title, entry.text)
    return replace(entry, text=combined(entry.text, article.text), exact=article.exact, links=links)


def _filtered(found: Found, label: Label) -> Found:
    def judged(candidate: Candidate) -> Candidate:
        return replace(candidate, unwanted=unwanted(candidate.item, label.include, label.exclude))

    if not (label.include or label.exclude):
        return found
    return replace(found, entries=[*map(judged, found.entries)], documents=[*map(judged, found.documents)])


def _identify(document: Document) -> tuple[str, DocumentKind]:
    if kind := binary_kind(document.body):
        return "", kind
    text = decode(document)
    return text, text_kind(text, document)


def _parse(document: Document, text: str, kind: DocumentKind, label: Label) -> Found:
    if label.select or label.items:
        require_a_page(text, kind, "items" if label.items else "select")
        kind = DocumentKind.PAGE
    match kind:
        case DocumentKind.FEED:
            return feed_items(read_xml_feed(text, document.url), label)
        case DocumentKind.JSON_FEED:
            return feed_items(read_json_feed(text, document.url), label)
        case DocumentKind.PAGE if label.items:
            return feed_items(read_list(text, document.url, label.items, label), label)
    former_text = _former_text(document, text, kind, label)
    found = _counted(_read(document, text, kind, label), kind, label, former_text)
    if found.ignored and not (found.documents[0].item.text.strip() or _has_a_baseline(label)):
        raise Unreadable("ignore leaves nothing of it. Give ignore texts that only the unwanted lines hold.")
    return found


def _read(document: Document, text: str, kind: DocumentKind, label: Label) -> Text:
    outlined = isinstance(label, WatchedLabel)
    match kind:
        case DocumentKind.PAGE if label.select:
            return read_selected(
                text, document.url, label.select, outlined=outlined, may_be_empty=_has_a_baseline(label)
            )
        case DocumentKind.PAGE:
            return read_page(text, document.url, outlined=outlined)
        case DocumentKind.PDF:
            return read_pdf(document.body)
        case DocumentKind.WORKBOOK:
            return as_it_is(read_workbook(document.body), exact=True)
        case DocumentKind.WORD:
            return as_it_is(text_without_tracking(read_word_document(document.body)), exact=False)
        case DocumentKind.OPML:
            raise Unreadable(
                "it is an OPML file, which lists feeds and holds no news. "
                "To read those feeds, give it as opml in place of url or path."
            )
    # A watched file may be emptied, as a log is. An empty answer from the web is an outage.
    is_emptied = outlined and not document.url and not text.strip()
    return Text("") if is_emptied else read_plain(text, kind)


def _has_a_baseline(label: Label) -> bool:
    return isinstance(label, WatchedLabel) and label.has_a_baseline


def _former_text(document: Document, text: str, kind: DocumentKind, label: Label) -> str | None:
    is_needed = kind is DocumentKind.PAGE and label.is_remembered and not label.select
    return format_0001.page_text(text, document.url) if is_needed else None


def _counted(text: Text, kind: DocumentKind, label: Label, former_text: str | None = None) -> Found:
    """A document without what `ignore` takes out. Its snapshot has that too, for when `ignore` is changed."""
    ignoring, kind = Ignoring(label.ignore), kind if text.text.strip() else DocumentKind.TEXT
    plain = without_marks(text.text) if kind is DocumentKind.PAGE else text.text
    found = _whole(replace(text, text=ignoring.rest_of_document(plain, kind)), label, former_text)
    found.ignored = ignoring.ignored
    if isinstance(label, WatchedLabel):
        item = found.documents[0].item
        snapshot = Snapshot(item.title, kind, text.text)
        found.documents = [WatchedDocument(item, Marks(), place=label.place, snapshot=snapshot)]
    return found


def _whole(text: Text, label: Label, former_text: str | None = None) -> Found:
    """`former_text` is what format 0001 made of the same document."""
    key = digest("content", label.place, text.text)
    item = Item(
        source=label.source,
        title=text.title or label.title,
        text=text.text,
        url=label.url,
        published=label.published.isoformat(timespec="seconds") if label.published else None,
        exact=text.exact,
        links=list(dict.fromkeys([*filter(None, [label.url]), *text.links])),
        keys=[key] if label.is_remembered else [],
    )
    marks = Marks(item.keys)
    # If that lacked anything, such as a page's prices, the reader has not had this document yet.
    if former_text and set(_WORD.findall(text.text)) <= {"", *_WORD.findall(f"{former_text} {text.title}")}:
        marks = Marks([key, digest("content", label.place, former_text)])
    return Found(documents=[Candidate(item, marks)])
