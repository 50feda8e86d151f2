"""A web page as text: all of it but the site's menus, or just its article."""

import re
from collections import Counter
from itertools import chain
from typing import TYPE_CHECKING

from briefd.core.html_text import node_text, parse_html
from briefd.core.links import absolute, find_links
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.extraction import main_html
from briefd.sources.parsing.frame import remove_the_frame
from briefd.sources.parsing.outline import Outline, without_marks
from briefd.sources.parsing.text import Text
from briefd.sources.parsing.walls import refuse_a_wall

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_COMMENTS = ":is(#comments, .comments, .comment-list):not(td, th, :has(h1))"
_AROUND_AN_ARTICLE = (
    ":is(nav, form, .related, .related-posts, .related-articles, .share, .sharing, .share-buttons, "
    ".social-share, .newsletter, .advertisement, .ad, .ads):not(table *, :has(table))"
)
_WAITS_FOR_SCRIPTS = re.compile(r"(?:(?:loading|redirecting|please wait|加载中|正在加载)\W*)?", re.IGNORECASE)
_ONLY_A_HEADING = re.compile(r"\D{1,60}")
# With less prose than this, a page is a form, a notice or a list of links.
_SHORTEST_ARTICLE = 300
_SHORTEST_PHRASE = 20
# A title or a lead may be repeated elsewhere on the page.
_NEARLY_ALL = 0.9


def read_page(html: str, url: str, *, article_only: bool = False, outlined: bool = False) -> Text:
    """If `outlined`, the text has the marks of `outline`."""

    def written(page: "LexborHTMLParser") -> tuple[str, list[str]]:
        return node_text(page.body, base, Outline(page).annotate if outlined else None)

    tree = parse_html(html)
    title, base = title_of(tree), base_of(tree, url)
    content = tree.css_first("main, article") or tree.root
    asks_for_password = bool(content and content.css_first("input[type=password i]"))
    has_scripts = bool(tree.css_first("script, meta[http-equiv=refresh i]"))
    remove_the_frame(tree)
    text, links = node_text(_article(tree, html, url), base) if article_only else written(tree)
    if not text and not has_scripts:
        text, links = written(parse_html(html))
    plain = without_marks(text)
    refuse_a_wall(title, plain, asks_for_password)
    if _WAITS_FOR_SCRIPTS.fullmatch(plain):
        raise Unreadable("the page has no text without its scripts. Look for a feed or an API of the site.")
    if not article_only and _ONLY_A_HEADING.fullmatch(plain) and not links:
        framed, its_links = written(parse_html(html))
        if len(without_marks(framed)) > 2 * len(plain):  # What looked like the frame is the page.
            text, links = framed, its_links
    return Text(text, links + find_links(without_marks(text)), title)


def title_of(tree: "LexborHTMLParser") -> str:
    title = tree.css_first("title:not(svg *)")
    return one_line(title.text(), 500) if title else ""


def base_of(tree: "LexborHTMLParser", url: str) -> str:
    """What the page's links are relative to."""
    declared = tree.css_first("base[href]")
    return absolute(declared.attrs.get("href") if declared else None, url) or url


def _article(tree: "LexborHTMLParser", html: str, url: str) -> "LexborNode | None":
    """The element around the prose that trafilatura finds, with whatever else it holds."""
    for node in tree.css(_COMMENTS):
        node.decompose(recursive=False)
    prose = "".join(parse_html(main_html(html, url)).text().split())
    if tree.body is None or len(prose) < _SHORTEST_ARTICLE:
        return tree.body
    weights = _prose_held(tree.body, prose)
    if not (total := weights[tree.body.mem_id]):
        return tree.body
    holders = [node for node in tree.body.traverse() if weights[node.mem_id] > total * _NEARLY_ALL]
    article = _widest_of_the_story(holders[::-1])
    for node in article.css(_AROUND_AN_ARTICLE):
        if not weights[node.mem_id]:
            node.decompose(recursive=False)
    return article


def _widest_of_the_story(holders: list["LexborNode"]) -> "LexborNode":
    """`holders` go from the inside out. A lead, a table or a later update may stand beside the prose."""
    marked = (node for tag in ("main", "article") for node in holders if node.tag == tag)
    headed = (node for node in holders[:3] if node.css_first("h1"))
    return next(chain(marked, headed), holders[0])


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
