"""Cutting text into the terms that the index holds. They are stored, so a change here needs a new format."""

import operator
import re
import unicodedata
from functools import lru_cache

# Chinese, kana and Hangul, in which a space does not end each word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
_WORD = re.compile(rf"[{_UNSPACED}]++|\d++(?:[.,]\d++)++|[^\W_{_UNSPACED}]++(?:\+\+|#(?!\w))?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "・": " "})
_ADDRESS = re.compile(r"https?://[!-~]++")
_LONGEST_TERM = 64

_NO_PLURALS = frozenset({"news", "series", "species"})
_VOWEL = re.compile("[aeiouy]")
# As in "plan" and "rat", after which an e makes another word.
_SHORT_SYLLABLE = re.compile("[^aeiou]*+[aeiou][^aeiouwxy]")
_DOUBLED = re.compile(r"([bdgmnprt])\1$")


def words_of(text: str) -> list[str]:
    """Without case and accents. A stretch of Chinese is one word."""
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
        text = unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
    return _WORD.findall(_POSSESSIVE.sub("", text.lower()))


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


@lru_cache(maxsize=5000)
def terms_of(word: str) -> tuple[str, ...]:
    """Its stem. Of Chinese, each pair of neighbours, so that a word is found wherever it begins."""
    if is_unspaced(word):
        return tuple(map(operator.add, word, word[1:])) or (word,)
    is_english = word.isascii() and word.isalpha()
    return (_stem(word[:_LONGEST_TERM]) if is_english else word.replace(",", "")[:_LONGEST_TERM],)


def in_a_title(term: str) -> str:
    return f"_{term}"


def index_terms(title: str, text: str) -> str:
    """Those of both in order, then the single Chinese characters, then the title's once more with a mark."""
    of_title, of_text = (words_of(_ADDRESS.sub(" ", each)) for each in (title, text))
    in_order = [term for word in (*of_title, *of_text) for term in terms_of(word)]
    marked = [*(term for word in of_title for term in terms_of(word)), *_characters(of_title)]
    return " ".join([*in_order, *_characters([*of_title, *of_text]), *map(in_a_title, dict.fromkeys(marked))])


def _characters(words: list[str]) -> list[str]:
    return list(dict.fromkeys("".join(word for word in words if not word.isascii() and is_unspaced(word))))


def _stem(word: str) -> str:
    """Without a plural, -ed or -ing, after the first and last steps of Porter's stemmer."""
    if word in _NO_PLURALS:
        return word
    word = _without_verb_ending(_without_s(word))
    if len(word) > 3 and word[-1] == "e" and not _SHORT_SYLLABLE.fullmatch(word[:-1]):
        word = word[:-1]
    word = _without_s(word)  # "viruses" must come to what "virus" does
    return f"{word[:-1]}i" if len(word) > 2 and word[-1] == "y" else word


def _without_s(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word


def _without_verb_ending(word: str) -> str:
    base = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if base == word or word.endswith("eed") or len(base) < 2 or not _VOWEL.search(base):
        return word
    if len(base) > 3 and _DOUBLED.search(base):
        return base[:-1]
    return f"{base}e" if _SHORT_SYLLABLE.fullmatch(base) else base
