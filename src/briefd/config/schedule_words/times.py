"""Times of day as people write them."""

import re
from dataclasses import dataclass
from itertools import pairwise

# The hours that each word can mean. 24 is the midnight that ends a day.
PERIODS = {
    "am": range(12),
    "pm": range(12, 24),
    "dawn": range(7),
    "morning": range(1, 12),
    "noon": range(12, 13),
    "midday": range(11, 15),
    "afternoon": range(12, 20),
    "evening": range(16, 25),
    "night": range(18, 25),
    "midnight": range(24, 25),
}
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d)(?::00)?)?|(\d\d)([0-5]\d)")


@dataclass(frozen=True)
class Time:
    # Since the start of the day.
    minutes: int
    has_period: bool
    # As in "7:30", but not in "07:30" or "7:30pm".
    could_be_pm: bool
    # As in "Friday at midnight", which some take for Friday's start and some for its end.
    is_between_days: bool


def read_time(clock: str, periods: list[str]) -> Time:
    """Without a period such as "pm", the clock has 24 hours."""
    found = _CLOCK.fullmatch(clock)
    unreal = ValueError(f'"{" ".join([clock, *periods])}" is no sure time of day. Write it as in "18:30"')
    if not found:
        raise unreal
    written, minute = int(found[1] or found[3]), int(found[2] or found[4] or 0)
    readings = [written]
    if periods and 1 <= written <= 12:
        readings += [written + 12, written % 12]
    hours = [hour for hour in readings if hour <= 24 and all(hour in PERIODS[each] for each in periods)]
    if not hours:
        raise unreal
    hour = hours[0]
    return Time(
        minutes=hour % 24 * 60 + minute,
        has_period=bool(periods),
        could_be_pm=not periods and hour < 12 and not clock.startswith("0"),
        is_between_days=hour == 24 or (written, hour, minute) == (12, 0, 0),
    )


def require_sure_hours(times: list[Time]) -> None:
    """The 7 in "7 and 9pm" and the 5 in "9 to 5" are not surely in the morning."""
    beside_a_period = any(time.has_period for time in times) and any(time.could_be_pm for time in times)
    goes_back = any(later.could_be_pm and later.minutes <= time.minutes for time, later in pairwise(times))
    if beside_a_period or goes_back:
        raise ValueError('an hour could be am or pm. Give each its own, or write them as in "09:00", "17:00"')
