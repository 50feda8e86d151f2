"""HTML as text that shows its links."""

import re
from collections.abc import Mapping
from urllib.parse import quote, urljoin

from briefd.core.links import is_web_link

_HIDDEN = {"script", "style", "template", "title", "svg", "iframe", "noscript", "nav"}
_BLOCKS = {"p", "div", "blockquote", "pre", "ul", "ol", "dl", "table", "figure", "hr", "h1", "h2", "h3", "h4"}
_BLOCKS |= {"h5", "h6", "article", "section", "header", "footer", "aside", "summary"}
_OPENERS = {"br": "\n", "li": "\n- ", "tr": "\n", "dt": "\n", "dd": "\n", "td": " | ", "th": " | "}
_BREAKS_A_LINK = re.compile(r'[\s<>"`|\\]')
_SPACES = re.compile(r"\s{2,}|[^\S ]")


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
    writer = _Writer(base)
    return writer.read(html), writer.links


def html_words(html: str) -> str:
    return _Writer(base=None).read(html)


class _Writer:
    """Writes HTML out as text. Given no base, it omits links."""

    def __init__(self, base: str | None) -> None:
        self.links: list[str] = []
        self._base = base
        self._parts: list[str] = []
        self._anchors: list[str | None] = []
        self._hidden = 0
        self._preformatted = 0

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
        self._hidden += tag in _HIDDEN
        self._preformatted += tag == "pre"
        if tag == "a":
            self._anchors.append(link := self._keep(attributes.get("href")))
            if link:
                self._parts.append("[")
        elif tag == "img" and (link := self._keep(attributes.get("src"))):
            self._parts.append(f"![{attributes.get('alt', '')}]({link})")
        elif tag in _BLOCKS or tag in _OPENERS:
            self._parts.append(_OPENERS.get(tag, "\n\n"))

    def _close(self, tag: str) -> None:
        self._hidden -= tag in _HIDDEN
        self._preformatted -= tag == "pre"
        if tag == "a" and (link := self._anchors.pop()):
            self._parts.append(f"]({link})")
        elif tag in _BLOCKS:
            self._parts.append("\n\n")

    def _write(self, text: str | None) -> None:
        if not text or self._hidden:
            return
        if not self._preformatted:
            text = _SPACES.sub(" ", text)
            if self._parts and self._parts[-1].endswith(("\n", " ")):
                text = text.lstrip()
        if text:
            self._parts.append(text)

    def _keep(self, given: str | None) -> str | None:
        if self._base is None or self._hidden or not (link := absolute(given, self._base)):
            return None
        self.links.append(link)
        return link
