"""`select`: the parts of a page that a CSS selector matches, and help where it matches none."""

import re
from collections import Counter
from difflib import get_close_matches
from typing import TYPE_CHECKING

from briefd.core.html_text import ancestors, element_text, parse_html
from briefd.core.links import find_links
from briefd.core.text import counted, one_line
from briefd.net.document import Unreadable
from briefd.sources.parsing.frame import remove_the_frame
from briefd.sources.parsing.kinds import DocumentKind
from briefd.sources.parsing.outline import CLOSE, OPEN, OUTSIDE, Outline, without_marks
from briefd.sources.parsing.page import base_of, read_page, title_of
from briefd.sources.parsing.text import Text

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]{0,40}")
_TELLING_TAGS = {"main", "article", "section", "table", "tr", "li", "h2", "h3"}
_MOST_HINTS = 8
_ELEMENTS_FOR_HINTS = 5000


def require_a_page(text: str, kind: DocumentKind, key: str) -> None:
    """A piece of HTML that nothing labels as such will do."""
    is_a_piece = kind is DocumentKind.TEXT and text.lstrip().startswith("<")
    if kind is not DocumentKind.PAGE and not is_a_piece:
        raise Unreadable(f"{key} works on a web page, and this is {kind}. Remove {key}.")


def read_selected(html: str, url: str, selector: str, *, outlined: bool, may_be_empty: bool) -> Text:
    tree = parse_html(html)
    parts, base = selected(tree, selector, html), base_of(tree, url)
    outline = Outline(tree) if outlined else None
    headings = outline.places_of(parts) if outline else [""] * len(parts)
    pieces, links = [], []
    for part, heading in zip(parts, headings, strict=True):
        text, its_links = element_text(part, base, outline.annotate if outline else None)
        links += its_links
        if text:
            pieces.append("\n" if part.tag in ("tr", "li") else "\n\n")
            pieces.append(f"{OUTSIDE}{heading}\n{OPEN}{text} {CLOSE}" if heading else text)
    if not (pieces or may_be_empty):
        problem = f'select = "{selector}" matches {counted(len(parts), "element")}, but no text'
        raise mismatch(f"{problem}; perhaps a script fills it in", selector, html)
    text = "".join(pieces[1:])
    return Text(text, links + find_links(without_marks(text)), title_of(tree))


def selected(tree: "LexborHTMLParser", selector: str, html: str) -> list["LexborNode"]:
    """The matches in the page's order, without those that another holds."""
    matches = {node.mem_id: node for node in tree.css(selector)}
    if not matches:
        raise mismatch(f'select = "{selector}" matches nothing', selector, html)
    return [node for node in matches.values() if not any(each.mem_id in matches for each in ancestors(node))]


def mismatch(problem: str, selector: str, html: str) -> Unreadable:
    try:
        read_page(html, "")
    except Unreadable as cause:  # Behind a login or a wall, no selector would do.
        return Unreadable(f"{problem}: {cause}")
    tree = parse_html(html)
    title = f' "{one_line(title_of(tree), 60)}"' if title_of(tree) else ""
    hints = _hints(tree, selector)
    has = f" The page{title} has, with the number of matches: {', '.join(hints)}." if hints else ""
    return Unreadable(f"{problem}.{has} Correct the selector, and try it with `briefd sources TASK`.")


def _hints(tree: "LexborHTMLParser", selector: str) -> list[str]:
    """The selectors that are spelled like this one, and then those that match the most text."""
    remove_the_frame(tree)
    sizes: Counter[str] = Counter()
    for node in tree.css("body *")[:_ELEMENTS_FOR_HINTS]:
        for name in _selectors_of(node):
            sizes[name] += len(node.text(strip=True))
    by_size = [name for name, size in sizes.most_common() if size]
    alike = [name for word in selector.split()[-3:] for name in get_close_matches(word, by_size, n=2)]
    return [f"{name} ({len(tree.css(name))})" for name in list(dict.fromkeys(alike + by_size))[:_MOST_HINTS]]


def _selectors_of(node: "LexborNode") -> list[str]:
    named = [f"#{node.id or ''}", *(f".{name}" for name in (node.attrs.get("class") or "").split()[:2])]
    tags = [node.tag] if node.tag in _TELLING_TAGS else []
    return [*(name for name in named if _PLAIN_NAME.fullmatch(name[1:])), *tags]
