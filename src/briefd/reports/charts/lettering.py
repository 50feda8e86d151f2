"""Fitting words into a drawing. The reader's font is unknown, so widths are those of a wide one."""

from unicodedata import combining, east_asian_width

SIZE = 13
LINE = 16


def width_of(text: str) -> float:
    return SIZE * sum(map(_ems, text))


def shortened(text: str, room: float) -> str:
    """In the middle, since long names often differ only at their ends."""
    if width_of(text) <= room:
        return text
    room -= width_of("…")
    head = _start_of(text, room * 0.65)
    tail = _start_of(text[::-1], room - width_of(head))[::-1]
    return f"{head.rstrip()}…{tail.lstrip()}"


def wrapped(text: str, room: float) -> list[str]:
    """In one line or two."""
    first = _start_of(text, room)
    if first == text:
        return [text]
    last_space = text.rfind(" ", len(first) // 2, len(first) + 1)
    end = last_space if last_space > 0 else len(first)
    return [text[:end], shortened(text[end:].lstrip(), room)]


def is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF"


def _start_of(text: str, room: float) -> str:
    for position, character in enumerate(text):
        room -= SIZE * _ems(character)
        if room < -0.01:
            return text[:position]
    return text


def _ems(character: str) -> float:
    if combining(character):
        return 0
    if is_wide(character) or character in "mwMW%@…—":
        return 1
    if character in " .,:;'|!()-/fijlrtI":
        return 0.35
    if character in "−≈+<>=&#":
        return 0.84
    return 0.74 if character.isupper() else 0.64
