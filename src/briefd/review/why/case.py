"""What the ledger holds about one run."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

from briefd.audit.events import (
    AttemptBegan,
    Event,
    GaveUp,
    P,
    Prompted,
    Replied,
    SessionBegan,
    Warned,
    latest,
    payloads,
)
from briefd.audit.history import read_events
from briefd.audit.runs import Run, last_run, written_runs
from briefd.core.outcomes import Cause, Status, WarningCode
from briefd.delivery.outbox import Delivery, DeliveryStatus, Purpose, deliveries
from briefd.store.database import Database

# The troubles that lie with a model or its card, and that only a run that asks the model can meet.
_OF_THE_MODEL = {
    *(Cause.OUTPUT_TRUNCATED, Cause.CONTEXT_OVERFLOW, Cause.MALFORMED_ARGUMENTS, Cause.MISSING_PARAMS),
    *(Cause.CONTENT_FILTERED, Cause.STREAM_INTERRUPTED, Cause.NO_REPORT, Cause.REPORT_INVALID),
    *(Cause.STEP_LIMIT, Cause.TIMEOUT, Cause.COST_LIMIT, Cause.AUTH, Cause.QUOTA, Cause.RATE_LIMIT),
    *(Cause.PROVIDER_ERROR, Cause.UNREACHABLE, Cause.UNKNOWN_MODEL),
    *(
        WarningCode.DANGER_ZONE,
        WarningCode.LIMIT_ASSUMED,
        WarningCode.CARD_CORRECTED,
        WarningCode.PROMPT_DROPPED,
    ),
    *(WarningCode.UNSUPPORTED_FACT, WarningCode.ITEM_FAILED, WarningCode.CALL_REFUSED),
}


@dataclass(frozen=True)
class Case:
    run: Run
    events: list[Event]
    deliveries: list[Delivery]
    # The task's last good run before this one, and the events that say how it was made.
    baseline: Run | None
    baseline_events: list[Event]
    # In which its times are told.
    zone: tzinfo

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

    @cached_property
    def troubles(self) -> set[str]:
        """Its cause, those of the models that gave up, and the codes of its warnings."""
        causes = [self.run.cause, *(ended.cause for ended in self.all(GaveUp))]
        return {*filter(None, causes), *(warning.code for warning in self.all(Warned))}

    @cached_property
    def concerns_the_model(self) -> bool:
        is_shortened = any(prompt.gaps for prompt in self.all(Prompted))
        return is_shortened or bool(self.troubles & _OF_THE_MODEL)

    @property
    def has_lost_a_notice(self) -> bool:
        return any(each.kind is not Purpose.REPORT for each in self.undelivered)

    @property
    def undelivered(self) -> list[Delivery]:
        """The messages whose latest send did not get through, less the reports that had arrived before."""
        newest = {(delivery.kind, delivery.channel): delivery for delivery in self.deliveries}
        for each in self.deliveries:
            if each.kind is Purpose.REPORT and each.status is DeliveryStatus.SENT:
                newest.pop((each.kind, each.channel), None)
        return [each for each in newest.values() if each.error and each.status is not DeliveryStatus.SENT]


def open_case(db: Database, run: Run, zone: tzinfo) -> Case:
    # A quiet run proves nothing about a new card, so it is only the second choice.
    written = written_runs(db, run.task, limit=1, before=run)
    baseline = written[0] if written else last_run(db, run.task, Status.QUIET, before=run)
    return Case(
        run,
        read_events(db, run.id),
        deliveries(db, [run.id])[run.id],
        baseline,
        read_events(db, baseline.id, AttemptBegan, SessionBegan, Replied) if baseline else [],
        zone,
    )
