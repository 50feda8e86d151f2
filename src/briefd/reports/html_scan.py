"""Reading HTML for what it says, where it points and what it would run."""

import html
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from briefd.core.text import safe_name

_LINK_ATTRIBUTES = {
    "href",
    "xlink:href",
    "src",
    "poster",
    "action",
    "formaction",
    "background",
    "data",
    "ping",
}
_ACTIVE_TAGS = {"script", "object", "embed", "applet"}
_FRAMES = {"iframe", "frame"}
_RAW_TEXT_TAGS = {"style", "script", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "noscript"}
# A browser leaves the `&reg` of `?a=1&region=2` alone, but Python's parser would decode it.
_LONE_AMPERSAND = re.compile(r"&(?!#|\w+;)")
# Eight digits are already past the last character, and Python raises at a number of thousands.
_LONG_REFERENCE = re.compile(r"&#(?=[0-9]{9})0*([0-9]{1,8})[0-9]*")
_MOST_UNCLOSED = 20
_SCRIPT_LINK = re.compile(r"(java|vb)script:|data:(text/html|application/xhtml)", re.IGNORECASE)
_REFRESH = re.compile(r"""[\d.\s]*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_SRCSET = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,+|[^,]*)")
_CSS_ESCAPE = re.compile(r"\\(?:([0-9a-f]{1,6})\s?|(.))", re.IGNORECASE)
_CSS_LINK = re.compile(
    r"""(?:url\(|@import|image-set\()\s*(?:"([^"]*)"|'([^']*)')|url\(\s*([^\s)"']+)""", re.IGNORECASE
)


@dataclass
class Scan:
    links: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    closings: int = 0


def scan_html(page: str) -> Scan:
    scanner = _Scanner(page)
    # Parsers disagree on where comments and raw text end, so a browser might find tags in them.
    for passage in scanner.inert:
        scanner.found.scripts += _Scanner(passage).found.scripts
    return scanner.found


def unescaped(text: str) -> str:
    return html.unescape(_with_short_references(text))


def _with_short_references(text: str) -> str:
    return _LONG_REFERENCE.sub(r"&#\1", text)


def _parseable(page: str) -> str:
    """`page`, respelled so that Python's parser reads it as a browser does."""
    # `<![` makes some versions of the parser raise; to a browser it opens a comment, as `<!-[` does.
    return _LONE_AMPERSAND.sub("&amp;", _with_short_references(page)).replace("<![", "<!-[")


class _Scanner(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.found = Scan()
        self.inert: list[str] = []
        self._inside: str | None = None
        self.feed(_parseable(page))
        self._pass_unclosed()
        if self.cdata_elem:
            self.inert.append(self.rawdata)  # a <style> that never ends
        self.close()

    def _pass_unclosed(self) -> None:
        """Take a tag or comment that never ends as text. Each costs a search of all the rest, hence the limit."""
        for _ in range(_MOST_UNCLOSED):
            if self.cdata_elem or not self.rawdata.startswith("<"):
                return
            self.rawdata = self.rawdata.replace("<", "&lt;", 1)
            self.feed("")
        if ">" in self.rawdata:
            self.found.scripts.append("unclosed tags or comments that could hide one")
        self.rawdata = self.rawdata.replace("<", "&lt;")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside = tag
        if tag in _ACTIVE_TAGS:
            self.found.scripts.append(f"<{tag}>")
        for name, value in attrs:
            self._read_attribute(tag, name, value or "")
        given = {name: value or "" for name, value in attrs}
        refreshes = given.get("http-equiv", "").lower() == "refresh"
        if refreshes and (target := _REFRESH.match(given.get("content", ""))):
            self._add_link(tag, target[1])

    def handle_endtag(self, tag: str) -> None:
        self._inside = None
        self.found.closings += tag == "html"

    def handle_data(self, data: str) -> None:
        if self._inside in _RAW_TEXT_TAGS:
            self.inert.append(data)
        if self._inside == "style":
            self.found.links += _css_links(unescaped(data))
        elif self._inside != "script":
            self.found.texts.append(data)

    def handle_comment(self, data: str) -> None:
        self.inert.append(data)

    def _read_attribute(self, tag: str, name: str, value: str) -> None:
        if name.startswith("on") or name == "srcdoc":
            self.found.scripts.append(f"the {safe_name(name)} attribute")
        elif name in _LINK_ATTRIBUTES:
            self._add_link(tag, value)
        elif name in ("srcset", "imagesrcset"):
            self.found.links += _SRCSET.findall(value)
        elif name == "style":
            self.found.links += _css_links(value)

    def _add_link(self, tag: str, value: str) -> None:
        link = re.sub(r"^[\x00-\x20]+|[\t\r\n]", "", value).rstrip()
        if _SCRIPT_LINK.match(link) or (tag in _FRAMES and link.lower().startswith("data:")):
            self.found.scripts.append(f"a {link.partition(':')[0].lower()}: address")
        else:
            self.found.links.append(link)


def _css_links(css: str) -> list[str]:
    plain = _CSS_ESCAPE.sub(lambda found: found[2] or chr(min(int(found[1], 16), 0xD7FF)), css)
    return ["".join(spellings).strip() for spellings in _CSS_LINK.findall(plain)]
