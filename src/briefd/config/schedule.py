"""When a task is due: cron lines, an interval, or one moment."""

import heapq
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import groupby, islice, pairwise
from typing import Protocol

from cronsim import CronSim

from briefd.config.cron import looks_like_cron, read_cron
from briefd.core.clock import is_duration, parse_duration, spell_duration
from briefd.core.text import suggestion

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST = 1000
_ZONE = re.compile(
    r"(?<![a-z])(utc|gmt|tz|[ecmp][sd]?t|[cew]es?t|[bijk]st|ae[sd]t|sgt|hkt|(?<=[a-z] )time)(?![a-z])"
    r"|(africa|america|asia|australia|europe|pacific)/|(北京|当地|本地|东部)时间|时区"
)


class Schedule(Protocol):
    def fires(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        """The due times later than `after`, rising, in UTC."""

    def in_words(self) -> str: ...


@dataclass(frozen=True)
class Cron:
    line: str

    def fires(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        # Started inside a repeated hour, cronsim can answer with a time that has passed.
        for fire in CronSim(self.line, after.astimezone(zone)):
            if (moment := fire.astimezone(UTC)) > after:
                after = moment
                yield moment

    def in_words(self) -> str:
        words = CronSim(self.line, _EPOCH).explain()
        for wrong, right in (("21th", "21st"), ("22th", "22nd"), ("23th", "23rd"), ("31th", "31st")):
            words = words.replace(wrong, right)
        return words


@dataclass(frozen=True)
class Several:
    """What no single cron line can say, such as 07:00 and 18:30."""

    lines: tuple[Cron, ...]

    def fires(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        merged = heapq.merge(*(line.fires(after, zone) for line in self.lines))
        return (moment for moment, _ in groupby(merged))

    def in_words(self) -> str:
        first, *others = (line.in_words() for line in self.lines)
        return ", and ".join([first, *(words[0].lower() + words[1:] for words in others)])


@dataclass(frozen=True)
class Every:
    """Counted from the Unix epoch, so that every restart and every machine agrees on the slots."""

    interval: timedelta

    def fires(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        moment = _EPOCH + (after - _EPOCH) // self.interval * self.interval
        while True:
            moment += self.interval
            yield moment

    def in_words(self) -> str:
        return f"Every {spell_duration(self.interval)}"


@dataclass(frozen=True)
class Once:
    at: datetime

    def fires(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        if (moment := on_the_clock(self.at, zone)) > after:
            yield moment

    def in_words(self) -> str:
        return f"Once, at {self.at.isoformat(' ').removesuffix(':00') if not self.at.tzinfo else self.at}"


def on_the_clock(wall: datetime, zone: tzinfo) -> datetime:
    """The moment when the zone's clocks first show `wall`, or the end of the gap that skips it."""
    if wall.tzinfo:
        return wall.astimezone(UTC)
    while (moment := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != wall:
        wall = wall.replace(second=0, microsecond=0) + timedelta(minutes=1)
    return moment


@lru_cache(maxsize=256)
def parse_schedule(text: str) -> Schedule:
    if len(text) > _LONGEST:
        raise ValueError(f"a schedule is at most {_LONGEST:,} characters")
    # This makes full-width digits and signs plain ones.
    typed = " ".join(unicodedata.normalize("NFKC", text).split())
    spelled = typed.lower()
    if _ZONE.search(spelled):
        raise ValueError(
            'the time zone has a key of its own, as in timezone = "Europe/Berlin". Move it there'
        )
    if spelled.startswith("@"):
        if spelled not in _NICKNAMES:
            raise ValueError(f"unknown nickname. {suggestion(spelled, _NICKNAMES)}")
        return Cron(_NICKNAMES[spelled])
    if spelled.startswith("every ") and is_duration(interval := typed[len("every ") :]):
        return _every(_interval(interval))
    if re.match(r"\d{4}-\d\d-\d\d", spelled):
        return _once(spelled)
    if looks_like_cron(spelled):
        return Cron(read_cron(spelled))
    return _from_words(typed)


@lru_cache(maxsize=256)
def parse_time_of_day(text: str) -> Schedule:
    """A schedule that fires at that time, each day."""
    unreal = ValueError('write one time of day, such as "07:30"')
    with_seconds = re.fullmatch(r"([0-9]{1,2}):([0-9]{2}):([0-9]{2})", text.strip())
    try:
        daily = parse_schedule(
            f"{' '.join(with_seconds.groups()[::-1])} * * *" if with_seconds else f"daily at {text}"
        )
    except ValueError:
        raise unreal from None
    fires = islice(daily.fires(_EPOCH, UTC), 8)
    if {later - fire for fire, later in pairwise(fires)} != {timedelta(days=1)}:
        raise unreal
    return daily


def _interval(typed: str) -> timedelta:
    try:
        return parse_duration(typed)
    except ValueError as error:
        raise ValueError(f'{error}. For calendar months, write "1st of the month 08:00"') from None


def _every(interval: timedelta) -> Every:
    if not interval or interval.microseconds:
        raise ValueError("an interval is a whole number of seconds, 1s or more")
    return Every(interval)


def _once(spelled: str) -> Once:
    if not "1971" <= spelled[:4] < "9000":
        raise ValueError("write a year from 1971 to 8999")
    try:
        return Once(datetime.fromisoformat(spelled.upper()))
    except ValueError as error:
        raise ValueError(f'{error}. Write one moment as in "2027-01-05 09:00"') from None


def _from_words(typed: str) -> Schedule:
    from briefd.config.schedule_words.grammar import read_words

    meaning = read_words(typed)
    if isinstance(meaning, timedelta):
        return _every(meaning)
    lines = tuple(map(Cron, meaning))
    return lines[0] if len(lines) == 1 else Several(lines)
