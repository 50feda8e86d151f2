"""`items`: a list on a page, read as a feed."""

from collections import Counter
from typing import TYPE_CHECKING

from briefd.core.html_text import element_text, node_text, parse_html
from briefd.core.links import absolute
from briefd.sources.parsing.feed import Content, Entry, Feed, Steady
from briefd.sources.parsing.found import Label
from briefd.sources.parsing.ignoring import Ignoring, without_links
from briefd.sources.parsing.lists.dating import date_of
from briefd.sources.parsing.lists.headlines import Headline, around_a_button, headline_of
from briefd.sources.parsing.lists.listed import Listed, listed_entries
from briefd.sources.parsing.lists.steadying import steady_text, steady_title
from briefd.sources.parsing.page import base_of, title_of
from briefd.sources.parsing.selecting import mismatch, selected

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# A shorter text, such as "Download", does not show that an entry under a new title is the same one.
_SHORTEST_OWN_TEXT = 60


def read_list(html: str, url: str, selector: str, label: Label) -> Feed:
    tree = parse_html(html)
    title, base = title_of(tree), base_of(tree, url)
    matches = _matches(tree, selector, label.select, html)
    listed = [*map(around_a_button, listed_entries(matches, base))]
    sharers = Counter(url for each in listed for url in {link.url for link in each.links})
    entries = [_entry(each, headline_of(each, sharers), base, label) for each in listed]
    if not (entries := [entry for entry in entries if entry.title.value]):
        problem = f'items = "{selector}" matches no entry with text; perhaps a script fills it in'
        raise mismatch(problem, selector, html)
    return Feed(Content(title), label.url, entries, [])


def _matches(tree: "LexborHTMLParser", selector: str, within: str | None, html: str) -> list["LexborNode"]:
    parts = selected(tree, within, html) if within else [tree]
    matches = {node.mem_id: node for part in parts for node in part.css(selector)}
    if not matches:
        where = f' within select = "{within}"' if within else ""
        raise mismatch(f'items = "{selector}" matches nothing{where}', selector, html)
    return list(matches.values())


def _entry(listed: Listed, headline: Headline, base: str, label: Label) -> Entry:
    title, date = headline.title, date_of(listed, headline.title)
    lines = "\n".join(_text(node, base) for node in listed.nodes).split("\n")
    text = "\n".join(line for line in lines if without_links(line).strip("- ") != title).strip()
    counted = Ignoring(label.ignore).rest_of(text)
    own = steady_text(counted, title, date.words, listed, has_a_link=bool(headline.link))
    steady_name = steady_title(title, date.words)
    steady = Steady(
        headline.link or "", steady_name, own if len(own) >= _SHORTEST_OWN_TEXT else f"{steady_name}\n{own}"
    )
    place = label.url and absolute(f"#{listed.anchor}" if listed.anchor else label.url, label.url)
    return Entry("", headline.link or place, Content(title), [Content(text)], date.value, "", [], steady)


def _text(node: "LexborNode", base: str) -> str:
    """Within a link the lines stay apart, and a list's own numbers would change with each new entry."""
    return (node_text if node.tag in ("a", "li") else element_text)(node, base)[0]
