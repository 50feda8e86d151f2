"""Whether one text says what another does."""

import re

# Chinese and Japanese have no spaces, so there each pair of characters counts as a word.
_WORD = re.compile(r"(?=([\u3040-\u9fff]{2}))|([^\W\u3040-\u9fff]{4,}|\d+)")
_NEARLY_ALL = 0.9


def share_said(text: str, other: str) -> float:
    """The share of `text`'s words that `other` has too."""
    words = _words(text)
    return len(words & _words(other)) / len(words) if words else float(text.strip() in other and bool(text))


def combined(summary: str, whole: str) -> str:
    """A summary gives way only to a text that says the same."""
    return whole if share_said(summary, whole) >= _NEARLY_ALL else f"{summary}\n\n{whole}".strip()


def _words(text: str) -> set[str]:
    return {pair or word for pair, word in _WORD.findall(text.casefold())}
