"""A page as plain text, for channels that show no HTML."""

import re
from html.parser import HTMLParser

from briefd.core.links import is_web_link
from briefd.reports.html_scan import parseable

_UNSEEN = {"title", "style", "script", "template", "svg"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "blockquote", "pre", "hr"}
_LINES = {"br", "div", "li", "tr", "dt", "dd", "section", "article", "header", "footer"}


def plain_text(page: str) -> str:
    reader = _Reader()
    reader.feed(parseable(page))
    reader.close()
    return "\n".join(line.rstrip() for line in "".join(reader.parts).splitlines()).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = 0
        self._verbatim = False
        self._link = ""
        # What is owed before the next text: line breaks, then a bullet or a cell's divider.
        self._breaks = 0
        self._marker = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen += tag in _UNSEEN
        self._verbatim |= tag == "pre"
        self._break_at(tag)
        if tag == "li":
            self._marker = "• "
        elif tag in ("td", "th") and not self._breaks:
            self._marker = " | "
        elif tag == "a":
            self._link = dict(attrs).get("href") or ""

    def handle_endtag(self, tag: str) -> None:
        self._unseen -= self._unseen > 0 and tag in _UNSEEN
        self._verbatim &= tag != "pre"
        if tag == "a" and is_web_link(self._link) and self._link not in "".join(self.parts[-1:]):
            self.handle_data(f" ({self._link})")
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        text = data if self._verbatim else re.sub(r"\s+", " ", data)
        if (self._breaks or self._marker) and not self._verbatim:
            text = text.lstrip()
        if text and not self._unseen:
            self.parts.append("\n" * self._breaks + self._marker + text)
            self._breaks, self._marker = 0, ""

    def _break_at(self, tag: str) -> None:
        self._breaks = max(self._breaks, 2 if tag in _PARAGRAPHS else tag in _LINES)
