"""Marking, on a page that briefd lays out, the facts that were not found in the sources."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

# In our own HTML every attribute is in double quotes.
_TAG = re.compile(r'(<(?:[^">]++|"[^"]*+")*+>)')
_MOST_MARKED = 200


def marked(fragment: str, facts: Iterable[str], title: str) -> str:
    """`fragment` with each of the texts marked, also where one runs across tags."""
    wanted = sorted(list(dict.fromkeys(facts))[:_MOST_MARKED], key=len, reverse=True)
    if not wanted:
        return fragment
    parts = _TAG.split(fragment)
    texts = [html.unescape(text) for text in parts[::2]]
    whole = "".join(texts)
    is_marked = bytearray(len(whole))
    for found in re.finditer("|".join(map(_pattern, wanted)), whole):
        is_marked[found.start() : found.end()] = b"\1" * len(found[0])
    flags = iter(is_marked)
    parts[::2] = ["".join(_pieces(text, flags, title)) for text in texts]
    return "".join(parts)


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
