"""A message as lines of words, links and emphasis, which every chat can show in a markup of its own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from urllib.parse import urlsplit

from briefd.core.html_text import parse_html, plain_text
from briefd.core.links import find_links, is_web_link
from briefd.delivery.bodies import as_text
from briefd.delivery.message import Outgoing
from briefd.reports.charts.figure import with_charts_as_tables
from briefd.reports.formats import Format
from briefd.reports.layout import without_index_link
from briefd.reports.markdown import to_html

# While a page is laid out as text, these characters stand for its tags. A link's start tells which it is.
_HEADING, _BOLD, _BOLD_END, _LINK_END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_FIRST_LINK, _MOST_LINKS = 0x100000, 60_000
_MARK = re.compile("([\ufdd0-\ufdd3\U00100000-\U0010ffff])")
_TABLE_RULE = re.compile(r"\|(?: ?-{3,} ?\|)+")
# Without a scheme, only by an ending that is not also a file's, as in Node.js and README.md.
_NAMED_HOST = re.compile(
    r"(?:://|\bwww\.)([\w.-]+)"
    r"|(?<![\w.-])((?:[a-z0-9-]{1,63}\.){1,8}(?:com|org|net|gov|edu|info|io|co|app|dev|ai|me|cn|uk|de|fr|jp|ru))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Span:
    text: str
    link: str | None = None
    is_bold: bool = False


@dataclass(frozen=True)
class Line:
    spans: tuple[Span, ...]
    is_heading: bool = False
    opens_a_paragraph: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def outline(message: Outgoing) -> tuple[str, list[Line]]:
    """Its title, and all else."""
    report = message.report
    if not report or (form := Format.of(report.name)) not in (Format.HTML, Format.MARKDOWN):
        title, text = as_text(message)
        return title, lines_of(text)
    if form is Format.HTML:
        page = with_charts_as_tables(without_index_link(report.content))
    else:  # Its code has `&lt;` for the sake of viewers that obey raw HTML.
        page = to_html(report.content).replace("&amp;lt;", "&lt;")
    lines = _lines_of_page(page, has_a_note=bool(message.body))
    own = [line for line in lines if not (line.is_heading and line.text == message.title)]
    return message.title, [*lines_of(message.body), *own] or lines_of(message.title)


def lines_of(text: str) -> list[Line]:
    return list(_lines(_MARK.sub("\ufffd", text), []))


def spelled_out(line: Line) -> Line:
    """With no emphasis, and each link's address after its words."""
    spans = (piece for span in line.spans for piece in _with_address(replace(span, is_bold=False)))
    return replace(line, spans=merged(spans))


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Neighbours that look alike as one, so that what they spell together is seen and escaped."""
    runs = groupby(spans, lambda span: (span.link, span.is_bold))
    return tuple(Span("".join(span.text for span in run), link, is_bold) for (link, is_bold), run in runs)


def _lines_of_page(page: str, *, has_a_note: bool) -> list[Line]:
    tree, links = parse_html(_MARK.sub("\ufffd", page)), list[str]()
    if has_a_note:  # which says the same
        for gaps in tree.css(".page > .gaps:has(ul)"):
            gaps.decompose()
    for element in tree.css("h1, h2, h3, h4, h5, h6"):
        if element.child:
            element.child.insert_before(_HEADING)
    for element in tree.css("b, strong"):
        element.insert_before(_BOLD)
        element.insert_after(_BOLD_END)
    for anchor in tree.css("a[href]"):
        link = (anchor.attrs.get("href") or "").strip()
        if is_web_link(link) and len(links) < _MOST_LINKS:
            anchor.insert_before(chr(_FIRST_LINK + len(links)))
            anchor.insert_after(_LINK_END)
            del anchor.attrs["href"]
            links.append(link)
    lines = _lines(plain_text(tree.html or ""), links)
    return [line for line in lines if not _TABLE_RULE.fullmatch(line.text)]


def _lines(text: str, links: list[str]) -> Iterator[Line]:
    look, is_heading, after_a_blank = Span(""), False, True
    for written in text.split("\n"):
        spans: list[Span] = []
        for piece in _MARK.split(written):
            if piece == _HEADING:
                is_heading = True
            elif _MARK.fullmatch(piece):
                look = _changed(look, piece, links)
            elif piece:
                spans.append(Span(piece, look.link, look.is_bold and not (look.link or is_heading)))
        line = Line(
            tuple(piece for span in merged(spans) for piece in _spans(span)), is_heading, after_a_blank
        )
        if not line.text.strip():
            after_a_blank = True
        else:
            yield line
            is_heading = after_a_blank = False


def _changed(look: Span, mark: str, links: list[str]) -> Span:
    if mark in (_BOLD, _BOLD_END):
        return replace(look, is_bold=mark == _BOLD)
    number = ord(mark) - _FIRST_LINK
    return replace(look, link=links[number] if 0 <= number < len(links) else None)


def _spans(span: Span) -> list[Span]:
    if span.link and not span.text.strip():
        return [Span(span.text)]
    if span.link:
        return _with_address(span) if _is_disguised(span.text, span.link) else [span]
    # An address in running text is a link too, so that it is neither escaped nor cut.
    addresses = sorted(find_links(span.text), key=len, reverse=True)
    if not addresses:
        return [span]
    pieces = filter(None, re.split(f"({'|'.join(map(re.escape, addresses))})", span.text))
    return [Span(piece, piece) if piece in addresses else replace(span, text=piece) for piece in pieces]


def _with_address(span: Span) -> list[Span]:
    if not span.link or span.text == span.link:
        return [span]
    return [*_spans(Span(f"{span.text} (")), Span(span.link, span.link), Span(")")]


def _is_disguised(words: str, link: str) -> bool:
    """Whether its words name another site than the one that it leads to."""
    host = f".{urlsplit(link).hostname}"
    named = ((in_address or alone).lower() for in_address, alone in _NAMED_HOST.findall(words.strip()))
    return any(not host.endswith(f".{name.removeprefix('www.').rstrip('.')}") for name in named)
