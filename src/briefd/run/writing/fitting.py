"""Making input fit a window: prose is shortened or split, and figures never are."""

from dataclasses import replace
from math import ceil

from briefd.core.items import Item

_MARK = " […]"


def shortened(items: list[Item], excess: int) -> list[Item]:
    """Take `excess` characters from the longest prose items, down to one common length.

    If even that cannot make room, the items are left whole for the provider to judge.
    """
    lengths = sorted(len(item.text) for item in items if not item.exact)
    allowed = sum(lengths) - excess
    if excess <= 0 or allowed < len(lengths) * len(_MARK) or not lengths:
        return items
    while lengths[0] * len(lengths) <= allowed:
        allowed -= lengths.pop(0)
    most = allowed // len(lengths)
    return [
        item
        if item.exact or len(item.text) <= most
        else replace(item, text=item.text[: most - len(_MARK)] + _MARK)
        for item in items
    ]


def split(text: str, most: int) -> list[str]:
    """Parts of about equal length and at most `most` characters, broken at a line or a word where one is near."""
    parts = []
    while len(text) > most:
        aim = min(most, ceil(len(text) / ceil(len(text) / most)) * 11 // 10)
        breaks = (text.rfind(mark, aim * 9 // 10, aim) + 1 for mark in ("\n", "。", " "))
        end = next(filter(None, breaks), aim)
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]
