"""`include` and `exclude`."""

import re
from collections.abc import Sequence
from functools import cache

from briefd.core.items import Item, LeftOut

_LINK = re.compile(r"https?://[!-~]+")
_SHORTEST_STEM = 4


def unwanted(item: Item, include: tuple[str, ...], exclude: tuple[str, ...]) -> LeftOut | None:
    words = _LINK.sub("", f"{item.title}\n{item.text}")
    if include and not _pattern(include).search(words):
        return LeftOut.NOT_INCLUDED
    return LeftOut.EXCLUDED if exclude and _pattern(exclude).search(words) else None


@cache
def _pattern(terms: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(_term_pattern, terms)), re.IGNORECASE)


def _term_pattern(term: str) -> str:
    """So "sponsor" finds "Sponsored", "AI" finds neither "said" nor "air", and Chinese needs no spaces."""
    start = "(?<![a-z0-9])" if re.match("[A-Za-z0-9]", term) else ""
    end = "s?(?![a-z])" if len(term) < _SHORTEST_STEM and re.search("[A-Za-z]$", term) else ""
    return start + r"\s+".join(map(re.escape, term.split())) + end
