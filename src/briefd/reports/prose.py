"""What a report says, as a reader sees it: one paragraph, heading or table row a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING

from briefd.facts.tables import cells_of
from briefd.reports.answers.remarks import ATTRIBUTION
from briefd.reports.formats import Format
from briefd.reports.markdown import to_html

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_BLOCKS = (
    "p,div,li,dt,dd,tr,br,h1,h2,h3,h4,h5,h6,pre,blockquote,caption,figcaption,summary,section,article,header,"
    "footer,aside,nav,main,ul,ol,table,text,title,description,item,entry,content"
)
_CELLS = "td,th"
_XML_FIELDS = "body :not(a,b,i,u,em,strong,span,tspan,mark,q,sub,sup)"
_NO_WORDS = "style,script,template,guid,id,code[class*=language-]"
_BREAK = "\x1e"
_PROGRAM = re.compile(
    r"^ {0,3}(`{3,}+|~{3,}+) *+(?!(?:text|txt|plain|plaintext|markdown|md|csv)\s)\w[^\n]*+\n.*?(?:^ {0,3}\1|\Z)",
    re.MULTILINE | re.DOTALL,
)
_LAYOUT_TAG = re.compile(r"<(?:table|t[rdh]|col|div|span|p|img|font|h[1-6r])\s[^<>]*+>", re.IGNORECASE)
_SIGNATURE = re.compile(r"^[—–].*", re.MULTILINE)
_QUOTATION_MARKS = str.maketrans("\"“”'‘’", " " * 6)
_AXIS_LABEL = re.compile(r"[-$€£¥]?(?:\d[.,]?\d?[0,]*|0\.\d5)\s?(?:[kKmMB%万亿]|bn)?")
_OPENING_NUMBER = re.compile(r"[#№]?0?(\d{1,3})[.)、]?(?: \| | |$)")
_NUMBERING_KEYS = {"id", "index", "n", "no", "number", "order", "position", "rank"}
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True)
class Link:
    text: str
    address: str


@dataclass(frozen=True)
class Prose:
    text: str
    links: list[Link] = field(default_factory=list)


def prose_of(text: str, name: str) -> Prose:
    """`name` tells the format of `text`, which has passed the other checks."""
    form, ending = Format.of(name), PurePath(name).suffix.lower()
    if form is Format.JSON:
        return Prose("\n".join(_json_lines(json.loads(text, parse_float=str, parse_int=str))))
    if ending in _DELIMITERS:
        rows = (cells_of(line, _DELIMITERS[ending]) for line in text.splitlines())
        return Prose(_without_numbering([" | ".join(row) for row in rows]))
    if form is Format.TEXT:
        return Prose(text)
    if form is Format.MARKDOWN:
        return _of_markup(to_html(_LAYOUT_TAG.sub(" ", _PROGRAM.sub("", text))))
    cells = _XML_FIELDS if form is Format.XML else _CELLS
    return _of_markup(text.replace("<![CDATA[", "").replace("]]>", ""), cells)


def _of_markup(markup: str, cells: str = _CELLS) -> Prose:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    ticks = [label for label in page.css("svg text") if _AXIS_LABEL.fullmatch(label.text().strip())]
    for node in (*page.css(_NO_WORDS), *ticks):
        node.decompose(recursive=False)
    links = [
        Link(" ".join(node.text().split()), node.attributes["href"] or "") for node in page.css("a[href]")
    ]
    for node in page.css("pre, code:not(pre *)"):
        code = node.text().translate(_QUOTATION_MARKS).replace("\n", _BREAK)
        node.insert_before(code)
        node.decompose(recursive=False)
    for node in filter(_is_attributed, page.css("blockquote")):
        said = " ".join(_SIGNATURE.sub("", node.text()).split())
        node.insert_before(f"{_BREAK}“{said}”{_BREAK}")
        node.decompose(recursive=False)
    # A span is set apart by its style from what it touches, as a figure is from its label.
    around = {_BLOCKS: (_BREAK, _BREAK), cells: ("", " | "), "q": "“”", "sup": "[]", "span": "  "}
    for selector, (before, after) in around.items():
        for node in page.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    blocks = (page.body.text() if page.body else "").split(_BREAK)
    return Prose(_without_numbering([" ".join(block.split()).strip("| ") for block in blocks]), links)


def _is_attributed(block: "LexborNode") -> bool:
    """A block quote is as often a callout, unless the line before it says who spoke."""
    lead = block.prev.prev if block.prev and not block.prev.text().strip() else block.prev
    before = lead.text().strip()[-200:] if lead else ""
    has_marks = re.search('["“「]', block.text())
    return before.endswith((":", "：")) and bool(ATTRIBUTION.search(before)) and not has_marks


def _without_numbering(lines: list[str]) -> str:
    """A page may number its stories in a cell or a badge. A run of 1, 2, 3 at the lines' start is taken for that."""
    lines = list(filter(None, lines))
    runs: list[list[tuple[int, int]]] = [[]]
    for position, line in enumerate(lines):
        if not (found := _OPENING_NUMBER.match(line)):
            continue
        if int(found[1]) == 1:
            runs.append([])
        if int(found[1]) == len(runs[-1]) + 1:
            runs[-1].append((position, found.end()))
    for position, end in (start for run in runs if len(run) > 1 for start in run):
        lines[position] = lines[position][end:]
    return "\n".join(lines)


def _json_lines(root: object) -> Iterator[str]:
    """The plain values of one object or list share a line."""
    waiting: list[object] = [[root]]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            pairs = [(key, part) for key, part in value.items() if key.lower() not in _NUMBERING_KEYS]
        else:
            pairs = [("", part) for part in value] if isinstance(value, list) else []
        yield " | ".join(_labelled(key, part) for key, part in pairs if isinstance(part, str))
        waiting += reversed([part for _, part in pairs if isinstance(part, dict | list)])


def _labelled(key: str, value: str) -> str:
    label = " ".join(re.findall(r"[^\W\d_]+", key))
    return f"{label}: {value}" if label else value
