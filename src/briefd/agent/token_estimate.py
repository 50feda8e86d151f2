"""Estimating a request's tokens, better with every reply."""

from math import ceil

from briefd.models import rates
from briefd.models.budget import UNMEASURED_RATE, Budget
from briefd.models.card import Card
from briefd.models.compaction import last_turn
from briefd.models.errors import Refusal
from briefd.models.messages import Request
from briefd.store.database import Database


class TokenEstimate:
    def __init__(self, db: Database, card: Card) -> None:
        self._db = db
        self._card = card
        self._saved = rates.measured_rate(db, card)
        self.rate = self._saved or UNMEASURED_RATE
        self._is_fresh = False

    def tokens(self, characters: int) -> int:
        return int(characters * self.rate + 1e-6)

    def characters(self, tokens: int) -> int:
        return int(tokens / self.rate)

    def most_tokens(self, characters: int, request: Request) -> int:
        """A cautious figure for cost limits. A character outside ASCII may take a token or two by itself."""
        unmeasured = request.messages[last_turn(request.messages) if self._is_fresh else 0 :]
        texts = [request.system, *(message.text for message in unmeasured)]
        texts += [call.arguments for message in unmeasured for call in message.calls]
        extra_bytes = sum(len(text.encode(errors="replace")) - len(text) for text in texts)
        return ceil(characters * self.rate * 1.1) + extra_bytes * 2 // 3 + 16

    def measure(self, characters: int, tokens: int) -> None:
        if characters < rates.SHORTEST_SAMPLE or not rates.is_plausible(characters, tokens):
            return
        self.rate, self._is_fresh = tokens / characters, True
        if self._saved is None or abs(self.rate / self._saved - 1) > 0.02:
            rates.save_rate(self._db, self._card, self.rate)
            self._saved = self.rate

    def learn_from_overflow(
        self, characters: int, refusal: Refusal, budget: Budget, sent_max_tokens: int
    ) -> None:
        """After this the estimate agrees with the provider that the request did not fit."""
        if refusal.prompt_tokens:
            self.rate = refusal.prompt_tokens / characters
            return
        tokens = max(self.tokens(characters), refusal.prompt_tokens_at_least or 0)
        if tokens + sent_max_tokens <= budget.context_window + 1:
            tokens = max(tokens, budget.context_window - sent_max_tokens) * 5 // 4
        self.rate = tokens / characters
