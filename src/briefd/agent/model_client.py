"""Every request to a model goes through here, with its budget, its cost and the one retry policy."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import count

from loguru import logger

from briefd.agent.context import Context
from briefd.agent.embedded_lock import one_embedded_at_a_time
from briefd.agent.spending import Allowance, Spending
from briefd.agent.token_estimate import TokenEstimate
from briefd.audit.charges import settle_lost
from briefd.audit.events import RequestFailed, RequestSent, Warned
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, WarningCode
from briefd.core.usage import Usage
from briefd.models.backoff import backoff
from briefd.models.budget import ASSUMED, Budget
from briefd.models.corrections import SMALLEST_REPLY, Correction, correction_for
from briefd.models.ending import Ending, ending_of
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.loader import as_text
from briefd.models.messages import Reply, Request
from briefd.models.prices import prices
from briefd.models.providers import Provider, connect
from briefd.models.rates import is_plausible

_MOST_CORRECTIONS = 5
# So many characters fit any server's window.
_SHORT_PROMPT = 4000


@dataclass(frozen=True)
class PendingRequest:
    """A request before its budget is known."""

    session: str
    step: int
    request: Request
    characters: int
    # How many such requests may be in flight together. More than one means short answers about items.
    sharers: int = 1


@dataclass(frozen=True)
class Exchange:
    reply: Reply
    ending: Ending
    max_tokens: int
    allowance: Allowance
    usage: Usage
    prompt_dropped: bool


class ModelClient:
    def __init__(self, context: Context, provider: Provider, session: str) -> None:
        self.ledger = context.ledger
        self.limits = context.limits
        # A run corrects its card as it learns.
        self.card = context.card
        self.session = session
        self.estimate = TokenEstimate(self.ledger.db, self.card)
        self._deadline = context.deadline
        self._spending = Spending(self.ledger, self.limits)
        self._provider = provider
        self._has_overflowed = False
        self._warned = {
            event.payload.code
            for event in self.ledger.progress
            if isinstance(event.payload, Warned) and event.session == session
        }
        self._warn_of_unset_fields()

    def budget(self, characters: int = 0) -> Budget:
        return Budget.of(self.card, self.estimate.tokens(characters))

    async def ask(self, prepare: Callable[[bool], PendingRequest]) -> Exchange:
        """`prepare` builds each try afresh. It is told whether the last one overflowed the window."""
        pending, failures, corrections = prepare(False), 0, count(1)
        while True:
            allowance = await self._allow(pending)
            try:
                return await self._send(pending, allowance)
            except ProviderError as error:
                if (
                    self._learn(error, pending, allowance.max_tokens)
                    and next(corrections) <= _MOST_CORRECTIONS
                ):
                    refused, pending = pending, prepare(error.refusal.kind is RefusalKind.CONTEXT_OVERFLOW)
                    is_same = (
                        pending.characters == refused.characters
                        and self._wanted(pending) >= allowance.max_tokens
                    )
                    if is_same and error.refusal.kind is RefusalKind.CONTEXT_OVERFLOW:
                        raise
                    continue
                failures += 1
                if (wait := backoff(error.refusal, failures, self._deadline.seconds_of_patience)) is None:
                    raise
                logger.info("{}: asking again in {:.1f} s", error.refusal.kind, wait)
                await asyncio.sleep(wait)

    def settle(self, exchange: Exchange) -> float | None:
        """Book what it cost. Call this in the transaction that records its reply."""
        return self._spending.settle(self.card, exchange.allowance, exchange.usage)

    def _warn_once(self, code: WarningCode, message: str) -> None:
        if code not in self._warned:
            self._warned.add(code)
            self.ledger.warn(code, message, self.session)

    def _wanted(self, pending: PendingRequest) -> int:
        budget = self.budget(pending.characters)
        # The budget has a floor, which a server that counts it against the window will not grant.
        left = (budget.context_window - budget.input_estimate) * 95 // 100
        return (
            min(budget.effective, left)
            if self._has_overflowed and left >= SMALLEST_REPLY
            else budget.effective
        )

    async def _allow(self, pending: PendingRequest) -> Allowance:
        budget = self.budget(pending.characters)
        if budget.effective < budget.max_tokens:
            logger.info(
                "max_tokens compressed from {} to {}: about {} tokens of input in a window of {}",
                *(budget.max_tokens, budget.effective, budget.input_estimate, budget.context_window),
            )
        if budget.squeezed or (budget.in_danger and pending.sharers == 1):
            self._warn_once(WarningCode.DANGER_ZONE, self._danger(budget))
        most_input = self.estimate.most_tokens(pending.characters, pending.request)
        return await self._spending.allow(self.card, most_input, self._wanted(pending), pending.sharers)

    async def _send(self, pending: PendingRequest, allowance: Allowance) -> Exchange:
        ledger, sent = self.ledger, allowance.max_tokens
        figures = vars(self.budget(pending.characters))
        request = RequestSent(pending.step, sent, allowance.lowered_by, **figures, sharers=pending.sharers)
        ledger.append(request, pending.session)
        async with self._deadline.unless_silent(self.card.key) as note_output:
            reply = await self._reply(pending, allowance, note_output)
        ending = ending_of(reply, sent, omits_finish_reason=self.card.omits_finish_reason)
        if ending.cause is Cause.OUTPUT_TRUNCATED and allowance.lowered_by:
            ending = replace(ending, cause=Cause.COST_LIMIT)
        return Exchange(
            reply, ending, sent, allowance, self._usage(pending, reply, sent), self._dropped(pending, reply)
        )

    async def _reply(
        self, pending: PendingRequest, allowance: Allowance, on_output: Callable[[], None]
    ) -> Reply:
        ledger = self.ledger
        request = replace(pending.request, max_tokens=allowance.max_tokens, on_output=on_output)
        try:
            return await self._provider.send(self.card, request)
        except Failure as failure:
            with ledger.write():
                if allowance.reservation:
                    self._spending.settle(self.card, allowance, Usage(0, 0))
                ledger.append(_described(failure, pending.step), pending.session)
            raise
        except asyncio.CancelledError:
            if allowance.reservation:
                settle_lost(ledger.db, ledger.run.id, allowance.reservation)
            raise

    def _usage(self, pending: PendingRequest, reply: Reply, sent: int) -> Usage:
        """The provider's figures, or an estimate where it gave none."""
        if reply.usage:
            self.estimate.measure(pending.characters, reply.usage.input_tokens)
            return reply.usage
        written = len(reply.text) + sum(len(as_text(call.arguments)) for call in reply.calls)
        return Usage(self.estimate.tokens(pending.characters), min(sent, self.estimate.tokens(written)))

    def _dropped(self, pending: PendingRequest, reply: Reply) -> bool:
        counted = reply.usage.input_tokens if reply.usage else 0
        if not counted or pending.characters <= _SHORT_PROMPT or is_plausible(pending.characters, counted):
            return False
        self._warn_once(
            WarningCode.PROMPT_DROPPED,
            f"The server counted {counted} tokens in a prompt of about {self.estimate.tokens(pending.characters)}, "
            "so it dropped a part. Give the server a larger window (for Ollama, OLLAMA_CONTEXT_LENGTH), "
            f'or lower context_window on the card "{self.card.key}".',
        )
        return True

    def _learn(self, error: ProviderError, pending: PendingRequest, sent: int) -> bool:
        """Take what a refusal says about the model's limits. False if it says nothing."""
        if correction := correction_for(error.refusal, self.card, sent):
            self._correct(correction)
        if error.refusal.kind is not RefusalKind.CONTEXT_OVERFLOW:
            return correction is not None
        self._has_overflowed = True
        self.estimate.learn_from_overflow(pending.characters, error.refusal, self.budget(), sent)
        return True

    def _correct(self, correction: Correction) -> None:
        before = getattr(self.card, correction.field)
        if before == correction.value:
            return  # a request that was in flight at the same time has taught this already
        self.card = correction.applied_to(self.card)
        self.ledger.warn(
            WarningCode.CARD_CORRECTED, correction.explained(self.card.key, before), self.session
        )

    def _danger(self, budget: Budget) -> str:
        card = f'the card "{self.card.key}"'
        if budget.squeezed:
            why = f"about {budget.input_estimate} tokens of input fill a context_window of {budget.context_window}"
            fix = f"Give the task less input, or check the limits of {card}"
        else:
            why, fix = "the card allows no more", f"Raise max_tokens on {card} if the model can take it"
        return (
            f"The output budget is only {budget.effective} tokens (max_tokens = {budget.max_tokens}): {why}. "
            f"Long replies will be cut. {fix}: `briefd models probe {self.card.key}`."
        )

    def _warn_of_unset_fields(self) -> None:
        key = self.card.key
        if unset := [
            f"{name} = {value}" for name, value in ASSUMED.items() if getattr(self.card, name) is None
        ]:
            self._warn_once(
                WarningCode.LIMIT_ASSUMED,
                f'The card "{key}" leaves a limit out, so this run assumes {" and ".join(unset)}. '
                f"Measure it with `briefd models probe {key} --write`.",
            )
        if prices(self.card) is None:
            self._warn_once(
                WarningCode.UNPRICED_MODEL,
                f'The card "{key}" has no prices, so max_cost and daily_cost_limit cannot hold. '
                "Set its cost_input and cost_output (both 0 for a free server).",
            )


@asynccontextmanager
async def open_model(context: Context, session: str) -> AsyncIterator[ModelClient]:
    """The context's model for one session. The deadline holds for all that is done inside."""
    card = context.card
    card.api_key()
    waiting = f'waiting for the model "{card.key}" or its tools'
    async with context.deadline.enforced(waiting), one_embedded_at_a_time(card):
        provider = connect(card)
        try:
            yield ModelClient(context, provider, session)
        finally:
            await provider.close()


def _described(failure: Failure, step: int) -> RequestFailed:
    stated = vars(failure.refusal) if isinstance(failure, ProviderError) else {}
    refusal = {name: value for name, value in stated.items() if value is not None}
    return RequestFailed(step, failure.cause, failure.message, refusal)
