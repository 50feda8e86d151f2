"""Dividing a message into parts that fit: between stories where it can be, and never inside a link."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile
from typing import TypeVar

from briefd.delivery.chat.outline import Line, Span, merged

T = TypeVar("T")
Fits = Callable[[Sequence[Line]], bool]

_WORD = re.compile(r"\s*[^\s。！？；，]{1,20}[。！？；，]?|\s*[。！？；，]|\s+")


def divide(lines: list[Line], fits: Fits, most: int, shortened: Line) -> list[list[Line]]:
    """At most `most` parts. Where that is not all, the last ends with `shortened`."""
    parts = list(islice(_parts(lines, fits), most + 1))
    if len(parts) <= most:
        return parts
    last = next(_parts(parts[most - 1], lambda some: fits([*some, shortened])))
    return [*parts[: most - 1], [*last, shortened]]


def _parts(lines: list[Line], fits: Fits) -> Iterator[list[Line]]:
    pieces = [piece for story in _stories(lines) for piece in _pieces(story, fits)]
    for run in _longest_runs(pieces, lambda some: fits([*chain(*some)])):
        yield [*chain(*run)]


def _pieces(story: list[Line], fits: Fits) -> list[list[Line]]:
    """What stays together: a whole story, or else each of its lines, the first with its headings."""
    if fits(story):
        return [story]
    headings = list(takewhile(lambda line: line.is_heading, story[:-1]))
    if not fits(headings * 2):  # They leave too little room.
        headings = []
    first, *others = story[len(headings) :]
    start, *rest = _broken(first, lambda some: fits([*headings, *some]))
    rest += (piece for line in others for piece in _broken(line, fits))
    return [[*headings, start], *([line] for line in rest)]


def _stories(lines: list[Line]) -> Iterator[list[Line]]:
    """Each is what stands under a heading, with the section's title if one comes just before it."""
    story: list[Line] = []
    for line in lines:
        if line.is_heading and story and not story[-1].is_heading:
            yield story
            story = []
        story.append(line)
    yield story


def _broken(line: Line, fits: Fits) -> list[Line]:
    """A line that is too long for a part of its own is broken between words."""
    if fits([line]):
        return [line]

    def line_of(words: list[Span]) -> Line:
        return replace(line, spans=merged(words))

    words = [word for span in line.spans for word in _words(span, fits)]
    return [line_of(run) for run in _longest_runs(words, lambda some: fits([line_of(some)]))]


def _longest_runs(things: list[T], fit: Callable[[list[T]], bool]) -> Iterator[list[T]]:
    start = 0
    while start < len(things):
        count = _how_many_fit(things, start, fit)
        yield things[start : start + count]
        start += count


def _how_many_fit(things: list[T], start: int, fit: Callable[[list[T]], bool]) -> int:
    """At least one. Each try costs as much as the part is long, so they double, and then halve."""
    most = 2
    while start + most < len(things) and fit(things[start : start + most]):
        most *= 2
    counts = range(2, min(most, len(things) - start) + 1)
    return 1 + bisect_left(counts, True, key=lambda count: not fit(things[start : start + count]))


def _words(span: Span, fits: Fits) -> list[Span]:
    if span.link and fits([Line((span,), is_heading=True)]):
        return [span]
    # A link that no part can hold is of use only as text.
    text = f"{span.text} ({span.link})" if span.link and span.link != span.text else span.text
    return [Span(word, None, span.is_bold) for word in _WORD.findall(text)]
