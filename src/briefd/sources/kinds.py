"""Telling what a document is. Its first bytes count for more than its label, which is often wrong."""

import json
import re
from enum import StrEnum

from briefd.net.document import Document


class Kind(StrEnum):
    FEED = "a feed"
    JSON_FEED = "a JSON Feed"
    PAGE = "a web page"
    PDF = "a PDF"
    JSON = "JSON"
    XML = "XML"
    TABLE = "a table"
    TEXT = "plain text"


FEEDS = (Kind.FEED, Kind.JSON_FEED)

_HEAD = 16_384
_ROOT = re.compile(
    rb"(?:[\s\xef\xbb\xbf\xfe\xff]|<\?.*?\?>|<!--.*?-->|<!doctype(?! html)[^>\[]*(?:\[.*?\]\s*)?>)*+"
    rb"<(!doctype html|[\w:]+)",
    re.DOTALL,
)
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_PAGE_ROOTS = (b"!doctype html", b"html", b"head", b"body")
_SUFFIXES = {
    ".csv": Kind.TABLE,
    ".tsv": Kind.TABLE,
    ".jsonl": Kind.TABLE,
    ".ndjson": Kind.TABLE,
    ".json": Kind.JSON,
    ".html": Kind.PAGE,
    ".htm": Kind.PAGE,
}
_MEDIA_TYPES = {
    "text/csv": Kind.TABLE,
    "text/tab-separated-values": Kind.TABLE,
    "application/x-ndjson": Kind.TABLE,
    "application/json": Kind.JSON,
    "text/html": Kind.PAGE,
    "application/xhtml+xml": Kind.PAGE,
}


def kind_of(document: Document) -> Kind:
    head = ascii_view(document.body[:_HEAD]).lower()
    root = found[1] if (found := _ROOT.match(head)) else b""
    start = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    labelled = _SUFFIXES.get(document.suffix) or _MEDIA_TYPES.get(document.media_type)
    if start.startswith(b"%pdf-"):
        return Kind.PDF
    if root.rpartition(b":")[2] in (b"rss", b"feed", b"rdf"):
        return Kind.FEED
    if root in _PAGE_ROOTS and (document.url or document.suffix not in (".txt", ".md")):
        return Kind.PAGE
    if start.startswith(b"{") and _JSON_FEED.search(document.body):
        return Kind.JSON_FEED
    if start.startswith((b"{", b"[")) and _is_json(document.body):
        return Kind.JSON
    if start.startswith(b"<?xml") or (root and document.suffix == ".xml" and not labelled):
        return Kind.XML
    return labelled or Kind.TEXT


def ascii_view(body: bytes) -> bytes:
    """Bytes in which markup can be searched for, also where the document is UTF-16."""
    return body.replace(b"\0", b"")


def _is_json(body: bytes) -> bool:
    try:
        json.loads(body)
    except (ValueError, RecursionError):
        return False
    return True
