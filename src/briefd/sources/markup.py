"""A feed entry's HTML as text that shows its links."""

import re
from html.parser import HTMLParser
from urllib.parse import quote, urljoin

import nh3

from briefd.core.links import is_web_link

_BLOCKS = {"p", "div", "blockquote", "pre", "ul", "ol", "dl", "table", "figure", "hr", "article"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_OPENERS = {"br": "\n", "li": "\n- ", "tr": "\n", "dt": "\n", "dd": "\n", "td": " | ", "th": " | "}
_BREAKS_A_LINK = re.compile(r'[\s<>"`|\\]')


def absolute(link: str | None, base: str) -> str | None:
    """`link` as an http(s) address, or None if it is anything else."""
    if not link or not link.strip():
        return None
    try:
        joined = urljoin(base, link.strip())
    except ValueError:
        return None
    return _BREAKS_A_LINK.sub(lambda found: quote(found[0]), joined) if is_web_link(joined) else None


def html_text(html: str, base: str) -> tuple[str, list[str]]:
    """The text, with links and images written as in Markdown, and those links."""
    reader = _Reader(base)
    return reader.read(html), reader.links


def html_words(html: str) -> str:
    return _Reader("").read(nh3.clean(html, tags={"br", "p"}))


class _Reader(HTMLParser):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self._base = base
        self._parts: list[str] = []
        self._anchor: str | None = None
        self._preformatted = False

    def read(self, html: str) -> str:
        # nh3 drops scripts and styles, and closes what the publisher left open.
        self.feed(nh3.clean(html, link_rel=None))
        self.close()
        lines = (line.rstrip() for line in "".join(self._parts).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "a" and (link := self._keep(given.get("href"))):
            self._anchor = link
            self._parts.append("[")
        elif tag == "img" and (link := self._keep(given.get("src"))):
            self._parts.append(f"![{given.get('alt') or ''}]({link})")
        elif tag in _BLOCKS or tag in _OPENERS:
            self._parts.append(_OPENERS.get(tag, "\n\n"))
        self._preformatted |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._anchor:
            self._parts.append(f"]({self._anchor})")
            self._anchor = None
        elif tag in _BLOCKS:
            self._parts.append("\n\n")
        self._preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._preformatted:
            data = re.sub(r"\s+", " ", data)
            if self._parts and self._parts[-1].endswith(("\n", " ")):
                data = data.lstrip()
        if data:
            self._parts.append(data)

    def _keep(self, link: str | None) -> str | None:
        if link := absolute(link, self._base):
            self.links.append(link)
        return link
