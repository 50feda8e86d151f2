"""Cutting text into sentences, and a sentence down to what can be shown."""

import re
from collections.abc import Iterator

SHOWN = 240
LONGEST = 800
# A line that goes on in lower case was only wrapped.
_END = re.compile(
    r"[.!?\n。！？](?:(?<=\n)(?![a-z]+[ ,.])|(?<=[。！？])[”’」]?"
    r"|(?<!\n)(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)[\"”’)]? +(?=[\"“]?[A-Z]))"
)
_PAUSES = ("; ", ", ", "，", "\t", " ")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """They cover the text. One without an end is cut at a pause."""
    start = 0
    for end in [*(mark.end() for mark in _END.finditer(text)), len(text)]:
        while end - start > LONGEST:
            cut = _last_pause(text, start + LONGEST // 2, start + LONGEST)
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end


def _last_pause(text: str, start: int, end: int) -> int:
    places = (text.rfind(pause, start, end) for pause in _PAUSES)
    return next((place + 1 for place in places if place >= 0), end)


def excerpt(text: str, start: int = 0, end: int = 0) -> str:
    """The part of `text` around a span, on one line."""
    room = SHOWN - 2
    first = max(min(start - max(room - (end - start), 0) // 2, len(text) - room), 0)
    last = first + room
    if first:
        first = text.find(" ", first, min(first + 20, start)) + 1 or first
    if last < len(text):
        last = max(text.rfind(" ", max(last - 20, end), last), 0) or last
    shown = " ".join(text[first:last].split())
    return f"{'…' if first else ''}{shown}{'…' if text[last : last + SHOWN].strip() else ''}"
