"""The moments that a feed's dates stand for. A date that cannot be read surely is no date."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from briefd.sources.parsing.dates.parts import Day, WrittenDate, split_date
from briefd.sources.parsing.dates.words import MONTHS
from briefd.sources.parsing.dates.zones import find_zone

# Publishers write year 1 or 1970 for "no date". A year such as 2569 is from another calendar.
_YEARS = range(1971, 2200)
_MONTH_DIGITS = {name.title(): f"{number:02}" for name, number in MONTHS.items()}
# Not the zones that the feed's other dates bear on.
_ZONE = r"[+-]\d\d:?\d\d|(?!CST|CDT|AST)[A-Z]{1,4}"
_TIME = rf"(?:[T ](\d\d:\d\d(?::\d\d|(?![-.])))(?:\.\d+)? ?({_ZONE})?)?"
_RFC_822 = re.compile(rf"(?:\w\w\w, )?(\d\d?) ({'|'.join(_MONTH_DIGITS)}) (20\d\d){_TIME}")
_ISO_8601 = re.compile(rf"(20\d\d-\d\d-\d\d){_TIME}")


def read_dates(texts: Sequence[str], zone: tzinfo) -> list[datetime | None]:
    """In UTC. The dates are those of one feed, so that each can settle what another leaves open.

    `zone` is the task's, for the dates that name none.
    """
    moments = {text: _well_formed(text.strip(), zone) for text in texts}
    written = {text: date for text, moment in moments.items() if not moment and (date := split_date(text))}
    conventions = _shared_conventions(written.values())
    # China has no summer time, so a feed that writes CDT means Chicago by CST.
    american = any("cdt" in date.zones for date in written.values())
    for text, date in written.items():
        if day := _day(date, conventions[date.style]):
            moments[text] = _moment(day, date, zone, american)
    return [moments[text] for text in texts]


def _well_formed(text: str, home: tzinfo) -> datetime | None:
    """A shortcut for the forms that nearly all feeds use. What it leaves is read the long way."""
    if match := _RFC_822.fullmatch(text):
        day_of_month, month, year, time, name = match.groups()
        day = f"{year}-{_MONTH_DIGITS[month]}-{day_of_month.zfill(2)}"
    elif match := _ISO_8601.fullmatch(text):
        day, time, name = match.groups()
    else:
        return None
    try:
        wall = datetime.fromisoformat(f"{day}T{time}" if time else day)
    except ValueError:
        return None
    zone = find_zone(name.lower(), wall, home) if name else home
    return _in_utc(wall, zone, has_time=time is not None)


def _shared_conventions(dates: Iterable[WrittenDate]) -> dict[str, set[str]]:
    """For each style, the orders or languages that fit every date in that style."""
    shared: dict[str, set[str]] = {}
    for date in dates:
        shared.setdefault(date.style, set(date.days)).intersection_update(date.days)
    # Day first is the rule wherever dates are written with dots, unless this feed shows otherwise.
    if "dmy" in shared.get("1.1.1111", ()):
        shared["1.1.1111"] = {"dmy"}
    return shared


def _day(date: WrittenDate, conventions: set[str]) -> Day | None:
    days = set(date.days.values())
    if len(days) > 1:
        days = {date.days[convention] for convention in conventions}
    return days.pop() if len(days) == 1 else None


def _moment(day: Day, date: WrittenDate, home: tzinfo, american: bool) -> datetime | None:
    if day[0] not in _YEARS:
        return None
    try:
        wall = datetime(*day) + timedelta(seconds=date.seconds or 0)  # noqa: DTZ001
    except ValueError:
        return None  # There is no such day.
    zones = [find_zone(name, wall, home, american) for name in date.zones] or [home]
    moments = {_in_utc(wall, zone, has_time=date.seconds is not None) for zone in zones}
    return moments.pop() if len(moments) == 1 else None


def _in_utc(wall: datetime, zone: tzinfo | None, has_time: bool) -> datetime | None:
    if zone is None:
        return None
    if has_time and not isinstance(zone, timezone):
        clocks_change = zone.utcoffset(wall) != zone.utcoffset(wall.replace(fold=1))
        if clocks_change:
            return None  # This time came twice, or never.
    return datetime.combine(wall, wall.time(), zone).astimezone(UTC)
