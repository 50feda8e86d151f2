"""What the ledger holds about one run. Diagnosis reads this and nothing else."""

from dataclasses import dataclass
from typing import Any

from briefd.audit.events import AttemptBegan, Event, P, Replied, SessionBegan, latest, payloads
from briefd.audit.history import read_events
from briefd.audit.runs import Run, last_run, written_runs
from briefd.core.outcomes import GOOD, Status
from briefd.delivery.outbox import Delivery, DeliveryStatus, Purpose, deliveries
from briefd.store.database import Database


@dataclass(frozen=True)
class Case:
    run: Run
    events: list[Event]
    deliveries: list[Delivery]
    # The task's last good run before this one, and the events that say how it was made.
    baseline: Run | None
    baseline_events: list[Event]
    # The task's latest good run, if it came after this one.
    sequel: Run | None

    def all(self, kind: type[P]) -> list[P]:
        return payloads(self.events, kind)

    def last(self, kind: type[P]) -> P | None:
        return latest(self.events, kind)

    @property
    def model(self) -> str | None:
        """The first model, which is the one that the run's cause belongs to."""
        attempt = self.last(AttemptBegan)
        return attempt.models[0] if attempt else self.run.model

    @property
    def card(self) -> dict[str, Any]:
        attempt = self.last(AttemptBegan)
        return attempt.cards.get(attempt.models[0], {}) if attempt else {}

    @property
    def undelivered(self) -> list[Delivery]:
        """The messages whose latest send did not get through, less the reports that had arrived before."""
        newest = {(delivery.kind, delivery.channel): delivery for delivery in self.deliveries}
        for each in self.deliveries:
            if each.kind is Purpose.REPORT and each.status is DeliveryStatus.SENT:
                newest.pop((each.kind, each.channel), None)
        return [each for each in newest.values() if each.error and each.status is not DeliveryStatus.SENT]


def open_case(db: Database, run: Run) -> Case:
    # A quiet run proves nothing about a new card, so it is only the second choice.
    written = written_runs(db, run.task, limit=1, before=run)
    baseline = written[0] if written else last_run(db, run.task, Status.QUIET, before=run)
    newest_good = last_run(db, run.task, *GOOD)
    return Case(
        run,
        read_events(db, run.id),
        deliveries(db, [run.id])[run.id],
        baseline,
        read_events(db, baseline.id, AttemptBegan, SessionBegan, Replied) if baseline else [],
        newest_good if newest_good and newest_good.number > run.number else None,
    )
