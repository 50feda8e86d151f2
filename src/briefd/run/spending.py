"""Keeping `max_cost` and `daily_cost_limit`: a request's worst case is set aside before it is sent."""

import asyncio
from dataclasses import dataclass

from briefd.audit import charges
from briefd.core.clock import now
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.models.budget import DANGER_ZONE
from briefd.models.card import Card
from briefd.models.messages import Usage
from briefd.models.prices import affordable_output, cost_of, most_cost
from briefd.run.job import Job

_FEWEST_TOKENS = 32


@dataclass(frozen=True)
class Allowance:
    account: charges.Account
    max_tokens: int
    # The limit that lowered `max_tokens`, if one did.
    lowered_by: str | None = None
    reservation: int | None = None


async def allow(job: Job, card: Card, most_input: int, wanted: int, sharers: int) -> Allowance:
    """`sharers` is how many of the run's requests may be in flight together."""
    day = now().astimezone(job.settings.zone).date().isoformat()
    account = charges.Account(job.run.id, job.task.name, card.key, day)
    if not most_cost(card, most_input, wanted):
        return Allowance(account, wanted)
    while not (allowance := _reserve(job, account, card, most_input, wanted, sharers)):
        await asyncio.sleep(0.2)
    return allowance


def settle(job: Job, card: Card, allowance: Allowance, usage: Usage) -> float | None:
    cost = cost_of(card, usage)
    charges.settle(
        job.db, allowance.account, allowance.reservation, usage.input_tokens, usage.output_tokens, cost
    )
    return cost


def _reserve(
    job: Job, account: charges.Account, card: Card, most_input: int, wanted: int, sharers: int
) -> Allowance | None:
    """None while the money that it needs is set aside for requests in flight, which will give most of it back."""
    with job.ledger.write():
        job.db.take_turns("spending")
        by_run, on_day = charges.spent_by_run_and_on_day(job.db, account)
        limits = {
            "max_cost": (job.task.max_cost, by_run),
            "daily_cost_limit": (job.settings.daily_cost_limit, on_day),
        }
        left = {name: limit - spent.settled for name, (limit, spent) in limits.items()}
        tightest = min(left, key=left.__getitem__)
        at_best = affordable_output(card, most_input, wanted, left[tightest])
        if at_best < min(wanted, _FEWEST_TOKENS):
            limit, spent = limits[tightest]
            place = f"tasks/{job.task.name}.toml" if tightest == "max_cost" else "config/briefd.toml"
            raise Failure(
                Cause.COST_LIMIT,
                f"The next request could pass {tightest} = {limit:g}, of which ${spent.settled:.4f} is spent, "
                f"so it was not sent. Raise {tightest} in {place}, or use a cheaper model.",
            )
        free = min(left[name] - spent.reserved for name, (_, spent) in limits.items())
        enough = min(at_best, DANGER_ZONE)
        if affordable_output(card, most_input, wanted, free) < enough:
            return None
        tokens = max(enough, affordable_output(card, most_input, wanted, free / sharers))
        if_lost = most_cost(card, most_input, min(tokens, DANGER_ZONE))
        reservation = charges.reserve(job.db, account, most_cost(card, most_input, tokens), if_lost)
    return Allowance(account, tokens, tightest if tokens < wanted else None, reservation)
