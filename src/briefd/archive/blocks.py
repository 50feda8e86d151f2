"""A report of any format as its headings, paragraphs, list items and rows, each with its links."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from briefd.core.links import find_links, is_web_link

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    LIST_ITEM = auto()
    ROW = auto()
    # Only its links count.
    BYLINE = auto()


@dataclass
class Block:
    kind: Kind
    text: str
    links: list[str] = field(default_factory=list)
    # Its words outside links.
    plain: str = ""


_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "dt"), Kind.HEADING),
    "li": Kind.LIST_ITEM,
    "tr": Kind.ROW,
}
_PARAGRAPH_TAGS = """p div dd pre blockquote caption figcaption figure summary details section article header
    footer aside main ul ol dl table hr address"""
_PARAGRAPHS = frozenset(_PARAGRAPH_TAGS.split())
_AFTER = {"td": " | ", "th": " | ", "br": " ", "span": " "}
_NO_CONTENT = (
    "style,script,template,noscript,svg,nav,button,[hidden],.briefd-chart summary,"
    ":is(footer,.footer,#footer):not(article *,li *,blockquote *)"
)
# What `reports/templates` put around the content.
_OUR_FRAME = (
    ".dateline,.tally,.label,.gaps,.footnote,.to-index,.colophon,.section-title,.missing,.update,.text-only"
)


def html_blocks(page: str) -> list[Block]:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(page)
    is_ours = tree.css_first("body > .page > .masthead") and tree.css_first("body > .page > .colophon")
    unwanted = f"{_NO_CONTENT},{_OUR_FRAME}" if is_ours else _NO_CONTENT
    if is_ours and tree.css_first(".entry"):
        unwanted += ",.masthead h1"
    reader = _Reader(
        left_out={node.mem_id for node in tree.css(unwanted)},
        bylines={node.mem_id for node in tree.css(".byline")} if is_ours else set(),
    )
    return reader.read(tree.body) if tree.body else []


def text_block(kind: Kind, text: str) -> Block:
    return _block(kind, text, [], text)


def _block(kind: Kind, text: str, links: list[str], plain: str) -> Block:
    bare = find_links(plain) if "://" in plain else []
    for link in bare[:20]:
        plain = plain.replace(link, "")
    return Block(kind, " ".join(text.split()).strip("| "), [*links, *bare], " ".join(plain.split()))


class _Reader:
    def __init__(self, left_out: set[int], bylines: set[int]) -> None:
        self._left_out = left_out
        self._bylines = bylines
        self._blocks: list[Block] = []
        # Of the block that is being read: each text, with the link that it stands in.
        self._texts: list[tuple[str, str | None]] = []

    def read(self, root: LexborNode) -> list[Block]:
        """With a stack of its own, since pages nest deeper than Python may recurse."""
        stack: list[tuple[LexborNode | str | None, Kind, str | None]] = [(root, Kind.PARAGRAPH, None)]
        while stack:
            node, kind, link = stack.pop()
            if node is None:
                self._end_block(kind)
            elif isinstance(node, str):
                self._texts.append((node, None))
            elif node.tag == "-text":
                self._texts.append((node.text_content or "", link))
            elif node.tag != "-comment" and node.mem_id not in self._left_out:
                if inner := self._kind_of(node, within=kind):
                    self._end_block(kind)
                after = " " if node.tag in _PARAGRAPHS else _AFTER.get(node.tag or "", "")
                stack.append((None if inner else after, inner or kind, None))
                address = (node.attrs.get("href") or "").strip() if node.tag == "a" else ""
                link = address if is_web_link(address) else link
                children = list(node.iter(include_text=True))
                stack += [(child, inner or kind, link) for child in reversed(children)]
        self._end_block(Kind.PARAGRAPH)
        return self._blocks

    def _kind_of(self, node: LexborNode, within: Kind) -> Kind | None:
        """None if it begins no block. A list item's paragraphs stay together."""
        if node.mem_id in self._bylines:
            return Kind.BYLINE
        if node.tag in _PARAGRAPHS and within not in (Kind.LIST_ITEM, Kind.HEADING):
            return Kind.PARAGRAPH
        return _KINDS.get(node.tag or "")

    def _end_block(self, kind: Kind) -> None:
        texts, self._texts = self._texts, []
        whole = "".join(text for text, _ in texts)
        if whole.strip("| \n\t"):
            links = list(dict.fromkeys(link for _, link in texts if link))
            self._blocks.append(_block(kind, whole, links, "".join(text for text, link in texts if not link)))
