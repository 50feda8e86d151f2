"""Counts and costs, for the dashboard and the metrics."""

from dataclasses import dataclass
from datetime import date, timedelta

from briefd.audit.costs import Cost, added_up, costs
from briefd.audit.counts import RunCount, count_calls, count_failures, count_open, count_runs
from briefd.audit.runs import Run, latest_runs
from briefd.control.homes import OpenHome
from briefd.core.clock import now
from briefd.core.outcomes import CallStatus, Cause
from briefd.delivery.outbox import DeliveryStatus, Purpose, count_deliveries


@dataclass(frozen=True)
class Totals:
    runs: list[RunCount]
    failures: dict[Cause, int]
    calls: dict[CallStatus, int]
    deliveries: dict[tuple[Purpose, DeliveryStatus], int]


def totals_on_record(opened: OpenHome) -> Totals:
    db = opened.db
    return Totals(count_runs(db), count_failures(db), count_calls(db), count_deliveries(db))


def count_open_runs(opened: OpenHome) -> int:
    return count_open(opened.db)


def recent_runs(opened: OpenHome, task: str, limit: int) -> list[Run]:
    """The real ones, newest first."""
    return latest_runs(opened.db, task, limit)


def todays_costs(opened: OpenHome) -> dict[str, Cost]:
    """By model."""
    today = _today(opened)
    return costs(opened.db, "model", days=(today, today))


def spent_today(opened: OpenHome) -> Cost:
    return added_up(todays_costs(opened).values())


def recent_costs(opened: OpenHome, tasks: list[str], days: int) -> dict[str, Cost]:
    today = _today(opened)
    spent = costs(opened.db, "task", only=tasks, days=(today - timedelta(days=days - 1), today))
    return {task: spent.get(task, Cost()) for task in tasks}


def _today(opened: OpenHome) -> date:
    return now().astimezone(opened.settings.zone).date()
