"""Finding the figures of a text. Reports and sources are read alike."""

import re
from collections.abc import Iterator

from briefd.facts.dates import MONTHS, chinese_dates, dates_at_digit, dates_at_month
from briefd.facts.digits import number_at
from briefd.facts.figure import Figure, Key
from briefd.facts.spelled import FIRST_WORDS, chinese_number_at, english_number_at
from briefd.facts.surroundings import read_surroundings
from briefd.facts.words import words_of

_FIGURE_WORDS = FIRST_WORDS | frozenset(MONTHS)
_NUMERALS = "0-9０-９〇一二两兩三四五六七八九十百千万萬亿億"
_NUMERAL = re.compile(f"[{_NUMERALS}]")
_FOLDED_NUMERAL = re.compile("[0-9〇一二两三四五六七八九十百千万亿]")
# Most Chinese sentences hold a word such as 一个 or 统一, and no other numeral.
_LONE_ONE = re.compile(f"一(?<![{_NUMERALS}零点點月之成]一)(?![{_NUMERALS}零点點时時月日号號成折])")
_LETTER = re.compile("[a-zà-ÿ]")
_FOLDED = dict(
    zip(
        "０１２３４５６７８９．％：～－＋萬億兩點時號İ\u00a0\u202f\u2009\u2011\n",
        "0123456789.%:~-+万亿两点时号i   - ",
        strict=True,
    )
)
_TO_FOLD = re.compile(rf"[{''.join(_FOLDED)}]")
_WIDE_COMMA = re.compile("，(?<=[０-９]，)(?=[０-９]{3})")
_MAY_HOLD_ADDRESS = re.compile(r"[/@\[.](?:(?<!\.)|com|org|net|cn|io)")
_NO_FIGURES = re.compile(
    r"(?:https?://|www\.)[!#-;=?-{}~]+"
    r"|(?<![a-z\d.+_-])[a-z\d.+_-]{1,64}(?:@[a-z\d-]+\.[a-z\d.-]+|\.(?:com|org|net|cn|io)\b(?:/[!#-~]*)?"
    r"|\.[a-z]{2,6}/[!#-~]*)"
    r"|(?<![:=] )(?<![:=])\[\^?\d{1,3}(?:[,–-] ?\d{1,2}){0,5}\]|\b24/7\b"
)


def figures_in(original: str, has_decimal_comma: bool = False) -> list[Figure]:
    text = _folded(original)
    figures = _scan(original, text, _FIGURE_WORDS.intersection(words_of(text)), has_decimal_comma)
    for figure in figures:
        read_surroundings(figure, original, text)
    return figures


def keys_in(original: str, spaced_words: str, has_decimal_comma: bool) -> set[Key]:
    """What the figures of a text support. It is quicker than `figures_in`."""
    words = _FIGURE_WORDS.intersection(spaced_words.split())
    keys: set[Key] = set()
    if "一" in original:
        original = _LONE_ONE.sub("_", original)
        keys.add(1.0)
    if words or _NUMERAL.search(original):
        for figure in _scan(original, _folded(original), words, has_decimal_comma):
            keys.update(figure.keys, figure.implied)
    return keys


def _scan(original: str, text: str, words: frozenset[str], has_decimal_comma: bool) -> list[Figure]:
    starts = [(numeral.start(), numeral[0]) for numeral in _FOLDED_NUMERAL.finditer(text)]
    if words:
        starts = sorted(starts + [(start, word) for word in words for start in _places_of(word, text)])
    figures: list[Figure] = []
    for start, token in starts:
        if figures and start < figures[-1].end:
            continue
        if token.isdecimal():
            figures += _in_digits(original, text, start, has_decimal_comma)
        else:
            figures += _in_words(original, text, start, token)
    return figures


def _places_of(word: str, text: str) -> Iterator[int]:
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not (_LETTER.match(text, end) or (start and _LETTER.match(text, start - 1))):
            yield start
        start = text.find(word, end)


def _folded(original: str) -> str:
    """In lower case and ordinary digits, with addresses blanked and each character in its place."""
    if original.isascii():
        text = original.replace("\n", " ").lower()
    else:
        text = _TO_FOLD.sub(lambda found: _FOLDED[found[0]], _WIDE_COMMA.sub(",", original)).lower()
    if _MAY_HOLD_ADDRESS.search(text):
        return _NO_FIGURES.sub(lambda address: "_" * len(address[0]), text)
    return text


def _in_digits(original: str, text: str, start: int, has_decimal_comma: bool) -> list[Figure]:
    dates = dates_at_digit(text, start)
    if dates and not original.endswith(" may", 0, dates[-1].end):
        return dates
    return [number_at(text, start, has_decimal_comma)]


def _in_words(original: str, text: str, start: int, token: str) -> list[Figure]:
    if token in MONTHS:
        is_a_verb = original.startswith(("may", "mar"), start)
        return [] if is_a_verb else dates_at_month(text, start)
    if token.isascii():
        figure = english_number_at(text, start, token)
    elif text.endswith(("周", "星期", "礼拜"), 0, start) and token in "一二三四五六":
        return []
    elif dates := chinese_dates(text, start):
        return dates
    else:
        figure = chinese_number_at(text, start)
    return [figure] if figure else []
