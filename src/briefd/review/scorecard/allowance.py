"""What the cases may cost: a few cents, and beyond that what the user has agreed to."""

import math
from collections.abc import Sequence

from briefd.models.card import Card
from briefd.models.prices import most_cost
from briefd.models.probe.requests import FEW_CENTS, Consent
from briefd.review.scorecard.suite import EFFORTS, Case

# For mends and thinking, so that not each case asks.
_MARGIN = 3


class Allowance:
    def __init__(self, priced: Card, consent: Consent) -> None:
        self.allowed = FEW_CENTS
        self.spent = 0.0
        self.was_refused = False
        self._card = priced
        self._consent = consent

    @property
    def left(self) -> float:
        return max(0.0, self.allowed - self.spent)

    def covers(self, case: Case) -> bool:
        return self._likely_cost(case) <= self.left

    def extend_for(self, cases: Sequence[Case]) -> bool:
        """Asks for enough to run them all. A user who has said no is not asked again."""
        if self.was_refused:
            return False
        more = max(FEW_CENTS, _MARGIN * sum(map(self._likely_cost, cases)))
        wanted = math.ceil((self.allowed + more) * 100) / 100
        if self._consent(wanted):
            self.allowed = wanted
        else:
            self.was_refused = True
        return not self.was_refused

    def _likely_cost(self, case: Case) -> float:
        likely = EFFORTS[case.skill].likely
        return most_cost(self._card, likely.input_tokens, likely.output_tokens)
