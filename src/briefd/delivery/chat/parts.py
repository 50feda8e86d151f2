"""Dividing a message into parts that fit: between stories where it can be, and never inside a link."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from briefd.delivery.chat.outline import Line, Span

Fits = Callable[[Sequence[Line]], bool]

_WORD = re.compile(r"\s*[^\s。！？；，]{1,20}[。！？；，]?|\s*[。！？；，]|\s+")
# No service takes more of a line's words at once.
_MOST_PIECES = 20_000


def divide(lines: list[Line], fits: Fits, most: int, shortened: Line) -> list[list[Line]]:
    """At most `most` parts. Where that is not all, the last ends with `shortened`."""
    parts = list(islice(_parts(lines, fits), most + 1))
    if len(parts) <= most:
        return parts
    last = next(_parts(parts[most - 1], lambda some: fits([*some, shortened])))
    return [*parts[: most - 1], [*last, shortened]]


def _parts(lines: list[Line], fits: Fits) -> Iterator[list[Line]]:
    part: list[Line] = []
    for story in _stories(lines):
        pieces = [story] if fits(story) else ([piece] for line in story for piece in _broken(line, fits))
        for piece in pieces:
            if part and not fits(part + piece):
                yield part
                part = []
            part += piece
    yield part


def _stories(lines: list[Line]) -> Iterator[list[Line]]:
    """Each is what stands under a heading, with the section's title if one comes just before it."""
    story: list[Line] = []
    for line in lines:
        if line.is_heading and story and not story[-1].is_heading:
            yield story
            story = []
        story.append(line)
    yield story


def _broken(line: Line, fits: Fits) -> Iterator[Line]:
    """A line that is too long for a part of its own is broken between words."""
    if fits([line]):
        yield line
        return
    words = [word for span in line.spans for word in _words(span, fits)]
    start = 0
    while start < len(words):
        window = words[start : start + _MOST_PIECES]
        count = max(_how_many_fit(line, window, fits), 1)
        yield _joined(line, window[:count])
        start += count


def _how_many_fit(line: Line, words: list[Span], fits: Fits) -> int:
    counts = range(1, len(words) + 1)
    return bisect_left(counts, True, key=lambda count: not fits([_joined(line, words[:count])]))


def _words(span: Span, fits: Fits) -> list[Span]:
    if span.link and fits([Line((span,), is_heading=True)]):
        return [span]
    # A link that no part can hold is of use only as text.
    text = f"{span.text} ({span.link})" if span.link and span.link != span.text else span.text
    return [Span(word, None, span.is_bold) for word in _WORD.findall(text)]


def _joined(line: Line, words: list[Span]) -> Line:
    spans: list[Span] = []
    for (link, is_bold), alike in groupby(words, lambda word: (word.link, word.is_bold)):
        run = list(alike)
        spans += run if link else [Span("".join(word.text for word in run), None, is_bold)]
    return replace(line, spans=tuple(spans))
