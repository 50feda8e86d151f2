"""Taking a site's frame off a page. What could be content stays."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_IN_THE_CONTENT = ":is(main, [role=main], article, section) *"
_MENUS = "nav, [role=navigation], [role=search], #nav, #navbar, .navbar, .breadcrumb, .breadcrumbs"
_FOOTERS = "footer, [role=contentinfo], #footer, .footer, .site-footer"
_SIDE_BARS = "aside, [role=complementary], #sidebar, .sidebar"
_COOKIE_NOTICES = (
    "[id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i], #onetrust-banner-sdk"
)
_ASKS_FOR_CONSENT = re.compile(
    r"(?:use|uses|using|accept|allow|verwende[nt]|utilis\w+|使用)\W*(?:\w+\W+){0,2}cookies?", re.IGNORECASE
)
_PRICE = re.compile(r"[$€£¥]\s?\d|\d\s?[€元]")
_LONGEST_LABEL = 20
_NEARLY_ALL = 0.8


def remove_the_frame(tree: "LexborHTMLParser") -> None:
    tree.strip_tags(["script", "style"], recursive=True)
    for fallback in tree.css("noscript"):
        if _size(fallback) and "javascript" not in fallback.text().lower():
            fallback.unwrap()  # Forums keep all their text there.
    has_marked_content, size = bool(tree.css_first("main, [role=main], article")), _size(tree.body)
    frame = [
        *filter(_is_a_menu, _outside(tree, _MENUS)),
        *(node for node in _outside(tree, _FOOTERS) if _ends_the_page(node, size)),
        *(node for node in _outside(tree, _SIDE_BARS) if has_marked_content and _is_mostly_links(node)),
        *_cookie_notices(tree, size),
    ]
    for node in frame:
        if node.tag not in ("html", "body") and not node.css_first("main, [role=main], h1"):
            node.decompose(recursive=False)


def _outside(tree: "LexborHTMLParser", selector: str) -> list["LexborNode"]:
    return tree.css(f":is({selector}):not({_IN_THE_CONTENT})")


def _ends_the_page(footer: "LexborNode", size: int) -> bool:
    """A card has a footer too."""
    return _size(footer.parent) >= size * _NEARLY_ALL and not _PRICE.search(footer.text())


def _is_a_menu(node: "LexborNode") -> bool:
    """Not a list of headlines, nor a box that was left unclosed and holds the page."""
    has_short_labels = _size(node) <= _LONGEST_LABEL * max(1, len(node.css("a, li, button")))
    return has_short_labels and not node.css_first("p, table, article")


def _is_mostly_links(node: "LexborNode") -> bool:
    return sum(map(_size, node.css("a"))) * 2 >= _size(node)


def _cookie_notices(tree: "LexborHTMLParser", size: int) -> list["LexborNode"]:
    """Not a wrapper such as `has-cookie-banner`, which holds the page as well."""
    marked = tree.css(f":is({_COOKIE_NOTICES}):has(button, a, input):not(:has(article, table), main *)")
    texts = ((node, node.text(separator=" ")) for node in marked if _size(node) < size * _NEARLY_ALL)
    return [node for node, text in texts if _ASKS_FOR_CONSENT.search(text) and not _PRICE.search(text)]


def _size(node: "LexborNode | None") -> int:
    return len(node.text(strip=True)) if node else 0
