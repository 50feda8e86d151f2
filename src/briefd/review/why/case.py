"""What the ledger holds about one run. Diagnosis reads this and nothing else."""

from dataclasses import dataclass
from typing import Any

from briefd.audit.ledger import Event, Kind, latest, read_events
from briefd.audit.runs import Run, find_runs, last_run
from briefd.core.outcomes import GOOD, PUBLISHED, REAL, Status
from briefd.delivery.outbox import Delivery, DeliveryStatus, deliveries
from briefd.store.database import Database
from briefd.store.tables import runs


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

    def all(self, kind: Kind) -> list[dict[str, Any]]:
        return [event.data for event in self.events if event.kind is kind]

    def last(self, kind: Kind) -> dict[str, Any]:
        event = latest(self.events, kind)
        return event.data if event else {}

    @property
    def model(self) -> str | None:
        """The first model, which is the one that the run's cause belongs to."""
        return next(iter(self.last(Kind.ATTEMPT).get("models", [])), self.run.model)

    @property
    def card(self) -> dict[str, Any]:
        return dict(self.last(Kind.ATTEMPT).get("cards", {}).get(self.model, {}))

    @property
    def is_waiting_to_retry(self) -> bool:
        return self.run.status is Status.QUEUED and self.run.cause is not None

    @property
    def undelivered(self) -> list[Delivery]:
        """The messages whose latest send did not get through."""
        newest = {(delivery.kind, delivery.channel): delivery for delivery in self.deliveries}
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
        read_events(db, baseline.id, Kind.ATTEMPT, Kind.SESSION, Kind.REPLY) if baseline else [],
        newest_good if newest_good and newest_good.number > run.number else None,
    )


def written_runs(db: Database, task: str, limit: int, before: Run | None = None) -> list[Run]:
    """The task's latest runs whose report a model wrote."""
    real = [
        runs.c.task == task,
        runs.c.trigger.in_(REAL),
        *([runs.c.number < before.number] if before else []),
    ]
    # The concatenation keeps SQLite off the status index, which would have it read every task's runs.
    return find_runs(db, *real, (runs.c.status + "").in_(PUBLISHED), runs.c.cause.is_(None), limit=limit)
