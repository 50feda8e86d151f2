"""What `deliver_by` leaves a scheduled run, for its attempts and for the waits between them."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from briefd.audit.runs import Run
from briefd.config.settings import Settings
from briefd.config.task import Task

_FOR_SENDING = timedelta(minutes=1)


@dataclass(frozen=True)
class DeliveryTime:
    slot: datetime
    due: datetime

    @property
    def stop_at(self) -> datetime:
        """When work must end, for the message to be sent in time."""
        return self.due - min(_FOR_SENDING, (self.due - self.slot) / 4)

    @property
    def late_at(self) -> datetime:
        """When a run that has still not ended is said to be late."""
        return self.stop_at + (self.due - self.stop_at) / 2

    def can_be_kept_from(self, start: datetime) -> bool:
        """An attempt that begins later would be cut for nothing. A late report is better than that."""
        return self.stop_at - start >= self._working_time / 10

    def retry_wait(self, at: datetime, usual: timedelta, asked: timedelta, retries: int) -> timedelta | None:
        """None if there is no time for another attempt. `asked` is the wait that the provider wants."""
        left = self.stop_at - at
        wait = max(min(usual, left / (retries + 1)), asked)
        return wait if left - wait >= self._working_time / 5 else None

    @property
    def _working_time(self) -> timedelta:
        return self.stop_at - self.slot


def delivery_time(task: Task, run: Run, settings: Settings) -> DeliveryTime | None:
    slot = run.scheduled_for
    due = slot and task.due_after(slot, settings)
    return DeliveryTime(slot, due) if slot and due else None
