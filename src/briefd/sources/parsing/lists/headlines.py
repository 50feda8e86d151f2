"""The title and the link of an entry on a page, among its pictures, tags, authors and buttons."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from briefd.core.html_text import ancestors, node_text, node_words
from briefd.core.text import one_line
from briefd.sources.parsing.ignoring import without_links
from briefd.sources.parsing.lists.dating import is_a_date
from briefd.sources.parsing.lists.listed import HEADINGS, Link, Listed
from briefd.sources.parsing.lists.steadying import steady_words

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_CALLED_A_TITLE = ":is([class*=title i], [class*=headline i], [itemprop=headline]):not([class*=subtitle i])"
_CALLED_A_SIDE = re.compile(
    r"(?<![a-z])(?:author|byline|tags?|category|categories|kicker|eyebrow|badge|share|avatar)(?![a-z])", re.I
)
_LEADS_ASIDE = re.compile(
    r"/(?:authors?|tags?|categor(?:y|ies)|topics?|users?|people)/[^/]+/?$|[?&](?:tag|cat|category|author)="
    r"|/(?:sharer?|intent|user|vote)\b[^/]*\?|#(?:comments|respond)$",
    re.IGNORECASE,
)
_A_BUTTON = re.compile(
    r"\W*(?:(?:read|learn|see|view|show|find out|continue)(?: (?:more|on|reading|details|the|full|story|article|post))*"
    r"|more|details?|download(?: pdf)?|pdf|link|here|open|apply(?: now)?|weiterlesen|mehr(?: erfahren| lesen)?"
    r"|lire la suite|en savoir plus|le[ei]r m[áa]i?s|saiba mais|leggi (?:tutto|di più)|lees meer|подробнее|читать далее"
    r"|阅读(?:全文|更多)|查看(?:详情|更多)|详情|更多|下载|続きを読む|詳細|더 ?보기)\W*(?:[\d.,]+ ?[km]b\W*)?",
    re.IGNORECASE,
)
# Such as T-17 or 2026/041, which a table links beside the title.
_A_REFERENCE = re.compile(r"(?=.*\d).{1,11}")
_PICTURE = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)")
_LONGEST_TITLE = 200
_SHORTEST_TELLING_LINK = 12


@dataclass(frozen=True)
class Headline:
    title: str
    # None if the entry has no page of its own.
    link: str | None


def around_a_button(entry: Listed) -> Listed:
    """A match that only says "Read more" stands for the card that holds it."""
    match = entry.nodes[0]
    is_a_button = match.tag == "a" and _A_BUTTON.fullmatch(node_words(match))
    return Listed([entry.holder], entry.base) if is_a_button and entry.holder else entry


def headline_of(entry: Listed, sharers: Counter[str]) -> Headline:
    """`sharers` says how many entries have each link."""
    links = [link for link in entry.links if not _is_aside(link, entry)] or entry.links[:1]
    links.sort(key=lambda link: (sharers[link.url] > 1, -len(link.words)))
    if heading := _heading(entry):
        title = node_words(heading).strip(" #¶§🔗\u200b")
        return Headline(title, _link_for(heading, title, links))
    worded = [link for link in links if _says_something(link.words) and not _is_in_prose(link)]
    if worded and not (entry.nodes[0].tag == "tr" and _A_REFERENCE.fullmatch(worded[0].words)):
        return Headline(_words_of(worded[0]), worded[0].url)
    title = _bold_words(entry) or _first_words(entry.nodes) or _description(entry)
    return Headline(title, links[0].url if links else None)


def _heading(entry: Listed) -> "LexborNode | None":
    """The highest that is no date and no category."""
    headings = sorted(entry.css(", ".join(HEADINGS)), key=lambda node: node.tag or "")
    called = [node for node in entry.css(_CALLED_A_TITLE) if not node.css(_CALLED_A_TITLE)[1:]]
    fitting = [node for node in headings + called if not _is_called_a_side(node) and node_words(node)]
    undated = [node for node in fitting if not is_a_date(node_words(node))]
    # A changelog's heading may be only its date. Its lower headings say "Fixed" or "Added".
    return next(iter(undated if entry.links else fitting), None)


def _link_for(heading: "LexborNode", title: str, links: list[Link]) -> str | None:
    near = {node.mem_id for node in (*heading.css("a"), *ancestors(heading))}
    own = [link for link in links if link.node.mem_id in near or link.words == title]
    buttons = [link for link in links if _A_BUTTON.fullmatch(link.words) and not _is_in_a_list(link, heading)]
    apart = [link for link in links if not _words_beside(link) and not _is_in_a_list(link, heading)]
    return next((link.url for link in (*own, *buttons, *apart)), None)


def _is_in_a_list(link: Link, heading: "LexborNode") -> bool:
    """As the links of a changelog's points are."""
    point = next((node for node in ancestors(link.node) if node.tag == "li"), None)
    return point is not None and point.mem_id not in {node.mem_id for node in ancestors(heading)}


def _is_aside(link: Link, entry: Listed) -> bool:
    """Blogs put the names of an entry's tags among its own classes, so those say nothing."""
    wrappers = [
        node for node in (link.node, link.node.parent) if node and node.mem_id != entry.nodes[0].mem_id
    ]
    is_called_so = any(_is_called_a_side(node) for node in wrappers if node.tag not in HEADINGS)
    return is_called_so or bool(_LEADS_ASIDE.search(link.url))


def _is_called_a_side(node: "LexborNode") -> bool:
    return bool(_CALLED_A_SIDE.search(f"{node.attrs.get('class') or ''} {node.attrs.get('rel') or ''}"))


def _is_in_prose(link: Link) -> bool:
    return len(link.words) < _SHORTEST_TELLING_LINK and _words_beside(link) > 3 * len(link.words)


def _words_beside(link: Link) -> int:
    """How many letters stand in the same sentence."""
    beside = (node.text_content or "" for node in (link.node.prev, link.node.next) if node)
    return sum(
        character.isalpha() for text in beside if not is_a_date(text) for character in steady_words(text)
    )


def _says_something(words: str) -> bool:
    return bool(steady_words(words)) and not (_A_BUTTON.fullmatch(words) or is_a_date(words))


def _words_of(link: Link) -> str:
    """Some lists cut each title short, and give the whole of it as a tooltip."""
    words, tooltip = _first_words([link.node]) or link.words, link.node.attrs.get("title") or ""
    is_cut = words.endswith(("…", "...")) and tooltip.startswith(words.rstrip(". …"))
    return one_line(tooltip, _LONGEST_TITLE) if is_cut else words


def _bold_words(entry: Listed) -> str:
    """If they open a line. Within a sentence they only stress something."""
    opening = (
        node for node in entry.css("strong, b") if not (node.prev and (node.prev.text_content or "").strip())
    )
    telling = (words for words in map(node_words, opening) if len(words) >= _SHORTEST_TELLING_LINK)
    return one_line(next(filter(_says_something, telling), ""), _LONGEST_TITLE)


def _first_words(nodes: list["LexborNode"]) -> str:
    """The first line that is more than a label. In a table's row, the longest cell."""
    text = "\n".join(node_text(node, "")[0] for node in nodes)
    text = without_links(_PICTURE.sub("", text))
    is_a_row = nodes[0].tag == "tr"
    pieces = [piece.strip("- ") for piece in text.split("|" if is_a_row else "\n")]
    pieces = [piece for piece in pieces if _says_something(piece)] or [piece for piece in pieces if piece]
    telling = [] if is_a_row else [piece for piece in pieces if len(piece) >= _SHORTEST_TELLING_LINK]
    return one_line(telling[0] if telling else max(pieces, key=len, default=""), _LONGEST_TITLE)


def _description(entry: Listed) -> str:
    """Of an entry that is only a picture."""
    names = ("alt", "title", "aria-label")
    labels = (node.attrs.get(name) for node in entry.css("a, img") for name in names)
    return one_line(next(filter(None, labels), ""), _LONGEST_TITLE)
