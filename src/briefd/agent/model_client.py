"""Every request to a model goes through here, with its budget, its cost and the one retry policy."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count

from loguru import logger

from briefd.agent import card_warnings
from briefd.agent.context import Context
from briefd.agent.embedded_lock import one_embedded_at_a_time
from briefd.agent.loaded_window import LoadedWindow
from briefd.agent.request_records import RequestRecords
from briefd.agent.spending import Allowance, Spending
from briefd.agent.token_estimate import TokenEstimate
from briefd.audit.events import RequestSent, Warned
from briefd.audit.ledger import LeaseLost
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, WarningCode
from briefd.core.usage import Usage
from briefd.models.backoff import backoff
from briefd.models.budget import MORE_AFTER_A_CUT, SHORT_ANSWER, Budget
from briefd.models.card import Card
from briefd.models.corrections import SMALLEST_REPLY, Correction, correction_for
from briefd.models.dropping import seems_dropped
from briefd.models.ending import Ending, ending_of
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.loader import as_text
from briefd.models.messages import Reply, Request
from briefd.models.providers import Provider, connect

_MOST_CORRECTIONS = 5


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
        self._window = LoadedWindow(provider, self.card, self._deadline)
        self._has_overflowed = False
        # What a short answer asks for. It grows to what this model has needed, as for its reasoning.
        self._short_answer = SHORT_ANSWER + self.card.thinking_budget
        # By conversation. One that rambles does not raise it for the others.
        self._last_short_answer: dict[str, int] = {}
        self._warned = {
            event.payload.code
            for event in self.ledger.progress
            if isinstance(event.payload, Warned) and event.session == session
        }

    async def begin(self) -> None:
        await self._learn_window()
        for warning in card_warnings.unset_fields(self.card):
            self.ledger.warn_once(warning, self.session)

    def budget(self, characters: int = 0) -> Budget:
        return Budget.of(self.card, self.estimate.tokens(characters))

    def may_drop(self, characters: int) -> bool:
        """Whether so much comes too near the window of a server that would not refuse it."""
        return self._window.is_near(self.estimate.tokens(characters))

    @property
    def has_dropped_input(self) -> bool:
        """Whether a reply that was used came from a part of its prompt."""
        return WarningCode.PROMPT_DROPPED in self._warned

    async def ask(self, prepare: Callable[[bool], PendingRequest]) -> Exchange:
        """`prepare` builds each try afresh. It is told whether the last one overflowed the window."""
        pending, corrections = prepare(False), count(1)
        failures: Counter[RefusalKind] = Counter()
        short_answer = max(self._short_answer, self._last_short_answer.get(pending.session, 0))
        while True:
            allowance = await self._allow(pending, short_answer)
            card = self.card
            try:
                exchange = await self._send(pending, allowance)
            except ProviderError as error:
                kind, sent = error.refusal.kind, allowance.max_tokens
                if self._learn(error, card, pending, sent) and next(corrections) <= _MOST_CORRECTIONS:
                    refused, pending = pending, prepare(kind is RefusalKind.CONTEXT_OVERFLOW)
                    is_same = pending.characters == refused.characters and self._most(pending) >= sent
                    if is_same and kind is RefusalKind.CONTEXT_OVERFLOW:
                        raise
                    continue
                failures[kind] += 1
                await self._wait_after(error, failures[kind])
                continue
            if not self._was_cut_for_thrift(pending, exchange, short_answer):
                self._last_short_answer[pending.session] = short_answer
                if not exchange.ending.cause:
                    self._short_answer = max(self._short_answer, short_answer)
                return exchange
            reason = (
                f"It was cut at the {short_answer} tokens that a short answer gets, so more is asked for."
            )
            self._discard(pending, exchange, Cause.OUTPUT_TRUNCATED, reason)
            short_answer *= MORE_AFTER_A_CUT

    def settle(self, exchange: Exchange) -> float | None:
        """Book what it cost. Call this in the transaction that records its reply."""
        return self._spending.settle(self.card, exchange.allowance, exchange.usage)

    def _warn_once(self, warning: Warned) -> None:
        if warning.code not in self._warned:
            self._warned.add(warning.code)
            self.ledger.warn(warning.code, warning.message, self.session)

    def _most(self, pending: PendingRequest) -> int:
        """The output that a request can have."""
        budget = self.budget(pending.characters)
        # The budget has a floor, which a server that counts it against the window will not grant.
        is_counted = self._has_overflowed or self._window.tokens
        left = ((self._window.tokens or budget.context_window) - budget.input_estimate) * 95 // 100
        return min(budget.effective, left) if is_counted and left >= SMALLEST_REPLY else budget.effective

    def _was_cut_for_thrift(self, pending: PendingRequest, exchange: Exchange, short_answer: int) -> bool:
        is_cut = exchange.ending.cause is Cause.OUTPUT_TRUNCATED
        return is_cut and pending.sharers > 1 and exchange.max_tokens == short_answer < self._most(pending)

    async def _allow(self, pending: PendingRequest, short_answer: int) -> Allowance:
        budget = self.budget(pending.characters)
        if budget.effective < budget.max_tokens:
            logger.info(
                "max_tokens compressed from {} to {}: about {} tokens of input in a window of {}",
                *(budget.max_tokens, budget.effective, budget.input_estimate, budget.context_window),
            )
        if budget.squeezed or (budget.in_danger and pending.sharers == 1):
            self._warn_once(card_warnings.danger_zone(self.card, budget))
        wanted = min(self._most(pending), short_answer) if pending.sharers > 1 else self._most(pending)
        most_input = self.estimate.most_tokens(pending.characters, pending.request)

        def record(allowance: Allowance) -> None:
            sent, limit = allowance.max_tokens, allowance.lowered_by
            request = RequestSent(pending.step, sent, limit, **vars(budget), sharers=pending.sharers)
            self.ledger.append(request, pending.session)

        return await self._spending.allow(self.card, most_input, wanted, pending.sharers, record)

    async def _wait_after(self, error: ProviderError, failures: int) -> None:
        if (wait := backoff(error.refusal, failures, self._deadline.seconds_of_patience)) is None:
            raise error
        logger.info("{}: asking again in {:.1f} s", error.refusal.kind, wait)
        await asyncio.sleep(wait)

    async def _send(self, pending: PendingRequest, allowance: Allowance) -> Exchange:
        sent, budget = allowance.max_tokens, self.budget(pending.characters)
        async with self._deadline.unless_silent(self.card.key) as note_output:
            reply = await self._reply(pending, allowance, note_output)
        ending = ending_of(reply, sent, omits_finish_reason=self.card.omits_finish_reason)
        if ending.cause is Cause.OUTPUT_TRUNCATED and allowance.lowered_by:
            ending = replace(ending, cause=Cause.COST_LIMIT)
        usage = reply.usage or self._estimated_usage(pending, reply, sent)
        exchange = Exchange(reply, ending, sent, allowance, usage, prompt_dropped=False)
        try:
            await self._learn_window()
            await self._window.require_whole(self.card, pending.request, reply, budget.input_estimate)
        except Failure as failure:
            self._discard(
                pending, exchange, failure.cause, f"It may be from a part of the prompt ({failure.cause})."
            )
            self._records(pending, allowance).refused(failure)
            raise
        counted = reply.usage.input_tokens if reply.usage else 0
        is_a_guess = counted and not self._window.tokens
        if is_a_guess and seems_dropped(self.card, pending.request, counted, budget.input_estimate):
            self._warn_once(card_warnings.prompt_dropped(self.card, counted, budget.input_estimate))
            return replace(exchange, prompt_dropped=True)
        self.estimate.measure(pending.characters, counted)
        return exchange

    async def _reply(
        self, pending: PendingRequest, allowance: Allowance, note_output: Callable[[], None]
    ) -> Reply:
        so_far: Callable[[], Reply] | None = None

        def on_output(streamed: Callable[[], Reply]) -> None:
            nonlocal so_far
            so_far = streamed
            note_output()

        request = replace(pending.request, max_tokens=allowance.max_tokens, on_output=on_output)
        try:
            return await self._provider.send(self.card, request)
        except Failure as failure:
            streamed = so_far() if so_far else None
            used = self._estimated_usage(pending, streamed, allowance.max_tokens) if streamed else Usage(0, 0)
            self._records(pending, allowance).failed(failure, streamed, used)
            raise
        except asyncio.CancelledError:
            with suppress(LeaseLost):  # the run's new owner settles what this one left
                self._records(pending, allowance).lost(so_far() if so_far else None)
            raise

    def _records(self, pending: PendingRequest, allowance: Allowance) -> RequestRecords:
        return RequestRecords(
            self.ledger, self._spending, self.card, allowance, pending.session, pending.step
        )

    def _discard(self, pending: PendingRequest, exchange: Exchange, cause: Cause, reason: str) -> None:
        self._records(pending, exchange.allowance).discarded(exchange.reply, exchange.usage, cause, reason)

    def _estimated_usage(self, pending: PendingRequest, reply: Reply, sent: int) -> Usage:
        written = len(reply.text) + sum(len(as_text(call.arguments)) for call in reply.calls)
        return Usage(self.estimate.tokens(pending.characters), min(sent, self.estimate.tokens(written)))

    async def _learn_window(self) -> None:
        await self._window.learn(self.card)
        loaded, stated = self._window.tokens, self.card.context_window
        if loaded and stated and loaded < stated:
            self._warn_once(card_warnings.smaller_window(self.card, loaded))
        if loaded:
            self.card = Correction("context_window", min(loaded, stated or loaded)).applied_to(self.card)

    def _learn(self, error: ProviderError, sent_with: Card, pending: PendingRequest, sent: int) -> bool:
        """Take what a refusal says about the card. False if it says nothing."""
        if correction := correction_for(error.refusal, self.card, sent):
            self._correct(correction)
        if error.refusal.kind is not RefusalKind.CONTEXT_OVERFLOW:
            # A request that was in flight at the same time may have taught it already.
            return bool(correction or correction_for(error.refusal, sent_with, sent))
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


@asynccontextmanager
async def open_model(context: Context, session: str) -> AsyncIterator[ModelClient]:
    """The context's model for one session. The deadline holds for all that is done inside."""
    card = context.card
    card.api_key()
    waiting = f'waiting for the model "{card.key}" or its tools'
    async with context.deadline.enforced(waiting), one_embedded_at_a_time(card):
        provider = connect(card)
        try:
            model = ModelClient(context, provider, session)
            await model.begin()
            yield model
        finally:
            await provider.close()
