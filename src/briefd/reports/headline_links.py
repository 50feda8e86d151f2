"""A link whose text is one item's headline must lead to that item."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from html import unescape

from briefd.core.facts import Fact, FactKind, Support
from briefd.core.items import Item
from briefd.core.links import canonical, without_tracking
from briefd.reports.layout import link_target
from briefd.reports.prose import Link

_CODE_OR_LINK = re.compile(
    r"^```.*?(?:^```|\Z)|`[^`\n]*+`"
    r"|(?<!!)\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*+\]){1,500}+)\]\(\s*+<?(?P<address>(?:[^\s()<>]|\([^\s()]*+\))++)",
    re.MULTILINE | re.DOTALL,
)


class Headlines:
    def __init__(self, items: Iterable[Item]) -> None:
        self._items = [item for item in items if item.url]

    def corrected(self, markdown: str) -> str:
        def correct(found: re.Match[str]) -> str:
            link = Link(unescape(found["text"] or ""), found["address"] or "")
            item = self._meant_by(link)
            before_the_address = found[0].removesuffix(link.address)
            return before_the_address + link_target(item.url) if item else found[0]

        return _CODE_OR_LINK.sub(correct, markdown) if "](" in markdown else markdown

    def wrong(self, links: Iterable[Link]) -> list[Fact]:
        meant = ((link, self._meant_by(link)) for link in dict.fromkeys(links))
        return [
            Fact(
                FactKind.LINK,
                link.text,
                f"It leads to {link.address}",
                Support.NOT_FOUND,
                item.title,
                item.source,
                item.url,
            )
            for link, item in meant
            if item
        ]

    def _meant_by(self, link: Link) -> Item | None:
        """The item that `link` names, if it leads elsewhere."""
        named, place = self._by_title.get(_words(link.text), []), _place(link.address)
        if not named or link.address.startswith("#") or place in {_place(item.url) for item in named}:
            return None
        # An item may give its subject's own address under the same words.
        is_given = place not in self._places and any(place in map(_place, item.links) for item in named)
        return None if is_given else named[0]

    @cached_property
    def _by_title(self) -> dict[str, list[Item]]:
        by_title = defaultdict(list)
        sources = {_words(item.source) for item in self._items}
        for item in self._items:
            # A link under an outlet's name may lead to any of its stories.
            if (words := _words(item.title)) and words not in sources:
                by_title[words].append(item)
        return by_title

    @cached_property
    def _places(self) -> set[str]:
        return {_place(item.url) for item in self._items}


def _words(text: str) -> str:
    return "".join(re.findall(r"[^\W_]+", text.casefold()))


def _place(address: str | None) -> str:
    return canonical(without_tracking(address or ""))
