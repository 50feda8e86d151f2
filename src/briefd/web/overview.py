"""The front page: what needs attention, and how each task has been doing."""

from datetime import date, timedelta
from math import ceil

from sqlalchemy import case, func, select
from starlette.requests import Request
from starlette.responses import Response

from briefd.audit.charges import spent_on_day
from briefd.audit.runs import Run, find_runs
from briefd.config.task import Task
from briefd.core.clock import now
from briefd.core.outcomes import OPEN, REAL
from briefd.daemon.overview import attention, task_records
from briefd.store.database import Database
from briefd.store.tables import charges, runs
from briefd.web.params import PAGE_SIZE, daemon_of, show, wanted_number

STRIP_LENGTH = 20
COST_DAYS = 7
_UNHEALTHY = {
    "task": None,
    "run": None,
    "message": "The daemon cannot start runs. See `state/logs/briefd.log`.",
}


async def page(request: Request) -> Response:
    daemon, search = daemon_of(request), request.query_params.get("q", "").strip()
    db, config = daemon.db, daemon.config
    troubles = ([] if daemon.is_healthy else [_UNHEALTHY]) + attention(db, config.problems)
    found = _matching(config.tasks, search, first={trouble["task"] for trouble in troubles})
    pages = max(1, ceil(len(found) / PAGE_SIZE))
    number = min(wanted_number(request, "page") or 1, pages)
    shown = found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
    records = task_records(db, config.settings, {name: config.tasks[name] for name in shown})
    today = now().astimezone(config.settings.zone).date()
    at_work = db.value(select(func.count()).where(runs.c.status.in_(OPEN)))
    return show(
        request,
        "overview",
        troubles=troubles,
        tasks=sorted(records, key=lambda record: shown.index(record["name"])),
        strips={name: strip(db, name) for name in shown},
        costs=_recent_costs(db, shown, today),
        cost_days=COST_DAYS,
        total=len(config.tasks),
        at_work=at_work,
        spent=spent_on_day(db, today.isoformat()).settled,
        limit=config.settings.daily_cost_limit,
        search=search,
        number=number,
        pages=pages,
        live=at_work > 0,
    )


def strip(db: Database, task_name: str) -> list[Run | None]:
    """A task's latest real runs, oldest first, padded in front to the strip's length."""
    recent = find_runs(db, runs.c.task == task_name, runs.c.trigger.in_(REAL), limit=STRIP_LENGTH)
    return [*[None] * (STRIP_LENGTH - len(recent)), *reversed(recent)]


def _matching(tasks: dict[str, Task], search: str, first: set[str | None]) -> list[str]:
    wanted = search.casefold()
    names = [name for name, task in tasks.items() if wanted in f"{name} {task.description}".casefold()]
    return sorted(names, key=lambda name: (name not in first, name))


def _recent_costs(db: Database, names: list[str], today: date) -> dict[str, float | None]:
    """None stands for a task that used a model without prices, whose sum would be too low."""
    since = (today - timedelta(days=COST_DAYS)).isoformat()
    total = case((func.count(charges.c.cost) == func.count(), func.sum(charges.c.cost)))
    settled = select(charges.c.task, total).where(charges.c.cost_if_lost.is_(None))
    query = settled.where(charges.c.day > since, charges.c.task.in_(names)).group_by(charges.c.task)
    return {row[0]: row[1] for row in db.rows(query)}
