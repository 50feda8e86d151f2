"""Reading a report for what it says, where it points and what it would run."""

import json
import re

from briefd.reports.formats import Format
from briefd.reports.markdown import links_as_html
from briefd.reports.scan.encoding import read_encoding
from briefd.reports.scan.findings import Scan
from briefd.reports.scan.html import count_closings, read_html
from briefd.reports.scan.references import unescaped
from briefd.reports.scan.xml import read_xml

__all__ = ["Scan", "count_closings", "scan_html", "scan_report", "unescaped"]

_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def scan_report(text: str, name: str, *, markdown: bool) -> Scan:
    """`markdown` marks a model's final answer. Unless briefd lays it out as a page, it is saved as it is."""
    form = Format.of(name)
    if form is Format.JSON:
        return Scan(texts=_json_strings(text))
    if form is Format.XML:
        return _scan_xml(text)
    if markdown and form is Format.HTML:  # briefd shows raw HTML as text.
        return _scan_fragment(links_as_html(text, raw_html=False))
    if form is Format.MARKDOWN:
        return _scan_markdown(text)
    if markdown:  # A text file runs and loads nothing.
        found = _scan_markdown(text)
        return Scan(found.links, found.texts)
    return scan_html(text) if form is Format.HTML else Scan(texts=[text])


def scan_html(page: str) -> Scan:
    found = _scan_fragment(page)
    read_encoding(page, found)
    return found


def _scan_fragment(markup: str) -> Scan:
    found = Scan()
    read_html(markup, found)
    return found


def _scan_xml(text: str) -> Scan:
    found = Scan()
    read_encoding(text, found)
    read_xml(text, found)
    return found


def _scan_markdown(text: str) -> Scan:
    """Some viewers obey raw HTML. Others escape it, and then show the Markdown links inside it."""
    found = _scan_fragment(links_as_html(text, raw_html=True))
    if "<" in text:
        found.links += _scan_fragment(links_as_html(text, raw_html=False)).links
    return found


def _json_strings(text: str) -> list[str]:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return [text]
    return [json.loads(literal) for literal in _JSON_STRING.findall(text)]
