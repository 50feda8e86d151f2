"""Making input fit a window: prose is shortened or split, and figures never are."""

from dataclasses import replace
from math import ceil

from briefd.core.items import Item

SHORTENED = " [shortened] […]"


def shortened(items: list[Item], excess: int) -> list[Item]:
    """Take `excess` characters from the longest prose items, down to one common length.

    If even that cannot make room, the items are left whole for the provider to judge.
    """
    lengths = sorted((len(item.text) for item in items if not item.exact), reverse=True)
    allowed = sum(lengths) - excess
    least = sum(min(length, len(SHORTENED)) for length in lengths)
    if excess <= 0 or allowed < least or not lengths:
        return items
    while lengths[-1] * len(lengths) <= allowed:
        allowed -= lengths.pop()
    most = allowed // len(lengths)
    return [
        item
        if item.exact or len(item.text) <= most
        else replace(item, text=item.text[: most - len(SHORTENED)] + SHORTENED)
        for item in items
    ]


def split(text: str, most: int) -> list[str]:
    """Parts of about equal length and at most `most` characters, broken at a line or a word where one is near."""
    parts, start = [], 0
    while (left := len(text) - start) > most:
        aim = min(most, ceil(left / ceil(left / most)) * 11 // 10)
        longest = text[start : start + aim]
        breaks = (longest.rfind(mark, aim * 9 // 10) + 1 for mark in ("\n", "。", " "))
        parts.append(longest[: next(filter(None, breaks), aim)])
        start += len(parts[-1])
    return [*parts, text[start:]]
