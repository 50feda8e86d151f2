"""Some days with their times, and the cron lines that keep them exactly."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from briefd.config.schedule_words.times import Time, require_sure_hours

_MINUTE = timedelta(minutes=1)
_DAY_IN_MINUTES = 24 * 60
_MONTHLY = 'as in "1st of the month 08:00" or "first Monday of the month 08:00"'
NO_TIME = 'it has no time of day. Add one, as in "daily at 07:00" or "Mondays at 9am"'


@dataclass
class Rule:
    # "day", "week" or "month".
    cycle: str | None = None
    # Sunday is 0.
    weekdays: set[int] = field(default_factory=set)
    excepted: set[int] = field(default_factory=set)
    # In cron's terms: "15", "L" or "LW"; and "1#3" or "5L".
    dates: list[str] = field(default_factory=list)
    nth_weekdays: list[str] = field(default_factory=list)

    times: list[Time] = field(default_factory=list)
    interval: timedelta | None = None
    window: tuple[Time, Time] | None = None
    minute_past: int | None = None
    # The 2 of "twice a day".
    count: int | None = None

    @property
    def is_whole(self) -> bool:
        has_days = self.cycle == "day" or self.weekdays or self.dates or self.nth_weekdays
        return bool(has_days and (self.times or self.window))

    def cron_lines(self) -> list[str]:
        """One line, unless the hours differ in their minutes, as 07:00 and 18:30 do."""
        date, weekday = self._day_fields()
        moments = self._repeated(self.interval) if self.interval else self._listed()
        self._check_count(len(moments))
        if (date, weekday) != ("*", "*") and any(time.is_between_days for time in self._written_times()):
            raise ValueError('midnight could start that day or end it. Write "00:00" or "23:59"')
        minutes_of = defaultdict(list)
        for hour, minute in (divmod(moment, 60) for moment in sorted(moments)):
            minutes_of[hour].append(minute)
        hours_with = defaultdict(list)
        for hour, minutes in minutes_of.items():
            hours_with[_cron_field(minutes, 60)].append(hour)
        return [f"{at} {_cron_field(hours, 24)} {date} * {weekday}" for at, hours in hours_with.items()]

    def _written_times(self) -> list[Time]:
        return list(self.window or self.times)

    def _day_fields(self) -> tuple[str, str]:
        in_month = [days for days in (self.dates, self.nth_weekdays) if days]
        if len(in_month) > 1 or (in_month and (self.weekdays or self.excepted)):
            raise ValueError(f"it mixes days of the week and of the month. Give one kind, {_MONTHLY}")
        if bool(in_month) != (self.cycle == "month"):
            raise ValueError(f"it does not say which day of each month is meant. Write it {_MONTHLY}")
        if in_month:
            return ",".join(self.dates) or "*", ",".join(self.nth_weekdays) or "*"
        if self.cycle == "week" and not self.weekdays:
            raise ValueError('it has no day of the week. Add one, as in "Mondays at 9am"')
        named = self.weekdays or set(range(7))
        if not self.excepted < named:
            raise ValueError('"except" must take away some of the days. Or name them, as in "Mon-Sat 07:00"')
        return "*", _cron_field(sorted(named - self.excepted), 7)

    def _listed(self) -> set[int]:
        if self.window or self.minute_past is not None:
            raise ValueError('it does not say how often. Write it as in "hourly from 09:00 to 17:00"')
        if not self.times:
            raise ValueError(NO_TIME)
        require_sure_hours(self.times)
        return {time.minutes for time in self.times}

    def _repeated(self, interval: timedelta) -> set[int]:
        step, seconds = divmod(interval, _MINUTE)
        if self.times or (self.minute_past is not None and (step != 60 or self.window)):
            raise ValueError(
                'an interval takes no single time. Write "hourly at :15" or "every 2h from 09:00 to 17:00"'
            )
        if seconds or step >= _DAY_IN_MINUTES or (_DAY_IN_MINUTES % step and not self.window):
            raise ValueError(
                "on chosen days, an interval is whole minutes that divide a day evenly. "
                'Or give its hours, as in "from 09:00 to 17:00"'
            )
        if not self.window:
            return set(range(self.minute_past or 0, _DAY_IN_MINUTES, step))
        require_sure_hours(self._written_times())
        start, end = self.window
        if start.minutes >= end.minutes:
            raise ValueError('the hours must end later on the same day, as in "from 09:00 to 23:59"')
        return set(range(start.minutes, end.minutes + 1, step))

    def _check_count(self, each_day: int) -> None:
        if self.count is None or (self.interval and self.count == 1):
            return
        days = 1 if self.cycle == "day" else len(self.weekdays or self.dates or self.nth_weekdays)
        if not self.cycle or self.count != days * each_day:
            raise ValueError(
                'it does not name as many times as it counts. Write "twice a day at 08:00 and 20:00", '
                'or for a single run "2027-01-05 09:00"'
            )


def _cron_field(values: list[int], of: int) -> str:
    first, last = values[0], values[-1]
    if len(values) == of:
        return "*"
    if len(values) > 2 and len(values) == last - first + 1:
        return f"{first}-{last}"
    return ",".join(map(str, values))
