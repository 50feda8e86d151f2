"""One model at work for a run: every request to it goes through here, with the one retry policy."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

from loguru import logger

from briefd.audit.charges import settle_lost
from briefd.audit.ledger import Kind
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.models.budget import ASSUMED, Budget
from briefd.models.card import Card
from briefd.models.corrections import SMALLEST_REPLY, Correction, backoff, correction_for
from briefd.models.ending import Ending, ending_of
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.loader import as_text
from briefd.models.messages import Reply, Request, Usage
from briefd.models.prices import prices
from briefd.models.providers import Provider
from briefd.models.rates import is_plausible
from briefd.run import spending
from briefd.run.gauge import Gauge
from briefd.run.job import Job

_MOST_CORRECTIONS = 5
# So many characters fit any server's window.
_SHORT_PROMPT = 4000


@dataclass(frozen=True)
class Turn:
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
    allowance: spending.Allowance
    usage: Usage
    prompt_dropped: bool


class Speaker:
    def __init__(self, job: Job, card: Card, provider: Provider, session: str) -> None:
        self.job = job
        self.card = card
        self.gauge = Gauge(job.db, card)
        self._provider = provider
        self._session = session
        self._has_overflowed = False
        self._warned = {
            event.data["code"]
            for event in job.done_so_far
            if event.kind is Kind.WARNING and event.session == session
        }
        self._warn_of_gaps_in_the_card()

    def budget(self, characters: int = 0) -> Budget:
        return Budget.of(self.card, self.gauge.tokens(characters))

    async def ask(self, prepare: Callable[[bool], Turn]) -> Exchange:
        """`prepare` builds each try afresh. It is told whether the last one overflowed the window."""
        turn, failures, corrections = prepare(False), 0, count(1)
        while True:
            allowance = await self._allow(turn)
            try:
                return await self._send(turn, allowance)
            except ProviderError as error:
                if self._learn(error, turn, allowance.max_tokens) and next(corrections) <= _MOST_CORRECTIONS:
                    refused, turn = turn, prepare(error.refusal.kind is RefusalKind.CONTEXT_OVERFLOW)
                    is_same = (
                        turn.characters == refused.characters and self._wanted(turn) >= allowance.max_tokens
                    )
                    if is_same and error.refusal.kind is RefusalKind.CONTEXT_OVERFLOW:
                        raise
                    continue
                failures += 1
                if (wait := backoff(error.refusal, failures, self.job.seconds_left)) is None:
                    raise
                logger.info("{}: asking again in {:.1f} s", error.refusal.kind, wait)
                await asyncio.sleep(wait)

    def warn_once(self, code: str, message: str) -> None:
        if code not in self._warned:
            self._warned.add(code)
            self.job.ledger.warn(code, message, self._session)

    def _wanted(self, turn: Turn) -> int:
        budget = self.budget(turn.characters)
        # The budget has a floor, which a server that counts it against the window will not grant.
        left = (budget.context_window - budget.input_estimate) * 95 // 100
        return (
            min(budget.effective, left)
            if self._has_overflowed and left >= SMALLEST_REPLY
            else budget.effective
        )

    async def _allow(self, turn: Turn) -> spending.Allowance:
        budget = self.budget(turn.characters)
        if budget.effective < budget.max_tokens:
            logger.info(
                "max_tokens compressed from {} to {}: about {} tokens of input in a window of {}",
                *(budget.max_tokens, budget.effective, budget.input_estimate, budget.context_window),
            )
        if budget.squeezed or (budget.in_danger and turn.sharers == 1):
            self.warn_once("danger_zone", self._danger(budget))
        most_input = self.gauge.most_tokens(turn.characters, turn.request)
        return await spending.allow(self.job, self.card, most_input, self._wanted(turn), turn.sharers)

    async def _send(self, turn: Turn, allowance: spending.Allowance) -> Exchange:
        ledger, sent = self.job.ledger, allowance.max_tokens
        figures = {"step": turn.step, "budget": sent, "lowered_by": allowance.lowered_by}
        ledger.append(Kind.REQUEST, figures | vars(self.budget(turn.characters)), turn.session)
        try:
            reply = await self._provider.send(self.card, replace(turn.request, max_tokens=sent))
        except Failure as failure:
            with ledger.write():
                if allowance.reservation:
                    spending.settle(self.job, self.card, allowance, Usage(0, 0))
                ledger.append(Kind.ERROR, {"step": turn.step, **_described(failure)}, turn.session)
            raise
        except asyncio.CancelledError:
            if allowance.reservation:
                settle_lost(self.job.db, self.job.run.id, allowance.reservation)
            raise
        ending = ending_of(reply, sent, omits_finish_reason=self.card.omits_finish_reason)
        if ending.cause is Cause.OUTPUT_TRUNCATED and allowance.lowered_by:
            ending = replace(ending, cause=Cause.COST_LIMIT)
        return Exchange(
            reply, ending, sent, allowance, self._usage(turn, reply, sent), self._dropped(turn, reply)
        )

    def _usage(self, turn: Turn, reply: Reply, sent: int) -> Usage:
        """The provider's figures, or an estimate where it gave none."""
        if reply.usage:
            self.gauge.measure(turn.characters, reply.usage.input_tokens)
            return reply.usage
        written = len(reply.text) + sum(len(as_text(call.arguments)) for call in reply.calls)
        return Usage(self.gauge.tokens(turn.characters), min(sent, self.gauge.tokens(written)))

    def _dropped(self, turn: Turn, reply: Reply) -> bool:
        counted = reply.usage.input_tokens if reply.usage else 0
        if not counted or turn.characters <= _SHORT_PROMPT or is_plausible(turn.characters, counted):
            return False
        self.warn_once(
            "prompt_dropped",
            f"The server counted {counted} tokens in a prompt of about {self.gauge.tokens(turn.characters)}, "
            "so it dropped a part. Give the server a larger window (for Ollama, OLLAMA_CONTEXT_LENGTH), "
            f'or lower context_window on the card "{self.card.key}".',
        )
        return True

    def _learn(self, error: ProviderError, turn: Turn, sent: int) -> bool:
        """Take what a refusal says about the model's limits. False if it says nothing."""
        if correction := correction_for(error.refusal, self.card, sent):
            self._correct(correction)
        if error.refusal.kind is not RefusalKind.CONTEXT_OVERFLOW:
            return correction is not None
        self._has_overflowed = True
        self.gauge.learn_from_overflow(turn.characters, error.refusal, self.budget(), sent)
        return True

    def _correct(self, correction: Correction) -> None:
        before = getattr(self.card, correction.field)
        if before == correction.value:
            return  # a request that was in flight at the same time has taught this already
        self.card = correction.applied_to(self.card)
        self.job.ledger.warn("card_corrected", correction.explained(self.card.key, before), self._session)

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

    def _warn_of_gaps_in_the_card(self) -> None:
        key = self.card.key
        if unset := [
            f"{name} = {value}" for name, value in ASSUMED.items() if getattr(self.card, name) is None
        ]:
            self.warn_once(
                "limit_assumed",
                f'The card "{key}" leaves a limit out, so this run assumes {" and ".join(unset)}. '
                f"Measure it with `briefd models probe {key} --write`.",
            )
        if prices(self.card) is None:
            self.warn_once(
                "unpriced_model",
                f'The card "{key}" has no prices, so max_cost and daily_cost_limit cannot hold. '
                "Set its cost_input and cost_output (both 0 for a free server).",
            )


def _described(failure: Failure) -> dict[str, Any]:
    stated = asdict(failure.refusal) if isinstance(failure, ProviderError) else {}
    return {
        "cause": failure.cause,
        "message": failure.message,
        "refusal": {k: v for k, v in stated.items() if v is not None},
    }
