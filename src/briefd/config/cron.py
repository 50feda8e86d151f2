"""Cron lines as people write them, put into the form that cronsim reads."""

import re
from datetime import UTC, datetime

from cronsim import CronSim, CronSimError

WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FULL_NAMES = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
# Each name, and its shortenings down to three letters.
DAY_NAMES = {name[:end]: number for number, name in enumerate(_FULL_NAMES) for end in range(3, len(name) + 1)}
_MONTH_NAMES = {name: number for number, name in enumerate(_MONTHS, 1)}
# cronsim lets some other shapes through, such as "*/2/3", and then fails on them.
_TERM = re.compile(r"(\*|\w+(-\w+)?)(/\d+)?|\w+#\d+")
_FORM = 'A cron line is minute, hour, day, month and weekday, as in "4 7 * * 1-5"'


def looks_like_cron(spelled: str) -> bool:
    return "*" in spelled or bool(re.match(r"[\d,/-]+ [\d,/-]+ ([\d?]|lw? )", spelled))


def read_cron(spelled: str) -> str:
    fields = re.sub(" ?, ?", ",", spelled.replace("–", "-")).split()
    if len(fields) not in (5, 6):
        raise ValueError(f"wrong number of fields. {_FORM}")
    *second, minute, hour, day, month, weekday = fields
    if second and day == "?" and re.search(r"(?<![#\d])\d", weekday):
        raise ValueError(
            "with ?, weekday 1 could be Sunday, as in Quartz, or Monday. Write names, as in MON-FRI"
        )
    for field, unit, most in ((minute, "m", 60), (hour, "h", 24)):
        if (step := re.fullmatch(r"\*/(\d+)", field)) and int(step[1]) > most:
            raise ValueError(f'cron cannot count past {most} there. Write "every {step[1]}{unit}"')
    day, weekday = ("*" if field == "?" else field for field in (day, weekday))
    weekday = re.sub("[a-z]{4,}", _short_day_name, weekday)
    month, weekday = _unwrapped(month, _MONTH_NAMES, range(1, 13)), _unwrapped(weekday, DAY_NAMES, range(7))
    line = " ".join([*second, minute, hour, day, month, weekday])
    for term in re.split("[ ,]", line):
        if not _TERM.fullmatch(term) or re.match(r"\d+l/", term):
            raise ValueError(f'cannot read "{term}". {_FORM}')
    try:
        CronSim(line, datetime(2000, 1, 1, tzinfo=UTC))
    except CronSimError as error:
        raise ValueError(f"{str(error).lower()}. {_FORM}") from None
    return line


def _short_day_name(name: re.Match[str]) -> str:
    return name[0][:3] if name[0] in DAY_NAMES else name[0]


def _unwrapped(field: str, names: dict[str, int], cycle: range) -> str:
    """A range that runs over the end of the week or the year, such as FRI-MON, becomes a list."""
    numbers = {str(number): number for number in range(cycle.start, max(cycle.stop, 8))} | names
    terms = []
    for term in field.split(","):
        start, end = (numbers.get(side) for side in term.partition("-")[::2])
        if start is None or end is None or start <= end:
            terms.append(term)
        else:
            terms += map(str, [*range(start, cycle.stop), *range(cycle.start, end + 1)])
    return ",".join(terms)
