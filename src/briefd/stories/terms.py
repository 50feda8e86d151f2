"""Cutting text into the terms by which it is compared."""

import operator
import re
import sys
from functools import lru_cache
from itertools import chain, filterfalse

from briefd.stories.figures import NUMBER_WORDS

# Scripts that put no space between words: Chinese, and Japanese kana.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]+|\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+")
_STRETCHES = re.compile(f"([^{UNSPACED}]*)([{UNSPACED}]*)")
_ENDING = re.compile(r"(?<=...)(?:ing|ies|ied|ed|es|(?<!s)s|e|y)$")
_STEM_LETTERS = 5

_ENGLISH_STOP_WORDS = """
    a about according after again against all also am amid an and another any are around as at be because
    been before being between both but by can could d did do does during each for from had has have he her
    here him his how i if in into is it its just ll m may me more most mr mrs ms much my new no nor not now
    of off on one only onto or other our out over own re s said same say says she should since so some such
    t than that the their them then there these they this those through to today too under until up upon
    ve very was we were what when where which while who whom whose why will with would yesterday you your
    monday tuesday wednesday thursday friday saturday sunday reuters ap afp
"""
STOP_WORDS = frozenset(_ENGLISH_STOP_WORDS.split()) | frozenset(
    "的了在是和与及于将已也都就而被把对为这那其之等有个"
)


def terms_of(text: str) -> list[str]:
    """Words cut to their first letters, figures, and Chinese characters with their pairs."""
    terms: list[str] = []
    for spaced, unspaced in _stretches(text):
        terms += chain.from_iterable(map(_terms_between_spaces, spaced.split()))
        if unspaced:
            terms += map(sys.intern, filterfalse(STOP_WORDS.__contains__, [*unspaced, *pairs_of(unspaced)]))
    return terms


def words_of(text: str) -> set[str]:
    """The terms without the pairs of characters, which any rewording changes."""
    words: set[str] = set()
    for spaced, unspaced in _stretches(text):
        words.update(map(sys.intern, unspaced), *map(_terms_between_spaces, spaced.split()))
    return words - STOP_WORDS


def term_of(word: str) -> str:
    """Empty for a word that says nothing."""
    word = word.lower()
    if word in STOP_WORDS:
        return ""
    if word in NUMBER_WORDS:
        return str(NUMBER_WORDS[word])
    if word[0].isdigit():
        return word.replace(",", "")
    return sys.intern(stem(word)[:_STEM_LETTERS])


def stem(word: str) -> str:
    """A lower-case word without its English ending."""
    return _ENDING.sub("", word)


def is_unspaced(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


def up_to_unspaced(text: str, count: int) -> str:
    """The text as far as its first `count` Chinese characters reach."""
    start = None if text.isascii() else re.match(f"(?:[^{UNSPACED}]*+[{UNSPACED}]){{{count}}}", text)
    return start[0] if start else text


def pairs_of(characters: str) -> list[str]:
    return list(map(operator.add, characters, characters[1:]))


def _stretches(text: str) -> list[tuple[str, str]]:
    return [(text, "")] if text.isascii() else _STRETCHES.findall(text)


@lru_cache(maxsize=50_000)
def _terms_between_spaces(token: str) -> tuple[str, ...]:
    return tuple(filter(None, map(term_of, WORD.findall(token))))
