"""Putting periods such as "March", "Q2 2027" and "31/01/2027" back in the order of time."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_NUMERALS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
_AS_NUMBER = {"周日": 7, "星期日": 7, "星期天": 7} | {
    name: number for names in (_MONTHS, _WEEKDAYS, _NUMERALS) for number, name in enumerate(names, 1)
}
_NAME = re.compile("|".join(sorted(_AS_NUMBER, key=len, reverse=True)))
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")
_MONTH_AND_TWO_DIGITS = re.compile(r"([a-z]+)[-/ ']+(\d\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# After how many a period begins again: quarters, months, weeks.
_CYCLES = {r"q\d|季度": 4, "|".join([*_MONTHS, "月"]): 12, r"w\d|week|\d周": 53}


def calendar_order(labels: list[str]) -> list[int]:
    """Their positions, earliest first."""
    lowered = _with_whole_years([label.lower() for label in labels])
    keys = _days(lowered) or list(map(_key, lowered))
    order = sorted(range(len(labels)), key=keys.__getitem__)
    cycle = next((size for kind, size in _CYCLES.items() if re.search(kind, lowered[0])), None)
    if not cycle or any(key[0] for key in keys):
        return order
    # With no year, November to February is told from February to November by where the longest pause is.
    numbers = [keys[row][1] for row in order]
    pauses = [(number - numbers[position - 1]) % cycle for position, number in enumerate(numbers)]
    start = pauses.index(max(pauses))
    return order[start:] + order[:start]


def _with_whole_years(labels: list[str]) -> list[str]:
    """In "Jan-26" the number is a year, and no day, if the months vary more than the numbers do."""
    found = list(filter(None, map(_MONTH_AND_TWO_DIGITS.fullmatch, labels)))
    months, numbers = {each[1] for each in found}, {each[2] for each in found}
    are_years = len(found) == len(labels) and len(months) > len(numbers)
    return [f"{each[1]} 20{each[2]}" for each in found] if are_years else labels


def _key(label: str) -> tuple[int, ...]:
    """The year or 0, the month or other name, and any further numbers."""
    year, name = _YEAR.search(label), _NAME.search(label)
    numbers = map(int, re.findall(r"\d+", _YEAR.sub(" ", label)))
    return (int(year[0]) if year else 0, *([_AS_NUMBER[name[0]]] if name else []), *numbers, 0)


def _days(labels: list[str]) -> list[tuple[int, ...]]:
    """Where the day may come first or second, the reading that keeps the dates closest together."""
    found = list(filter(None, map(_YEAR_LAST.fullmatch, labels)))
    readings: list[list[int]] = []
    for day, month in ((1, 2), (2, 1)) if len(found) == len(labels) else ():
        with suppress(ValueError):  # It has no thirteenth month, so this is not the reading.
            readings.append(
                [date(int(each[3]), int(each[month]), int(each[day])).toordinal() for each in found]
            )
    return [(day,) for day in min(readings, key=lambda days: max(days) - min(days), default=[])]
