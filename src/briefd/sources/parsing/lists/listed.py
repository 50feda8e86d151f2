"""Which elements make up each entry of a list."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from briefd.core.html_text import ancestors, node_words
from briefd.core.links import absolute, without_tracking

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ANY_HEADING = ", ".join(HEADINGS)
_LEVELS_AROUND = 4
_NEVER_ONE_ENTRY = {"ul", "ol", "tbody", "section", "main", "body"}
# Three words, or a few characters of a script without spaces.
_READS_AS_A_HEADLINE = re.compile(r"\w\W+\w+\W+\w|[\u3040-\u9fff]{6}")


@dataclass(frozen=True)
class Link:
    node: "LexborNode"
    url: str
    words: str


@dataclass
class Listed:
    # The match, and after a heading or a `dt` what belongs to that.
    nodes: list["LexborNode"]
    base: str
    # The element around the match that holds no other, such as the `li` around a link. Its date may stand there.
    holder: "LexborNode | None" = None

    def css(self, selector: str) -> list["LexborNode"]:
        return [found for node in self.nodes for found in node.css(selector)]

    @cached_property
    def links(self) -> list[Link]:
        """Those that lead away from the page, with one that stands around the entry."""
        around = [node for node in islice(ancestors(self.nodes[0]), _LEVELS_AROUND) if node.tag == "a"]
        links = []
        for node in [*around, *self.css("a[href]")]:
            href = (node.attrs.get("href") or "").strip()
            if not href.startswith("#") and (url := absolute(href, self.base)):
                links.append(Link(node, without_tracking(url), node_words(node)))
        return links

    @cached_property
    def texts(self) -> list["LexborNode"]:
        """The text nodes that a reader sees."""
        inside = (each for node in self.nodes for each in node.traverse(include_text=True))
        written = (each for each in inside if (each.text_content or "").strip())
        return [
            each for each in written if each.parent and each.parent.tag not in ("script", "style", "title")
        ]

    @property
    def anchor(self) -> str | None:
        """The id by which a link can lead to it."""
        named = [self.nodes[0], *self.css(f":is({_ANY_HEADING}), :is({_ANY_HEADING}) [id], a[name]")[:2]]
        return next(filter(None, (node.id or node.attrs.get("name") for node in named)), None)


def listed_entries(matches: list["LexborNode"], base: str) -> list[Listed]:
    """A match within another is a part of that one, as a tag is, unless it looks like an entry itself."""
    matches = _without_second_links(matches)
    by_id = {node.mem_id: node for node in matches}
    outer = {
        node.mem_id: next((each.mem_id for each in ancestors(node) if each.mem_id in by_id), None)
        for node in matches
    }
    holders = set(outer.values())
    named = {key for key in holders if key and _has_a_name_of_its_own(by_id[key], by_id)}
    parts = {node.mem_id for node in matches if outer[node.mem_id] in named and not _has_a_headline(node)}
    for node in matches:
        if outer[node.mem_id] in parts:
            parts.add(node.mem_id)
    entries = [node for node in matches if node.mem_id not in parts and not _is_a_header_row(node)]
    entries = [node for node in entries if node.mem_id in named or node.mem_id not in holders]
    held = Counter(each.mem_id for node in entries for each in islice(ancestors(node), _LEVELS_AROUND))
    listed = [Listed([node, *_continuation(node, by_id)], base, _holder(node, held)) for node in entries]
    for node in entries:
        if outer[node.mem_id]:
            node.decompose(recursive=False)  # So that the one around it does not repeat it.
    return listed


def _without_second_links(matches: list["LexborNode"]) -> list["LexborNode"]:
    """A card links its picture as well as its title."""
    links = [node for node in matches if node.tag == "a"]
    worded = {node.attrs.get("href") for node in links if node.text(strip=True)}
    second = {node.mem_id for node in links if node.attrs.get("href") in worded and not node.text(strip=True)}
    return [node for node in matches if node.mem_id not in second]


def _holder(match: "LexborNode", held: Counter[int]) -> "LexborNode | None":
    if match.tag not in (*HEADINGS, "a", "span"):
        return None
    around = islice(ancestors(match), _LEVELS_AROUND)
    alone = list(takewhile(lambda node: held[node.mem_id] == 1 and node.tag not in _NEVER_ONE_ENTRY, around))
    return alone[-1] if alone else None


def _has_a_name_of_its_own(holder: "LexborNode", matches: dict[int, "LexborNode"]) -> bool:
    """Or else it only groups entries, as by their year."""
    for name in holder.css(f"a[href], {_ANY_HEADING}"):
        nearest = next(each for each in (name, *ancestors(name)) if each.mem_id in matches)
        if nearest.mem_id == holder.mem_id:
            return True
    return False


def _has_a_headline(node: "LexborNode") -> bool:
    has_a_telling_link = any(_READS_AS_A_HEADLINE.search(link.text()[:300]) for link in node.css("a[href]"))
    return has_a_telling_link or bool(node.css_first(_ANY_HEADING))


def _is_a_header_row(node: "LexborNode") -> bool:
    is_in_the_head = node.parent is not None and node.parent.tag == "thead"
    return node.tag == "tr" and (is_in_the_head or not node.css_first("td"))


def _continuation(match: "LexborNode", matches: dict[int, "LexborNode"]) -> list["LexborNode"]:
    """A changelog has no element around each release: what follows a heading belongs to it."""
    if match.tag not in (*HEADINGS, "dt"):
        return []
    ends = HEADINGS[: HEADINGS.index(match.tag) + 1] if match.tag in HEADINGS else ("dt",)
    following, node = [], match.next
    while node and node.tag not in ends and not any(each.mem_id in matches for each in node.traverse()):
        if node.is_element_node:
            following.append(node)
        node = node.next
    return following
