"""The days of a roll-up's period, and which of them lack a report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from briefd.audit.runs import Run
from briefd.config.schedule import Schedule
from briefd.core.clock import spell_duration
from briefd.core.gaps import DaysMissing
from briefd.core.outcomes import GOOD, OPEN, PUBLISHED, Status

_DAY = timedelta(days=1)
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    # These two are of the task that is rolled up.
    zone: ZoneInfo
    schedule: Schedule | None
    # The settings' `keep_runs_for`.
    remembered: timedelta

    def day_of(self, run: Run) -> date:
        return run.slot.astimezone(self.zone).date()

    def quiet_days(self, runs: list[Run]) -> list[date]:
        reported = {self.day_of(run) for run in runs if run.status in PUBLISHED}
        return sorted({self.day_of(run) for run in runs if run.status is Status.QUIET} - reported)

    def missing(self, runs: list[Run]) -> list[DaysMissing]:
        """A run that is under way is no gap: its report will be in the next period."""
        settled = {self.day_of(run) for run in runs if run.status in (*GOOD, *OPEN)}
        failures = {self.day_of(run): f"{run.status}: {run.cause}" for run in runs if run.slot >= self.start}
        missing: list[DaysMissing] = []
        for day in sorted({*self._due_days(), *failures} - settled):
            reason = failures.get(day) or self._why_no_run(day)
            if missing and (missing[-1].last, missing[-1].reason) == (str(day - _DAY), reason):
                missing[-1] = replace(missing[-1], last=str(day))
            else:
                missing.append(DaysMissing(str(day), str(day), reason))
        return missing

    def _due_days(self) -> Iterator[date]:
        """With no schedule to go by, that is every whole day."""
        day = self.start.astimezone(self.zone).date()
        while (midnight := datetime.combine(day, time(), self.zone)) < self.end:
            opens, closes = max(midnight, self.start), min(midnight + _DAY, self.end)
            if self.schedule:
                is_due = next(self.schedule.fires(opens - _SECOND, self.zone), closes) < closes
            else:
                is_due = (opens, closes) == (midnight, midnight + _DAY)
            if is_due:
                yield day
            day += _DAY

    def _why_no_run(self, day: date) -> str:
        if day <= (self.end - self.remembered).astimezone(self.zone).date():
            return f"runs are kept for only {spell_duration(self.remembered)}; raise keep_runs_for"
        return "it did not run"
