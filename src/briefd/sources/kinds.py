"""Telling what a document is. Its first bytes count for more than its label, which is often wrong."""

import json
import re
from enum import StrEnum

from briefd.net.document import Document


class DocumentKind(StrEnum):
    FEED = "a feed"
    JSON_FEED = "a JSON Feed"
    PAGE = "a web page"
    PDF = "a PDF"
    JSON = "JSON"
    XML = "XML"
    TABLE = "a table"
    TEXT = "plain text"


FEEDS = (DocumentKind.FEED, DocumentKind.JSON_FEED)

_HEAD = 16_384
_ROOT = re.compile(
    rb"(?:[\s\xef\xbb\xbf\xfe\xff]|<\?.*?\?>|<!--.*?-->|<!doctype(?! html)[^>\[]*(?:\[.*?\]\s*)?>)*+"
    rb"<(!doctype html|[\w:]+)",
    re.DOTALL,
)
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_PAGE_ROOTS = (b"!doctype html", b"html", b"head", b"body")
_SUFFIXES = {
    ".csv": DocumentKind.TABLE,
    ".tsv": DocumentKind.TABLE,
    ".jsonl": DocumentKind.TABLE,
    ".ndjson": DocumentKind.TABLE,
    ".json": DocumentKind.JSON,
    ".html": DocumentKind.PAGE,
    ".htm": DocumentKind.PAGE,
}
_MEDIA_TYPES = {
    "text/csv": DocumentKind.TABLE,
    "text/tab-separated-values": DocumentKind.TABLE,
    "application/x-ndjson": DocumentKind.TABLE,
    "application/json": DocumentKind.JSON,
    "text/html": DocumentKind.PAGE,
    "application/xhtml+xml": DocumentKind.PAGE,
}


def kind_of(document: Document) -> DocumentKind:
    head = ascii_view(document.body[:_HEAD]).lower()
    root = found[1] if (found := _ROOT.match(head)) else b""
    start = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    labelled = _SUFFIXES.get(document.suffix) or _MEDIA_TYPES.get(document.media_type)
    if start.startswith(b"%pdf-"):
        return DocumentKind.PDF
    if root.rpartition(b":")[2] in (b"rss", b"feed", b"rdf"):
        return DocumentKind.FEED
    if root in _PAGE_ROOTS and (document.url or document.suffix not in (".txt", ".md")):
        return DocumentKind.PAGE
    if start.startswith(b"{") and _JSON_FEED.search(document.body):
        return DocumentKind.JSON_FEED
    if start.startswith((b"{", b"[")) and _is_json(document.body):
        return DocumentKind.JSON
    if start.startswith(b"<?xml") or (root and document.suffix == ".xml" and not labelled):
        return DocumentKind.XML
    return labelled or DocumentKind.TEXT


def ascii_view(body: bytes) -> bytes:
    """Bytes in which markup can be searched for, also where the document is UTF-16."""
    return body.replace(b"\0", b"")


def _is_json(body: bytes) -> bool:
    try:
        json.loads(body)
    except (ValueError, RecursionError):
        return False
    return True
