"""A text's words, and its language."""

import operator
import re
import unicodedata
from collections import Counter

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")
_ASCII_WORDS = bytes(
    ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256)
)
# Without these, most English is ASCII, which is quicker to cut.
_COMMON_MARKS = "’“”‘–—£€\u00a0"
_COMMON_WORDS = {
    "en": "the and of to is that with for it are has have this from by at be we you not will were said",
    "de": "der und das ist nicht mit von den ein eine auf für sich im dem auch wir sind wurde bei",
    "fr": "le les et est une du pour dans qui pas sur au nous avec sont ce aux",
    "es": "el los las y por con para una es más como pero sus fue",
    "it": "il di che della per sono gli è nel dei alla anche",
    "pt": "não uma os da em com ao dos foi são mais",
    "nl": "het een van niet dat op voor zijn met ook naar",
}
_LANGUAGES = {word: language for language, words in _COMMON_WORDS.items() for word in words.split()}
_MORE_STOP_WORDS = """a about after also an around as been before but had he her his i in into its more nearly
    on only or over s she some than their there they under up was when which who would"""
STOP_WORDS = frozenset(f"{_COMMON_WORDS['en']} {_MORE_STOP_WORDS}".split())
_SAMPLE = 600


def words_of(text: str) -> list[str]:
    """In lower case. A stretch of Chinese is one word."""
    return spaced_words(text).split()


def spaced_words(text: str) -> str:
    if not text.isascii() and text[-1] < "\u3000":
        for mark in _COMMON_MARKS:
            text = text.replace(mark, " ")
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode()
    words = " ".join(_WORD.findall(unicodedata.normalize("NFC", text)))
    return unicodedata.normalize("NFKC", words).casefold()


def terms_of(words: list[str]) -> set[str]:
    """What sentences are compared by: words that say something, and pairs of Chinese characters."""
    terms = set(words) - STOP_WORDS
    if terms and max(terms) >= "\u3040":
        for stretch in filter(is_unspaced, words):
            terms.discard(stretch)
            terms.update(map(operator.add, stretch, stretch[1:]))
    return terms


def is_unspaced(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


def language_of(text: str) -> str | None:
    """A language, or the name of a script. None for Latin letters without a telling word."""
    sample = spaced_words(text[:_SAMPLE])
    words = sample.split()
    scripts: Counter[str] = Counter()
    if not sample.isascii():
        for word in words:
            if word[0] > "\u036f":
                script = "zh" if is_unspaced(word) else unicodedata.name(word[0], "zh").split()[0]
                scripts[script] += len(word) if script == "zh" else 1
    if 2 * scripts.total() > len(words):
        return "ja" if re.search("[\u3041-\u3096]", text[:_SAMPLE]) else scripts.most_common(1)[0][0]
    votes = Counter(filter(None, map(_LANGUAGES.get, words)))
    if not votes:
        return None
    # One foreign word may be part of a name, such as Los Angeles.
    language = max(votes, key=lambda each: votes[each] + 1.5 * (each == "en"))
    return language if language == "en" or votes[language] > 1 else None


def writes_decimal_comma(language: str | None) -> bool:
    return language == "CYRILLIC" or (language != "en" and language in _COMMON_WORDS)
