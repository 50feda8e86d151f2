"""Waking the daemon when a slot comes. Which slots run is decided elsewhere, from the ledger."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, tzinfo
from itertools import takewhile

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from briefd.config.schedule import Schedule, parse_schedule
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.daemon.slots import scheduled


class _ScheduleTrigger(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own cron trigger differs from crontab(5) on weekdays and clock changes."""

    def __init__(self, schedule: Schedule, zone: tzinfo) -> None:
        self.schedule = schedule
        self.zone = zone

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        return next(self.schedule.fires(max(previous_fire_time or now, now), self.zone), None)


class Timer:
    def __init__(self, on_due: Callable[[str], None]) -> None:
        self._on_due = on_due
        self._set: dict[str, tuple[str, str]] = {}
        # The default grace of a second would drop fires when many come together.
        defaults = {"misfire_grace_time": None, "coalesce": True, "max_instances": 100}
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults=defaults)
        self._scheduler.start()
        # The scheduler's own flag changes only at the loop's next turn.
        self._is_running = True

    def follow(self, tasks: Mapping[str, Task], settings: Settings) -> None:
        wanted = scheduled(tasks, settings)
        for name, _ in self._set.items() - wanted.items():
            if self._scheduler.get_job(name):
                self._scheduler.remove_job(name)
        for name, _ in wanted.items() - self._set.items():
            trigger = _ScheduleTrigger(parse_schedule(tasks[name].schedule or ""), tasks[name].zone(settings))
            self._scheduler.add_job(self._fire, trigger, [name], id=name)
        self._set = wanted

    def due_by(self, moment: datetime) -> list[str]:
        soonest_first = self._scheduler.get_jobs()
        return [
            job.id
            for job in takewhile(lambda job: job.next_run_time and job.next_run_time <= moment, soonest_first)
        ]

    def forget(self) -> None:
        self._scheduler.remove_all_jobs()
        self._set = {}

    def look_at_the_clock(self) -> None:
        """APScheduler sleeps on the monotonic clock, which stands still in a suspend and ignores a jump."""
        self._scheduler.wakeup()

    def stop(self) -> None:
        if self._is_running:
            self._is_running = False
            self._scheduler.shutdown(wait=False)

    async def _fire(self, name: str) -> None:
        self._on_due(name)
