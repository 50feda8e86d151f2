"""The words around what differs in a long line. No word, number or link is cut in two."""

import re

from briefd.sources.parsing.changes.alignment import Stretch, differences

# Chinese and Japanese have no spaces, so each character is a word.
UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"(?:[{UNSPACED}]|[^\s{UNSPACED}](?:[^\s,;{UNSPACED}]|,(?=\d))*+[,;]?)\s*")
_LONGEST_WHOLE_LINE = 300
_WORDS_AROUND = 14
_FIRST_WORDS = 8


def excerpts(old: str, new: str) -> list[tuple[str, str]]:
    if max(len(old), len(new)) <= _LONGEST_WHOLE_LINE:
        return [(old, new)]
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    stretches = differences([*map(str.rstrip, old_words)], [*map(str.rstrip, new_words)])
    found = [(_excerpt(old_words, left), _excerpt(new_words, right)) for left, right in _joined(stretches)]
    return found or [(old, new)]


def start_of(text: str, most: int) -> str:
    """Up to the last word that ends within `most` characters."""
    if len(text) <= most:
        return text
    return "".join(_WORD.findall(text[: most + 1])[:-1]).rstrip() + " …"


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    """Differences that lie close together share an excerpt."""
    joined: list[Stretch] = []
    for left, right in stretches:
        if joined and left.start - joined[-1][0].stop <= 2 * _WORDS_AROUND:
            earlier_left, earlier_right = joined.pop()
            joined.append((range(earlier_left.start, left.stop), range(earlier_right.start, right.stop)))
        else:
            joined.append((left, right))
    return joined


def _excerpt(words: list[str], differing: range) -> str:
    """With the line's first words, which often say what it is about."""
    start, stop = differing.start - _WORDS_AROUND, differing.stop + _WORDS_AROUND
    opening = words[:stop] if start <= _FIRST_WORDS else [*words[:_FIRST_WORDS], "… ", *words[start:stop]]
    return "".join([*opening, "…" if stop < len(words) else ""]).rstrip()
