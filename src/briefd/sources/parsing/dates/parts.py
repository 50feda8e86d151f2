"""A date's text, split into its day, its time and its zone. Every word and number must be accounted for."""

import re
import unicodedata
from datetime import date, timedelta
from typing import NamedTuple

from briefd.sources.parsing.dates.times import take_time
from briefd.sources.parsing.dates.words import read_words
from briefd.sources.parsing.dates.zones import take_zones

# Year, month and day of the month, not yet checked against the calendar.
Day = tuple[int, int, int]


class WrittenDate(NamedTuple):
    # The day under each convention that fits: an order such as "dmy", or a language.
    days: dict[str, Day]
    # A feed keeps to one convention in the dates of one style.
    style: str
    # Since midnight, where a time is given.
    seconds: int | None
    # Offsets and names.
    zones: list[str]


_LONGEST = 120
_MOST_NUMBERS = 12
# Seconds or milliseconds. Digits that begin like 20261224 may as well be a day and an hour.
_UNIX_TIME = re.compile(r"(?!20\d\d[01]\d[0-3])([1-4]\d{9})(?:\d{3}|\.\d+)?")
_ORDINAL_DAY = re.compile(r"^(\d{4})-?([0-3]\d\d)(?=t|$)")
_WEEK_DAY = re.compile(r"^\d{4}-?w\d\d-?\d")
_NUMERIC_DAY = re.compile(r"\d+ ?([-/. ]) ?\d+ ?\1 ?\d+")
# Each turns a rare spelling into a common one.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[\u2010-\u2015\u2212]", "-"),
        (r"[\u200b\u200e\u200f\u061c\ufeff]| m=\+[\d.]+$", ""),  # Unseen marks; Go's monotonic clock.
        (r"(?<=[apπμ])\. ?(?=[mμ]\b)|(?<=[ก-๛])\.(?=[ก-๛])", ""),  # Dots within a word, as in "p. m."
        (r"^(\d{8})(\d{4}|\d{6})\b", r"\1t\2"),
        (r"^(\d{4})(\d\d)(\d\d)(?!\d)", r"\1-\2-\3"),
        (r"^(\d\d-\d\d-\d\d)t", r"20\1t"),
        (r"(?:星期|礼拜|[周週])[一二三四五六日天]|\w(?:曜日?|요일)|\([月火水木金土日월화수목금토일]\)", " "),
        (r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日号號일]", r"\1-\2-\3 "),
        (r"\b(?:12(?::00)? )?noon\b", "12:00"),
        (r"(?<!:\d\d )\bmidnight\b", "00:00"),
    ]
]


def split_date(text: str) -> WrittenDate | None:
    if len(text := " ".join(text.split())) <= _LONGEST:
        text = unicodedata.normalize("NFKC", text).lower()
    if len(text) > _LONGEST or not 1 <= len(re.findall(r"\d+", text)) <= _MOST_NUMBERS:
        return None
    if match := _UNIX_TIME.fullmatch(text):
        days, seconds = divmod(int(match[1]), 86400)
        day = date(1970, 1, 1) + timedelta(days)
        return WrittenDate({"": (day.year, day.month, day.day)}, "", seconds, ["utc"])
    try:
        return _mangled(_respell(text))
    except ValueError:
        return None  # An entry without a date is still an entry.


def _respell(text: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    text = _WEEK_DAY.sub(lambda match: str(date.fromisoformat(match[0].upper())), text)
    return _ORDINAL_DAY.sub(_calendar_day, " ".join(text.split()))


def _calendar_day(match: re.Match[str]) -> str:
    year, number = int(match[1]), int(match[2])
    day = date.fromordinal(date(year, 1, 1).toordinal() + number - 1)
    return day.isoformat() if day.year == year else ""


def _mangled(text: str) -> WrittenDate:
    before, seconds, after = take_time(text)
    zones, before, after = take_zones(before, after)
    # Only a year may follow a day and its time. A word there is a zone that we do not know.
    if re.search(r"\d", before) and not re.fullmatch(r"[ ,.;|()\[\]-]*(\d{4})?", after.strip()):
        raise ValueError(f"{after!r} is no known zone")
    day_text = f"{before} {after}"
    numbers, months = read_words(day_text)
    if months:
        days = {language: _named_day(numbers, month, day_text) for language, month in months.items()}
        return WrittenDate(days, "" if "" in days else "foreign", seconds, zones)
    days, style = _numeric_days(numbers, day_text)
    return WrittenDate(days, style, seconds, zones)


def _named_day(numbers: list[str], month: int, text: str) -> Day:
    day, year = numbers
    if len(day) == 4:
        day, year = year, day
    if len(day) > 2 or (len(year) == 2 and re.search(r"\d ?[-/] ?\d", text)):
        raise ValueError(f"{text!r} is not one day")  # Such as "Dec 24-26".
    return _year(year), month, int(day)


def _numeric_days(numbers: list[str], text: str) -> tuple[dict[str, Day], str]:
    """The day in each order that the sizes of the numbers allow, and the style, such as "1/1/1111"."""
    first, second, third = numbers
    if not (match := _NUMERIC_DAY.search(text)):
        raise ValueError(f"{text!r} is not one day")
    orders = {"ymd": (first, second, third), "dmy": (third, second, first), "mdy": (third, first, second)}
    days = {
        order: (_year(year), int(month), int(day))
        for order, (year, month, day) in orders.items()
        if len(year) in (2, 4) and len(month + day) <= 4 and 1 <= int(month) <= 12 and 1 <= int(day) <= 31
    }
    if not days:
        raise ValueError(f"{text!r} fits no order")
    shape = ["1111" if len(number) == 4 else "1" for number in numbers]
    return days, match[1].join(shape)


def _year(digits: str) -> int:
    """Two digits are read as RFC 2822 says."""
    year = int(digits)
    return year + (2000 if year < 50 else 1900) if len(digits) == 2 else year
