"""Telling what a document is. Its first bytes count for more than its label, which is often wrong."""

import json
import re
from enum import StrEnum

from briefd.net.document import Document
from briefd.sources.parsing.office import is_word_document, is_workbook


class DocumentKind(StrEnum):
    FEED = "a feed"
    JSON_FEED = "a JSON Feed"
    PAGE = "a web page"
    PDF = "a PDF"
    WORKBOOK = "a spreadsheet"
    WORD = "a Word document"
    OPML = "an OPML file"
    JSON = "JSON"
    XML = "XML"
    TABLE = "a table"
    TEXT = "plain text"


FEEDS = (DocumentKind.FEED, DocumentKind.JSON_FEED)

_HEAD = 16_384
_ROOT = re.compile(
    r"(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!doctype(?! html)[^>\[]*(?:\[.*?\]\s*)?>)*+"
    r"<(!doctype html|[\w:]+)",
    re.DOTALL,
)
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_SIGN_OF_A_FEED = re.compile(
    r"<(?:\w{1,20}:)?(?:rss|channel|item|entry)[\s/>]|w3\.org/2005/Atom|purl\.org/(?:rss|atom)/",
    re.IGNORECASE,
)
_PAGE_ROOTS = ("!doctype html", "html", "head", "body")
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


def binary_kind(body: bytes) -> DocumentKind | None:
    if body[:_HEAD].lstrip(b"\xef\xbb\xbf \t\r\n")[:5].lower() == b"%pdf-":
        return DocumentKind.PDF
    if is_workbook(body):
        return DocumentKind.WORKBOOK
    return DocumentKind.WORD if is_word_document(body) else None


def text_kind(text: str, document: Document) -> DocumentKind:
    start = text[:_HEAD].lstrip().lower()
    root = found[1] if (found := _ROOT.match(start)) else ""
    labelled = _SUFFIXES.get(document.suffix) or _MEDIA_TYPES.get(document.media_type)
    if root.rpartition(":")[2] in ("rss", "feed", "rdf"):
        # A shop's products and a data set may have such a root too.
        return DocumentKind.FEED if _SIGN_OF_A_FEED.search(text) else DocumentKind.XML
    if root == "opml":
        return DocumentKind.OPML
    if root in _PAGE_ROOTS and (document.url or document.suffix not in (".txt", ".md")):
        return DocumentKind.PAGE
    if start.startswith("{") and _JSON_FEED.search(text):
        return DocumentKind.JSON_FEED
    if start.startswith(("{", "[")) and _is_json(text):
        return DocumentKind.JSON
    if start.startswith("<?xml") or (root and document.suffix == ".xml" and not labelled):
        return DocumentKind.XML
    return labelled or DocumentKind.TEXT


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
