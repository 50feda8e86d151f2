"""Marks in a page's text for its headings and boxes, so that a change can be told with what it belongs to."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from briefd.core import html_layout as layout
from briefd.core.html_text import ancestors

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# Unicode keeps these for a program's own use. A heading's reach ends with the box that holds it.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
# Starts a heading from outside the selected part, which is there to be named and does not count itself.
OUTSIDE = "\ufdd2"
# For h1 to h6, for a label such as `dt`, and for the first line of a box that has neither.
LEVELS = "\ufdd3\ufdd4\ufdd5\ufdd6\ufdd7\ufdd8\ufdd9\ufdda"
_LABEL, _FIRST_LINE = 6, 7
_MARKS = re.compile(f"^{OUTSIDE}.*\n| ?{CLOSE}|[{OPEN}{LEVELS}]", re.MULTILINE)

_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HEADINGS = (
    "h1, h2, h3, h4, h5, h6, [role=heading], dt, summary, caption, legend, "
    ":is(div, p):is([class$=name i], [class$=title i], [class*='name ' i], [class*='title ' i])"
    ":not([class*=subtitle i])"
)
_ALWAYS_BOXES = {"section", "article", "details", "dl", "table", "fieldset", "aside", "footer"}
_MAYBE_BOXES = {"div", "li", "ul"}
# Price cards set the price as a heading, but it names nothing.
_A_PRICE = re.compile(r"[A-Z]{0,3} ?[$€£¥₹] ?\d|[\d.,]{1,12} ?(?:[$€£元円]|[A-Z]{3}\b)")
_LONGEST_LABEL = 80
_UNLABELLED_ICONS = ":is(td, li) :is(i, span, svg)[class]:not([aria-label], [title])"
_TICKS = {
    "✗": re.compile(r"(?<![a-z])(?:times|xmark|cross|close|minus)(?![a-z])|(?:bi|lucide|icon)-x(?![a-z])"),
    "✓": re.compile(r"(?<![a-z])(?:check|checkmark|tick)(?![a-z])"),
}


def without_marks(text: str) -> str:
    return _MARKS.sub("", text)


class Outline:
    def __init__(self, tree: "LexborHTMLParser") -> None:
        self._tree = tree
        _spell_out_ticks(tree)
        headings = [node for node in tree.css(_HEADINGS) if _names_something(node)]
        self._levels = {node.mem_id: _level(node) for node in headings}
        # For each element that holds a heading.
        self._first_heading: dict[int, LexborNode] = {}
        self._peers: Counter[tuple[int, int]] = Counter()
        for heading in headings:
            holder = heading
            while holder.parent and holder.mem_id not in self._first_heading:
                self._first_heading[holder.mem_id] = heading
                self._peers[holder.parent.mem_id, _level(heading)] += 1
                holder = holder.parent

    def annotate(self, node: "LexborNode", text: str) -> str:
        if node.mem_id in self._levels:
            return _marked(text, LEVELS[self._levels[node.mem_id]], "")
        if node.tag in _ALWAYS_BOXES or (node.tag in _MAYBE_BOXES and self._has_a_headed_peer(node)):
            return _marked(text, OPEN, f" {CLOSE}")
        if node.tag in _MAYBE_BOXES and node.mem_id not in self._first_heading and _is_a_card(node, text):
            return _marked(text, OPEN + LEVELS[_FIRST_LINE], f" {CLOSE}")
        return text

    def places_of(self, parts: list["LexborNode"]) -> list[str]:
        """For each part, the heading that it stands under, and in a table its row and column. It may be empty."""
        headings = self._headings_over(parts)
        names = ([_words(headings.get(part.mem_id)), *_place_in_a_table(part)] for part in parts)
        return [" > ".join(filter(None, each)) for each in names]

    def _headings_over(self, parts: list["LexborNode"]) -> dict[int, "LexborNode | None"]:
        wanted, passed = {part.mem_id for part in parts}, set()
        over: dict[int, LexborNode | None] = {}
        latest = None
        for node in self._tree.root.traverse() if self._tree.root else ():
            if node.mem_id in wanted and node.mem_id not in self._first_heading:
                nearest = self._nearest_heading(node)
                # A card may give its price before its name.
                over[node.mem_id] = latest if nearest is None or nearest.mem_id in passed else nearest
            if node.mem_id in self._levels:
                latest = node
                passed.add(node.mem_id)
        return over

    def _nearest_heading(self, node: "LexborNode") -> "LexborNode | None":
        while node.parent and node.tag != "body":
            if node.mem_id in self._first_heading:
                return self._first_heading[node.mem_id]
            node = node.parent
        return None

    def _has_a_headed_peer(self, node: "LexborNode") -> bool:
        heading = self._first_heading.get(node.mem_id)
        return bool(heading and node.parent and self._peers[node.parent.mem_id, _level(heading)] > 1)


def _spell_out_ticks(tree: "LexborHTMLParser") -> None:
    """Whether a plan has a feature is often said by an icon's class alone."""
    for icon in tree.css(_UNLABELLED_ICONS):
        sign = next(
            (sign for sign, names in _TICKS.items() if names.search(icon.attrs.get("class") or "")), None
        )
        if sign and not icon.text(strip=True):
            icon.insert_before(f"{sign} ")


def _place_in_a_table(part: "LexborNode") -> list[str]:
    """The header for a row. For a cell, or a part of one, the row's first cell and the column's name."""
    way = [part, *ancestors(part)]
    row, table = (next((node for node in way if node.tag == tag), None) for tag in ("tr", "table"))
    if row is None or table is None or part.tag == "table":
        return []
    first_row = _first_row(table)
    names = _column_names(first_row) if first_row and first_row.mem_id != row.mem_id else []
    if row is part:
        return [" | ".join(names).strip(" |")]
    cells = list(row.iter())
    column = next(at for at, cell in enumerate(cells) if cell.mem_id in {node.mem_id for node in way})
    return [_words(cells[0]) if column else "", names[column] if len(names) == len(cells) else ""]


def _first_row(table: "LexborNode") -> "LexborNode | None":
    """A selector would pass through all its rows."""
    return next((node for node in table.traverse() if node.tag == "tr"), None)


def _column_names(first_row: "LexborNode") -> list[str]:
    """There are none if it is a label and its value, like the rows below it."""
    cells = list(first_row.iter())
    return [] if [cell.tag for cell in cells] == ["th", "td"] else [*map(_words, cells)]


def _words(node: "LexborNode | None") -> str:
    return " ".join(node.text(separator=" ").split()) if node else ""


def _marked(text: str, before: str, after: str) -> str:
    words = layout.trimmed(text)
    return layout.replace_inside(text, before + words + after) if words else text


def _level(heading: "LexborNode") -> int:
    return _HEADING_TAGS.index(heading.tag) if heading.tag in _HEADING_TAGS else _LABEL


def _names_something(heading: "LexborNode") -> bool:
    words = heading.text(strip=True)
    is_short = heading.tag not in ("div", "p") or len(words) <= _LONGEST_LABEL
    return bool(words) and is_short and not _A_PRICE.match(words)


def _is_a_card(node: "LexborNode", text: str) -> bool:
    """It has several lines, of which the first is short, and a neighbour of its own kind."""
    start = layout.flattened(layout.trimmed(text)[: 2 * _LONGEST_LABEL], "\n")
    if not 0 < start.find("\n") <= _LONGEST_LABEL:
        return False
    return node.tag == "li" or not _classes(node).isdisjoint(_classes_beside(node))


def _classes_beside(node: "LexborNode") -> set[str]:
    classes = set()
    for direction in ("prev", "next"):
        neighbour = getattr(node, direction)
        while neighbour and not neighbour.is_element_node:
            neighbour = getattr(neighbour, direction)
        if neighbour and neighbour.tag == node.tag:
            classes |= _classes(neighbour)
    return classes


def _classes(node: "LexborNode") -> set[str]:
    return set((node.attrs.get("class") or "").split())
