"""Finding the figures of a text. Reports and sources are read alike."""

import re

from briefd.facts.dates import MONTHS, chinese_dates, dates_at_digit, dates_at_month
from briefd.facts.digits import number_at
from briefd.facts.figure import Figure
from briefd.facts.spelled import FIRST_WORDS, chinese_number_at, english_number_at

FIGURE_WORDS = FIRST_WORDS | frozenset(MONTHS)
NUMERAL = re.compile(r"[\d〇一二两兩三四五六七八九十百千万萬亿億]")
_START = re.compile(r"([0-9])|[〇一二两三四五六七八九十百千万亿]|([a-zà-ÿ]+)")
_FOLDED = dict(
    zip(
        "０１２３４５６７８９．％：～－＋萬億兩點時號İ\u00a0\u202f\u2009\u2011\n",
        "0123456789.%:~-+万亿两点时号i   - ",
        strict=True,
    )
)
_TO_FOLD = re.compile(rf"[{''.join(_FOLDED)}]|(?<=[０-９])，(?=[０-９]{{3}})")
_MAY_HOLD_ADDRESS = re.compile(r"[/@\[]|\.(?:com|org|net|cn|io)")
_NO_FIGURES = re.compile(
    r"(?:https?://|www\.)[!#-;=?-{}~]+"
    r"|(?<![a-z\d.+_-])[a-z\d.+_-]{1,64}(?:@[a-z\d-]+\.[a-z\d.-]+|\.(?:com|org|net|cn|io)\b(?:/[!#-~]*)?"
    r"|\.[a-z]{2,6}/[!#-~]*)"
    r"|(?<![:=] )(?<![:=])\[\^?\d{1,3}(?:[,–-] ?\d{1,2}){0,5}\]|\b24/7\b"
)


def figures_in(original: str, has_decimal_comma: bool = False) -> list[Figure]:
    text = folded(original)
    if _MAY_HOLD_ADDRESS.search(text):
        text = _NO_FIGURES.sub(lambda address: "_" * len(address[0]), text)
    figures: list[Figure] = []
    end = 0
    for token in _START.finditer(text):
        start = token.start()
        if start < end or (token[2] and token[2] not in FIGURE_WORDS):
            continue
        if token[1]:
            figures += dates_at_digit(text, start) or [number_at(original, text, start, has_decimal_comma)]
        else:
            figures += _in_words(original, text, token)
        end = figures[-1].end if figures else 0
    return figures


def folded(text: str) -> str:
    """In lower case and ordinary digits, with each character in its place."""
    return _TO_FOLD.sub(lambda found: _FOLDED.get(found[0], ","), text).lower()


def _in_words(original: str, text: str, token: re.Match[str]) -> list[Figure]:
    start, word = token.start(), token[2]
    if word in MONTHS:
        is_a_verb = original.startswith(("may", "mar"), start)
        return [] if is_a_verb else dates_at_month(text, start)
    if word:
        figure = english_number_at(text, start, word)
    elif text.endswith(("周", "星期", "礼拜"), 0, start) and token[0] in "一二三四五六":
        return []
    elif dates := chinese_dates(text, start):
        return dates
    else:
        figure = chinese_number_at(text, start)
    return [figure] if figure else []
