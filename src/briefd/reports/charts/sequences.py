"""Telling labels that follow one another, such as days, from names."""

import re
from datetime import UTC, date, datetime

from briefd.core.language_words import Wording

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)月?(?:[-/.]?(?<=\D)(\d\d?)日?)?")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:.*")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")
_MONTH_OR_DAY = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?|mon|tue|wed|thu|fri|sat|sun|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_PERIOD = re.compile(
    rf"[\d ,'./:-]*(?:{_MONTH_OR_DAY}|(?:q|h|w|kw|fy|week |day )\d|\d[-/.:]\d|(?:19|20)\d\d)[\d ,'./:-]*"
    r"|(?:\d{4}年)?[第\d一二三四五六七八九十]+(?:[年月日周]|季度)[\d年月日]*|(?:周|星期).",
    re.IGNORECASE,
)
_LONGEST_PERIOD = 30


def positions_of(labels: list[str]) -> list[float] | None:
    """Where each stands on an axis, if all are numbers, or all are dates that begin with the year."""
    try:
        if all(map(_NUMBER.fullmatch, labels)):
            return list(map(float, labels))
        return [_moment(label).timestamp() for label in labels]
    except ValueError:
        return None


def are_periods(labels: list[str]) -> bool:
    return all(
        len(label) <= _LONGEST_PERIOD and (_PERIOD.fullmatch(label) or _TIME.fullmatch(label))
        for label in labels
    )


def for_an_axis(labels: list[str], words: Wording) -> list[str]:
    """Days within a year's span as in "5 Jan", and names of months and weekdays as in "Jan"."""
    if all(re.fullmatch(_MONTH_OR_DAY, label, re.IGNORECASE) for label in labels):
        return [label[:3] for label in labels]
    if not all(re.fullmatch(r"\d{4}-\d\d-\d\d", label) for label in labels) or not positions_of(labels):
        return labels
    days = list(map(date.fromisoformat, labels))
    return [words.dated(day, "this_year") for day in days] if (max(days) - min(days)).days < 365 else labels


def _moment(label: str) -> datetime:
    if found := _YEAR_FIRST.fullmatch(label):
        return datetime(int(found[1]), int(found[2]), int(found[3] or 1), tzinfo=UTC)
    moment = datetime.fromisoformat(label)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
