"""Times and durations, as briefd reads and shows them."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([dhmsDHMS]) ?")
_LONGEST = 100 * 365 * 86400


def now() -> datetime:
    return datetime.now(UTC)


def is_duration(text: str) -> bool:
    return 0 < len(text.strip()) <= 100 and not _PART.sub("", text.strip())


def parse_duration(text: str) -> timedelta:
    """Read `90s`, `20m`, `6h`, `7d`, or several of them such as `1h30m`."""
    if not is_duration(text):
        raise ValueError('write a duration such as "90s", "20m", "6h" or "7d"')
    parts = [(float(amount), unit) for amount, unit in _PART.findall(text)]
    _refuse_months(parts)
    seconds = sum(amount * _SECONDS[unit.lower()] for amount, unit in parts)
    if seconds > _LONGEST:
        raise ValueError("a duration is at most 100 years")
    return timedelta(seconds=seconds)


def moment_since(text: str, zone: tzinfo) -> datetime:
    """A duration back from now, or the start of a day such as 2027-01-05."""
    if re.fullmatch(r"[12]\d{3}-\d\d-\d\d", text):
        return datetime.fromisoformat(text).replace(tzinfo=zone)
    if not is_duration(text):
        raise ValueError('write a duration such as "6h" or "7d", or a date such as "2027-01-05"')
    return now() - parse_duration(text)


def _refuse_months(parts: list[tuple[float, str]]) -> None:
    """Other programs read a capital M as months. In `1H30M`, `5M30S` and `30M` nobody means that."""
    (amount, unit), *smaller = parts
    is_a_usual_count = 0 < amount <= 12 or amount in (18, 24, 36)
    has_seconds = any(each.lower() == "s" for _, each in smaller)
    if unit == "M" and is_a_usual_count and not has_seconds:
        raise ValueError(
            f'"{amount:g}M" could be minutes or months. '
            f'Write "{amount:g}m" for minutes, or days for months, such as "{amount * 30:g}d"'
        )


def spell_duration(duration: timedelta) -> str:
    """The inverse of `parse_duration`, to the second."""
    left, spelled = round(duration.total_seconds()), ""
    for unit, size in _SECONDS.items():
        amount, left = divmod(left, size)
        if amount:
            spelled += f"{amount}{unit}"
    return spelled or f"{duration.total_seconds():.1g}s"


def time_in(moment: datetime, zone: tzinfo | None) -> str:
    """A moment for people, with the zone's short name. None is this machine's zone."""
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
