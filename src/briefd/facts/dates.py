"""Reading dates and times. Each function takes folded text and a place in it."""

import re

from briefd.facts.figure import Day, Figure, Key, Role
from briefd.facts.number_words import ORDINALS, any_of, chinese_value, english_value

_MONTH_NAMES = (
    "january jan januar janvier enero",
    "february feb februar février febrero",
    "march mar märz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sept sep septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember décembre diciembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![a-z])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?"
_SPELLED_DAY = rf"(?:twenty-|thirty-)?(?:{'|'.join(ORDINALS)})"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)(?!\d)"
_TO = r"(?: ?[-–] ?| (?:to|and|through|until) )"
_NO_MORE = r"(?![\da-z%]|[.,:]\d{1,3}(?!\d)| (?:million|billion|percent|[ap]m\b))"
_NUMERAL = r"(?:\d{1,2}|[一二两三四五六七八九十]{1,3})"
_CHINESE_DATE = re.compile(
    r"(?:(?P<year>\d{4}|[〇零一二三四五六七八九]{4}) ?年 ?)?"
    rf"(?P<month>{_NUMERAL}) ?月(?: ?(?P<day>{_NUMERAL})(?: ?[日号]|(?=[至到~–-]{_NUMERAL}[日号]))"
    rf"(?:[至到~–-](?P<last>{_NUMERAL})[日号])?)?"
)
_CHINESE_DECADE = re.compile(rf"({_NUMERAL}) ?世纪 ?({_NUMERAL}) ?年代")
_CHINESE_UNIT_OF_TIME = re.compile("[年月世点时]")
_ISO_DATE = re.compile(rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)")
_DAY_FIRST = re.compile(
    rf"(?P<day>{_DAY})(?:{_TO}(?P<last>{_DAY}))?(?:\.? | of | de |-)?{_MONTH}(?:(?:\.?,? | de |-){_YEAR})?"
)
_MONTH_FIRST = re.compile(
    rf"{_MONTH}(?:\.? (?:the )?(?P<day>{_DAY}|{_SPELLED_DAY}){_NO_MORE}(?:{_TO}(?P<last>{_DAY}){_NO_MORE}"
    rf"(?! (?:{any_of(MONTHS)})\b))?)?(?:(?:\.?, ?|\.? | of ){_YEAR})?"
)
_SLASHED_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d|(?<=/)\d\d)(?!\d)")
_TIME = re.compile(
    r"(?P<hour>[01]?\d|2[0-4])(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)?)?(?!\d)"
    r"(?: ?(?P<half>[ap])(?:\.m\.|\.?m(?![a-z]))|(?P<clock> o['’]clock| uhr))?"
)
_ZONE = re.compile(r"(?<=:\d\d:\d\d) ?[+-](?:[01]\d:?[03]0|05:?45)(?![\d:])")
_CHINESE_TIME = re.compile(
    rf"(?P<hour>{_NUMERAL}) ?[点时](?:(?P<half>半)| ?零?(?P<minute>{_NUMERAL}) ?分|(?P<clock>[钟整]))?"
)
_PART_OF_DAY = re.compile(r"(?:(凌晨|[早清今]晨|[早今]上|上午)|(下午|中午|午后|晚[上间]?|夜[里间]?)) ?$")


def dates_at_digit(text: str, start: int) -> list[Figure]:
    if date := _ISO_DATE.match(text, start) or _DAY_FIRST.match(text, start):
        return _dates(date)
    found = _slashed_date(text, start) or _time(text, start)
    return found or ([] if text.isascii() else chinese_dates(text, start))


def dates_at_month(text: str, start: int) -> list[Figure]:
    date = _MONTH_FIRST.match(text, start)
    return _dates(date) if date else []


def chinese_dates(text: str, start: int) -> list[Figure]:
    if not _CHINESE_UNIT_OF_TIME.search(text, start, start + 6):
        return []
    if date := _CHINESE_DATE.match(text, start):
        return _dates(date)
    if decade := _CHINESE_DECADE.match(text, start):
        year = 100 * (chinese_value(decade[1]) - 1) + chinese_value(decade[2])
        return [Figure(start, decade.end(), (year, year % 100), step=10)]
    time = _CHINESE_TIME.match(text, start)
    if not time or chinese_value(time["hour"]) > 24:
        return []
    half = _half_of_day(text, start)
    # 三点 alone is also three points.
    if not (half or time["half"] or time["minute"] or time["clock"]):
        return []
    minute = 30 if time["half"] else _number(time["minute"])
    return [Figure(start, time.end(), clock_keys(_number(time["hour"]), minute, half))]


def clock_keys(hour: int, minute: int, half: str | None) -> tuple[Key, ...]:
    """`half` is "a" or "p". Without it, 3:00 may be either."""
    hours = [hour % 24]
    if 1 <= hour <= 12:
        hours = [hour % 12 + offset for letter, offset in (("a", 0), ("p", 12)) if half in (letter, None)]
    return tuple(f"{each}:{minute:02}" for each in hours)


def _dates(date: re.Match[str]) -> list[Figure]:
    year, month, day = _number(date["year"]), _number(date["month"]), _number(date["day"])
    if not 1 <= month <= 12 or day > 31:
        return []
    start, end = date.span()
    if date.groupdict().get("last"):
        first = _date(start, date.end("day"), Day(year, month, day))
        return [first, _date(date.start("last"), end, Day(year, month, _number(date["last"])))]
    figure = _date(start, end, Day(year, month, day))
    if not (day or year or date["month"].isdecimal()):
        figure.role = Role.HINT
    return [figure]


def _date(start: int, end: int, *days: Day) -> Figure:
    implied: list[Key] = []
    for year, month, day in days:
        implied += [Day(0, month, day), Day(year, month, 0), Day(0, month, 0), Day(0, 0, day)]
        if year:
            implied.append(float(year))
    return Figure(start, end, days, tuple(implied))


def _slashed_date(text: str, start: int) -> list[Figure]:
    date = _SLASHED_DATE.match(text, start)
    if not date:
        return []
    one, other, year = int(date[1]), int(date[3]), int(date[4].rjust(3, "0").rjust(4, "2"))
    days = [Day(year, month, day) for month, day in ((one, other), (other, one)) if month <= 12 and day <= 31]
    return [_date(start, date.end(), *days)] if days else []


def _time(text: str, start: int) -> list[Figure]:
    time = _TIME.match(text, start)
    if not time or not (time["half"] or time["clock"] or time["mark"] in (":", "h")):
        return []
    half = time["half"] or _half_of_day(text, start) or ("a" if time["hour"][0] == "0" else None)
    zone = _ZONE.match(text, time.end())
    return [Figure(start, (zone or time).end(), clock_keys(int(time["hour"]), _number(time["minute"]), half))]


def _half_of_day(text: str, start: int) -> str | None:
    part = _PART_OF_DAY.search(text, max(start - 3, 0), start)
    if not part:
        return None
    return "a" if part[1] else "p"


def _number(part: str | None) -> int:
    if not part:
        return 0
    if part[0].isdecimal():
        return int(part.rstrip("stndrhe"))
    if part in MONTHS:
        return MONTHS[part]
    return int(english_value(part.split("-")) if part.isascii() else chinese_value(part))
