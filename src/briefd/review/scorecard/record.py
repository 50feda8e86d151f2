"""What the run of one case left in the ledger."""

from dataclasses import dataclass, replace

from briefd.agent.prompts import THINK_LESS
from briefd.audit.costs import Cost, added_up
from briefd.audit.events import (
    Event,
    ItemAnswered,
    P,
    Replied,
    RequestFailed,
    RequestSent,
    SentBack,
    Warned,
    latest,
    payloads,
)
from briefd.audit.runs import Run
from briefd.core.outcomes import Cause, WarningCode

Turn = RequestSent | RequestFailed | Replied | SentBack


@dataclass(frozen=True)
class Record:
    run: Run
    events: list[Event]
    report: str
    cost: Cost
    seconds: float

    def every(self, kind: type[P]) -> list[P]:
        return payloads(self.events, kind)

    def warnings(self, *codes: WarningCode) -> list[str]:
        return [warning.message for warning in self.every(Warned) if warning.code in codes]

    def with_effort_of(self, earlier: "Record") -> "Record":
        return replace(self, cost=added_up([earlier.cost, self.cost]), seconds=earlier.seconds + self.seconds)

    @property
    def replies(self) -> list[Replied]:
        return self.every(Replied)

    @property
    def cuts(self) -> list[Replied]:
        return [reply for reply in self.replies if reply.cause is Cause.OUTPUT_TRUNCATED]

    @property
    def was_cut_while_thinking(self) -> bool:
        return any(cut.echo or cut.said.follow_up == THINK_LESS for cut in self.cuts)

    @property
    def text(self) -> str:
        """What the model wrote, without a digest's layout. If there is no report, its last words."""
        if answered := latest(self.events, ItemAnswered):
            return answered.text
        said = [reply.said.text for reply in self.replies if reply.said.text]
        return self.report or (said[-1] if said else "")

    @property
    def last_turn(self) -> Turn | None:
        """It shows what ended the talk, also where the run went on without: after a choice, or a mend."""
        turns = [event.payload for event in self.events if isinstance(event.payload, Turn)]
        return turns[-1] if turns else None

    @property
    def timed_out(self) -> bool:
        return self.run.cause is Cause.TIMEOUT or isinstance(self.last_turn, RequestSent)

    @property
    def ran_out_of_money(self) -> bool:
        causes = [self.run.cause, *(reply.cause for reply in self.replies)]
        mend_was_never_sent = self.run.cause is None and isinstance(self.last_turn, SentBack)
        return Cause.COST_LIMIT in causes or mend_was_never_sent
