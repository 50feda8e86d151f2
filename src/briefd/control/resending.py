"""What can be done about a report that has not arrived: sending it again, or letting it go."""

from collections.abc import Sequence
from dataclasses import dataclass

from briefd.audit.runs import Run
from briefd.control.history import RunSummary, require_a_task_run, summarise
from briefd.control.homes import OpenHome
from briefd.core.outcomes import PUBLISHED
from briefd.delivery import arrivals, resending
from briefd.delivery.alerts import AlertKind, Subject, withdraw_alert
from briefd.delivery.channels import label
from briefd.delivery.outbox import Delivery, DeliveryStatus


@dataclass(frozen=True)
class Resent:
    summary: RunSummary
    # The latest send to each channel that was chosen.
    deliveries: list[Delivery]

    @property
    def has_arrived(self) -> bool:
        return all(each.status is DeliveryStatus.SENT for each in self.deliveries)


async def resend_report(
    opened: OpenHome, run: Run, *, only_missing: bool = False, channels: Sequence[str] = ()
) -> Resent:
    require_a_task_run(run, "send")
    task = opened.task(run.task)
    chosen = resending.resend(opened.db, run, task, only_missing=only_missing, named=channels)
    await opened.deliver(task, run.id)
    [summary] = summarise(opened, [run])
    latest = {delivery.channel: delivery for delivery in summary.deliveries}
    return Resent(summary, [latest[channel] for channel in chosen])


def missing_channels(opened: OpenHome, run: Run) -> list[str]:
    """The labels of the task's present channels that do not have the run's report."""
    task = opened.task_if_sound(run.task)
    if not (task and run.is_real and run.status in PUBLISHED):
        return []
    return [label(channel) for channel in resending.not_reached(opened.db, run, task.notify)]


def lost_reports(opened: OpenHome, task: str, run: Run | None = None) -> list[Delivery]:
    """The sends that were given up and still need attention."""
    missing = arrivals.missing_reports(opened.db, opened.task_if_sound, task)
    lost = [each.delivery for each in missing if each.has_given_up]
    return [each for each in lost if each.run == run.id] if run else lost


def dismiss_lost_reports(opened: OpenHome, task: str, run: Run | None = None) -> list[Delivery]:
    with opened.db.write(durable=True):
        lost = lost_reports(opened, task, run)
        arrivals.dismiss(opened.db, {each.run for each in lost if each.run})
        # Or else the next loss would pass for the old one, and send no alert.
        if not lost_reports(opened, task):
            withdraw_alert(opened.db, Subject(AlertKind.DELIVERY, task))
    return lost
