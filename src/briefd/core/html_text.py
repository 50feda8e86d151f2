"""HTML as text: for a model, with links as in Markdown, or for a person who reads it in a chat."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import quote, urljoin

from briefd.core.links import is_web_link

_UNSEEN = frozenset({"script", "style", "template", "title", "svg"})
_PARAGRAPHS = {"p", "blockquote", "pre", "ul", "ol", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_CONTAINERS = {"div", "dl", "figure", "article", "section", "header", "footer", "aside", "summary"}
_LINES = {"br", "li", "tr", "dt", "dd"}
_CELLS = {"td", "th"}
_DIVIDER = " | "
_BREAKS_A_LINK = re.compile(r'[\s<>"`|\\]')
_SPACES = re.compile(r"\s{2,}|[^\S ]")


@dataclass(frozen=True)
class _Style:
    links: Literal["markdown", "in brackets", "left out"]
    hidden: frozenset[str]
    bullet: str
    # Whether a container takes a line and no paragraph, and a bullet or a divider waits for its text.
    compact: bool


# Pages, and entries without an id, are remembered by a digest of their text. Changing it makes them new.
_FOR_MODELS = _Style("markdown", _UNSEEN | {"iframe", "noscript", "nav"}, "- ", compact=False)
_WORDS_ONLY = replace(_FOR_MODELS, links="left out")
_FOR_READERS = _Style("in brackets", _UNSEEN, "• ", compact=True)


def absolute(link: str | None, base: str) -> str | None:
    """`link` as an http(s) address, or None if it is anything else."""
    if not (link := (link or "").strip()):
        return None
    try:
        link = link if link.startswith(("http://", "https://")) else urljoin(base, link)
    except ValueError:
        return None
    return _BREAKS_A_LINK.sub(lambda found: quote(found[0]), link) if is_web_link(link) else None


def html_text(html: str, base: str) -> tuple[str, list[str]]:
    """The text, with links and images written as in Markdown, and those links."""
    writer = _Writer(_FOR_MODELS, base)
    return writer.read(html), writer.links


def html_words(html: str) -> str:
    return _Writer(_WORDS_ONLY).read(html)


def plain_text(page: str) -> str:
    """For channels that show no markup."""
    return _Writer(_FOR_READERS).read(page)


class _Writer:
    def __init__(self, style: _Style, base: str = "") -> None:
        self.links: list[str] = []
        self._style = style
        self._base = base
        self._parts: list[str] = []
        self._anchors: list[str | None] = []
        self._hidden = 0
        self._preformatted = 0
        self._waiting_marker = ""
        self._row_has_cells = False

    def read(self, html: str) -> str:
        if "<" not in html and "&" not in html:
            return " ".join(html.split())
        from lxml import etree  # type: ignore[import-untyped]

        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
        tree = etree.fromstring(b"<body>" + html.encode(errors="replace"), parser)
        for event, element in etree.iterwalk(tree, ("start", "end")):
            if event == "start":
                self._open(element.tag, element.attrib)
                self._write(element.text)
            else:
                self._close(element.tag)
                self._write(element.tail)
        lines = (line.rstrip() for line in "".join(self._parts).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()

    def _open(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._hidden += tag in self._style.hidden
        self._preformatted += tag == "pre"
        if tag == "a":
            self._open_link(attributes.get("href"))
        elif tag == "img":
            self._image(attributes.get("src"), attributes.get("alt", ""))
        elif tag in _CELLS:
            if self._row_has_cells or not self._style.compact:
                self._mark(_DIVIDER)
            self._row_has_cells = True
        elif tag in _LINES:
            self._end_line()
            if tag == "tr":
                self._row_has_cells = False
            elif tag == "li":
                self._mark(self._style.bullet)
        else:
            self._end_block(tag)

    def _close(self, tag: str) -> None:
        self._hidden -= tag in self._style.hidden
        self._preformatted -= tag == "pre"
        if tag == "a":
            self._close_link(self._anchors.pop())
        elif tag in _LINES and self._style.compact:
            self._end_line()
            self._waiting_marker = ""
        else:
            self._end_block(tag)

    def _end_block(self, tag: str) -> None:
        if tag in _CONTAINERS and self._style.compact:
            self._end_line()
        elif tag in _PARAGRAPHS or tag in _CONTAINERS:
            self._parts.append("\n\n")

    def _end_line(self) -> None:
        if not (self._style.compact and self._follows("\n")):
            self._parts.append("\n")

    def _mark(self, marker: str) -> None:
        if self._style.compact:
            self._waiting_marker += marker
        else:
            self._parts.append(marker)

    def _write(self, text: str | None) -> None:
        if not text or self._hidden:
            return
        if not self._preformatted:
            text = _SPACES.sub(" ", text)
            if self._waiting_marker or self._follows("\n", " "):
                text = text.lstrip()
        if not text:
            return
        if self._waiting_marker:
            marker = _SPACES.sub(" ", self._waiting_marker)
            text = (marker.lstrip() if self._follows("\n") else marker) + text
            self._waiting_marker = ""
        self._parts.append(text)

    def _follows(self, *endings: str) -> bool:
        return bool(self._parts) and self._parts[-1].endswith(endings)

    def _open_link(self, given: str | None) -> None:
        link = self._keep(given)
        self._anchors.append(link)
        if link and self._style.links == "markdown":
            self._parts.append("[")

    def _close_link(self, link: str | None) -> None:
        if link and self._style.links == "markdown":
            self._parts.append(f"]({link})")
        elif link and link not in "".join(self._parts[-1:]):
            self._write(f" ({link})")

    def _image(self, given: str | None, description: str) -> None:
        if self._style.links == "markdown" and (link := self._keep(given)):
            self._parts.append(f"![{description}]({link})")

    def _keep(self, given: str | None) -> str | None:
        if self._style.links == "left out" or self._hidden:
            return None
        link = absolute(given, self._base)
        if link:
            self.links.append(link)
        return link
