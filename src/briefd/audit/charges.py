"""What requests cost. A charge is reserved at its worst before the request, and settled after it."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, func, select, true

from briefd.core.usage import Usage
from briefd.store.database import Database
from briefd.store.tables import charges

_ADD = charges.insert()
_RESERVE = _ADD.returning(charges.c.id)
_SETTLE = charges.update().where(charges.c.id == bindparam("charge"))
_TOTALS = select(
    func.coalesce(func.sum(charges.c.cost).filter(charges.c.cost_if_lost.is_(None)), 0.0),
    func.coalesce(func.sum(charges.c.cost).filter(charges.c.cost_if_lost.is_not(None)), 0.0),
)
_OF_RUN = _TOTALS.where(charges.c.run == bindparam("run"))
_OF_DAY = _TOTALS.where(charges.c.day == bindparam("day"))
_OF_BOTH = select(_OF_RUN.subquery().join(_OF_DAY.subquery(), true()))


@dataclass(frozen=True)
class Account:
    """Whom a charge is booked to."""

    run: str
    task: str
    model: str
    day: str


@dataclass(frozen=True)
class Spent:
    settled: float
    reserved: float


def spent_by_run_and_on_day(db: Database, account: Account) -> tuple[Spent, Spent]:
    """In one statement, since every request asks."""
    totals = db.prepared(_OF_BOTH, {"run": account.run, "day": account.day}).fetchall()[0]
    return Spent(*totals[:2]), Spent(*totals[2:])


def reserve(db: Database, account: Account, most: float, if_lost: float) -> int:
    row = {**vars(account), "input_tokens": 0, "output_tokens": 0, "cost": most, "cost_if_lost": if_lost}
    return int(db.prepared(_RESERVE, row).fetchall()[0][0])


def settle(db: Database, account: Account, reservation: int | None, usage: Usage, cost: float | None) -> None:
    tokens = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
    figures = {**tokens, "cost": cost, "cost_if_lost": None}
    if reservation is None:
        db.prepared(_ADD, {**vars(account), **figures})
    else:
        db.prepared(_SETTLE, {"charge": reservation, **figures})


def settle_lost(db: Database, run_id: str, reservation: int | None = None) -> None:
    """Close the charges of requests whose replies will never be read."""
    which: list[ColumnElement[bool]] = [charges.c.run == run_id, charges.c.cost_if_lost.is_not(None)]
    if reservation is not None:
        which.append(charges.c.id == reservation)
    db.execute(charges.update().where(*which).values(cost=charges.c.cost_if_lost, cost_if_lost=None))


def has_asked_a_model(db: Database, run_id: str) -> bool:
    return db.value(select(charges.c.run).where(charges.c.run == run_id).limit(1)) is not None
