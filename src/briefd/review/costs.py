"""What the models have cost, by task, model or day."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import func, select

from briefd.store.database import Database
from briefd.store.tables import charges, runs

Grouping = Literal["task", "model", "day"]


@dataclass(frozen=True)
class Cost:
    # The task, the model's key, or the date in the settings' time zone.
    name: str
    runs: int
    requests: int
    input_tokens: int
    output_tokens: int
    # None if any request went to a model without prices, since the sum would then be too low.
    cost: float | None


def costs(db: Database, by: Grouping = "task", since: datetime | None = None) -> list[Cost]:
    """Days newest first, and tasks or models dearest first. `since` goes by when a run was made."""
    sums = (func.sum(charges.c.input_tokens), func.sum(charges.c.output_tokens), func.sum(charges.c.cost))
    counts = (func.count(charges.c.run.distinct()), func.count(), func.count(charges.c.cost))
    query = select(charges.c[by], *counts, *sums).where(charges.c.cost_if_lost.is_(None))
    if since:
        query = query.where(charges.c.run.in_(select(runs.c.id).where(runs.c.created_at >= since)))
    found = [
        Cost(name, run_count, requests, tokens_in, tokens_out, round(cost, 8) if priced == requests else None)
        for name, run_count, requests, priced, tokens_in, tokens_out, cost in db.rows(
            query.group_by(charges.c[by])
        )
    ]
    if by == "day":
        return sorted(found, key=lambda each: each.name, reverse=True)
    return sorted(found, key=lambda each: (-(each.cost or 0), each.name))
