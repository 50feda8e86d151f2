"""Reading a number that is written in English words or Chinese numerals."""

import re

from briefd.facts.dates import clock_keys
from briefd.facts.digits import PERCENT, read_tenths
from briefd.facts.figure import Day, Figure, Key, Role, tidy
from briefd.facts.number_words import (
    CARDINALS,
    CHINESE_UNITS,
    ORDINALS,
    SCALE_WORDS,
    TENS,
    any_of,
    chinese_value,
    english_value,
)
from briefd.facts.words import STOP_WORDS

_HINTS: dict[str, tuple[Key, ...]] = {
    **dict.fromkeys(["both", "twice", "double", "doubled", "pair", "couple", "twins"], (2.0,)),
    **dict.fromkeys(["triple", "tripled", "trio"], (3.0,)),
    **dict.fromkeys(["single", "once"], (1.0,)),
    **{"decade": (10.0,), "century": (100.0,), "fortnight": (2.0, 14.0), "half": (50.0, 0.5)},
    **{"noon": ("12:00",), "midday": ("12:00",), "midnight": ("0:00",), "quarter": (25.0,)},
    **{f"{word[:-1]}ies": (float(value), 1900.0 + value) for word, value in TENS.items()},
}
FIRST_WORDS = frozenset([*CARDINALS, *ORDINALS, *SCALE_WORDS, *_HINTS])
# A writer often counts up to this many without a source's saying so.
_MOST_UNCOUNTED = 3
_PARTS = {word: value for word, value in ORDINALS.items() if 3 <= value <= 10} | {"quarter": 4}


def _whole_word(words: list[str]) -> str:
    return rf"{any_of(words)}\b"


_ONES = _whole_word(
    [word for word, value in (CARDINALS | ORDINALS).items() if 0 < value < 10 and word != "second"]
)
_BELOW_100 = rf"(?:{_whole_word([*TENS])}(?:[ -]{_ONES}|-second\b)?|{_whole_word([*CARDINALS, *ORDINALS])})"
_SCALE = _whole_word([*SCALE_WORDS])
_HALF = r"(?:[ -]and[ -]a[ -]half\b)"
_CARDINAL_FOLLOWS = rf"(?={_whole_word([*CARDINALS])})"
_ENGLISH = re.compile(
    rf"(?P<words>(?:half[ -]a[ -](?={_SCALE})|{_CARDINAL_FOLLOWS}{_BELOW_100}{_HALF}?[ -](?={_SCALE}))?"
    rf"{_SCALE}(?:(?: and)? {_CARDINAL_FOLLOWS}{_BELOW_100}| {_SCALE}){{0,8}}{_HALF}?|{_BELOW_100}{_HALF}?)"
    rf"(?: point (?P<decimal>{_ONES})(?: (?P<scale>{_SCALE}))?)?(?P<percent>{PERCENT})?"
)
_FRACTION = re.compile(rf"({_ONES})[ -]({'|'.join(_PARTS)})s?\b(?!-)")
_ONE_IN = re.compile(rf"({_ONES}) (?:in|out of)(?: every)? ({_ONES}|ten\b)(?![ -]{_SCALE})")
_NO_NOUN = re.compile(rf"[^ -]|$| {_whole_word([*STOP_WORDS])}")
_DECADES = re.compile(r"[ -]decades?\b")
_HOUR = re.compile(r" (?:o['’]clock|[ap]\.?m\b)")

_DIGIT = "[一二两三四五六七八九]"
_NUMERAL = (
    rf"(?:[〇零一二三四五六七八九]{{4}}(?=年)|(?:(?:{_DIGIT}[十百千]|十|{_DIGIT}(?=[万亿]))[多余]?[万亿]{{0,2}}零?|"
    rf"(?<=[十百千万亿])[万亿]){{1,12}}{_DIGIT}?|{_DIGIT})(?:点[零一二三四五六七八九]{{1,4}}[万亿]{{0,2}})?"
)
_CHINESE = re.compile(
    rf"(?:(?P<whole>百|千|{_NUMERAL})分之(?P<part>\d{{1,9}}(?:\.\d{{1,9}})?|百|零点{_DIGIT}+|{_NUMERAL})"
    rf"|(?P<numeral>{_NUMERAL}|[百千]万|[百千万亿])(?P<tenths>{_DIGIT}?折(?!不)|成(?![不员功为交本立]){_DIGIT}?)?)"
)
_MEASURE = re.compile(
    "[多余]?(?:[人名位个家项天年岁级票倍元次场件起例架艘辆条台座所只份种届周米吨死伤日号楼层枚颗部款轮]"
    "|分钟|小时|公[里斤顷]|[美欧日港]元|英[镑里尺寸]|秒)"
)
_IDIOM = re.compile(
    "一五一十|十万火急|十万八千里|三十而立|九牛|十有八九|十之八九|十一(?:假期|长假|黄金周)|三百六十行"
)


def english_number_at(text: str, start: int, word: str) -> Figure | None:
    if fraction := _FRACTION.match(text, start) or _ONE_IN.match(text, start):
        part, whole = CARDINALS.get(fraction[1], 0), _PARTS.get(fraction[2]) or CARDINALS.get(fraction[2], 0)
        if 0 < part < whole:
            return _share(start, fraction.end(), part, whole)
    number = _ENGLISH.match(text, start)
    if not number:
        keys = _HINTS.get(word)
        return Figure(start, start + len(word), keys, role=Role.HINT, is_bare=True) if keys else None
    words = re.split("[ -]", number["words"])
    value = english_value(words) + CARDINALS.get(number["decimal"], 0) / 10
    value = tidy(value * SCALE_WORDS.get(number["scale"], 1))
    figure = Figure(start, number.end(), (value,), step=1, is_percent=bool(number["percent"]))
    if words[-1] in SCALE_WORDS or number["scale"]:
        figure.step = SCALE_WORDS[number["scale"] or words[-1]]
    if "half" in words or number["decimal"]:
        figure.step /= 10
    if words[-1] in ORDINALS:
        _read_ordinal(figure, value)
    elif number[0] in ("one", "zero", *SCALE_WORDS):
        figure.role = Role.HINT
    elif number[0] in CARDINALS and value <= (10 if _NO_NOUN.match(text, figure.end) else _MOST_UNCOUNTED):
        figure.role = Role.SMALL_COUNT
    if words[0] in SCALE_WORDS and text[max(start - 3, 0) : start] in (" a ", "a "):
        figure.start, figure.role = start - 2, Role.CLAIM
    if _DECADES.match(text, figure.end):
        figure.keys, figure.step = (value * 10, value), 10
    elif _HOUR.match(text, figure.end):
        figure.keys += clock_keys(int(value), 0, None)
    return figure


def _read_ordinal(figure: Figure, value: float) -> None:
    figure.keys += (Day(0, 0, int(value)),)
    figure.step = 0
    if value <= 10:
        figure.role = Role.HINT if value <= 2 else Role.SMALL_COUNT


def _share(start: int, end: int, part: float, whole: float) -> Figure:
    """A fraction, as a percentage. "Three quarters" may also count quarters of a year."""
    percent = tidy(100 * part / whole)
    return Figure(start, end, (percent,), (float(part), float(whole)), 10, Role.SMALL_COUNT, is_percent=True)


def chinese_number_at(text: str, start: int) -> Figure | None:
    if idiom := _IDIOM.match(text, start):
        return Figure(start, idiom.end(), (idiom[0],), role=Role.HINT)
    number = _CHINESE.match(text, start)
    if not number:
        return None
    if number["whole"]:
        return _chinese_share(number)
    numeral = re.sub("[多余]", "", number["numeral"])
    value = tidy(chinese_value(numeral))
    figure = Figure(start, number.end(), (value,), step=CHINESE_UNITS.get(numeral[-1], 1))
    if numeral[-1] == "十" or "点" in numeral:
        figure.step = min(figure.step, 10) / 10
    if tenths := number["tenths"]:
        figure.keys = (value + (chinese_value(tenths.strip("成折") or "零") / 10),)
        read_tenths(figure, "成" if "成" in tenths else "折")
        return figure
    figure.role = _chinese_role(text, figure, numeral)
    if text.startswith(("日", "号"), figure.end):
        figure.keys += (Day(0, 0, int(value)),)
    elif text.startswith("年代", figure.end):
        figure.keys += (1900 + value,)
    return figure


def _chinese_share(number: re.Match[str]) -> Figure:
    whole, part = chinese_value(number["whole"]), chinese_value(number["part"])
    if whole not in (100, 1000):
        return _share(*number.span(), part, whole or 1)
    step = 1 if part.is_integer() else 0.1
    return Figure(*number.span(), (tidy(100 * part / whole),), step=step * 100 / whole, is_percent=True)


def _chinese_role(text: str, figure: Figure, numeral: str) -> Role:
    before, after = text[figure.start - 1 : figure.start], text[figure.end : figure.end + 1]
    is_vague = re.search("[数几一二两三四五六七八九]", before) or re.match("[几一二三四五六七八九]", after)
    if is_vague or numeral == "一" or numeral[0] in "百千万亿":
        return Role.HINT
    value = chinese_value(numeral)
    if value < 100 and "点" not in numeral and not _MEASURE.match(text, figure.end):
        # It may be part of a name: 三星, 双十一.
        return Role.SMALL_COUNT if len(numeral) > 1 else Role.HINT
    is_small = value <= (10 if before == "第" else _MOST_UNCOUNTED)
    return Role.SMALL_COUNT if is_small and value.is_integer() else Role.CLAIM
