"""Times and durations, as briefd reads and shows them."""

import re
from datetime import UTC, datetime, timedelta

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([dhms]) ?")
_LONGEST = 100 * 365 * 86400


def now() -> datetime:
    return datetime.now(UTC)


def parse_duration(text: str) -> timedelta:
    """Read `90s`, `20m`, `6h`, `7d`, or several of them such as `1h30m`."""
    spelled = text.strip().lower()
    if not spelled or _PART.sub("", spelled):
        raise ValueError('write a duration such as "90s", "20m", "6h" or "7d"')
    seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in _PART.findall(spelled))
    if seconds > _LONGEST:
        raise ValueError("a duration is at most 100 years")
    return timedelta(seconds=seconds)


def spell_duration(duration: timedelta) -> str:
    """The inverse of `parse_duration`, to the second."""
    left, spelled = round(duration.total_seconds()), ""
    for unit, size in _SECONDS.items():
        amount, left = divmod(left, size)
        if amount:
            spelled += f"{amount}{unit}"
    return spelled or f"{duration.total_seconds():.1g}s"


def local_time(moment: datetime) -> str:
    """A moment on this machine's clock, for people."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"
