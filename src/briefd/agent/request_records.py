"""What the ledger keeps of a request whose reply is no part of the conversation, and what it is charged."""

from loguru import logger

from briefd.agent.spending import Allowance, Spending
from briefd.audit.charges import settle_lost
from briefd.audit.events import ReplyDiscarded, RequestFailed
from briefd.audit.ledger import Ledger
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.core.usage import Usage
from briefd.models.card import Card
from briefd.models.errors import ProviderError
from briefd.models.loader import as_text
from briefd.models.messages import Reply

_MOST_CHARACTERS_KEPT = 200_000


class RequestRecords:
    """Of one request."""

    def __init__(
        self, ledger: Ledger, spending: Spending, card: Card, allowance: Allowance, session: str, step: int
    ) -> None:
        self._ledger = ledger
        self._spending = spending
        self._card = card
        self._allowance = allowance
        self._session = session
        self._step = step

    def failed(self, failure: Failure, streamed: Reply | None, used: Usage) -> None:
        with self._ledger.write():
            if streamed or self._allowance.reservation:
                self._spending.settle(self._card, self._allowance, used)
            self._keep_unfinished(streamed)
            self.refused(failure)

    def refused(self, failure: Failure) -> None:
        stated = vars(failure.refusal) if isinstance(failure, ProviderError) else {}
        refusal = {name: value for name, value in stated.items() if value is not None}
        self._ledger.append(RequestFailed(self._step, failure.cause, failure.message, refusal), self._session)

    def lost(self, streamed: Reply | None) -> None:
        """It was given up on, and the provider may have gone on with it."""
        if self._allowance.reservation:
            settle_lost(self._ledger.db, self._ledger.run.id, self._allowance.reservation)
        self._keep_unfinished(streamed)

    def discarded(self, reply: Reply, usage: Usage, cause: Cause, reason: str) -> None:
        logger.info("A reply is not used. {}", reason)
        with self._ledger.write():
            self._spending.settle(self._card, self._allowance, usage)
            self._ledger.append(
                ReplyDiscarded(self._step, cause, reason, _written(reply), usage), self._session
            )

    def _keep_unfinished(self, streamed: Reply | None) -> None:
        if streamed and (text := _written(streamed)):
            self._ledger.append(ReplyDiscarded(self._step, None, "It was not finished.", text), self._session)


def _written(reply: Reply) -> str:
    calls = (f"Call to {call.name}: {as_text(call.arguments)}" for call in reply.calls)
    return "\n\n".join(filter(None, [reply.text, *calls]))[:_MOST_CHARACTERS_KEPT]
