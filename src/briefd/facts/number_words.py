"""The words for numbers in English and Chinese, and their values."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""

TENS = {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | TENS
ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split(), 1)} | {
    f"{word[:-1]}ieth": value for word, value in TENS.items()
}
SCALE_WORDS = {
    **{"dozen": 12.0, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7},
    **{"billion": 1e9, "trillion": 1e12},
}
# After digits only. A letter may also be a unit: metres, bytes, tonnes.
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
SCALES = {
    **SCALE_WORDS,
    **SCALE_LETTERS,
    **dict.fromkeys(["tausend", "mille"], 1e3),
    **dict.fromkeys(["mn", "mln", "mio", "millions", "millionen", "millones", "milioni", "miljoen"], 1e6),
    **dict.fromkeys(["bn", "bln", "mrd", "milliard", "milliards", "milliarde", "milliarden"], 1e9),
    **dict.fromkeys(["miliardi", "miljard", "mil millones", "billions"], 1e9),
    **dict.fromkeys(["tn", "trn", "billionen"], 1e12),
}

CHINESE_DIGITS = {"两": 2, "〇": 0} | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
CHINESE_UNITS = {"十": 10.0, "百": 1e2, "千": 1e3, "万": 1e4, "亿": 1e8}
_CHINESE_PART = re.compile(r"\d+(?:\.\d+)?|\S")


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words. Grouped by their first letters, they are tried several times faster."""
    groups = groupby(sorted(words, reverse=True), key=lambda word: word[0])
    branches = [f"{first}(?:{'|'.join(word[1:] for word in group)})" for first, group in groups]
    return f"(?:{'|'.join(branches)})"


def english_value(words: list[str]) -> float:
    """The value of words such as "two hundred and five" or "two and a half million"."""
    total = group = 0.0
    last_scale = 1.0
    for word in words:
        if word in SCALE_WORDS:
            last_scale = SCALE_WORDS[word]
            group = (group or 1) * last_scale
            if last_scale >= 1000:
                total, group = total + group, 0
        elif word == "half":
            group += last_scale / 2
        elif word in CARDINALS or word in ORDINALS:
            group += CARDINALS.get(word) or ORDINALS.get(word, 0)
            last_scale = 1
    return total + group


@lru_cache(maxsize=1000)
def chinese_value(numeral: str) -> float:
    """The value of 两百, 3万5千, 1.5万亿, 三点五万 or 二〇二六."""
    whole, _, rest = numeral.partition("点")
    if rest:
        decimals = "".join(str(CHINESE_DIGITS.get(character, "")) for character in rest)
        return chinese_value(f"{chinese_value(whole):.0f}.{decimals}0{rest[len(decimals) :]}")
    if all(character in CHINESE_DIGITS for character in numeral):
        return float("".join(str(CHINESE_DIGITS[character]) for character in numeral))
    parts = _CHINESE_PART.findall(numeral)
    value = _sum_of(parts)
    # 三万五 is short for 三万五千.
    if len(parts) > 2 and parts[-2] in CHINESE_UNITS and len(parts[-1]) == 1:
        value += _digit(parts[-1]) * (CHINESE_UNITS[parts[-2]] / 10 - 1)
    return value


def _sum_of(parts: list[str]) -> float:
    for unit, worth in reversed(CHINESE_UNITS.items()):
        if unit in parts:
            place = parts.index(unit)
            return (_sum_of(parts[:place]) if place else 1) * worth + _sum_of(parts[place + 1 :])
    return _digit(parts[-1]) if parts else 0


def _digit(part: str) -> float:
    return float(part) if part[0].isdecimal() else CHINESE_DIGITS.get(part, 0)
