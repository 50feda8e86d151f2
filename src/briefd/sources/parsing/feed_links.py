"""The feeds that a web page declares in its `link` elements."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from briefd.core.links import is_web_link
from briefd.net.document import Document
from briefd.sources.parsing.decoding import decode
from briefd.sources.parsing.kinds import FEEDS, DocumentKind, binary_kind, text_kind
from briefd.sources.parsing.opml import web_address

# Not application/json, under which WordPress declares its API.
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json")
_COMMENTS_ADDRESS = re.compile(r"[/=.-]comments(?:[/.?&-]|$)|withcomments=", re.IGNORECASE)
_COMMENTS_TITLE = re.compile(
    r"\bcomments\b|\bcomment feed|kommentar(?:e|-feed)|commentaires|comentarios|评论\s*feed|コメント",
    re.IGNORECASE,
)


def is_feed(document: Document) -> bool:
    return not binary_kind(document.body) and text_kind(decode(document), document) in FEEDS


def feed_links(document: Document) -> list[str]:
    """In the page's order, without those for comments. Empty if it is no page."""
    from selectolax.lexbor import LexborHTMLParser

    text = "" if binary_kind(document.body) else decode(document)
    if text_kind(text, document) is not DocumentKind.PAGE:
        return []
    page = LexborHTMLParser(text)
    base = next((node.attributes["href"] or "" for node in page.css("base[href]")), "")
    links = []
    for node in page.css("link[href][rel][type]"):
        link = {name: (value or "").strip() for name, value in node.attributes.items()}
        if _declares_the_sites_feed(link):
            with suppress(ValueError):  # It is no address.
                links.append(urljoin(urljoin(document.url, base), web_address(link["href"])))
    # In a task, `${VAR}` would expand.
    return [link for link in dict.fromkeys(links) if is_web_link(link) and "${" not in link]


def _declares_the_sites_feed(link: dict[str, str]) -> bool:
    is_alternate = not {"alternate", "feed"}.isdisjoint(link["rel"].lower().split())
    media_type = link["type"].partition(";")[0].strip().lower()
    is_comments = _COMMENTS_ADDRESS.search(link["href"]) or _COMMENTS_TITLE.search(link.get("title", ""))
    return bool(link["href"]) and is_alternate and media_type in _FEED_TYPES and not is_comments
