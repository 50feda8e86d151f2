"""The keys under which format 0001 remembered things, some of which are digests of the text that it made.

Nothing here may change, or what that format remembered would come back as new.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from briefd.core.items import digest
from briefd.core.links import absolute, canonical
from briefd.sources.parsing.extraction import main_html
from briefd.sources.parsing.feed import Entry
from briefd.sources.parsing.marks import Traits

_WORLDWIDE_IDS = ("http://", "https://", "tag:", "urn:uuid:")
_TRACKING = re.compile(
    r"(utm_\w+|at_(medium|campaign)|fbclid|gclid|msclkid|igshid|mc_[ce]id|ref_src|ocid|cmpid)=", re.I
)
_HIDDEN = {"script", "style", "template", "title", "svg", "iframe", "noscript", "nav"}
_BLOCKS = {"p", "blockquote", "pre", "ul", "ol", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS |= {"div", "dl", "figure", "article", "section", "header", "footer", "aside", "summary"}
_OPENERS = {"td": " | ", "th": " | ", "br": "\n", "tr": "\n", "dt": "\n", "dd": "\n", "li": "\n- "}
_INLINE_CODE = re.compile(r"<pre>([^<\n]*)</pre>")
_SHORTEST_ARTICLE = 300


def entry_keys(
    entries: Sequence[Entry], traits: Sequence[Traits], place: str, home_page: str | None
) -> list[tuple[list[str], str | None]]:
    """For each entry, the keys of its id or else its link. Beside an id, the key of the link comes apart."""
    stories = {(name, each.title, each.text) for each in traits for name in (each.id, each.link)}
    stories_by_name = Counter(name for name, _, _ in stories)

    def keys(entry: Entry, now: Traits) -> list[str]:
        name = entry.id or entry.url
        if entry.id:
            parts = ["id", "" if entry.id.startswith(_WORLDWIDE_IDS) else place, entry.id]
        else:
            parts = ["link", _address(name)] if name else ["entry", place]
        if name and name != home_page and stories_by_name[name] == 1:
            return [digest(*parts), digest(*parts, now.title, now.text)]
        texts = {now.text}
        for body in entry.bodies:
            # An entry with no summary was remembered by its content's HTML.
            texts |= {body.value.strip(), text_of(body.value, body.base)} - {""}
        return [digest(*parts, now.title, text) for text in texts]

    def with_its_link(entry: Entry, now: Traits) -> tuple[list[str], str | None]:
        if not (entry.id and entry.url) or entry.url == home_page or stories_by_name[entry.url] > 1:
            return keys(entry, now), None
        link = digest("link", _address(entry.url))
        is_its_id = entry.id == entry.url
        return ([*keys(entry, now), link], None) if is_its_id else (keys(entry, now), link)

    return [with_its_link(entry, now) for entry, now in zip(entries, traits, strict=True)]


def page_text(html: str, base: str) -> str:
    text = text_of(_INLINE_CODE.sub(r"\1", main_html(html, base)), base)
    return text if len(text) >= _SHORTEST_ARTICLE else text_of(html, base)


def text_of(html: str, base: str) -> str:
    if "<" not in html and "&" not in html:
        return " ".join(html.split())
    from lxml import etree  # type: ignore[import-untyped]

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    tree = etree.fromstring(b"<body>" + html.encode(errors="replace"), parser)
    parts, hidden, preformatted = [""], 0, 0
    for event, element in etree.iterwalk(tree, ("start", "end")):
        step, text = (1, element.text) if event == "start" else (-1, element.tail)
        hidden += step * (element.tag in _HIDDEN)
        preformatted += step * (element.tag == "pre")
        written = _spelled(element.tag, {} if hidden else element.attrib, event == "start", base)
        parts += filter(None, [written])
        if text and not (hidden or preformatted):
            text = re.sub(r"\s{2,}|[^\S ]", " ", text)
            text = text.lstrip() if parts[-1].endswith(("\n", " ")) else text
        if text and not hidden:
            parts.append(text)
    lines = (line.rstrip() for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _spelled(tag: str, attributes: Mapping[str, str], opens: bool, base: str) -> str:
    if tag == "a" and (link := absolute(attributes.get("href"), base)):
        return "[" if opens else f"]({link})"
    if tag == "img" and opens and (link := absolute(attributes.get("src"), base)):
        return f"![{attributes.get('alt', '')}]({link})"
    return "\n\n" if tag in _BLOCKS else _OPENERS.get(tag, "") * opens


def _address(link: str) -> str:
    fragment = urlsplit(link).fragment if "#" in link else ""
    path, _, query = link.partition("#")[0].partition("?")
    query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    address = canonical(f"{path}?{query}" if query else path).partition("://")[2]
    return address if "=" in fragment else f"{address}#{fragment}".rstrip("#")
