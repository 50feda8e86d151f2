"""Reading a number that is written in digits, with its scale, its sign or its name."""

import re

from briefd.facts.dates import clock_keys
from briefd.facts.figure import Day, Figure, Key, tidy
from briefd.facts.number_words import CHINESE_UNITS, SCALE_LETTERS, SCALES, any_of, chinese_value

PERCENT = r" ?%|[ -]?(?:per[ -]?cent(?!age)|pct|prozent|pour cent|por ciento)(?![a-z])"
_SCALE = rf"[ -]?{any_of(SCALES)}(?![a-z\d²³]|(?<= t)-)"
_CHINESE_SCALE = r" ?[多余]?(?:[十百千]?(?:万亿|万|亿)|千|百(?!分))"
_NUMBER = re.compile(
    r"(?P<digits>(?P<commas>[1-9]\d{0,2}(?:,\d\d){0,3}(?:,\d{3}){1,6}(?!\d)(?:\.\d+)?)"
    r"|(?P<spaces>[1-9]\d{0,2}(?:[ '’]\d{3}){1,6}(?!\d|,\d{3})(?:[.,]\d+)?)"
    r"|(?P<european>[1-9]\d{0,2}(?:\.\d{3}){1,6},\d+|[1-9]\d{0,2}(?:\.\d{3}){2,6}(?!\.?\d)"
    r"|(?<!\d,)(?:\d{1,3},\d\d?|0,\d+|\d{4,9},\d\d(?=[\t €]|$))(?![,.]?\d))"
    r"|\d*(?:\.\d+)++|\d+)"
    rf"(?:(?P<scale>{_SCALE})|(?P<chinese>{_CHINESE_SCALE}(?:\d{{1,4}}[百千万]{{1,2}}){{0,3}}"
    r"(?:\d{3,4}(?![.,]?\d|年)|\d(?![.,]?\d|[%月个名次]))?))?"
    rf"(?:(?P<percent>{PERCENT})|(?P<ending>(?:st|nd|rd|th|['’]?s)(?![a-z])| ?年代|[成折](?![员功为交本立])))?"
)
_RANGE = re.compile(r" ?(?:[-–—~至到]|to |and |or ) ?[$€£¥]?(?=\d)")
_HUNDREDTHS = re.compile(r"[ -]?(?:(?:bps?|basis[ -]points?|cents?|pence)\b|个?基点|美分)")
_YEAR_BEFORE = re.compile(r"(?<![\d.,-])((?:19|20)\d\d)[-–/]$")
_SLASHED = re.compile(r"(?<![\d/.])(\d\d?)/(\d\d?)(?![\d/])")
_HOUR_FOLLOWS = re.compile(r" ?(?:[点时]|(?:[-–]|to|and) ?\d\d?(?::\d\d)? ?[ap]\.?m\b)")
_MOST_DIGITS = 15


def number_at(text: str, start: int, has_decimal_comma: bool) -> Figure:
    """`text` is folded, and has a digit at `start`."""
    if text[start - 1 : start] == "." and text[max(start - 2, 0) : start - 1] in " $(\t":
        start -= 1
    number = _NUMBER.match(text, start)
    assert number
    digits = number["digits"]
    is_dotted = digits.count(".") > 1 and not number["european"]
    if is_dotted or (
        len(digits) > _MOST_DIGITS and sum(map(str.isdecimal, digits.split(".")[0])) > _MOST_DIGITS
    ):
        return _serial(start, digits)
    figure = _amount(number, has_decimal_comma)
    if number["ending"]:
        _read_ending(figure, number["ending"].strip(" '’"))
    elif number.end() == number.end("digits"):
        _read_neighbours(figure, text, digits)
    return figure


def _serial(start: int, digits: str) -> Figure:
    figure = Figure(start, start + len(digits), (digits,))
    # Release 3.12.1 is a release of 3.12.
    parts = digits.split(".", 2)
    if len(parts) == 3 and 0 < len(parts[0]) < 5 and len(parts[1]) < 5:
        figure.implied = (float(f"{parts[0]}.{parts[1]}"), float(parts[0]))
        figure.is_version = True
    return figure


def _amount(number: re.Match[str], has_decimal_comma: bool) -> Figure:
    digits = number["digits"]
    plain = _plain(number, has_decimal_comma)
    decimals = len(plain.partition(".")[2])
    figure = Figure(*number.span(), (float(plain),), step=10.0**-decimals, is_percent=bool(number["percent"]))
    if " " in digits or (number["commas"] and number.string[number.start() - 1 : number.start()] == "["):
        # They may be numbers side by side.
        figure.implied = tuple(map(float, re.findall(r"\d+(?:\.\d+)?", digits)))
    if number["scale"]:
        word = number["scale"].lstrip(" -")
        _scale(figure, tidy(float(plain) * SCALES[word]), SCALES[word])
        if word in SCALE_LETTERS and not number.string.endswith(tuple("$€£¥"), 0, number.start()):
            figure.keys += (float(plain),)
    elif number["chinese"]:
        units = re.sub("[ 多余]", "", number["chinese"])
        value = tidy(chinese_value(plain + units))
        is_compound = not all(unit in CHINESE_UNITS for unit in units)
        _scale(figure, value, 1 if is_compound else chinese_value(f"1{units}"))
        if units == "千" and number.string.startswith(tuple("米克瓦卡焦"), number.end()):
            figure.keys += (float(plain),)
    return figure


def _plain(number: re.Match[str], has_decimal_comma: bool) -> str:
    digits = number["digits"]
    if number["spaces"]:
        return re.sub("[ '’]", "", digits).replace(",", ".")
    is_ambiguous = has_decimal_comma and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)
    if number["european"] or is_ambiguous:
        return digits.replace(".", "").replace(",", ".")
    return digits.replace(",", "")


def _scale(figure: Figure, value: float, scale: float) -> None:
    figure.keys = (value,)
    figure.step *= scale


def _read_ending(figure: Figure, ending: str) -> None:
    value = figure.value or 0
    if ending in "成折":
        read_tenths(figure, ending)
    elif ending not in ("s", "年代"):
        figure.keys += (Day(0, 0, int(value)),)
        figure.step = 0
    elif value % 10 == 0:
        # A decade: the 1990s, the '90s, in her 90s.
        figure.keys += (value % 100,) if value > 1000 else (1900 + value, 2000 + value)
        figure.step = 10


def read_tenths(figure: Figure, ending: str) -> None:
    """三成 is 30%. 八折 is 80% of the price, or 20% off."""
    value = figure.value or 0
    percent = tidy(value * 10) if value <= 10 else value
    figure.keys = (percent,) if ending == "成" else (tidy(abs(100 - percent)), percent)
    figure.step = 10 if percent % 10 == 0 else 1
    figure.is_percent = True


def _read_neighbours(figure: Figure, text: str, digits: str) -> None:
    """What the text around a number without a scale makes of it."""
    value = figure.value or 0
    if len(digits) == 4 and digits.isdecimal() and 1500 <= value < 2200:
        figure.is_year = True
        return
    if _HUNDREDTHS.match(text, figure.end):
        figure.keys += (tidy(value / 100),)
        figure.is_bare = True
    if link := _RANGE.match(text, figure.end):
        _share_scale(figure, text, link.end())
    if len(digits) <= 2 and digits.isdecimal():
        figure.keys += _calendar_keys(text, figure, int(digits))


def _share_scale(figure: Figure, text: str, start: int) -> None:
    """In "3-5 million" and "3 to 5%", the first number may have the scale of the second."""
    other = _NUMBER.match(text, start, start + 50)
    if not other or other["digits"].count(".") > 1:
        return
    figure.is_bare = bool(other["percent"])
    value, unscaled = figure.value or 0, float(_plain(other, False))
    if unscaled and (other["scale"] or other["chinese"]):
        scale = (_amount(other, False).value or 0) / unscaled
        _scale(figure, tidy(value * scale), scale)
        figure.keys += (value,)


def _calendar_keys(text: str, figure: Figure, value: int) -> tuple[Key, ...]:
    start, end = figure.start, figure.end
    if year := _YEAR_BEFORE.search(text, max(start - 5, 0), start):
        return (float(int(year[1]) // 100 * 100 + value), Day(int(year[1]), value, 0))
    if text.startswith(("日", "号", " 日"), end):
        return (Day(0, 0, value),)
    if _HOUR_FOLLOWS.match(text, end):
        return clock_keys(value, 0, None)
    if pair := _SLASHED.search(text, max(start - 3, 0), end + 4):
        return (Day(0, int(pair[1]), int(pair[2])), Day(0, int(pair[2]), int(pair[1])))
    return ()
