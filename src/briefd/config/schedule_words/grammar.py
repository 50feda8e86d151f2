"""Reading tokens as phrases that fill in rules. A token that no phrase takes is refused.

    days      mon to fri, weekends, except sun, 1st and 15th, last fri, [every] day | week | month
    time      [evening] [half past] 6[:30] [pm | in the evening], noon, midnight
    interval  every [2] hours [30 minutes], TIME to TIME, :15
    count     2 times

Phrases come in any order. "weekdays 07:00, weekends 09:00" is two rules.
"""

import re
from collections.abc import Container
from datetime import timedelta

from briefd.config.cron import WEEKDAYS
from briefd.config.schedule_words.rule import NO_TIME, Rule
from briefd.config.schedule_words.times import PERIODS, Time, read_time
from briefd.config.schedule_words.vocabulary import tokenise
from briefd.core.clock import parse_duration

_DAYS = {name: {number} for number, name in enumerate(WEEKDAYS)}
_DAYS |= {"weekdays": {1, 2, 3, 4, 5}, "weekends": {6, 0}}
_CYCLES = ("day", "week", "month")
_UNITS = ("seconds", "minutes", "hours")
_JOINING = ("every", "and", "at", "on", "of", "during", "the", "from", "run")
_NAMED_TIMES = ("noon", "midday", "midnight")
_MINUTES_PAST = {"half": "30", "quarter": "15"}
# Only after these is a lone number an hour. In "every 2 Mondays" it is none.
_BEFORE_AN_HOUR = ("at", "from", "to", "day", *_DAYS)
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_ORDINAL = re.compile("[0-9]+th|last")
_NOT_EVEN = (
    "briefd cannot tell which days, weeks or months to skip. Name the days, as in "
    '"Mon and Thu 08:00" or "1st and 15th of the month 08:00", or write an interval such as "every 14d"'
)
_ADVICE = {
    "other": _NOT_EVEN,
    "year": 'for some months only, write a cron line: "0 8 1 1,7 *" is 08:00 on 1 January and 1 July',
}


def read_words(text: str) -> list[str] | timedelta:
    """Cron lines, or a plain interval."""
    rules = _Reader(tokenise(text)).read()
    first = rules[0]
    is_only_an_interval = rules == [Rule(interval=first.interval, count=first.count and 1)]
    # "hourly" is on the hour in every zone, as "@hourly" is.
    if is_only_an_interval and first.interval and first.interval != timedelta(hours=1):
        return first.interval
    if len(rules) > 1 and not all(rule.is_whole for rule in rules):
        raise ValueError('give each set of days its own time, as in "weekdays 07:00, weekends 09:00"')
    return [line for rule in rules for line in rule.cron_lines()]


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens
        self._position = 0
        self._rules = [Rule()]
        self._last_was_days = False

    def read(self) -> list[Rule]:
        phrases = (self._count, self._interval, self._weekdays, self._month_days, self._cycle, self._times)
        while token := self._peek():
            if token == "from" and not self._starts_a_span():
                raise ValueError('"from" needs both ends, as in "from Mon to Fri" or "from 09:00 to 17:00"')
            if not (any(phrase() for phrase in phrases) or self._take(_JOINING)):
                raise self._unexpected(token)
        if self._peek(-1) in _JOINING and self._peek(-1) != "run":
            raise self._unexpected(self._peek(-1))
        return self._rules

    def _starts_a_span(self) -> bool:
        first = self._peek(1)
        is_a_time = first in PERIODS or (first[:1].isdecimal() and not _ORDINAL.fullmatch(first))
        return is_a_time or (first in WEEKDAYS and self._peek(2) == "to")

    def _count(self) -> bool:
        if not (self._peek().isdecimal() and self._peek(1) == "times") or self._rules[-1].count is not None:
            return False
        self._rules[-1].count = int(self._next())
        return bool(self._next())

    def _interval(self) -> bool:
        is_counted = bool(_NUMBER.fullmatch(self._peek(1)))
        unit = self._peek(1 + is_counted)
        if self._peek() != "every":
            return False
        if is_counted and unit in (*_CYCLES, *_DAYS):
            raise ValueError(_NOT_EVEN)
        if unit not in _UNITS:
            return False
        self._next()
        spelled = "" if is_counted else f"1{self._next()[0]}"
        while _NUMBER.fullmatch(self._peek()) and self._peek(1) in _UNITS and is_counted:
            spelled += self._next() + self._next()[0]
            if self._peek(2) in _UNITS:
                self._take(["and"])
        rule = self._rules[-1]
        if rule.interval or not (interval := parse_duration(spelled)):
            raise ValueError('give one interval, above zero, as in "every 90 minutes"')
        rule.interval = interval
        return True

    def _weekdays(self) -> bool:
        if self._take(["except"]):
            self._take(["on"])
            if self._peek() not in _DAYS:
                raise self._unexpected("except")
            self._rules[-1].excepted |= self._day_list()
            self._last_was_days = True
        elif self._peek() in _DAYS:
            rule = self._rule_for(days=True)
            if rule.excepted:
                raise self._unexpected("except")
            rule.weekdays |= self._day_list()
        else:
            return False
        return True

    def _day_list(self) -> set[int]:
        days: set[int] = set()
        while name := self._take(_DAYS):
            days |= _DAYS[name]
            if name in WEEKDAYS and self._peek(1) in WEEKDAYS and self._take(["to"]):
                first, last = WEEKDAYS.index(name), WEEKDAYS.index(self._next())
                days |= {(first + later) % 7 for later in range((last - first) % 7 + 1)}
            if self._peek(1) in _DAYS:
                self._take(["and", "/"])
        return days

    def _month_days(self) -> bool:
        ordinals = []
        if self._rules[-1].cycle == "month" and self._peek(1).isdecimal() and self._take(["day"]):
            ordinals.append(self._next())
        while _ORDINAL.fullmatch(self._peek()):
            ordinals.append(self._next().removesuffix("th").replace("last", "L"))
            if _ORDINAL.fullmatch(self._peek(1)):
                self._take(["and"])
        if not ordinals:
            return False
        rule = self._rule_for(days=True)
        if name := self._take(WEEKDAYS):
            _require_in_every_month(ordinals, 4)
            day = WEEKDAYS.index(name)
            rule.nth_weekdays += [f"{day}L" if nth == "L" else f"{day}#{nth}" for nth in ordinals]
        elif ordinals == ["L"] and self._take(["weekdays"]):
            rule.dates.append("LW")
        else:
            _require_in_every_month(ordinals, 28)
            self._take(["day"])
            rule.dates += ordinals
        return True

    def _cycle(self) -> bool:
        if not (cycle := self._take(_CYCLES)):
            return False
        rule = self._rule_for(days=True)
        if rule.cycle not in (None, cycle):
            raise self._unexpected(cycle)
        rule.cycle = cycle
        return True

    def _times(self) -> bool:
        if re.fullmatch(":[0-5][0-9]", self._peek()) and self._rules[-1].minute_past is None:
            self._rule_for(days=False).minute_past = int(self._next()[1:])
            return True
        is_between = self._peek(-1) == "from"
        if not (time := self._time()):
            return False
        rule = self._rule_for(days=False)
        if not (is_between or self._peek() == "to"):
            rule.times.append(time)
        elif not rule.window and self._take(["to", "and"]) and (end := self._time()):
            rule.window = time, end
        else:
            raise ValueError('give one span of hours with both its ends, as in "hourly from 09:00 to 17:00"')
        return True

    def _time(self) -> Time | None:
        continues_a_list = self._peek(-1) == "and" and not self._last_was_days and self._position > 1
        expects_an_hour = continues_a_list or self._peek(-1) in _BEFORE_AN_HOUR
        periods = []
        if period := self._take(PERIODS):
            periods.append(period)
            if period in _NAMED_TIMES and not (period == "midday" and self._peek()[:1].isdecimal()):
                return read_time("12", periods)
            self._take(["at"])
        if not (clock := self._clock()):
            if periods:
                raise ValueError(NO_TIME)
            return None
        periods += self._periods_after()
        if clock.isdecimal() and len(clock) < 3 and not (periods or expects_an_hour):
            raise self._unexpected(clock)
        return read_time(clock, periods)

    def _clock(self) -> str:
        if self._peek() in _MINUTES_PAST and self._peek(1) == "past":
            fraction, _, hour = self._next(), self._next(), self._next()
            return f"{hour}:{_MINUTES_PAST[fraction]}"
        if not self._peek()[:1].isdecimal():
            return ""
        clock = self._next()
        return f"{clock}:00" if self._take(["oclock"]) else clock

    def _periods_after(self) -> list[str]:
        periods = [self._take(["am", "pm"]) or (self._peek(-1) == "12" and self._take(_NAMED_TIMES))]
        if self._peek(1) in PERIODS and self._take(["during", "at"]):
            periods.append(self._next())
        return [period for period in periods if period]

    def _rule_for(self, *, days: bool) -> Rule:
        """A rule that is whole ends where the text turns from days to times, or back."""
        if self._rules[-1].is_whole and days != self._last_was_days:
            self._rules.append(Rule())
        self._last_was_days = days
        return self._rules[-1]

    def _peek(self, ahead: int = 0) -> str:
        position = self._position + ahead
        return self._tokens[position] if 0 <= position < len(self._tokens) else ""

    def _next(self) -> str:
        self._position += 1
        return self._peek(-1)

    def _take(self, tokens: Container[str]) -> str:
        return self._next() if self._peek() in tokens else ""

    def _unexpected(self, token: str) -> ValueError:
        forms = '"weekdays 07:00", "every 30m", "2027-01-05 09:00" or a cron line such as "4 7 * * *"'
        return ValueError(_ADVICE.get(token, f'cannot tell what "{token}" means there. Write {forms}'))


def _require_in_every_month(ordinals: list[str], most: int) -> None:
    if not all(nth == "L" or 1 <= int(nth) <= most for nth in ordinals):
        raise ValueError(
            'not every month has that day. Write "last day of the month" or "last Friday of the month", '
            'or a cron line such as "0 8 31 * *" to skip the other months'
        )
