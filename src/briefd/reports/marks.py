"""Marking, on a page that briefd lays out, the facts that were not found in the sources."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from briefd.core.facts import Fact

# In our own HTML every attribute is in double quotes.
_TAG = re.compile(r'(<(?:[^">]++|"[^"]*+")*+>)')
_MOST_MARKED = 200
_NO_WORD = re.compile(r"[\W_]+")
_LETTERS_COMPARED = 8


def marked(fragment: str, facts: Iterable[Fact], title: str) -> str:
    """`fragment` with each of the facts marked, also where one runs across tags."""
    wanted = list(dict.fromkeys(facts))[:_MOST_MARKED]
    if not wanted:
        return fragment
    parts = _TAG.split(fragment)
    texts = [html.unescape(text) for text in parts[::2]]
    whole = "".join(texts)
    is_marked = bytearray(len(whole))
    for found in (place for fact in wanted for place in _places(fact, whole)):
        is_marked[found.start() : found.end()] = b"\1" * len(found[0])
    flags = iter(is_marked)
    parts[::2] = ["".join(_pieces(text, flags, title)) for text in texts]
    return "".join(parts)


def _places(fact: Fact, text: str) -> list[re.Match[str]]:
    """The same figure may be right in another sentence. If none has the fact's words around it, all are taken."""
    pattern = re.compile(_pattern(fact.text))
    places = list(pattern.finditer(text))
    meant = [_letters_around(found) for found in pattern.finditer(fact.context)]

    def is_meant(place: re.Match[str]) -> bool:
        before, after = _letters_around(place)
        return any(before.endswith(start) and after.startswith(end) for start, end in meant)

    return list(filter(is_meant, places)) or places


def _letters_around(found: re.Match[str]) -> tuple[str, str]:
    reach = 5 * _LETTERS_COMPARED
    before = _NO_WORD.sub("", found.string[max(found.start() - reach, 0) : found.start()])
    after = _NO_WORD.sub("", found.string[found.end() : found.end() + reach])
    return before[-_LETTERS_COMPARED:], after[:_LETTERS_COMPARED]


def _pattern(fact: str) -> str:
    """500 is no part of 48,500 or of 500.5."""
    words = r"\s*+".join(map(re.escape, fact.split()))
    before = r"(?<![A-Za-z0-9])" if fact[:1].isascii() and fact[:1].isalpha() else r"(?<!\d)(?<!\d[.,])"
    after = r"(?![A-Za-z])" if fact[-1:].isascii() and fact[-1:].isalpha() else r"(?![.,]?\d)"
    return f"{before}{words}{after}"


def _pieces(text: str, flags: Iterator[int], title: str) -> Iterator[str]:
    for is_marked, characters in groupby(text, lambda _: next(flags)):
        piece = html.escape("".join(characters), quote=False)
        has_mark = is_marked and piece.strip()
        yield f'<mark class="unsupported" title="{html.escape(title)}">{piece}</mark>' if has_mark else piece
