"""Lists of runs, a page at a time: one task's, everyone's, and those with a report."""

from typing import Any

from sqlalchemy import ColumnElement
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from briefd.audit.runs import find_runs
from briefd.core.outcomes import OPEN, PUBLISHED, REAL, Status
from briefd.core.text import printable, suggestion
from briefd.daemon.overview import task_records
from briefd.review.records import run_records
from briefd.store.tables import runs
from briefd.web.overview import strip
from briefd.web.params import PAGE_SIZE, daemon_of, loaded_task, show, wanted_number


async def of_all_tasks(request: Request) -> Response:
    return show(request, "runs", **_page_of_runs(request))


async def of_task(request: Request) -> Response:
    daemon, name = daemon_of(request), printable(request.path_params["task"])
    recent = strip(daemon.db, name)
    task = None
    # The runs of a task that was removed, or whose file is broken, can still be read.
    if name in daemon.config.tasks or not find_runs(daemon.db, runs.c.task == name, limit=1):
        [task] = task_records(daemon.db, daemon.config.settings, {name: loaded_task(daemon, name)})
    listed = _page_of_runs(request, runs.c.task == name)
    return show(request, "task", name=name, task=task, recent=recent, **listed)


async def of_reports(request: Request) -> Response:
    # The concatenation keeps SQLite off the status index, which would have it sort every report.
    listed = _page_of_runs(request, (runs.c.status + "").in_(PUBLISHED), runs.c.trigger.in_(REAL))
    return show(request, "reports", tasks=daemon_of(request).config.tasks, **listed)


def _page_of_runs(request: Request, *conditions: ColumnElement[bool]) -> dict[str, Any]:
    db, status, before = daemon_of(request).db, _wanted_status(request), wanted_number(request, "before")
    if status:
        conditions += (runs.c.status == status,)
    if before:
        conditions += (runs.c.number < before,)
    found = find_runs(db, *conditions, limit=PAGE_SIZE + 1)
    shown = found[:PAGE_SIZE]
    return {
        "rows": list(zip(shown, run_records(db, shown), strict=True)),
        "status": status,
        "before": before,
        "older": shown[-1].number if len(found) > PAGE_SIZE else None,
        "live": any(run.status in OPEN for run in shown),
    }


def _wanted_status(request: Request) -> Status | None:
    given = request.query_params.get("status")
    try:
        return Status(given) if given else None
    except ValueError:
        raise HTTPException(400, f'"{given}" is not a status. {suggestion(str(given), Status)}') from None
