"""A probe's requests: sized to order, retried, and paid for only with leave."""

import asyncio
import math
from collections.abc import Callable
from itertools import count

from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.core.usage import Usage
from briefd.models.backoff import backoff
from briefd.models.card import Card
from briefd.models.corrections import correction_for
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.messages import Message, Reply, Request
from briefd.models.prices import cost_of, most_cost, prices
from briefd.models.providers import Provider

# Asked before the probe's spending may pass the dollars given.
Consent = Callable[[float], bool]

FEW_CENTS = 0.05
# A card without prices is not taken to be free.
ASSUMED_PRICES = {"cost_input": 2.0, "cost_output": 10.0}
# One word is asked for, so a reply is reckoned at this many tokens however many it is allowed.
_LIKELY_REPLY = 256
_PATIENCE = 300
# A refusal of a size is what a probe is after, so only these are corrected.
_CORRECTED = (RefusalKind.UNSUPPORTED_PARAMETER, RefusalKind.UNKNOWN_MODEL)
_ASK = "Reply with the one word OK."
_PROSE = (
    "The harbour council met on Tuesday and approved 14 new moorings, despite objections from the ferry "
    "operator. Researchers reported that the estuary's water is 3.2% clearer than a year ago. "
)


def prompt_of(characters: int) -> str:
    filler = max(0, characters - len(_ASK))
    return (_PROSE * (filler // len(_PROSE) + 1))[:filler] + _ASK


class ProbeRequests:
    def __init__(self, card: Card, provider: Provider, consent: Consent) -> None:
        self.card = card
        self.spent = 0.0
        self._priced = card if prices(card) else card.model_copy(update=ASSUMED_PRICES)
        self.provider = provider
        self._consent = consent
        self._allowed = FEW_CENTS

    async def send(self, prompt: str, max_tokens: int, tokens_per_char: float) -> Reply:
        likely = Usage(math.ceil(len(prompt) * tokens_per_char), min(max_tokens, _LIKELY_REPLY))
        self._get_leave(self.spent + most_cost(self._priced, likely.input_tokens, likely.output_tokens))
        try:
            async with asyncio.timeout(_PATIENCE):
                reply = await self._persist(Request("", [Message("user", prompt)], [], max_tokens))
        except TimeoutError:
            raise Failure(
                Cause.TIMEOUT,
                f'The model "{self.card.key}" did not finish a reply in {_PATIENCE} seconds. '
                "Try again when its server is idle.",
            ) from None
        self.spent += cost_of(self._priced, reply.usage or likely) or 0.0
        return reply

    def _get_leave(self, total: float) -> None:
        if total <= self._allowed:
            return
        # With room for the steps that follow, so that not each of them asks.
        wanted = math.ceil(total * 300) / 100
        if not self._consent(wanted):
            raise Failure(
                Cause.COST_LIMIT,
                f"Going on could cost more than ${self._allowed:.2f}. Pass --yes to allow it.",
            )
        self._allowed = wanted

    async def _persist(self, request: Request) -> Reply:
        failures = count(1)
        while True:
            try:
                return await self.provider.send(self.card, request)
            except ProviderError as error:
                refusal, failed = error.refusal, next(failures)
                may_correct = refusal.kind in _CORRECTED and failed <= 4
                if may_correct and (correction := correction_for(refusal, self.card, request.max_tokens)):
                    self.card = correction.applied_to(self.card)
                elif (wait := backoff(refusal, failed, _PATIENCE)) is not None:
                    await asyncio.sleep(wait)
                else:
                    raise
