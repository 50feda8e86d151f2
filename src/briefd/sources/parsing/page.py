"""A web page as text: all of it but the site's menus, or just its article."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from briefd.core.html_text import node_text, parse_html
from briefd.core.links import absolute, find_links
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.extraction import main_html
from briefd.sources.parsing.text import Text
from briefd.sources.parsing.walls import refuse_a_wall

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_CONTENT = "main, [role=main], article"
# These frame a page, unless they are a part of its content or hold it.
_FRAME = (
    "nav, footer, [role=navigation], [role=contentinfo], [role=search], "
    "#nav, #navbar, .navbar, #footer, .footer, .site-footer, .breadcrumb, .breadcrumbs"
)
_BESIDE_THE_CONTENT = "aside, [role=complementary], #sidebar, .sidebar"
_COOKIE_NOTICES = (
    "[id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i], #onetrust-banner-sdk"
)
_ASKS_FOR_CONSENT = re.compile(
    r"(?:use|uses|using|accept|allow)\W+(?:\w+\W+){0,2}cookies|cookies\W+(?:to|um)\b", re.I
)
_AROUND_AN_ARTICLE = (
    "nav, form, #comments, .comments, .comment-list, .related, .related-posts, .related-articles, "
    ".share, .sharing, .share-buttons, .social-share, .newsletter, .advertisement, .ad, .ads"
)
# With less prose than this, a page is a form, a notice or a list of links.
_SHORTEST_ARTICLE = 300
_SHORTEST_PHRASE = 20
# A title or a lead may be repeated elsewhere on the page.
_NEARLY_ALL = 0.9


def read_page(html: str, url: str, *, article_only: bool = False) -> Text:
    tree = parse_html(html)
    title = one_line(found.text(), 500) if (found := tree.css_first("title:not(svg *)")) else ""
    declared_base = found.attrs.get("href") if (found := tree.css_first("base[href]")) else None
    base = absolute(declared_base, url) or url
    asks_for_password = tree.css_first("input[type=password i]") is not None
    _remove_the_frame(tree)
    text, links = node_text(_article(tree, html, url) if article_only else tree.body, base)
    if not text:
        text, links = node_text(parse_html(html).body, base)
    refuse_a_wall(title, text, asks_for_password)
    if not text:
        raise Unreadable("the page has no text without its scripts. Look for a feed or an API of the site.")
    return Text(text, links + find_links(text), title)


def _remove_the_frame(tree: "LexborHTMLParser") -> None:
    frame = f"{_FRAME}, {_BESIDE_THE_CONTENT}" if tree.css_first(_CONTENT) else _FRAME
    outside = tree.css(f":is({frame}):not(:is({_CONTENT}, section) *)")
    notices = [
        node for node in tree.css(_COOKIE_NOTICES) if _ASKS_FOR_CONSENT.search(node.text(separator=" "))
    ]
    for node in outside + notices:
        if node.tag not in ("html", "body") and not node.css_first("main, [role=main], h1"):
            node.decompose(recursive=False)


def _article(tree: "LexborHTMLParser", html: str, url: str) -> "LexborNode | None":
    """The element around the prose that trafilatura finds, with whatever else it holds."""
    prose = "".join(parse_html(main_html(html, url)).text().split())
    if tree.body is None or len(prose) < _SHORTEST_ARTICLE:
        return tree.body
    weights = _prose_held(tree.body, prose)
    if not (total := weights[tree.body.mem_id]):
        return tree.body
    holders = [node for node in tree.body.traverse() if weights[node.mem_id] > total * _NEARLY_ALL]
    article = next((node for node in reversed(holders) if node.tag in ("main", "article")), holders[-1])
    for node in article.css(_AROUND_AN_ARTICLE):
        if not weights[node.mem_id]:
            node.decompose(recursive=False)
    return article


def _prose_held(body: "LexborNode", prose: str) -> Counter[int]:
    """How many characters of `prose` each element holds."""
    weights: Counter[int] = Counter()
    for node in reversed(list(body.traverse(include_text=True))):
        phrase = "".join((node.text_content or "").split())
        if len(phrase) >= _SHORTEST_PHRASE and phrase in prose:
            weights[node.mem_id] = len(phrase)
        if weights[node.mem_id] and node.parent and node.parent.tag not in ("script", "noscript"):
            weights[node.parent.mem_id] += weights[node.mem_id]
    return weights
