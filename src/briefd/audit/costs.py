"""What the models have cost. Every figure that briefd shows comes from the one query here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from datetime import date, datetime
from functools import cache
from typing import Any, Literal

from sqlalchemy import Select, func, select

from briefd.core.usage import Usage
from briefd.store.database import Database
from briefd.store.tables import charges, runs

Grouping = Literal["run", "task", "model", "day"]


@dataclass(frozen=True)
class Cost:
    runs: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # The requests to models without prices, and the dollars for all others.
    unpriced: int = 0
    priced_total: float = 0.0

    @property
    def total(self) -> float | None:
        """None if any request was unpriced, since the sum would then be too low."""
        return None if self.unpriced else round(self.priced_total, 8)

    def in_words(self, dollars: Callable[[float], str]) -> str:
        """Empty if no request was booked, where $0 would pass for a model's price."""
        if self.unpriced:
            return f"{dollars(self.priced_total)} + unpriced" if self.priced_total else "unpriced"
        return dollars(self.priced_total) if self.requests else ""


def added_up(parts: Collection[Cost]) -> Cost:
    """A run that is in several of the parts counts in each."""
    return Cost(*(sum(getattr(part, field.name) for part in parts) for field in fields(Cost)))


def costs(
    db: Database,
    by: Grouping,
    *,
    only: Collection[str] | None = None,
    days: tuple[date, date] | None = None,
    runs_since: datetime | None = None,
) -> dict[str, Cost]:
    """Settled charges by run id, task, model key or date in the settings' zone, or by `only` those."""
    query = _settled(by)
    if only is not None:
        query = query.where(charges.c[by].in_(only))
    if days:
        query = query.where(charges.c.day.between(days[0].isoformat(), days[1].isoformat()))
    if runs_since:
        query = query.where(charges.c.run.in_(select(runs.c.id).where(runs.c.created_at >= runs_since)))
    return {name: Cost(*figures) for name, *figures in db.rows(query)}


def longest_replies(db: Database, run_ids: list[str]) -> list[tuple[str, Usage]]:
    """Each request of these runs with its run's id, the most output first."""
    query = select(charges.c.run, charges.c.input_tokens, charges.c.output_tokens)
    found = db.rows(query.where(charges.c.run.in_(run_ids)).order_by(charges.c.output_tokens.desc()))
    return [(row.run, Usage(row.input_tokens, row.output_tokens)) for row in found]


@cache
def _settled(by: Grouping) -> Select[*tuple[Any, ...]]:
    """Built once, since `check` asks about every task."""
    query = select(
        charges.c[by],
        func.count(charges.c.run.distinct()),
        func.count(),
        func.sum(charges.c.input_tokens),
        func.sum(charges.c.output_tokens),
        func.count() - func.count(charges.c.cost),
        func.coalesce(func.sum(charges.c.cost), 0.0),
    ).where(charges.c.cost_if_lost.is_(None))
    return query.group_by(charges.c[by])
