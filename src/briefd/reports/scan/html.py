"""HTML, in each of the ways that a browser or a mail program may parse it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from briefd.reports.scan.css import read_css
from briefd.reports.scan.effort import too_costly
from briefd.reports.scan.elements import Element, read_element
from briefd.reports.scan.encoding import read_charset
from briefd.reports.scan.findings import Scan
from briefd.reports.scan.references import with_parameters_restored
from briefd.reports.scan.vocabulary import names

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_MOST_LEVELS = 3
# What they hold is text to a browser, and markup to a program that does not know them.
_FALLBACKS = names("iframe noembed noframes noscript")
_RAW_TEXT = _FALLBACKS | names("plaintext style textarea title xmp")
_CHANGES_THE_PARSER = re.compile(r"<(/?)(?=(?:svg|math|frameset|template)[\s/>])", re.IGNORECASE)
_HAS_A_TAG = re.compile(r"<[a-zA-Z]")
_HTML_END = re.compile(r"</html(?=[\s/>])", re.IGNORECASE)
_END_MARK = "briefd:end"


def read_html(markup: str, found: Scan, level: int = 0) -> None:
    """`level` counts the documents that this one is inside."""
    if reason := too_costly(markup):
        found.unreadable.append(reason)
        found.texts.append(markup)
        return
    first, *others = [_Reading(markup, tree) for tree in _trees(markup)]
    for other in others:
        _add_what_is_new(other.found, first.found)
    first.found.texts = with_parameters_restored(first.found.texts, markup)
    found.add(first.found)
    readings = [first, *others]
    _read_inner(list(dict.fromkeys(part for one in readings for part in one.documents)), found, level)
    if level == 0:
        _read_inert(list(dict.fromkeys(part for one in readings for part in one.inert)), found)


def count_closings(page: str) -> int:
    """How often `</html>` is a tag. The parser keeps no end tags, so each is made into a comment."""
    marked, written = _HTML_END.subn(f"<!{_END_MARK}", page)
    if not written or too_costly(page):
        return written
    return (_parse(marked).html or "").count(f"<!--{_END_MARK}")


def _parse(markup: str, *, scripting: bool = False) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    source = markup.removeprefix("\ufeff").encode(errors="replace")
    return LexborHTMLParser(source, scripting=scripting, options=LexborDocumentOptions.WO_EVENTS)


def _trees(markup: str) -> Iterator["LexborHTMLParser"]:
    # A browser also looks ahead for things to fetch, and does so without regard to the elements renamed here.
    looked_ahead = _CHANGES_THE_PARSER.sub(r"<\1x-", markup)
    for spelling in dict.fromkeys([markup, looked_ahead]):
        yield _parse(spelling)
        if "<noscript" in markup.lower():
            yield _parse(spelling, scripting=True)


def _add_what_is_new(other: Scan, found: Scan) -> None:
    """Not its prose, which may be the first reading's markup."""
    other.links = list((Counter(other.links) - Counter(found.links)).elements())
    other.texts = []
    found.add(other)


def _read_inner(documents: list[str], found: Scan, level: int) -> None:
    if documents and level == _MOST_LEVELS:
        found.unreadable.append("it has frames or conditional comments deep inside others (remove them)")
        return
    for document in documents:
        read_html(document, found, level + 1)


def _read_inert(passages: list[str], found: Scan) -> None:
    """A mail program may cut a page up and parse it again, so even comments and raw text hold no script."""
    for passage in passages:
        inside = Scan()
        read_html(passage.replace("<!--", ""), inside, level=_MOST_LEVELS)
        found.scripts += inside.scripts


class _Reading:
    """One tree of a page."""

    def __init__(self, markup: str, tree: "LexborHTMLParser") -> None:
        self.found = Scan()
        # Markup inside the page that some program shows, and markup that none should.
        self.documents: list[str] = []
        self.inert: list[str] = []
        self._markup = markup
        document = tree.root.parent if tree.root else None
        pending = [(document, "", False)] if document else []
        while pending:
            node, parent, in_select = pending.pop()
            tag = self._read(node, parent, in_select)
            pending += [(child, tag, in_select or tag == "select") for child in reversed(_children(node))]

    def _read(self, node: "LexborNode", parent: str, in_select: bool) -> str:
        if node.is_text_node:
            self._read_text(node.text_content or "", parent)
        elif node.is_comment_node:
            comment = node.comment_content or ""
            self._keep(comment, is_shown=comment.lower().startswith("[if"))  # Outlook shows these.
        elif node.is_element_node:
            tag = (node.tag or "").lower()
            self._read_element(node, tag)
            if in_select and tag in _RAW_TEXT:  # Older browsers drop the tag, and parse its text.
                self.found.unreadable.append(f"it has <{tag}> inside <select> (move it out)")
            return tag
        return ""

    def _read_text(self, text: str, parent: str) -> None:
        if parent in _RAW_TEXT:
            self._keep(text, is_shown=parent in _FALLBACKS)
        is_markup = parent in _FALLBACKS and _HAS_A_TAG.search(text)
        if parent not in ("style", "script") and not is_markup:
            self.found.texts.append(text)

    def _read_element(self, node: "LexborNode", tag: str) -> None:
        attributes = [(name.lower(), value or "") for name, value in node.attributes.items()]
        element = Element(tag.rpartition(":")[2], attributes)
        read_element(element, self.found)
        self.documents += element.values("srcdoc")
        if tag == "meta":
            read_charset(element, self._markup, self.found)
        elif tag == "style":  # Inside <svg>, comments and elements may split its text.
            texts = [child.text_content or "" for child in _children(node) if child.is_text_node]
            read_css("".join(texts), self.found)

    def _keep(self, passage: str, *, is_shown: bool) -> None:
        if _HAS_A_TAG.search(passage):
            (self.documents if is_shown else self.inert).append(passage)


def _children(node: "LexborNode") -> list["LexborNode"]:
    children, child = [], node.first_child
    if node.tag == "template" and child is None:
        return node.template_fragments()[:1]
    while child is not None:
        children.append(child)
        child = child.next
    return children
