"""When a task is due: a cron line, an interval, or one moment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Protocol

from cronsim import CronSim, CronSimError

from briefd.core.clock import parse_duration, spell_duration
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
_FORMS = 'Write a cron line such as "4 7 * * *", or "@daily", "every 30m" or "2027-01-05 09:00".'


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
        return CronSim(self.line, _EPOCH).explain()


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


def parse_schedule(text: str) -> Schedule:
    spelled = " ".join(text.lower().split())
    if spelled.startswith("@"):
        if spelled not in _NICKNAMES:
            raise ValueError(f"unknown nickname. {suggestion(spelled, _NICKNAMES)}")
        return Cron(_NICKNAMES[spelled])
    if spelled.startswith("every "):
        interval = parse_duration(spelled.removeprefix("every "))
        if not interval or interval.microseconds:
            raise ValueError("an interval is a whole number of seconds, 1s or more")
        return Every(interval)
    if re.match(r"\d{4}-\d\d-\d\d", spelled):
        if not "1971" <= spelled[:4] < "9000":
            raise ValueError("write a year from 1971 to 8999")
        return Once(datetime.fromisoformat(spelled.upper()))
    try:
        CronSim(spelled, _EPOCH)
    except CronSimError as error:
        raise ValueError(f"{str(error).lower()}. {_FORMS}") from None
    return Cron(spelled)
