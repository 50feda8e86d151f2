"""Cutting a schedule into tokens, with one spelling for each meaning."""

import re

from briefd.config.cron import DAY_NAMES, WEEKDAYS
from briefd.config.schedule_words.chinese import to_english
from briefd.core.clock import parse_duration

_SPELLINGS = {
    "every": "each, per, a, an",
    "and": "&, ;",
    "to": "-, –, —, ~, 〜, through, thru, until, till",
    "from": "between",
    "at": "@",
    "during": "in the",
    "except": "but not, excluding, except for",
    "seconds": "sec, secs",
    "minutes": "min, mins, minute",
    "hours": "hr, hrs, hour",
    "day": "days",
    "week": "weeks",
    "month": "months",
    "year": "years, yearly, annually, quarterly",
    "other": "alternate, biweekly, bi - weekly, fortnight, fortnightly, bimonthly, bi - monthly",
    "every hours": "hourly, every hour on the hour",
    "30 minutes": "half hour, half an hour, half - hour",
    "15 minutes": "quarter hour, quarter of an hour",
    "every 30 minutes": "half - hourly, half hourly",
    "every day": "daily, everyday",
    "every night": "nightly",
    "every week": "weekly",
    "every month": "monthly",
    "weekdays": "weekday, week days, workday, workdays, work day, work days, working day, working days, "
    "business day, business days",
    "weekends": "weekend, weekend day, weekend days",
    "morning": "mornings",
    "afternoon": "afternoons",
    "evening": "evenings",
    "night": "nights",
    "am": "a . m ., a . m",
    "pm": "p . m ., p . m",
    "oclock": "o ' clock, o ’ clock",
    "1 times": "once",
    "2 times": "twice",
    "1th": "first",
    "2th": "second",
    "3th": "third",
    "4th": "fourth",
    "15th": "fifteenth",
    "last month": "end of month, end of the month, end of every month, end of each month, month end",
}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TOKEN_FOR = {
    ",": "and",
    **{spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")},
    **{name + plural: WEEKDAYS[number] for name, number in DAY_NAMES.items() for plural in ("", "s", " .")},
    **{name: str(number) for number, name in enumerate(_NUMBERS, 1)},
    **{"fifteen": "15", "twenty": "20", "thirty": "30"},
}
_LONGEST_SPELLING = max(len(spelling.split()) for spelling in _TOKEN_FOR)
_PIECE = re.compile(r"[0-9]+th\b|[0-9]+(?:[:.][0-9]+)*|:[0-9]+|[^\W\d_]+|\S")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "day", "w": "week"}
_UNIT_LETTER = re.compile(r"(?<=\d) ?([smhdw])(?![a-z])")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd)\b")


def tokenise(text: str) -> list[str]:
    """Every ordinal ends in "th", even "1th". A word that is not known stays as it is."""
    for minutes_or_months in re.findall(r"(?<![\dHh.])(\d+(?:\.\d+)? ?M)(?![A-Za-z])", text):
        parse_duration(minutes_or_months)  # which sees the capital, and refuses what could be months
    english = to_english(text.lower().rstrip(".。"))
    english = _UNIT_LETTER.sub(lambda letter: f" {_UNITS[letter[1]]} ", english)
    pieces = _PIECE.findall(_ORDINAL_ENDING.sub("th", english))
    tokens: list[str] = []
    while pieces:
        beginnings = (" ".join(pieces[:length]) for length in range(_LONGEST_SPELLING, 0, -1))
        spelling = next((each for each in beginnings if each in _TOKEN_FOR), pieces[0])
        tokens += _TOKEN_FOR.get(spelling, spelling).split()
        del pieces[: len(spelling.split())]
    return tokens
