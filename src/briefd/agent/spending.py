"""Keeping `max_cost` and `daily_cost_limit`: a request's worst case is set aside before it is sent."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from briefd.agent.context import Limits
from briefd.audit import charges
from briefd.audit.ledger import Ledger
from briefd.core.clock import now
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, CostLimit
from briefd.core.usage import Usage
from briefd.models.budget import DANGER_ZONE
from briefd.models.card import Card
from briefd.models.prices import affordable_output, cost_of, most_cost

_FEWEST_TOKENS = 32


class CostLimitReached(Failure):
    def __init__(self, limit: CostLimit, dollars: float, spent: float, set_in: str) -> None:
        super().__init__(
            Cause.COST_LIMIT,
            f"The next request could pass {limit} = {dollars:g}, of which ${spent:.4f} is spent, "
            f"so it was not sent. Raise {limit} in {set_in}, or use a cheaper model.",
        )
        self.limit = limit


@dataclass(frozen=True)
class Allowance:
    account: charges.Account
    max_tokens: int
    lowered_by: CostLimit | None = None
    reservation: int | None = None


class Spending:
    def __init__(self, ledger: Ledger, limits: Limits) -> None:
        self._ledger = ledger
        self._limits = limits
        self._dollars = {CostLimit.RUN: limits.max_cost, CostLimit.DAY: limits.settings.daily_cost_limit}

    async def allow(
        self, card: Card, most_input: int, wanted: int, sharers: int, record: Callable[[Allowance], None]
    ) -> Allowance:
        """`sharers` is how many of the run's requests may be in flight together.

        What `record` writes is committed together with the reservation.
        """
        run, today = self._ledger.run, now().astimezone(self._limits.settings.zone).date()
        account = charges.Account(run.id, run.task, card.key, today.isoformat())
        while True:
            with self._ledger.write():
                allowance = self._reserve(account, card, most_input, wanted, sharers)
                if allowance:
                    record(allowance)
                    return allowance
            await asyncio.sleep(0.2)

    def settle(self, card: Card, allowance: Allowance, usage: Usage) -> float | None:
        cost = cost_of(card, usage)
        charges.settle(self._ledger.db, allowance.account, allowance.reservation, usage, cost)
        return cost

    def _reserve(
        self, account: charges.Account, card: Card, most_input: int, wanted: int, sharers: int
    ) -> Allowance | None:
        """None while the money is set aside for requests in flight, which will give most of it back."""
        if not most_cost(card, most_input, wanted):
            return Allowance(account, wanted)
        db = self._ledger.db
        db.take_turns("spending")
        by_run, on_day = charges.spent_by_run_and_on_day(db, account)
        spent = {CostLimit.RUN: by_run, CostLimit.DAY: on_day}
        left = {limit: self._dollars[limit] - spent[limit].settled for limit in spent}
        tightest = min(left, key=left.__getitem__)
        at_best = affordable_output(card, most_input, wanted, left[tightest])
        if at_best < min(wanted, _FEWEST_TOKENS):
            set_in = self._limits.set_in if tightest is CostLimit.RUN else "config/briefd.toml"
            raise CostLimitReached(tightest, self._dollars[tightest], spent[tightest].settled, set_in)

        free = min(left[limit] - spent[limit].reserved for limit in spent)
        enough = min(at_best, DANGER_ZONE)
        if affordable_output(card, most_input, wanted, free) < enough:
            return None
        tokens = max(enough, affordable_output(card, most_input, wanted, free / sharers))
        if_lost = most_cost(card, most_input, min(tokens, DANGER_ZONE))
        reservation = charges.reserve(db, account, most_cost(card, most_input, tokens), if_lost)
        return Allowance(account, tokens, tightest if tokens < wanted else None, reservation)
