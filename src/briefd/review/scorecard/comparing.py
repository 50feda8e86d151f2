"""Comparing what a model wrote with what it was given, word by word. Case and punctuation do not count."""

import re
from collections.abc import Sequence

# So many words in a row are not the same by chance.
_COPIED_RUN = 8


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def copied_share(text: str, source: str) -> float:
    """The share of the text's words that stand in a long run taken from the source."""
    words, whole = words_of(text), _spaced(source)
    copied: set[int] = set()
    for start in range(len(words) - _COPIED_RUN + 1):
        if _spaced(" ".join(words[start : start + _COPIED_RUN])) in whole:
            copied.update(range(start, start + _COPIED_RUN))
    return len(copied) / len(words) if words else 0.0


def first_unmentioned(text: str, mentions: Sequence[Sequence[str]]) -> str | None:
    """A mention may be the start of a longer word."""
    written = _spaced(text)
    return next((ways[0] for ways in mentions if not any(f" {way}" in written for way in ways)), None)


def why_not_whole(text: str, paragraphs: Sequence[str]) -> str | None:
    """None if each paragraph is there once, in order, with little else."""
    written, wanted = _spaced(text), [_spaced(paragraph) for paragraph in paragraphs]
    if missing := sum(paragraph not in written for paragraph in wanted):
        return f"Of {len(wanted)} paragraphs, it left out or changed {missing}."
    if repeated := sum(written.count(paragraph.strip()) > 1 for paragraph in wanted):
        return f"Of {len(wanted)} paragraphs, it repeated {repeated}."
    places = [written.index(paragraph) for paragraph in wanted]
    if places != sorted(places):
        return "It changed the order of the paragraphs."
    own_words = sum(len(paragraph.split()) for paragraph in wanted)
    added = len(written.split()) - own_words
    # A heading and a label for each paragraph do no harm.
    return f"It added {added} words of its own." if added > own_words // 4 else None


def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
