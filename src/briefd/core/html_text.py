"""HTML as text: for a model, with links as in Markdown, or for a person who reads it in a chat."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from briefd.core import html_layout as layout
from briefd.core.html_inline import follows_an_index, icon_label, marked_up, needs_a_space
from briefd.core.html_layout import BREAK, LINE, PARAGRAPH, Table
from briefd.core.links import absolute, text_without_tracking, without_tracking
from briefd.core.markup import escape_bare_brackets

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# Is given each element with its text, and gives the text to write in its place.
Annotate = Callable[["LexborNode", str], str]

_UNSEEN = frozenset({"-comment", "script", "style", "template", "title", "annotation", "annotation-xml"})
_PARAGRAPHS = {"p", "blockquote", "pre", "ul", "ol", "dl", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_PARAGRAPHS |= {"article", "section", "figure"}
_LINES = {
    "div",
    "main",
    "header",
    "footer",
    "aside",
    "nav",
    "address",
    "center",
    "form",
    "fieldset",
    "legend",
}
_LINES |= {"details", "summary", "dialog", "dt", "dd", "caption", "figcaption", "option"}
_CONTROLS = {"button", "label", "select", "textarea"}
_ROW_OR_CELL = re.compile(r"<t[rdh][\s>]", re.IGNORECASE)
# In text, a browser shows an address's "&region=" as "®ion=".
_PARAMETER = re.compile(r"&(?=[a-zA-Z]\w{0,40}=)")
_TABLE = re.compile(r"<table[\s>]", re.IGNORECASE)


@dataclass(frozen=True)
class _Style:
    links: Literal["markdown", "in brackets", "left out"]
    hidden: frozenset[str]
    bullet: str


_FOR_MODELS = _Style("markdown", _UNSEEN | {"iframe", "noscript"}, "- ")
_WORDS_ONLY = replace(_FOR_MODELS, links="left out")
_FOR_READERS = _Style("in brackets", _UNSEEN, "• ")


def parse_html(html: str) -> "LexborHTMLParser":
    """As a browser does, except that no text is taken for a tag."""
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    if "<![CDATA[" in html:  # Feeds wrap text twice, and to a browser that is a comment.
        before, *sections = html.split("<![CDATA[")
        html = before + "".join(section.replace("]]>", "", 1) for section in sections)
    html = escape_bare_brackets(_PARAMETER.sub("&amp;", html))
    # Outside a table, a browser runs cells together.
    if (first_cell := _ROW_OR_CELL.search(html)) and not _TABLE.search(html):
        html = f"{html[: first_cell.start()]}<table>{html[first_cell.start() :]}"
    try:
        return LexborHTMLParser(html)
    except SelectolaxError as error:  # Any text is HTML to it, so only memory can fail.
        raise MemoryError from error


def ancestors(node: "LexborNode") -> Iterator["LexborNode"]:
    """From the inside out."""
    while node.parent:
        node = node.parent
        yield node


def node_text(
    node: "LexborNode | None", base: str, annotate: Annotate | None = None
) -> tuple[str, list[str]]:
    """The text within it, with links and images written as in Markdown, and those links."""
    writer = _Writer(_FOR_MODELS, base, annotate)
    return text_without_tracking(writer.write(node)), writer.links


def element_text(node: "LexborNode", base: str, annotate: Annotate | None = None) -> tuple[str, list[str]]:
    """The same with what its own tag says, as that of a link or of a struck-out price does."""
    writer = _Writer(_FOR_MODELS, base, annotate)
    return text_without_tracking(writer.write(node, with_its_tag=True)), writer.links


def node_words(node: "LexborNode") -> str:
    """On one line, without links and images."""
    return " ".join(_Writer(_WORDS_ONLY).write(node).split())


def html_text(html: str, base: str) -> tuple[str, list[str]]:
    if not _has_markup(html):
        return text_without_tracking(layout.finished(BREAK.join(map(layout.running, html.split("\n"))))), []
    if "\n" in html and "<" not in escape_bare_brackets(
        html
    ):  # It is plain text, whose lines mean something.
        html = html.replace("\n", "<br>")
    return node_text(parse_html(html).body, base)


def html_words(html: str) -> str:
    return (
        _Writer(_WORDS_ONLY).write(parse_html(html).body)
        if _has_markup(html)
        else layout.running(html).strip()
    )


def plain_text(page: str) -> str:
    """For channels that show no markup."""
    return _Writer(_FOR_READERS).write(parse_html(page).body)


def _has_markup(html: str) -> bool:
    return "<" in html or "&" in html


@dataclass(slots=True)
class _Open:
    """An element whose children are being written."""

    node: "LexborNode"
    next_child: "LexborNode | None"
    is_preformatted: bool
    table: Table
    parts: list[str] = field(default_factory=list)
    items: int = 0


class _Writer:
    def __init__(self, style: _Style, base: str = "", annotate: Annotate | None = None) -> None:
        self.links: list[str] = []
        self._style = style
        self._base = base
        self._annotate = annotate

    def write(self, root: "LexborNode | None", *, with_its_tag: bool = False) -> str:
        """With a stack of its own, since pages nest deeper than Python may recurse."""
        if root is None:
            return ""
        stack = [_Open(root, root if with_its_tag else root.first_child, root.tag == "pre", Table())]
        while len(stack) > 1 or stack[0].next_child:
            element = stack[-1]
            if (child := element.next_child) is None:
                stack.pop()
                self._append(element, stack[-1])
                continue
            element.next_child, tag = None if child is root else child.next, child.tag
            if tag == "-text":
                spell = layout.preformatted if element.is_preformatted else layout.running
                text = spell(child.text_content or "")
                is_apart = text[:1].isdecimal() and follows_an_index(child, element.parts)
                element.parts.append(f" {text}" if is_apart else text)
            elif tag == "svg":
                element.parts.append(icon_label(child))
            elif tag not in self._style.hidden:
                table = Table() if tag == "table" else element.table
                stack.append(_Open(child, child.first_child, element.is_preformatted or tag == "pre", table))
        return layout.finished("".join(stack[0].parts) + stack[0].table.end_row())

    def _append(self, element: _Open, parent: _Open) -> None:
        inside = marked_up(element.node, element.parts, parent.parts)
        before = parent.parts[-1] if parent.parts else ""
        if text := self._laid_out(element, inside, parent):
            text = self._annotate(element.node, text) if self._annotate else text
            is_apart = not parent.is_preformatted and needs_a_space(element.node, before, text)
            parent.parts.append(f" {text}" if is_apart else text)

    def _laid_out(self, element: _Open, text: str, parent: _Open) -> str:
        node = element.node
        match node.tag:
            case "a":
                return self._link(node, text)
            case "img":
                return self._image(node)
            case "br":
                return layout.preformatted("\n") if element.is_preformatted else BREAK
            case "li":
                marker = self._marker(node, parent)
                return LINE + marker + layout.trimmed(text) + LINE if layout.trimmed(text) else LINE
            case "td" | "th":
                element.table.add_cell(text, _number(node, "colspan"), _number(node, "rowspan"))
                return ""
            case "tr":
                return element.table.end_row()
            case tag if tag in _PARAGRAPHS:
                return PARAGRAPH + text + PARAGRAPH
            case tag if tag in _LINES:
                return LINE + text + LINE
            case tag if tag in _CONTROLS:
                return f" {text} "
        return text

    def _marker(self, item: "LexborNode", parent: _Open) -> str:
        if parent.node.tag != "ol" or "reversed" in parent.node.attrs:
            return self._style.bullet
        parent.items = _number(
            item, "value", parent.items + 1 if parent.items else _number(parent.node, "start")
        )
        return f"{parent.items}. "

    def _link(self, anchor: "LexborNode", text: str) -> str:
        words = layout.flattened(text)
        if not words or not (link := self._keep(anchor.attrs.get("href"))):
            return text
        if self._style.links == "markdown":
            return layout.replace_inside(text, f"[{words}]({link})")
        return text if link in words else layout.replace_inside(text, f"{words} ({link})")

    def _image(self, image: "LexborNode") -> str:
        if self._style.links != "markdown":
            return ""
        description = layout.flattened(layout.running(image.attrs.get("alt") or ""))
        link = self._keep(image.attrs.get("data-src")) or self._keep(image.attrs.get("src"))
        return f"![{description}]({link})" if link else description

    def _keep(self, given: str | None) -> str | None:
        if self._style.links == "left out" or not (link := absolute(given, self._base)):
            return None
        self.links.append(without_tracking(link) if self._style.links == "markdown" else link)
        return self.links[-1]


def _number(node: "LexborNode", attribute: str, default: int = 1) -> int:
    given = (node.attrs.get(attribute) or "").strip()
    return int(given) if given.isdecimal() and len(given) < 10 else default
